//! The codes of `IOStatus`, by which a channel's native methods report what is not an error.

use os::errors::OsResult;
use runtime::{Env, Result, Throw};
use rustix::io::Errno;

use crate::system_call::io_exception;

pub const END_OF_FILE: i32 = -1;
pub const UNAVAILABLE: i32 = -2;
pub const INTERRUPTED: i32 = -3;
pub const UNSUPPORTED_CASE: i32 = -6;

/// Makes a system call that another thread may interrupt by closing the channel.
pub fn interruptible_or(
    env: &mut Env,
    exception: impl FnOnce(Errno) -> Throw,
    call: impl FnOnce() -> OsResult<i64> + Send,
) -> Result<i64> {
    match env.blocking(call) {
        Ok(result) => Ok(result),
        Err(Errno::AGAIN) => Ok(UNAVAILABLE.into()),
        Err(Errno::INTR) => Ok(INTERRUPTED.into()),
        Err(error) => Err(exception(error)),
    }
}

pub fn reading_or(
    env: &mut Env,
    exception: impl FnOnce(Errno) -> Throw,
    call: impl FnOnce() -> OsResult<usize> + Send,
) -> Result<i64> {
    interruptible_or(env, exception, || call().map(|count| if count == 0 { END_OF_FILE.into() } else { count as i64 }))
}

pub fn writing_or(
    env: &mut Env,
    exception: impl FnOnce(Errno) -> Throw,
    call: impl FnOnce() -> OsResult<usize> + Send,
) -> Result<i64> {
    interruptible_or(env, exception, || call().map(|count| count as i64))
}

// The same, for calls whose errors are all `IOException`s.

pub fn interruptible(env: &mut Env, call: impl FnOnce() -> OsResult<i64> + Send) -> Result<i64> {
    interruptible_or(env, io_exception, call)
}

pub fn reading(env: &mut Env, call: impl FnOnce() -> OsResult<usize> + Send) -> Result<i64> {
    reading_or(env, io_exception, call)
}

pub fn writing(env: &mut Env, call: impl FnOnce() -> OsResult<usize> + Send) -> Result<i64> {
    writing_or(env, io_exception, call)
}
