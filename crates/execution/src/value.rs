//! Java values on their way between frames and Rust code.

use classfile::Kind;
use heap::ObjRef;
use meta::{Class, Result, Root};
use os::address::Address;
use os::files::Fd;

use crate::prelude::*;
use crate::{Env, Obj, faults};

/// One slot of a frame. A `long` or `double` lies wholly in the first of its two; a narrower value lies in the
/// low half, and the high half means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[repr(transparent)]
pub struct Slot(pub u64);

impl Slot {
    #[inline(always)]
    pub fn int(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn long(self) -> i64 {
        self.0 as i64
    }

    #[inline(always)]
    pub fn float(self) -> f32 {
        f32::from_bits(self.0 as u32)
    }

    #[inline(always)]
    pub fn double(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// # Safety
    /// The slot must hold null or a reference that no collection has passed by.
    #[inline(always)]
    pub unsafe fn reference(self) -> Option<ObjRef> {
        // SAFETY: the caller's promise.
        unsafe { ObjRef::from_bits(self.0 as u32) }
    }
}

impl From<Option<ObjRef>> for Slot {
    #[inline(always)]
    fn from(reference: Option<ObjRef>) -> Slot {
        Slot(ObjRef::bits_of(reference).into())
    }
}

impl Slot {
    /// The object in a root, unless that is empty.
    #[inline(always)]
    pub fn held_by(root: Root) -> Option<Slot> {
        Some(root.contents()).filter(|&bits| bits != 0).map(|bits| Slot(bits.into()))
    }
}

impl From<Obj<'_>> for Slot {
    #[inline(always)]
    fn from(object: Obj) -> Slot {
        Slot(object.bits().into())
    }
}

impl From<Option<Obj<'_>>> for Slot {
    #[inline(always)]
    fn from(object: Option<Obj>) -> Slot {
        object.map_or(Slot(0), Slot::from)
    }
}

impl From<ObjRef> for Slot {
    #[inline(always)]
    fn from(reference: ObjRef) -> Slot {
        Some(reference).into()
    }
}

/// A value of any kind, safe to hold across a collection.
#[derive(Clone, Copy, Debug)]
pub enum Value<'s> {
    Primitive(Kind, Slot),
    Object(Option<Obj<'s>>),
}

impl<'s> Value<'s> {
    pub const NULL: Value<'static> = Value::Object(None);

    /// # Safety
    /// As for [`FromSlot::from_slot`].
    pub unsafe fn of_kind(env: &Env<'s>, kind: Kind, slot: Slot) -> Self {
        match kind {
            // SAFETY: the caller's promise.
            Kind::Reference => Value::Object(unsafe { slot.reference() }.map(|object| env.handle(object))),
            _ => Value::Primitive(kind, slot),
        }
    }

    pub fn kind(self) -> Kind {
        if let Value::Primitive(kind, _) = self { kind } else { Kind::Reference }
    }

    /// The object, unless the value is null or primitive.
    pub fn object(self) -> Option<Obj<'s>> {
        if let Value::Object(object) = self { object } else { None }
    }

    /// The value as it is now; a reference goes stale at the next safepoint.
    pub fn slot(self) -> Slot {
        if let Value::Primitive(_, slot) = self { slot } else { self.object().into() }
    }
}

impl<'s> From<Obj<'s>> for Value<'s> {
    fn from(object: Obj<'s>) -> Self {
        Value::Object(Some(object))
    }
}

impl<'s> From<Option<Obj<'s>>> for Value<'s> {
    fn from(object: Option<Obj<'s>>) -> Self {
        Value::Object(object)
    }
}

/// The Rust type of a native method's parameter, or of the result of a call into Java.
///
/// `Obj`, `Class` and `String` throw `NullPointerException` for null; their `Option`s accept it.
pub trait FromSlot<'s>: Sized {
    /// `None` for `void`.
    const KIND: Option<Kind>;

    /// Never collects, so that the slots beside this one stay good.
    ///
    /// # Safety
    /// `slot` must hold a value of kind [`Self::KIND`] that no collection has passed by.
    unsafe fn from_slot(env: &Env<'s>, slot: Slot) -> Result<Self>;
}

/// The Rust type of a native method's result.
pub trait IntoSlot {
    const KIND: Option<Kind>;

    fn into_slot(self, env: &mut Env) -> Result<Slot>;
}

