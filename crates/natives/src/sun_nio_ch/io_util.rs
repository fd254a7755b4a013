//! `IOUtil` and `NativeThread`.

use os::constants;
use os::files::Fd;
use os::signals;
use runtime::native::Native;
use runtime::{Env, Obj, Result, natives};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Resource, getrlimit};

use super::status;
use crate::java_io::file_descriptor::{Descriptor, NUMBER};
use crate::system_call::{io_call, io_exception};

pub static NATIVES: &[Native] = natives![
    "fdVal" => |_: &mut Env, Descriptor(file): Descriptor| Ok(file.0),
    "setfdVal" => set_number,
    "configureBlocking" => |env: &mut Env, file: Descriptor, on: bool| io_call(env, || file.0.set_blocking(on)),
    "makePipe" => make_pipe,
    "write1" => |env: &mut Env, file: Fd, byte: i8| {
        status::writing(env, || rustix::io::write(file, &[byte as u8])).map(|count| count as i32)
    },
    "drain" => drain,
    "drain1" => drain_one,
    "fdLimit" => descriptor_limit,
    "iovMax" => |_: &mut Env| Ok(constants::UIO_MAXIOV),
    "writevMax" => |_: &mut Env| Ok(i64::from(i32::MAX)),
];

pub static NATIVE_THREAD: &[Native] = natives![
    "init" => |_: &mut Env| signals::allow_interrupts().map_err(io_exception),
    "current" | "current0" => |_: &mut Env| Ok(THREAD_ID.with(|id| *id)),
    "signal" | "signal0" => |_: &mut Env, thread: i64| signals::interrupt(thread).map_err(io_exception),
    // The signal must follow the closing, or a thread that is about to block would miss both.
    "supportPendingSignals0" => |_: &mut Env| Ok(false),
];

// A channel asks before every operation.
thread_local!(static THREAD_ID: i64 = os::threads::current_id().into());

fn set_number(_: &mut Env, descriptor: Obj, number: i32) -> Result<()> {
    descriptor.set(&NUMBER, number);
    Ok(())
}

/// The end to read from is in the high half.
fn make_pipe(env: &mut Env, blocking: bool) -> Result<i64> {
    let (read, write) = io_call(env, || pipe_with(if blocking { PipeFlags::empty() } else { PipeFlags::NONBLOCK }))?;
    Ok(i64::from(Fd::from(read).0) << 32 | i64::from(Fd::from(write).0))
}

/// Reads all that a descriptor which does not block has, and says whether it had anything.
fn drain(env: &mut Env, file: Fd) -> Result<bool> {
    let mut had_any = false;
    while status::reading(env, || rustix::io::read(file, &mut [0; 16]))? > 0 {
        had_any = true;
    }
    Ok(had_any)
}

/// Returns how many bytes there were, or that a signal came.
fn drain_one(env: &mut Env, file: Fd) -> Result<i32> {
    let status = status::reading(env, || rustix::io::read(file, &mut [0]))? as i32;
    Ok(if status == status::INTERRUPTED { status } else { status.max(0) })
}

fn descriptor_limit(_: &mut Env) -> Result<i32> {
    Ok(getrlimit(Resource::Nofile).maximum.and_then(|limit| limit.try_into().ok()).unwrap_or(i32::MAX))
}
