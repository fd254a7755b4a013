//! Native methods. The JDK's are Rust functions, bound by name and by the kinds of their parameters and result.
//! Others are for the [`Libraries`](crate::binding::Libraries) to find.

use classfile::Kind;
use meta::{Class, Method, Result, exception};
use os::address::Span;

use crate::binding::{Binding, BindingCell, HostFunction};
use crate::prelude::*;
use crate::{Env, FromSlot, IntoSlot, Slot, Value, faults, vm};

/// Finds the candidates for the native methods of a class, by its internal name.
pub type NativeLookup = fn(&str) -> &'static [Native];

/// An entry of a table that [`natives!`](crate::natives) builds.
pub struct Native {
    pub name: &'static str,
    #[doc(hidden)]
    pub signature: fn() -> Signature,
    /// # Safety
    /// The slots must be arguments that fit `signature`.
    #[doc(hidden)]
    pub run: for<'s> unsafe fn(&mut Env<'s>, *const Slot) -> Result<Slot>,
}

#[doc(hidden)]
pub struct Signature {
    parameters: &'static [[Option<Kind>; 2]],
    result: Option<Kind>,
}

/// A parameter of a native function: one argument, or an address and the count that follows it.
pub trait Parameter<'s>: Sized {
    const KINDS: [Option<Kind>; 2];

    /// # Safety
    /// `arguments` must point to values that fit [`Self::KINDS`].
    unsafe fn read(env: &Env<'s>, arguments: *const Slot) -> Result<Self>;
}

impl<'s, T: FromSlot<'s>> Parameter<'s> for T {
    const KINDS: [Option<Kind>; 2] = [T::KIND, None];

    #[inline]
    unsafe fn read(env: &Env<'s>, arguments: *const Slot) -> Result<T> {
        // SAFETY: the caller's promise.
        unsafe { T::from_slot(env, *arguments) }
    }
}

impl<'s, Count: FromSlot<'s> + Copy> Parameter<'s> for Span<'s, Count> {
    const KINDS: [Option<Kind>; 2] = [Some(Kind::Long), Count::KIND];

    #[inline]
    unsafe fn read(env: &Env<'s>, arguments: *const Slot) -> Result<Self> {
        // SAFETY: the caller's promise. Only the JDK's own classes can call native methods, and they check what they pass.
        unsafe {
            let count = Count::from_slot(env, *arguments.add(Kind::Long.slots().into()))?;
            Ok(Span::new((*arguments).long() as usize, count))
        }
    }
}

/// A function of an [`Env`] and up to twelve [`Parameter`]s.
pub trait NativeFunction<'s, Parameters>: Sized {
    const SIGNATURE: Signature;

    fn signature(self) -> Signature {
        Self::SIGNATURE
    }

    /// # Safety
    /// `arguments` must point to values that fit [`Self::SIGNATURE`].
    unsafe fn run(self, env: &mut Env<'s>, arguments: *const Slot) -> Result<Slot>;
}

#[inline]
fn slots_of(kinds: [Option<Kind>; 2]) -> usize {
    kinds.into_iter().flatten().map(|kind| usize::from(kind.slots())).sum()
}

