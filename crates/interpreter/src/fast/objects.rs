//! Fields, arrays, allocation and type tests. `None` leaves the instruction, untouched, to the driver.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use classfile::BasicType;
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use runtime::linking::resolve::FieldUse;
use runtime::objects::memory::Place;
use runtime::prelude::*;
use runtime::{Class, Id, Root, Slot};

use super::cpu::{Cpu, Flow};
use crate::cells::{TypeCell, stored};
use crate::fusion::Port;
use crate::operation::Form;

/// # Safety
/// `bits` must be an operand that holds a class.
#[inline(always)]
unsafe fn initialized(cpu: Cpu, bits: u32) -> Option<Class> {
    // SAFETY: the caller's promise.
    Some(unsafe { Class::from_bits(bits) }).filter(|class| class.is_ready_for(cpu.thread))
}

#[inline(always)]
pub fn constant(cpu: Cpu) -> Option<Slot> {
    // SAFETY: that is what `x` is in this operation.
    Slot::held_by(unsafe { Root::from_bits(cpu.op.x()) })
}

#[inline(always)]
pub fn field(cpu: Cpu, access: FieldUse, ty: BasicType, volatile: bool) -> Option<Flow> {
    let (op, order) = (cpu.op, if volatile { SeqCst } else { Relaxed });
    // SAFETY: linking found a field of this type there, and the verifier that the object has it.
    unsafe {
        let holder =
            if access.is_static { initialized(cpu, op.y()).map(|_| None)? } else { Some(cpu.object(Port::B)?) };
        let place = Place { holder, offset: op.x() as usize };
        if !access.writes {
            return Some(cpu.result(place.load(ty, order)));
        }
        place.store(&cpu.thread.mutator, ty, cpu.read(Port::A), order);
    }
    Some(cpu.next())
}

#[inline(always)]
fn element(cpu: Cpu, ty: BasicType, index: i32) -> Option<Place> {
    let array = cpu.object(Port::B).filter(|array| (index as u32) < array.array_length() as u32)?;
    Some(Place { holder: Some(array), offset: ARRAY_ELEMENTS_OFFSET + index as u32 as usize * ty.size() as usize })
}

#[inline(always)]
pub fn load_element(cpu: Cpu, ty: BasicType, index: i32) -> Option<Slot> {
    // SAFETY: the index is within the array, and the verifier has checked its type.
    element(cpu, ty, index).map(|place| unsafe { place.load(ty, Relaxed) })
}

#[inline(always)]
pub fn store_element(cpu: Cpu, ty: BasicType, value: Slot, form: Form) -> Option<Flow> {
    let place = element(cpu, ty, cpu.read(Port::C).int())?;
    let component = || Class::of(place.holder?).component();
    let ty = match ty {
        // The only constant reference is null, which needs neither a check nor a barrier.
        BasicType::Reference if form == Form::Immediate => BasicType::Int,
        BasicType::Reference if let Some(object) = cpu.object(Port::A) => {
            Class::of(object).is_plainly_subtype_of(component()?)?.then_some(ty)?
        }
        // Zero and one are the same in both types of array that this instruction serves.
        BasicType::Byte if value.int() as u32 > 1 && component()?.basic() == Some(BasicType::Boolean) => return None,
        _ => ty,
    };
    // SAFETY: the index is within the array, and the value is fit to store.
    unsafe { place.store(&cpu.thread.mutator, ty, value, Relaxed) };
    Some(cpu.next())
}

#[inline(always)]
pub fn new(cpu: Cpu) -> Option<Slot> {
    // SAFETY: `x` is a class that can have instances, and the memory has their size.
    unsafe {
        let class = initialized(cpu, cpu.op.x())?;
        let object = cpu.thread.mutator.try_allocate(class.shape().instance_size())?;
        object.initialize(class.bits());
        Some(object.into())
    }
}

#[inline(always)]
pub fn new_array(cpu: Cpu) -> Option<Slot> {
    let length = u32::try_from(cpu.read(Port::B).int()).ok()?;
    // SAFETY: `x` is an array class, and the memory has the size of such an array.
    unsafe {
        let class = Class::from_bits(cpu.op.x());
        let array = cpu.thread.mutator.try_allocate(class.shape().array_size(length))?;
        array.initialize_array(class.bits(), length as i32);
        Some(array.into())
    }
}

#[inline(always)]
pub fn is_instance(cpu: Cpu, if_null: bool) -> Option<bool> {
    // SAFETY: that is what `x` and `y` are in a cast and in `instanceof`.
    let (target, profile) = unsafe { (Class::from_bits(cpu.op.x()), stored::<TypeCell>(cpu.op.y())) };
    let Some(object) = cpu.object(Port::B) else {
        cpu.counts.then(|| profile.nulls.bump());
        return Some(if_null);
    };
    cpu.counts.then(|| profile.count(Class::of(object)));
    Class::of(object).is_plainly_subtype_of(target)
}
