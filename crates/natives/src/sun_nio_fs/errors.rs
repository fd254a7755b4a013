//! `UnixException`, which carries an error number to the Java code that words it.

use os::errors::OsResult;
use runtime::{Env, KnownClass, Result, Throw};
use rustix::io::Errno;

use crate::system_call::system_call;

pub fn unix_exception(env: &mut Env, error: Errno) -> Throw {
    static UNIX_EXCEPTION: KnownClass = KnownClass::new("sun/nio/fs/UnixException");
    match env.construct_by(UNIX_EXCEPTION.get(), "(I)V", &[error.raw_os_error().into()]) {
        Ok(exception) => env.throw(exception),
        Err(instead) => instead,
    }
}

/// A [`system_call`] whose failure is a `UnixException`.
pub fn unix_call<T>(env: &mut Env, call: impl FnMut() -> OsResult<T> + Send) -> Result<T> {
    system_call(env, call).map_err(|error| unix_exception(env, error))
}
