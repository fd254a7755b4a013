//! Routines that ask about objects and classes.

use std::sync::atomic::{Ordering, fence};

use classfile::descriptor::MAX_DIMENSIONS;
use heap::ObjRef;

use execution::Thread;
use execution::objects::try_clone;
use execution::prelude::*;
use meta::{Class, Id};

#[inline]
pub fn identity_hash(thread: &Thread, object: Option<ObjRef>) -> Option<i32> {
    object.map_or(Some(0), |object| thread.try_identity_hash(object))
}

/// The class that a `java.lang.Class` stands for.
#[derive(Clone, Copy)]
pub(super) struct Mirrored(Class);

impl super::leaf::Parameter for Mirrored {
    const IS_REFERENCE: bool = true;

    #[inline(always)]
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

pub fn is_hidden(_: &Thread, Mirrored(class): Mirrored) -> Option<i32> {
    Some(class.is_hidden().into())
}

/// Declines if the superclass has no `java.lang.Class` yet.
pub fn superclass(_: &Thread, Mirrored(class): Mirrored) -> Option<Option<ObjRef>> {
    let Some(parent) = class.superclass().filter(|_| !class.is_interface()) else { return Some(None) };
    // SAFETY: nothing collects during a routine, whose caller takes the result as a reference.
    unsafe { parent.mirror_root().peek() }.map(Some)
}

pub fn array_length(_: &Thread, array: ObjRef) -> Option<i32> {
    array.shape().is_array().then(|| array.array_length())
}

/// A thread that is handed a new object without synchronisation must still see its class.
fn published(object: ObjRef) -> Option<ObjRef> {
    fence(Ordering::Release);
    Some(object)
}

pub fn clone(thread: &Thread, object: ObjRef) -> Option<Option<ObjRef>> {
    try_clone(&thread.mutator, object).map(published)
}

pub fn new_array(thread: &Thread, Mirrored(component): Mirrored, length: usize) -> Option<Option<ObjRef>> {
    let is_valid = component.basic().is_some() && (!component.is_array() || component.name().len() < MAX_DIMENSIONS);
    let class = is_valid.then(|| component.array_class())?;
    let array = thread.mutator.try_allocate(class.shape().array_size(length as u32))?;
    // SAFETY: the memory has the size of such an array.
    unsafe { array.initialize_array(class.bits(), length as i32) };
    Some(published(array))
}
