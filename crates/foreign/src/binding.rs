//! Finds the C function of a native method.

use std::fmt::Write;
use std::sync::OnceLock;

use runtime::binding::CFunction;
use runtime::objects::known::CLASS_LOADER;
use runtime::owner::Swept;
use runtime::prelude::*;
use runtime::{Env, KnownMethod, Method, Result, Slot};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{calls, crash, jni, libraries};

/// The runtime's way to native libraries.
pub struct Linker;

impl runtime::binding::Libraries for Linker {
    fn jni_functions(&self) -> Result<&'static [usize]> {
        static FUNCTIONS: OnceLock<Result<Vec<usize>>> = OnceLock::new();
        os::crashes::watch(crash::report);
        FUNCTIONS.get_or_init(jni::function_table).as_deref().map_err(Clone::clone)
    }

    fn find(&self, env: &mut Env, method: Method) -> Result<Option<&'static CFunction>> {
        // The JDK's libraries would lead to `libjava`, which must not stand in for the VM's own methods.
        if !libraries::any_is_open() || method.holder().module().is_some_and(|module| &*module.name == "java.base") {
            return Ok(None);
        }
        for symbol in symbols(method.holder().name(), method.name(), method.descriptor()) {
            if let address @ 1.. = find_symbol(env, method, &symbol)? as usize {
                return function(env, method, address).map(Some);
            }
        }
        Ok(None)
    }

    unsafe fn call(
        &self,
        env: &mut Env,
        method: Method,
        function: &'static CFunction,
        arguments: *const Slot,
    ) -> Result<Slot> {
        // SAFETY: the caller's promise.
        unsafe { calls::call(env, method, function, arguments) }
    }
}

/// Asks the method's loader, which knows its libraries.
fn find_symbol(env: &mut Env, method: Method, symbol: &str) -> Result<i64> {
    static FIND: KnownMethod = CLASS_LOADER.only_method("findNative");
    let (loader, symbol) = (method.holder().loader().object(env).into(), env.new_string(symbol)?.into());
    if FIND.get().argument_slots() == 2 {
        return env.call(FIND.get(), &[loader, symbol]);
    }
    // Newer JDKs check that the class's module may use native code.
    let (class, name) = (method.holder().mirror(env)?.into(), env.new_string(method.name())?.into());
    env.call(FIND.get(), &[loader, class, symbol, name])
}

/// What to bind `method` to so that it calls `address`.
pub fn function(env: &mut Env, method: Method, address: usize) -> Result<&'static CFunction> {
    /// Another thread may be using one at any time, so they last as long as their methods, and registering one again
    /// makes no more.
    static FUNCTIONS: Swept<FxHashMap<(Method, usize), &CFunction>> =
        Swept::new(FxHashMap::with_hasher(FxBuildHasher), |all| all.retain(|(method, _), _| !method.owner().is_dead()));
    method.holder().mirror(&mut env.scope())?;
    let new =
        || method.owner().adopt(CFunction { address, mirror: method.holder().mirror_root(), stub: <_>::default() });
    Ok(FUNCTIONS.lock().entry((method, address)).or_insert_with(new))
}

/// The short name of a method's function, and the long one that tells overloads apart.
fn symbols(class: &str, name: &str, descriptor: &str) -> [String; 2] {
    let short = format!("Java_{}_{}", escape(class), escape(name));
    let parameters = descriptor.rsplit_once(')').map_or("", |(parameters, _)| &parameters[1..]);
    let long = format!("{short}__{}", escape(parameters));
    [short, long]
}

fn escape(name: &str) -> String {
    name.encode_utf16().fold(String::new(), |mut symbol, unit| {
        match u8::try_from(unit) {
            Ok(b'/') => symbol.push('_'),
            Ok(b'_') => symbol.push_str("_1"),
            Ok(b';') => symbol.push_str("_2"),
            Ok(b'[') => symbol.push_str("_3"),
            Ok(letter) if letter.is_ascii_alphanumeric() => symbol.push(letter.into()),
            _ => _ = write!(symbol, "_0{unit:04x}"),
        }
        symbol
    })
}
