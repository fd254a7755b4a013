//! Makes a C function of a Rust one, by converting its arguments and its result.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use runtime::prelude::*;
use runtime::threads::NativeContext;
use runtime::{Class, Env, Field, Id, Method, Obj, Result, exception, faults};

use super::references::Reference;

/// The Rust type of a JNI function's parameter.
pub trait FromC<'s>: Sized {
    type C;

    /// Never collects.
    ///
    /// # Safety
    /// `value` must be what the JNI specification demands of such an argument, and the result last only for the call.
    unsafe fn from_c(env: &Env<'s>, value: Self::C) -> Result<Self>;
}

/// The Rust type of a JNI function's result.
pub trait IntoC {
    type C;
    /// What the function returns when it has thrown.
    const FAILED: Self::C;

    fn into_c(self, env: &mut Env) -> Result<Self::C>;
}

/// Does a JNI function's work. An exception that was pending stays so, unless another is thrown.
///
/// # Safety
/// The context must be that of the calling thread, which must be in native code.
#[inline]
pub unsafe fn serve<'s, R: IntoC>(context: &'s NativeContext, work: impl FnOnce(&mut Env<'s>) -> Result<R>) -> R::C {
    let work = |env: &mut Env<'s>| {
        let pending = env.take_pending();
        let outcome = work(env).and_then(|result| result.into_c(env));
        let outcome = outcome.inspect(|_| _ = pending.map(|exception| env.throw(exception)));
        outcome.map_err(|throw| env.raise(throw)).unwrap_or(R::FAILED)
    };
    // SAFETY: the caller's promise.
    unsafe { context.resume(work) }
}

/// A function of an [`Env`] and some [`FromC`] parameters.
pub trait JniFunction<Parameters> {
    /// The address of a C function that takes a `JNIEnv *` and the C forms of the parameters.
    fn address(self) -> usize;
}

