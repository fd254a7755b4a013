//! The codes of `IOStatus`, by which a channel's native methods report what is not an error.

use os::errors::OsResult;
use runtime::{Env, Result};
use rustix::io::Errno;

use crate::system_call::io_exception;

pub const END_OF_FILE: i32 = -1;
pub const UNAVAILABLE: i32 = -2;
pub const INTERRUPTED: i32 = -3;
pub const UNSUPPORTED_CASE: i32 = -6;

/// Makes a system call that another thread may interrupt by closing the channel.
pub fn interruptible(env: &mut Env, call: impl FnOnce() -> OsResult<i64> + Send) -> Result<i64> {
    match env.blocking(call) {
        Ok(result) => Ok(result),
        Err(Errno::AGAIN) => Ok(UNAVAILABLE.into()),
        Err(Errno::INTR) => Ok(INTERRUPTED.into()),
        Err(error) => Err(io_exception(error)),
    }
}

pub fn reading(env: &mut Env, call: impl FnOnce() -> OsResult<usize> + Send) -> Result<i64> {
    interruptible(env, || call().map(|count| if count == 0 { END_OF_FILE.into() } else { count as i64 }))
}

pub fn writing(env: &mut Env, call: impl FnOnce() -> OsResult<usize> + Send) -> Result<i64> {
    interruptible(env, || call().map(|count| count as i64))
}
