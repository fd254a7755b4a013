//! Local, global and weak references.

use std::sync::atomic::AtomicU32;

use codegen::JniCall;
use heap::ObjRef;
use runtime::objects::{Global, Strength};
use runtime::threads::Locals;
use runtime::{Env, Obj, Result};

use super::function::{IntoC, Status};

/// A `jobject`: null, or the address of a slot that the collector keeps up to date, with its kind in the low bits.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Reference(pub usize);

const WEAK: usize = 1;
const GLOBAL: usize = 2;
/// HotSpot's limit on what native code may ask room for. It may make more references than that.
const MAX_CAPACITY: i32 = 65536;

fn locals<'s>(env: &Env<'s>) -> &'s Locals {
    &env.thread().native_context().expect("the thread has come from native code").locals
}

impl Reference {
    pub const NULL: Reference = Reference(0);

    #[inline]
    pub fn local(env: &Env, object: ObjRef) -> Result<Reference> {
        locals(env).add(object).map(|slot| Reference(slot.as_ptr() as usize))
    }

    fn slot(self) -> *mut u32 {
        (self.0 & !JniCall::TAG_MASK) as *mut u32
    }

    fn strength(self) -> Option<Strength> {
        match self.0 & JniCall::TAG_MASK {
            WEAK => Some(Strength::Weak),
            GLOBAL => Some(Strength::Strong),
            _ => None,
        }
    }

    /// # Safety
    /// The reference must be null or one that native code has been given, and the calling thread running.
    #[inline]
    pub unsafe fn object(self) -> Option<ObjRef> {
        // SAFETY: the caller's promise.
        unsafe { ObjRef::from_bits(*self.slot().as_ref()?) }
    }
}

pub fn new_global<const IS_WEAK: bool>(_: &mut Env, object: Option<Obj>) -> Result<Option<Reference>> {
    let (strength, tag) = if IS_WEAK { (Strength::Weak, WEAK) } else { (Strength::Strong, GLOBAL) };
    Ok(object.map(|object| Reference(Global::new(object, strength).into_slot().as_ptr() as usize | tag)))
}

/// Deletes a global or weak reference, and ignores any other.
pub fn delete_global(_: &mut Env, reference: Reference) -> Result<()> {
    if let Some(strength) = reference.strength() {
        // SAFETY: `new_global` has made the reference, and native code deletes it once.
        drop(unsafe { Global::from_slot(AtomicU32::from_ptr(reference.slot()), strength) });
    }
    Ok(())
}

pub fn new_local<'s>(_: &mut Env<'s>, object: Option<Obj<'s>>) -> Result<Option<Obj<'s>>> {
    Ok(object)
}

pub fn delete_local(env: &mut Env, reference: Reference) -> Result<()> {
    locals(env).delete(reference.0);
    Ok(())
}

pub fn ensure_capacity(env: &mut Env, capacity: i32) -> Result<Option<Status>> {
    Ok(((0..=MAX_CAPACITY).contains(&capacity) && capacity as usize <= locals(env).room()).then_some(Status))
}

pub fn push_frame(env: &mut Env, capacity: i32) -> Result<Option<Status>> {
    ensure_capacity(env, capacity)?.map(|status| locals(env).push_frame().map(|()| status)).transpose()
}

pub fn pop_frame(env: &mut Env, result: Option<Obj>) -> Result<Reference> {
    locals(env).pop_frame();
    result.into_c(env)
}

pub fn is_same_object(_: &mut Env, one: Option<Obj>, other: Option<Obj>) -> Result<bool> {
    Ok(one == other)
}

/// A `jobjectRefType`.
pub fn kind(env: &mut Env, reference: Reference) -> Result<i32> {
    Ok(match reference.strength() {
        None => locals(env).is_live(reference.0).into(),
        Some(Strength::Strong) => 2,
        Some(Strength::Weak) => 3,
    })
}
