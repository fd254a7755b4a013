//! Rooted references, and the fields behind them.

use std::cell::Cell;
use std::fmt;

use classfile::BasicType;
use easy_ext::ext;
use heap::ObjRef;
use meta::{Class, Field, KnownField, Reference};

use super::Primitive;
use super::memory::Place;
use crate::{Env, Value};

/// A reference that is not null and survives collections, for as long as the scope of the [`Env`] that made it.
///
/// An accessor panics if the object has no such field: that is a fault of the VM, never of the program.
#[derive(Clone, Copy)]
pub struct Obj<'s>(pub(crate) &'s Cell<u32>);

impl Obj<'_> {
    /// The reference as it is now.
    ///
    /// # Safety
    /// It must not be used after the thread's next safepoint.
    #[inline]
    pub unsafe fn raw(self) -> ObjRef {
        // SAFETY: the slot was given an object, and the collector keeps it up to date.
        unsafe { ObjRef::from_bits(self.bits()).unwrap_unchecked() }
    }

    /// Those of the reference as it is now.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    /// Where the object is now.
    #[inline]
    pub fn address(self) -> usize {
        // SAFETY: it is used at once.
        unsafe { self.raw() }.address()
    }

    /// In bytes, with the header.
    #[inline]
    pub fn size(self) -> usize {
        // SAFETY: it is used at once.
        unsafe { self.raw() }.size()
    }

    #[inline]
    pub fn class(self) -> Class {
        // SAFETY: it is used at once.
        Class::of(unsafe { self.raw() })
    }

    #[inline]
    pub fn is_instance(self, class: Class) -> bool {
        self.class().is_subtype_of(class)
    }

    #[inline]
    pub fn get<T: Primitive>(self, field: &KnownField<T>) -> T {
        let field = field.get();
        assert!(field.basic() == T::BASIC, "the type of {field:?}");
        // SAFETY: the object has the field, which has this type.
        unsafe { place(field, Some(self)).load(T::BASIC, field.order()) }.into()
    }

    #[inline]
    pub fn set<T: Primitive>(self, field: &KnownField<T>, value: T) {
        let field = field.get();
        assert!(field.basic() == T::BASIC, "the type of {field:?}");
        // SAFETY: the object has the field, which has this type.
        unsafe { heap::Field::store(value.stored(), place(field, Some(self)).address(), field.order()) }
    }

    #[inline]
    pub fn get_object<'s>(self, env: &Env<'s>, field: &KnownField<Reference>) -> Option<Obj<'s>> {
        field.get().read(env, Some(self)).object()
    }

    #[inline]
    pub fn set_object<'v>(self, env: &Env, field: &KnownField<Reference>, value: impl Into<Option<Obj<'v>>>) {
        field.get().write(env, Some(self), Value::Object(value.into()));
    }
}

/// Identity, as Java's `==`.
impl PartialEq<Obj<'_>> for Obj<'_> {
    fn eq(&self, other: &Obj) -> bool {
        self.bits() == other.bits()
    }
}

impl fmt::Debug for Obj<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}@{:#x}", self.class(), self.address())
    }
}

#[inline]
fn place(field: Field, object: Option<Obj>) -> Place {
    let fits = object.map_or(field.is_static(), |object| !field.is_static() && object.is_instance(field.holder()));
    assert!(fits, "{object:?} has no field {field:?}");
    // SAFETY: each caller uses the place at once.
    unsafe { Place::of(object, field.offset()) }
}

/// The value of a [`Field`].
#[ext(FieldAccess)]
pub impl Field {
    /// Reads the field of `object`, or with `None` a static field.
    #[inline]
    fn read<'s>(self, env: &Env<'s>, object: Option<Obj>) -> Value<'s> {
        // SAFETY: the object has the field, and nothing collects between the load and the handle.
        unsafe { Value::of_kind(env, self.basic().kind(), place(self, object).load(self.basic(), self.order())) }
    }

    /// Writes the field of `object`, or with `None` a static field. An object's class is the caller's to check.
    #[inline]
    fn write(self, env: &Env, object: Option<Obj>, value: Value) {
        let ty: BasicType = self.basic();
        assert!(value.kind() == ty.kind(), "the type of {self:?}");
        // SAFETY: the object has the field, and the value is of its kind.
        unsafe { place(self, object).store(&env.thread().mutator, ty, value.slot(), self.order()) }
    }
}
