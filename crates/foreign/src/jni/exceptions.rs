//! Throwing, and the exception that is pending while native code runs.

use std::io::Write;

use runtime::objects::known::THROWABLE;
use runtime::threads::NativeContext;
use runtime::{Class, Env, KnownMethod, Obj, Result};

use super::function::{IntoC, Text, misuse};
use super::references::Reference;
use crate::crash;

/// Its result is `JNI_OK`, which is zero, as that of any function is when it throws.
pub fn throw(env: &mut Env, exception: Obj) -> Result<i32> {
    Err(if exception.is_instance(THROWABLE.get()) { env.throw(exception) } else { misuse("a Throwable") })
}

pub fn throw_new(env: &mut Env, class: Class, message: Text) -> Result<i32> {
    let exception = match super::strings::new_from_utf(env, message)? {
        Some(message) => env.construct_by(class, "(Ljava/lang/String;)V", &[message.into()]),
        None => env.construct_by(class, "()V", &[]),
    }?;
    throw(env, exception)
}

pub fn fatal_error(_: &mut Env, message: Text) -> Result<()> {
    crash::abort(format!("FATAL ERROR in native method: {}", message.string().unwrap_or_default()))
}

pub extern "C" fn check(context: &NativeContext) -> bool {
    context.thread().has_exception()
}

/// Runs `work` with the pending exception, which is then pending no more, unless there is none.
///
/// # Safety
/// The context must be that of the calling thread, which must be in native code. So too for the functions below.
unsafe fn take<T>(context: &NativeContext, work: impl FnOnce(&mut Env, Obj) -> T) -> Option<T> {
    // SAFETY: the caller's promise.
    check(context).then(|| unsafe { context.resume(|env| env.take_pending().map(|exception| work(env, exception))) })?
}

pub unsafe extern "C" fn occurred(context: &NativeContext) -> Reference {
    let look = |env: &mut Env, exception: Obj| {
        _ = env.throw(exception);
        exception.into_c(env).ok()
    };
    // SAFETY: the caller's promise.
    unsafe { take(context, look) }.flatten().unwrap_or(Reference::NULL)
}

pub unsafe extern "C" fn clear(context: &NativeContext) {
    // SAFETY: the caller's promise.
    unsafe { take(context, |_, _| ()) };
}

pub unsafe extern "C" fn describe(context: &NativeContext) {
    static PRINT: KnownMethod = THROWABLE.method("printStackTrace", "()V");
    let print = |env: &mut Env, exception: Obj| {
        _ = write!(std::io::stderr(), "Exception in thread \"{}\" ", env.thread_name());
        env.call_virtual(PRINT.get(), &[exception.into()]).unwrap_or_else(|throw| env.discard(throw))
    };
    // SAFETY: the caller's promise.
    unsafe { take(context, print) };
}
