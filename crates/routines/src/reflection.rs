//! Routines that ask about objects and classes.

use heap::ObjRef;

use execution::Thread;
use execution::prelude::*;
use meta::Class;

#[inline]
pub fn identity_hash(thread: &Thread, object: Option<ObjRef>) -> Option<i32> {
    object.map_or(Some(0), |object| thread.try_identity_hash(object))
}

/// The class that a `java.lang.Class` stands for.
#[derive(Clone, Copy)]
pub(super) struct Mirrored(Class);

impl super::leaf::Parameter for Mirrored {
    const IS_REFERENCE: bool = true;

    unsafe fn of(slot: crate::Slot) -> Option<Mirrored> {
        // SAFETY: the caller's promise.
        Class::mirrored_by(unsafe { slot.reference() }?).map(Mirrored)
    }
}

pub fn is_instance(_: &Thread, Mirrored(class): Mirrored, object: Option<ObjRef>) -> Option<i32> {
    Some(object.is_some_and(|object| Class::of(object).is_subtype_of(class)).into())
}

pub fn is_assignable_from(_: &Thread, Mirrored(class): Mirrored, Mirrored(other): Mirrored) -> Option<i32> {
    Some((class == other || !class.is_primitive() && !other.is_primitive() && other.is_subtype_of(class)).into())
}

pub fn is_interface(_: &Thread, Mirrored(class): Mirrored) -> Option<i32> {
    Some(class.is_interface().into())
}

pub fn is_array(_: &Thread, Mirrored(class): Mirrored) -> Option<i32> {
    Some(class.is_array().into())
}

pub fn is_primitive(_: &Thread, Mirrored(class): Mirrored) -> Option<i32> {
    Some(class.is_primitive().into())
}
