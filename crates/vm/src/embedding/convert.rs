//! The Rust types that stand for Java's, and the copying between them.

use runtime::objects::Primitive;
use runtime::objects::known::{OBJECT, STRING};
use runtime::{Class, Env, Obj, Result, Slot, Value, faults};

use super::Object;
use super::members::check;

/// `bool`, `i8`, `u16` (a `char`), `i16`, `i32`, `i64`, `f32`, `f64`, `String`, [`Object`], a `Vec` of any of these for
/// an array, and an `Option` of a `String`, `Object` or `Vec` for one that may be null.
pub trait JavaType: Sized {
    #[doc(hidden)]
    fn class() -> Class;

    #[doc(hidden)]
    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Value<'s>>;

    #[doc(hidden)]
    fn from_java(env: &mut Env, value: Value) -> Result<Self>;

    /// For a value that may be an object of any class.
    #[doc(hidden)]
    fn from_checked(env: &mut Env, value: Value) -> Result<Self> {
        check(value, Self::class()).and_then(|()| Self::from_java(env, value))
    }

    #[doc(hidden)]
    fn to_array<'s>(items: &[Self], env: &mut Env<'s>) -> Result<Obj<'s>> {
        env.new_array_of(Self::class(), items, |env, item| item.to_java(env).map(Value::object))
    }

    #[doc(hidden)]
    fn from_array(env: &mut Env, array: Obj) -> Result<Vec<Self>> {
        let item = |index| {
            let env = &mut env.scope();
            let element = array.element(env, index);
            Self::from_java(env, element.into())
        };
        (0..array.length()).map(item).collect()
    }
}

macro_rules! primitives {
    ($($rust:ty),*) => {$(
        impl JavaType for $rust {
            fn class() -> Class {
                Class::primitive(Some(<$rust>::BASIC))
            }

            fn to_java<'s>(&self, _: &mut Env<'s>) -> Result<Value<'s>> {
                Ok((*self).into())
            }

            fn from_java(_: &mut Env, value: Value) -> Result<Self> {
                Ok(Slot::into(value.slot()))
            }

            fn to_array<'s>(items: &[Self], env: &mut Env<'s>) -> Result<Obj<'s>> {
                env.new_array_from(items)
            }

            fn from_array(env: &mut Env, array: Obj) -> Result<Vec<Self>> {
                Ok(array.elements(env).to_vec())
            }
        }
    )*};
}

primitives!(bool, i8, u16, i16, i32, i64, f32, f64);

impl JavaType for String {
    fn class() -> Class {
        STRING.get()
    }

    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Value<'s>> {
        env.new_string(self).map(Value::from)
    }

    fn from_java(_: &mut Env, value: Value) -> Result<Self> {
        value.object().map(Obj::to_rust_string).ok_or_else(faults::null_pointer)
    }
}

impl JavaType for Object {
    fn class() -> Class {
        OBJECT.get()
    }

    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Value<'s>> {
        Ok(self.get(env).into())
    }

    fn from_java(_: &mut Env, value: Value) -> Result<Self> {
        value.object().map(Object::new).ok_or_else(faults::null_pointer)
    }
}

impl<T: JavaType> JavaType for Vec<T> {
    fn class() -> Class {
        T::class().array_class()
    }

    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Value<'s>> {
        T::to_array(self, env).map(Value::from)
    }

    fn from_java(env: &mut Env, value: Value) -> Result<Self> {
        T::from_array(env, value.object().ok_or_else(faults::null_pointer)?)
    }
}

/// The types that can be null.
pub trait Nullable: JavaType {}

impl Nullable for String {}
impl Nullable for Object {}

impl<T: JavaType> Nullable for Vec<T> {}

impl<T: Nullable> JavaType for Option<T> {
    fn class() -> Class {
        T::class()
    }

    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Value<'s>> {
        self.as_ref().map_or(Ok(Value::NULL), |value| value.to_java(env))
    }

    fn from_java(env: &mut Env, value: Value) -> Result<Self> {
        value.object().map(|_| T::from_java(env, value)).transpose()
    }
}

/// A [`JavaType`], or `()` for `void`.
pub trait JavaResult: Sized {
    #[doc(hidden)]
    fn result_class() -> Option<Class>;
    #[doc(hidden)]
    fn to_result<'s>(&self, env: &mut Env<'s>) -> Result<Option<Value<'s>>>;

    #[doc(hidden)]
    fn from_result(env: &mut Env, value: Option<Value>) -> Result<Self>;
}

impl JavaResult for () {
    fn result_class() -> Option<Class> {
        None
    }

    fn to_result<'s>(&self, _: &mut Env<'s>) -> Result<Option<Value<'s>>> {
        Ok(None)
    }

    fn from_result(_: &mut Env, _: Option<Value>) -> Result<()> {
        Ok(())
    }
}

impl<T: JavaType> JavaResult for T {
    fn result_class() -> Option<Class> {
        Some(T::class())
    }

    fn to_result<'s>(&self, env: &mut Env<'s>) -> Result<Option<Value<'s>>> {
        self.to_java(env).map(Some)
    }

    fn from_result(env: &mut Env, value: Option<Value>) -> Result<T> {
        T::from_checked(env, value.unwrap_or(Value::NULL))
    }
}

/// A tuple of up to eight [`JavaType`]s.
pub trait Arguments: Sized {
    #[doc(hidden)]
    fn classes() -> Vec<Class>;
    #[doc(hidden)]
    fn from_java(env: &mut Env, values: &[Value]) -> Result<Self>;

    #[doc(hidden)]
    fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Vec<Value<'s>>>;
}

macro_rules! tuples {
    ($($item:ident)*) => {
        impl<$($item: JavaType),*> Arguments for ($($item,)*) {
            fn classes() -> Vec<Class> {
                vec![$($item::class()),*]
            }

            #[allow(unused_mut, unused_variables)]
            fn from_java(env: &mut Env, values: &[Value]) -> Result<Self> {
                let mut values = values.iter().copied();
                Ok(($($item::from_checked(env, values.next().unwrap_or(Value::NULL))?,)*))
            }

            #[allow(non_snake_case, unused_variables)]
            fn to_java<'s>(&self, env: &mut Env<'s>) -> Result<Vec<Value<'s>>> {
                let ($($item,)*) = self;
                Ok(vec![$($item.to_java(env)?),*])
            }
        }
        tuples!(@shorter $($item)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { tuples!($($rest)*); };
}

tuples!(A B C D E F G H);