macro_rules! primitives {
    ($($rust:ty: $kind:ident, $read:expr, $write:expr;)*) => {$(
        impl From<$rust> for Slot {
            #[inline(always)]
            fn from(value: $rust) -> Slot {
                Slot($write(value))
            }
        }

        impl From<Slot> for $rust {
            #[inline(always)]
            fn from(slot: Slot) -> $rust {
                $read(slot)
            }
        }

        impl From<$rust> for Value<'_> {
            fn from(value: $rust) -> Self {
                Value::Primitive(Kind::$kind, value.into())
            }
        }

        impl FromSlot<'_> for $rust {
            const KIND: Option<Kind> = Some(Kind::$kind);

            #[inline]
            unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
                Ok(slot.into())
            }
        }

        impl IntoSlot for $rust {
            const KIND: Option<Kind> = Some(Kind::$kind);

            #[inline]
            fn into_slot(self, _: &mut Env) -> Result<Slot> {
                Ok(self.into())
            }
        }
    )*};
}

primitives! {
    bool: Int, |slot: Slot| slot.int() != 0, u64::from;
    i8: Int, |slot: Slot| slot.int() as i8, |value| u64::from(value as u32);
    u16: Int, |slot: Slot| slot.int() as u16, u64::from;
    i16: Int, |slot: Slot| slot.int() as i16, |value| u64::from(value as u32);
    i32: Int, Slot::int, |value| u64::from(value as u32);
    i64: Long, Slot::long, i64::cast_unsigned;
    f32: Float, Slot::float, |value: f32| u64::from(value.to_bits());
    f64: Double, Slot::double, f64::to_bits;
}

impl FromSlot<'_> for Fd {
    const KIND: Option<Kind> = Some(Kind::Int);

    unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
        Ok(Fd(slot.int()))
    }
}

impl<'s> FromSlot<'s> for Address<'s> {
    const KIND: Option<Kind> = Some(Kind::Long);

    unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
        // SAFETY: only the JDK's own classes can call native methods, and they check what they pass.
        Ok(unsafe { Address::new(slot.long() as usize) })
    }
}

impl FromSlot<'_> for () {
    const KIND: Option<Kind> = None;

    unsafe fn from_slot(_: &Env, _: Slot) -> Result<Self> {
        Ok(())
    }
}

impl IntoSlot for () {
    const KIND: Option<Kind> = None;

    fn into_slot(self, _: &mut Env) -> Result<Slot> {
        Ok(Slot(0))
    }
}

macro_rules! references {
    ($($rust:ty: $read:expr, |$value:ident, $env:ident| $write:expr;)*) => {$(
        impl<'s> FromSlot<'s> for $rust {
            const KIND: Option<Kind> = Some(Kind::Reference);

            #[inline]
            unsafe fn from_slot(env: &Env<'s>, slot: Slot) -> Result<Self> {
                // SAFETY: the caller's promise.
                Ok($read(env.handle(unsafe { slot.reference() }.ok_or_else(faults::null_pointer)?)))
            }
        }

        #[allow(clippy::extra_unused_lifetimes)]
        impl<'s> IntoSlot for $rust {
            const KIND: Option<Kind> = Some(Kind::Reference);

            #[inline]
            fn into_slot(self, $env: &mut Env) -> Result<Slot> {
                let $value = self;
                Ok($write.into())
            }
        }
    )*};
}

references! {
    Obj<'s>: std::convert::identity, |object, _env| object;
    Class: Class::of_mirror, |class, env| class.mirror(env)?;
    String: Obj::to_rust_string, |text, env| env.new_string(&text)?;
}

impl IntoSlot for &str {
    const KIND: Option<Kind> = Some(Kind::Reference);

    fn into_slot(self, env: &mut Env) -> Result<Slot> {
        Ok(env.new_string(self)?.into())
    }
}

impl<'s, T: FromSlot<'s>> FromSlot<'s> for Option<T> {
    const KIND: Option<Kind> = T::KIND;

    #[inline]
    unsafe fn from_slot(env: &Env<'s>, slot: Slot) -> Result<Self> {
        // SAFETY: the caller's promise.
        (slot.int() != 0).then(|| unsafe { T::from_slot(env, slot) }).transpose()
    }
}

impl<T: IntoSlot> IntoSlot for Option<T> {
    const KIND: Option<Kind> = T::KIND;

    #[inline]
    fn into_slot(self, env: &mut Env) -> Result<Slot> {
        self.map_or(Ok(Slot(0)), |value| value.into_slot(env))
    }
}
