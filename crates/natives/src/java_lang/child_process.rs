//! `java.lang.ProcessImpl`, which starts a child process.

use std::ffi::CStr;
use std::os::fd::{AsRawFd, OwnedFd};

use os::child::Command;
use os::constants::SIGCHLD;
use os::errors::{OsResult, describe};
use os::files::Fd;
use os::signals::{Disposition, set_disposition};
use runtime::native::Native;
use runtime::{Env, Obj, Result, Throw, exception, natives, vm};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

pub static NATIVES: &[Native] = natives!["init" => keep_exit_codes, "forkAndExec" => start];

/// While the signal is ignored, which a parent can pass on, the system discards the exit codes of children.
fn keep_exit_codes(_: &mut Env) -> Result<()> {
    if os::signals::disposition(SIGCHLD) == Ok(Disposition::Ignore) {
        _ = set_disposition(SIGCHLD, Disposition::Default);
    }
    Ok(())
}

/// `streams` holds the child's three descriptors, or -1 for a new pipe. It is left with this process's end of each
/// new pipe, and -1 elsewhere.
#[expect(clippy::too_many_arguments)]
fn start(
    env: &mut Env,
    _this: Obj,
    _mechanism: i32,
    _helper: Obj,
    program: Obj,
    arguments: Obj,
    argument_count: i32,
    environment: Option<Obj>,
    variable_count: i32,
    folder: Option<Obj>,
    streams: Obj,
    merges_errors: bool,
) -> Result<i32> {
    let copy = |array: Obj| array.elements::<u8>(env).to_vec();
    let (program, arguments, environment, folder) =
        (copy(program), copy(arguments), environment.map(copy), folder.map(copy));
    let given = std::array::from_fn(|number| Fd(streams.elements(env).to_vec()[number]));
    let command = Command {
        program: texts(&program).next().unwrap_or_default(),
        arguments: texts(&arguments).take(argument_count as usize).collect(),
        environment: environment.as_deref().map(|block| texts(block).take(variable_count as usize).collect()),
        folder: folder.as_deref().and_then(|folder| texts(folder).next()),
        streams: given,
    };
    let (id, own_ends) = env.blocking(|| spawn_with_pipes(command, merges_errors)).map_err(failure)?;
    streams.elements(env).write(0, &own_ends.map(|end| end.map_or(Fd::CLOSED, Fd::from).0));
    Ok(id)
}

/// The texts of a block in which each ends with a zero.
fn texts(block: &[u8]) -> impl Iterator<Item = &CStr> {
    block.split_inclusive(|&byte| byte == 0).flat_map(CStr::from_bytes_with_nul)
}

fn spawn_with_pipes(mut command: Command, merges_errors: bool) -> OsResult<(i32, [Option<OwnedFd>; 3])> {
    let (mut own_ends, mut childs_ends) = ([None, None, None], Vec::new());
    for (number, stream) in command.streams.iter_mut().enumerate().filter(|(_, stream)| **stream == Fd::CLOSED) {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        let (own, childs) = if number == 0 { (writer, reader) } else { (reader, writer) };
        (*stream, own_ends[number]) = (Fd(childs.as_raw_fd()), Some(own));
        childs_ends.push(childs);
    }
    if merges_errors {
        command.streams[2] = command.streams[1];
    }
    Ok((command.spawn()?, own_ends))
}

fn failure(error: Errno) -> Throw {
    let (number, words) = (error.raw_os_error(), describe(error));
    match vm().config.java_release {
        ..21 => exception!(java.io.IOException, "error={number}, {words}"),
        _ => exception!(java.io.IOException, "Exec failed, error: {number} ({words}) "),
    }
}
