//! Loads and stores of a type that is known only at run time, at an offset from an object or from null.

use std::sync::atomic::Ordering;

use classfile::BasicType;
use heap::{Field as _, Mutator, ObjRef};

use crate::{Obj, Slot};

/// A field, an array element, a static field or a native address.
#[derive(Clone, Copy)]
pub struct Place {
    pub holder: Option<ObjRef>,
    pub offset: usize,
}

impl Place {
    /// # Safety
    /// It must not be used after the thread's next safepoint.
    #[inline(always)]
    pub unsafe fn of(holder: Option<Obj>, offset: usize) -> Place {
        // SAFETY: the caller's promise.
        Place { holder: holder.map(|holder| unsafe { holder.raw() }), offset }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.holder.map_or(0, ObjRef::address).wrapping_add(self.offset)
    }

    /// # Safety
    /// The place must hold an aligned value of this type.
    #[inline(always)]
    pub unsafe fn load(self, ty: BasicType, order: Ordering) -> Slot {
        let address = self.address();
        // SAFETY: the caller's promise.
        unsafe {
            match ty {
                BasicType::Boolean => (u8::load(address, order) != 0).into(),
                BasicType::Byte => i8::load(address, order).into(),
                BasicType::Char => u16::load(address, order).into(),
                BasicType::Short => i16::load(address, order).into(),
                BasicType::Int | BasicType::Float | BasicType::Reference => i32::load(address, order).into(),
                BasicType::Long | BasicType::Double => i64::load(address, order).into(),
            }
        }
    }

    /// Narrows the value, and gives a reference its write barrier.
    ///
    /// # Safety
    /// As for [`Self::load`], and `value` must be of this type.
    #[inline(always)]
    pub unsafe fn store(self, mutator: &Mutator, ty: BasicType, value: Slot, order: Ordering) {
        let address = self.address();
        // SAFETY: the caller's promise.
        unsafe {
            match ty {
                BasicType::Boolean | BasicType::Byte => (ty.narrow(value.int()) as u8).store(address, order),
                BasicType::Char | BasicType::Short => (value.int() as u16).store(address, order),
                BasicType::Int | BasicType::Float => value.int().store(address, order),
                BasicType::Long | BasicType::Double => value.long().store(address, order),
                BasicType::Reference => {
                    // Releasing publishes the object's header and final fields along with the reference.
                    value.int().store(address, if order == Ordering::Relaxed { Ordering::Release } else { order });
                    self.barrier(mutator, value);
                }
            }
        }
    }

    /// # Safety
    /// `value` must be a reference that has just been written to this place.
    #[inline(always)]
    pub unsafe fn barrier(self, mutator: &Mutator, value: Slot) {
        if let Some(holder) = self.holder {
            // SAFETY: the caller's promise.
            unsafe { mutator.write_barrier(holder, self.offset, value.reference()) };
        }
    }
}