macro_rules! jni_functions {
    ($($parameter:ident)*) => {
        // No function asks for a particular lifetime, so the longest stands for that of each call.
        impl<Function, Output, $($parameter),*> JniFunction<($($parameter,)*)> for Function
        where
            Function: Copy + Fn(&mut Env<'static>, $($parameter),*) -> Result<Output>,
            Output: IntoC,
            $($parameter: FromC<'static>,)*
        {
            fn address(self) -> usize {
                #[allow(non_snake_case)]
                unsafe extern "C" fn entry<Function, Output, $($parameter),*>(
                    context: &'static NativeContext,
                    $($parameter: $parameter::C,)*
                ) -> Output::C
                where
                    Function: Copy + Fn(&mut Env<'static>, $($parameter),*) -> Result<Output>,
                    Output: IntoC,
                    $($parameter: FromC<'static>,)*
                {
                    const { assert!(size_of::<Function>() == 0) };
                    // SAFETY: this is a copy of the function whose address was asked for, which has no bytes. Native
                    // code keeps to the JNI specification.
                    unsafe {
                        let function: Function = NonNull::dangling().read();
                        serve(context, |env| {
                            $(let $parameter = $parameter::from_c(env, $parameter)?;)*
                            function(env, $($parameter),*)
                        })
                    }
                }
                entry::<Function, Output, $($parameter),*> as *const () as usize
            }
        }
        jni_functions!(@shorter $($parameter)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { jni_functions!($($rest)*); };
}

jni_functions!(A B C D);

macro_rules! numbers {
    ($($rust:ty),*) => {$(
        impl FromC<'_> for $rust {
            type C = $rust;

            unsafe fn from_c(_: &Env, value: $rust) -> Result<$rust> {
                Ok(value)
            }
        }

        impl IntoC for $rust {
            type C = $rust;
            const FAILED: $rust = 0 as $rust;

            fn into_c(self, _: &mut Env) -> Result<$rust> {
                Ok(self)
            }
        }
    )*};
}

numbers!(i32, i64, u64, usize, f32, f64);

/// `JNI_OK`, where a failure is `JNI_ERR`.
pub struct Status;

macro_rules! results {
    ($($rust:ty => $c:ty, $failed:expr, |$value:pat_param, $env:pat_param| $convert:expr;)*) => {$(
        impl IntoC for $rust {
            type C = $c;
            const FAILED: $c = $failed;

            #[inline]
            fn into_c(self, $env: &mut Env) -> Result<$c> {
                let $value = self;
                Ok($convert)
            }
        }
    )*};
}

results! {
    () => (), (), |(), _| ();
    bool => bool, false, |value, _| value;
    Status => i32, -1, |_, _| 0;
    Reference => Reference, Reference::NULL, |reference, _| reference;
    // SAFETY: it is stored at once.
    Obj<'_> => Reference, Reference::NULL, |object, env| Reference::local(env, unsafe { object.raw() })?;
    Class => Reference, Reference::NULL, |class, env| class.mirror(env)?.into_c(env)?;
    Method => usize, 0, |method, _| method.bits() as usize;
    Field => usize, 0, |field, _| field.bits() as usize;
}

impl<T: IntoC> IntoC for Option<T> {
    type C = T::C;
    const FAILED: T::C = T::FAILED;

    #[inline]
    fn into_c(self, env: &mut Env) -> Result<T::C> {
        self.map_or(Ok(T::FAILED), |value| value.into_c(env))
    }
}

/// A C string in modified UTF-8, or null.
#[derive(Clone, Copy)]
pub struct Text<'s>(pub Option<&'s [u8]>);

impl Text<'_> {
    /// Bytes that are not modified UTF-8 are taken as ordinary UTF-8, or else as Latin-1.
    pub fn units(self) -> Option<Vec<u16>> {
        let lenient = |bytes: &[u8]| {
            let latin = |bytes: &[u8]| bytes.iter().map(|&byte| u16::from(byte)).collect::<Vec<_>>();
            bytes.utf8_chunks().flat_map(|chunk| chunk.valid().encode_utf16().chain(latin(chunk.invalid()))).collect()
        };
        self.0.map(|bytes| classfile::text::decode(bytes).unwrap_or_else(|| lenient(bytes)))
    }

    pub fn string(self) -> Option<String> {
        self.units().map(|units| String::from_utf16_lossy(&units))
    }
}

/// A pointer to as many values as the parameters beside it say, or null. It need not be aligned.
pub struct Pointer<T>(*mut T);

impl<T> Pointer<T> {
    pub fn get(&self) -> *mut T {
        self.0
    }

    /// Sets the one value that native code has asked for, unless it has passed null.
    pub fn give(self, value: T) {
        // SAFETY: the type's promise.
        NonNull::new(self.0).inspect(|place| unsafe { place.write_unaligned(value) });
    }
}

impl<'s, T> FromC<'s> for Pointer<T> {
    type C = *mut T;

    unsafe fn from_c(_: &Env<'s>, pointer: *mut T) -> Result<Self> {
        Ok(Pointer(pointer))
    }
}

macro_rules! parameters {
    ($($c:ty => $rust:ty, |$value:ident, $env:pat_param| $convert:expr;)*) => {$(
        impl<'s> FromC<'s> for $rust {
            type C = $c;

            #[inline]
            unsafe fn from_c($env: &Env<'s>, $value: $c) -> Result<Self> {
                // SAFETY: the caller's promise.
                #[allow(unused_unsafe)]
                Ok(unsafe { $convert })
            }
        }
    )*};
}

parameters! {
    u8 => bool, |value, _| value != 0;
    Reference => Reference, |reference, _| reference;
    Reference => Option<Obj<'s>>, |reference, env| reference.object().map(|object| env.handle(object));
    Reference => Obj<'s>, |reference, env| env.handle(reference.object().ok_or_else(faults::null_pointer)?);
    Reference => Class, |reference, _| Class::mirrored_by(reference.object().ok_or_else(faults::null_pointer)?)
        .ok_or_else(|| misuse("a class"))?;
    usize => Method, |id, _| Method::from_optional_bits(id as u32).ok_or_else(|| misuse("a method id"))?;
    usize => Field, |id, _| Field::from_optional_bits(id as u32).ok_or_else(|| misuse("a field id"))?;
    *const c_char => Text<'s>, |text, _| Text((!text.is_null()).then(|| CStr::from_ptr(text).to_bytes()));
}

#[cold]
pub fn misuse(expected: impl std::fmt::Display) -> runtime::Throw {
    exception!(IllegalArgumentException, "native code has passed a JNI function something other than {expected}")
}

/// A copy of some values, with a zero after them, that native code gives back to [`free`].
pub fn copy_to_c<T: Copy + Default>(values: &[T], is_copy: Pointer<bool>) -> Result<usize> {
    // SAFETY: the memory has room for the values and one more, and suits any type.
    unsafe {
        let copy = os::allocator::malloc(size_of_val(values) + size_of::<T>()).cast::<T>();
        if copy.is_null() {
            return Err(faults::out_of_memory("no native memory for a copy"));
        }
        copy.copy_from_nonoverlapping(values.as_ptr(), values.len());
        copy.add(values.len()).write(T::default());
        is_copy.give(true);
        Ok(copy as usize)
    }
}

/// `ReleaseStringChars` and its kin, which need nothing of the VM.
///
/// # Safety
/// `copy` must be null or from [`copy_to_c`], and not be used again.
pub unsafe extern "C" fn free(_: usize, _: Reference, copy: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { os::allocator::free(copy.cast()) }
}