macro_rules! native_functions {
    ($($parameter:ident)*) => {
        impl<'s, Function, Output, $($parameter),*> NativeFunction<'s, ($($parameter,)*)> for Function
        where
            Function: FnOnce(&mut Env<'s>, $($parameter),*) -> Result<Output>,
            Output: IntoSlot,
            $($parameter: Parameter<'s>,)*
        {
            const SIGNATURE: Signature = Signature { parameters: &[$($parameter::KINDS),*], result: Output::KIND };

            #[inline]
            #[allow(non_snake_case, unused_mut, unused_variables, unused_assignments)]
            unsafe fn run(self, env: &mut Env<'s>, mut next: *const Slot) -> Result<Slot> {
                $(
                    // SAFETY: the caller's promise; no conversion collects.
                    let $parameter = unsafe { $parameter::read(env, next) }?;
                    next = next.wrapping_add(slots_of($parameter::KINDS));
                )*
                self(env, $($parameter),*)?.into_slot(env)
            }
        }
        native_functions!(@shorter $($parameter)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { native_functions!($($rest)*); };
}

native_functions!(A B C D E F G H I J K L);

/// Builds a table of native methods: `natives!["hashCode" => hash_code, "wait" | "wait0" => wait]`.
///
/// A function takes `&mut Env`, then the receiver if there is one, then the arguments; it may leave off those at
/// the end that it does not need. The first entry whose name and kinds fit is bound, so overloads and the
/// signatures of several JDKs can stand side by side.
#[macro_export]
macro_rules! natives {
    ($($($name:literal)|+ => $function:expr),* $(,)?) => {
        &[$($($crate::native::Native {
            name: $name,
            signature: || $crate::native::NativeFunction::signature($function),
            run: |env, arguments| {
                let function = $function;
                // SAFETY: passes on the contract of `Native::run`.
                unsafe { $crate::native::NativeFunction::run(function, env, arguments) }
            },
        },)+)*]
    };
}

/// For a native method that has nothing to do in this VM.
pub fn nothing(_: &mut Env) -> Result<()> {
    Ok(())
}

/// With these the JDK's classes set up their C code, which has nothing to do where Rust stands in for it.
static SET_UP: &[Native] = natives!["registerNatives" | "initIDs" | "initNative" => nothing];

#[cold]
fn bind(env: &mut Env, method: Method) -> Result<Binding> {
    let fits = |native: &&Native| {
        let Signature { parameters, result } = (native.signature)();
        let mut arguments = method.argument_kinds();
        result == method.result_kind()
            && parameters.iter().flatten().flatten().all(|&kind| Some(kind) == arguments.next())
    };
    let holder = method.holder();
    let among = |table: &'static [Native]| {
        table.iter().filter(|native| native.name == method.name()).find(fits).map(Binding::Rust)
    };
    let is_trusted = holder.loader().is_trusted();
    let binding = match is_trusted.then(|| among((vm().natives)(holder.name()))).flatten() {
        None => vm().libraries.find(env, method)?.map(Binding::C).or_else(|| among(SET_UP).filter(|_| is_trusted)),
        found => found,
    };
    binding.inspect(|&binding| BindingCell::of(method).set(Some(binding))).ok_or_else(|| match is_trusted {
        true => exception!(
            UnsatisfiedLinkError,
            "Stacklift does not support {}, so it lacks '{method}'",
            feature_of(holder)
        ),
        false => exception!(UnsatisfiedLinkError, "'{method}'"),
    })
}

/// What a user would call the part of the JDK that has a native method without an implementation.
fn feature_of(class: Class) -> &'static str {
    match (class.module().map(|module| &*module.name), class.package()) {
        (Some("java.desktop"), _) => "windows",
        (_, "java/net") => "JDK 17's legacy socket classes",
        _ => "all of the JDK's native code",
    }
}

/// Runs a native method, locking for it if it is synchronized.
///
/// # Safety
/// `arguments` must be the method's arguments, and the newest record theirs.
pub unsafe fn call(env: &mut Env, method: Method, arguments: *const Slot) -> Result<Slot> {
    let binding = BindingCell::of(method).get().map_or_else(|| bind(&mut env.scope(), method), Ok)?;
    // Here, so that nothing that was computed from the missing data can leave the VM.
    faults::check_mapped_files()?;
    let env = &mut env.scope();
    // SAFETY: the caller's promise, and a method is bound only to what has its signature.
    let run = |env: &mut Env| unsafe {
        match binding {
            Binding::Rust(native) => (native.run)(env, arguments),
            Binding::C(function) => vm().libraries.call(env, method, function, arguments),
            Binding::Host(function) => call_host(env, method, function, arguments),
        }
    };
    if !method.is_synchronized() {
        return run(env);
    }
    let lock = match method.is_static() {
        true => method.holder().mirror(env)?,
        // SAFETY: the first argument is the receiver.
        false => unsafe { crate::Obj::from_slot(env, *arguments) }?,
    };
    // Unlocking never collects, so a reference in the result stays good.
    env.synchronized(lock, run)
}

/// # Safety
/// As for [`call`].
#[inline(never)]
unsafe fn call_host(env: &mut Env, method: Method, function: &HostFunction, mut next: *const Slot) -> Result<Slot> {
    let mut arguments = smallvec::SmallVec::<[Value; 8]>::new();
    method.for_each_argument_kind(|kind| {
        // SAFETY: the caller's promise.
        arguments.push(unsafe { Value::of_kind(env, kind, *next) });
        next = next.wrapping_add(kind.slots().into());
    });
    let result = function(env, &arguments)?;
    assert_eq!(result.map(Value::kind), method.result_kind(), "the result of {method}");
    Ok(result.map_or(Slot(0), Value::slot))
}
