//! Rust values that the class library names by a `long`.
//!
//! Only the JDK's own classes can call native methods, and they pass back what they were given.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use classfile::Kind;
use runtime::{Env, FromSlot, IntoSlot, Result, Slot, faults};

/// A Rust value that a Java object owns. It uses the value from one thread at a time, and frees it once.
pub struct Handle<T>(NonNull<T>);

// SAFETY: it stands for a box.
unsafe impl<T: Send> Send for Handle<T> {}

impl<T> Handle<T> {
    pub fn new(value: T) -> Self {
        Handle(NonNull::from(Box::leak(Box::new(value))))
    }

    pub fn free(self) {
        // SAFETY: the pointer came from a box, and its owner is giving it up.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the type's promise.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Handle<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the type's promise.
        unsafe { self.0.as_mut() }
    }
}

impl<T> FromSlot<'_> for Handle<T> {
    const KIND: Option<Kind> = Some(Kind::Long);

    unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
        NonNull::new(slot.long() as *mut T).map(Handle).ok_or_else(faults::null_pointer)
    }
}

impl<T> IntoSlot for Handle<T> {
    const KIND: Option<Kind> = Some(Kind::Long);

    fn into_slot(self, _: &mut Env) -> Result<Slot> {
        Ok((self.0.as_ptr() as i64).into())
    }
}
