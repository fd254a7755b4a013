//! Finishes an instruction that its handler could not: links it, allocates, locks, calls out, or throws.

use std::sync::atomic::Ordering::Relaxed;

use classfile::{BasicType, InvokeKind};
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use runtime::linking::calls::Dispatch;
use runtime::linking::{constants, resolve};
use runtime::objects::arrays::check_index;
use runtime::objects::memory::Place;
use runtime::prelude::*;
use runtime::{Class, Env, Id, Method, Obj, Result, Slot, faults};

use crate::cells::stored;
use crate::fast::Cpu;
use crate::fusion::Port;
use crate::link::{self, SelectedCall, SiteCell};
use crate::operation::{Form, Operation, Unlinked};
use crate::trace;

pub enum Outcome {
    /// The handler can do the instruction now.
    Retry,
    /// The instruction is done, with this result if it has one.
    Done(Option<Slot>),
    /// The instruction is a call of this method, whose arguments are in place.
    Call(Method),
}

/// Another thread may have linked the instruction since it stopped this one, so no case assumes that its handler ran.
pub fn finish(env: &mut Env, cpu: Cpu, method: Method) -> Result<Outcome> {
    let op = cpu.op;
    let object = || cpu.object(Port::B).ok_or_else(faults::null_pointer);
    // SAFETY: it is asked only for operands that hold a class.
    let class = |bits| unsafe { Class::from_bits(bits) };
    let made = |object: Obj| Outcome::Done(Some(object.into()));
    Ok(match op.operation() {
        // A null passes these without the class being resolved.
        Operation::Unlinked(Unlinked::CheckCast) if cpu.object(Port::B).is_none() => Outcome::Done(None),
        Operation::Unlinked(Unlinked::InstanceOf) if cpu.object(Port::B).is_none() => Outcome::Done(Some(false.into())),
        Operation::Unlinked(what) => link::link(Some(env), method, op, what).map(|()| Outcome::Retry)?,
        Operation::LoadConstant => Outcome::Done(Some(constants::load(env, method.holder(), op.c)?.slot())),
        Operation::Step => {
            trace::step(env, cpu, method);
            Outcome::Done(None)
        }
        Operation::Binary(..) => return Err(faults::division_by_zero()),
        Operation::Field { access, .. } if access.is_static => {
            class(op.y()).initialize(env).map(|()| Outcome::Retry)?
        }
        Operation::Field { .. } | Operation::ArrayLength => object().map(|_| Outcome::Retry)?,
        Operation::ArrayLoad(_, form) => {
            let index = if form == Form::Register { cpu.read(Port::C).int() } else { op.x() as i32 };
            check_index(cpu.object(Port::B), index).map(|_| Outcome::Retry)?
        }
        Operation::ArrayStore(_, form) => {
            store_element(cpu, if form == Form::Register { cpu.read(Port::A) } else { op.immediate() })?
        }
        Operation::New => made(env.new_object(class(op.x()))?),
        Operation::NewArray => made(env.new_multi_array(class(op.x()), &[cpu.read(Port::B).int()])?),
        Operation::NewMultiArray => {
            let class = resolve::class(Some(env), method.holder(), op.c)?;
            let lengths: Vec<i32> = (0..op.x() as u16).map(|index| cpu.get(op.b + index).int()).collect();
            made(env.new_multi_array(class, &lengths)?)
        }
        Operation::CheckCast => match cpu.object(Port::B).map(Class::of) {
            Some(actual) if !actual.is_subtype_of(class(op.x())) => {
                return Err(faults::class_cast(actual, class(op.x())));
            }
            _ => Outcome::Done(None),
        },
        Operation::InstanceOf => Outcome::Done(Some(
            cpu.object(Port::B).is_some_and(|object| Class::of(object).is_subtype_of(class(op.x()))).into(),
        )),
        Operation::Throw => return Err(env.throw(env.handle(object()?))),
        Operation::MonitorEnter => {
            env.lock(env.handle(object()?));
            Outcome::Done(None)
        }
        Operation::MonitorExit => env.unlock(env.handle(object()?)).map(|()| Outcome::Done(None))?,
        call => {
            let Some(dispatch) = dispatch_of(env, cpu, method, call)? else { return Ok(Outcome::Retry) };
            // SAFETY: the arguments start at `b`, a frame has a spare slot, and `y` counts the slots where it matters.
            Outcome::Call(unsafe { dispatch.target(cpu.address_of(op.b), op.y() as usize) }?)
        }
    })
}

/// `None` if the operation is no call.
fn dispatch_of(env: &mut Env, cpu: Cpu, caller: Method, operation: Operation) -> Result<Option<Dispatch>> {
    let op = cpu.op;
    Ok(Some(match operation {
        Operation::InvokeExact { has_receiver } | Operation::InvokeIntrinsic { has_receiver } => {
            // SAFETY: that is what `x` is in these operations.
            let method = unsafe { Method::from_bits(op.x()) };
            if has_receiver { Dispatch::Direct(method) } else { Dispatch::Static(method) }
        }
        // SAFETY: that is what `x` is in this operation.
        Operation::Inline(_) => Dispatch::Static(unsafe { Method::from_bits(op.x()) }),
        Operation::InvokeVirtual | Operation::InvokeInterface => {
            // SAFETY: that is what `x` is in these operations.
            let &SelectedCall { method, named, .. } = unsafe { stored(op.x()) };
            Dispatch::Interface { method, named }
        }
        Operation::InvokeSite { has_receiver } => {
            // SAFETY: that is what `x` is in this operation.
            let cell: &SiteCell = unsafe { stored(op.x()) };
            if let Some(target) = cell.target.get() {
                let site = runtime::linking::sites::Site { target, appendix: cell.appendix.get() };
                return Ok(Some(Dispatch::Site { site, has_receiver }));
            }
            let dispatch = link::dispatch(
                Some(env),
                caller,
                op,
                if has_receiver { InvokeKind::Virtual } else { InvokeKind::Dynamic },
            )?;
            if let Dispatch::Site { site, .. } = dispatch {
                site.appendix.inspect(|&appendix| cell.appendix.set(appendix));
                cell.target.set(site.target);
            }
            dispatch
        }
        Operation::InvokeHandle(call) => Dispatch::Handle(call),
        _ => return Ok(None),
    }))
}

fn store_element(cpu: Cpu, value: Slot) -> Result<Outcome> {
    let index = cpu.read(Port::C).int();
    let array = check_index(cpu.object(Port::B), index)?;
    let component = Class::of(array).component().expect("the verifier has checked that this is an array");
    let ty = component.basic().unwrap_or(BasicType::Reference);
    // SAFETY: what is stored in an array of references is a reference.
    let class = (ty == BasicType::Reference).then(|| unsafe { value.reference() }).flatten().map(Class::of);
    if let Some(class) = class.filter(|class| !class.is_subtype_of(component)) {
        return Err(faults::array_store(class));
    }
    let place = Place { holder: Some(array), offset: ARRAY_ELEMENTS_OFFSET + index as usize * ty.size() as usize };
    // SAFETY: the index and the value have been checked.
    unsafe { place.store(&cpu.thread.mutator, ty, value, Relaxed) };
    Ok(Outcome::Done(None))
}
