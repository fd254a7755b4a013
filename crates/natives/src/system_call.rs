//! System calls that may block, and their errors as Java exceptions.

use os::errors::{OsResult, describe};
use runtime::{Env, Result, Throw, exception};
use rustix::io::{Errno, retry_on_intr};

/// Makes a system call while collections go on, and repeats it if a signal interrupts it.
pub fn system_call<T>(env: &mut Env, call: impl FnMut() -> OsResult<T> + Send) -> OsResult<T> {
    env.blocking(|| retry_on_intr(call))
}

/// A [`system_call`] whose failure is an `IOException`.
pub fn io_call<T>(env: &mut Env, call: impl FnMut() -> OsResult<T> + Send) -> Result<T> {
    system_call(env, call).map_err(io_exception)
}

pub fn io_exception(error: Errno) -> Throw {
    exception!(java.io.IOException, "{}", describe(error))
}
