//! Calls native code: through the stub of a native method, or from Rust.

use codegen::{Backend, JniCall, NativeCall};
use parking_lot::Mutex;
use runtime::binding::CFunction;
use runtime::{Env, Method, Result, Slot, exception};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Has the backend make a stub. That takes a fraction of a millisecond, and needs no more of the JIT.
pub fn generate(
    make: impl FnOnce(&Backend) -> std::result::Result<codegen::Code, codegen::Error>,
) -> Result<codegen::Code> {
    let failed = |error: &codegen::Error| exception!(OutOfMemoryError, "cannot make a stub for native code: {error}");
    make(Backend::shared(false).map_err(failed)?).map_err(|error| failed(&error))
}

/// The entry of the stub for such calls.
pub fn stub(call: NativeCall) -> Result<u32> {
    static STUBS: Mutex<FxHashMap<NativeCall, u32>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    let stubs = &mut *STUBS.lock();
    if let Some(&entry) = stubs.get(&call) {
        return Ok(entry);
    }
    let entry = generate(|backend| backend.native_stub(&call))?.entry();
    stubs.insert(call, entry);
    Ok(entry)
}

/// Runs native code for the VM itself, and throws what that has left pending.
pub fn run<T>(env: &mut Env, code: impl FnOnce() -> T + Send) -> Result<T> {
    env.with_native_context(|env, context| {
        let result = env.in_native_code(context, code);
        env.take_pending().map_or(Ok(result), |exception| Err(env.throw(exception)))
    })
}

/// The long way to a stub, for the interpreter and for the calls that the stub has declined.
///
/// # Safety
/// As for [`runtime::binding::Libraries::call`]. A synchronized method's lock must be held.
pub unsafe fn call(env: &mut Env, method: Method, function: &CFunction, arguments: *const Slot) -> Result<Slot> {
    let entry = function.stub.get().copied().map_or_else(|| prepare(method, function), Ok)?;
    // SAFETY: the caller's promise, and the stub is for this method. It reads the arguments before any safepoint.
    env.with_native_context(|env, _| unsafe {
        env.thread().frames.hand_over_arguments();
        codegen::call_entry(env, method, entry, arguments)
    })
}

#[cold]
fn prepare(method: Method, function: &CFunction) -> Result<u32> {
    let stub = |locks| stub(NativeCall::Jni(JniCall::of(method, locks)));
    method.set_entry(stub(method.is_synchronized())?);
    stub(false).map(|entry| *function.stub.get_or_init(|| entry))
}
