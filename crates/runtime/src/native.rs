//! Native methods: ordinary Rust functions, bound by name and by the kinds of their parameters and result.

use classfile::Kind;

use crate::{Class, Env, FromSlot, IntoSlot, Method, Result, Slot, exception, faults, vm};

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
    parameters: &'static [Option<Kind>],
    result: Option<Kind>,
}

/// A function of an [`Env`] and up to twelve [`FromSlot`] parameters.
pub trait NativeFunction<'s, Parameters>: Sized {
    const SIGNATURE: Signature;

    fn signature(self) -> Signature {
        Self::SIGNATURE
    }

    /// # Safety
    /// `arguments` must point to values that fit [`Self::SIGNATURE`].
    unsafe fn run(self, env: &mut Env<'s>, arguments: *const Slot) -> Result<Slot>;
}

macro_rules! native_functions {
    ($($parameter:ident)*) => {
        impl<'s, Function, Output, $($parameter),*> NativeFunction<'s, ($($parameter,)*)> for Function
        where
            Function: FnOnce(&mut Env<'s>, $($parameter),*) -> Result<Output>,
            Output: IntoSlot,
            $($parameter: FromSlot<'s>,)*
        {
            const SIGNATURE: Signature = Signature { parameters: &[$($parameter::KIND),*], result: Output::KIND };

            #[inline]
            #[allow(non_snake_case, unused_mut, unused_variables, unused_assignments)]
            unsafe fn run(self, env: &mut Env<'s>, mut next: *const Slot) -> Result<Slot> {
                $(
                    // SAFETY: the caller's promise; no conversion collects.
                    let $parameter = unsafe { $parameter::from_slot(env, *next) }?;
                    next = next.wrapping_add($parameter::KIND.map_or(0, Kind::slots).into());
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

/// With these the JDK's classes set up their C code, which is never loaded.
static SET_UP: &[Native] = natives!["registerNatives" | "initIDs" | "initNative" => nothing];

fn bind(method: Method) -> Result<&'static Native> {
    let fits = |native: &&Native| {
        let Signature { parameters, result } = (native.signature)();
        let mut arguments = method.argument_kinds();
        result == method.result_kind() && parameters.iter().all(|&kind| kind == arguments.next())
    };
    let holder = method.holder();
    let tables = holder.loader().is_trusted().then(|| [(vm().natives)(holder.name()), SET_UP]);
    let native = tables.into_iter().flatten().flatten().filter(|native| native.name == method.name()).find(fits);
    native.ok_or_else(|| match holder.loader().is_trusted() {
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
        (Some("java.desktop"), _) => "AWT",
        (_, "sun/nio/ch" | "java/net" | "jdk/net") => "sockets",
        _ => "all of the JDK's native code",
    }
}

/// Runs a native method, locking for it if it is synchronized.
///
/// # Safety
/// `arguments` must be the method's arguments, in a frame that the collector knows.
pub unsafe fn call(env: &mut Env, method: Method, arguments: *const Slot) -> Result<Slot> {
    let native = match method.state().native.get() {
        Some(native) => native,
        None => method.state().native.set(bind(method)?),
    };
    // Here, so that nothing that was computed from the missing data can leave the VM.
    faults::check_mapped_files()?;
    let env = &mut env.scope();
    // SAFETY: `bind` compared the signatures.
    let run = |env: &mut Env| unsafe { (native.run)(env, arguments) };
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
