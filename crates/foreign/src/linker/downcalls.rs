//! Calls from Java to C.
//!
//! Each kind of call gets a static native method, whose entry is its stub. `MethodHandle.linkToNative` calls that as
//! `linkToStatic` calls any method, so both tiers need nothing more.

use classfile::{Access, ClassWriter, Kind, Version};
use codegen::{Downcall, NativeCall};
use parking_lot::Mutex;
use runtime::binding::{Binding, BindingCell, CFunction};
use runtime::loading::{self, Definition, Hidden};
use runtime::prelude::*;
use runtime::{Env, Id, Loader, Method, Obj, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::storage::{Role, kinds, storages};
use crate::calls;

/// Returns the bits of the method.
#[expect(clippy::too_many_arguments)]
pub fn make(
    env: &mut Env,
    method_type: Obj,
    _abi: Obj,
    arguments: Obj,
    results: Obj,
    _needs_return_buffer: bool,
    _captured_state: i32,
    needs_transition: bool,
) -> Result<i64> {
    static METHODS: Mutex<FxHashMap<Downcall, Method>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    let (parameters, result) = kinds(env, method_type)?;
    let (arguments, results) = (storages(env, arguments, Role::Argument)?, storages(env, results, Role::Result)?);
    let call = Downcall { parameters, arguments, results, result, is_critical: !needs_transition };
    let known = METHODS.lock().get(&call).copied();
    let method = known.map_or_else(|| define(env, &call), Ok)?;
    Ok(METHODS.lock().entry(call).or_insert(method).bits().into())
}

fn define(env: &mut Env, call: &Downcall) -> Result<Method> {
    let letters = |kind: &Kind| kind.basic().descriptor();
    let parameters: String = call.parameters.iter().map(letters).collect();
    let descriptor = format!("({parameters}){}", call.result.as_ref().map_or("V", letters));
    let (name, access) = ("jdk/internal/foreign/abi/Downcall", Access::SUPER | Access::FINAL | Access::SYNTHETIC);
    let mut file = ClassWriter::new(Version::of_java(17), access, name, "java/lang/Object", &[]);
    file.method_without_code(Access::STATIC | Access::NATIVE, "call", &descriptor);
    let (bytes, hidden) = (&file.finish(), Some(Hidden { unchecked: true, ..Hidden::default() }));
    let class =
        loading::define(Some(env), Definition { bytes, name: None, loader: Loader::BOOT, hidden, source: name })?;
    class.initialize(env)?;

    let method = class.declared_method("call", &descriptor).expect("it has just been written");
    let entry = calls::stub(NativeCall::Downcall(call.clone()))?;
    let function = Box::new(CFunction { address: 0, mirror: class.mirror_root(), stub: entry.into() });
    BindingCell::of(method).set(Some(Binding::C(Box::leak(function))));
    method.set_entry(entry);
    Ok(method)
}
