//! Makes a snapshot in a child process, since a process has only one VM.

use std::fs::File;
use std::io;
use std::path::Path;

use runtime::snapshot::{self, Key};
use runtime::threads::lifecycle;
use runtime::{Env, Result};
use rustix::process::{Pid, WaitOptions, waitpid};

use super::training;
use crate::{Entry, Jdk, Options, Program, boot, cache_dir, run};

/// The process must have only one thread.
pub fn make(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    // SAFETY: with one thread, the child starts with no lock held by a thread that it lacks.
    let child = match unsafe { libc::fork() } {
        ..0 => return Err(io::Error::last_os_error()),
        0 => {
            let outcome = std::panic::catch_unwind(|| in_child(jdk, path, key));
            // SAFETY: leaving without exit handlers keeps the child from undoing anything of its parent's.
            unsafe { libc::_exit((!matches!(outcome, Ok(Ok(())))).into()) }
        }
        child => Pid::from_raw(child),
    };
    let status = rustix::io::retry_on_intr(|| waitpid(child, WaitOptions::empty()))?;
    let succeeded = status.is_some_and(|(_, status)| status.exit_status() == Some(0));
    if succeeded { Ok(()) } else { Err(io::Error::other("it could not be made or written")) }
}

fn in_child(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    isolate()?;
    let options = Options { jdk: Some(jdk.clone()), max_heap_size: Some(64 << 20), ..Options::default() };
    let program = Program { entry: Entry::Class(String::new()), arguments: Vec::new() };
    let vm = run::start(jdk, &options, &program).map_err(io::Error::other)?;
    snapshot::objects::begin_archiving();
    let work = move |env: &mut Env| boot::boot(env).then(|| contents(env, key).ok()).flatten();
    let bytes = lifecycle::spawn("main", vm.config.stack_size, work)?.join().ok().flatten();
    cache_dir::write_durably(&path, &bytes.ok_or(io::ErrorKind::Other)?)
}

/// Cuts the child off from the user's environment, folder and terminal.
fn isolate() -> io::Result<()> {
    // SAFETY: there is only this thread.
    unsafe { libc::clearenv() };
    std::env::set_current_dir("/")?;
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nowhere)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    Ok(rustix::stdio::dup2_stderr(&nowhere)?)
}

fn contents(env: &mut Env, key: Key) -> Result<Vec<u8>> {
    training::exercise(env);
    training::prepare_common_classes();
    snapshot::save(env, key)
}
