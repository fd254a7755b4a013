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

pub fn make(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    if has_other_threads()? {
        return Err(io::Error::other("only a process with a single thread can make it"));
    }
    let (report, reporter) = io::pipe()?;
    // SAFETY: with one thread, the child starts with no lock held by a thread that it lacks.
    let child = match unsafe { libc::fork() } {
        ..0 => return Err(io::Error::last_os_error()),
        0 => {
            let failure = isolate(&reporter).and_then(|()| in_child(jdk, path, key)).err();
            failure.inspect(|failure| eprint!("{failure}"));
            // SAFETY: leaving without exit handlers keeps the child from undoing anything of its parent's.
            unsafe { libc::_exit(0) }
        }
        child => Pid::from_raw(child),
    };
    drop(reporter);
    let complaint = io::read_to_string(report);
    rustix::io::retry_on_intr(|| waitpid(child, WaitOptions::empty()))?;
    complaint.and_then(|complaint| if complaint.is_empty() { Ok(()) } else { Err(io::Error::other(complaint)) })
}

/// An emulator leaves its own threads out of this count, but not out of `/proc/self/task`.
fn has_other_threads() -> io::Result<bool> {
    const THREADS_FROM_NAME: usize = 17;
    let status = std::fs::read("/proc/self/stat")?;
    let status = String::from_utf8_lossy(&status);
    let field = status.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(THREADS_FROM_NAME));
    let threads: u32 = field.and_then(|field| field.parse().ok()).ok_or(io::ErrorKind::InvalidData)?;
    Ok(threads > 1)
}

fn in_child(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    let options = Options { jdk: Some(jdk.clone()), max_heap_size: Some(64 << 20), ..Options::default() };
    let program = Program { entry: Entry::Class(String::new()), arguments: Vec::new() };
    let vm = run::start(jdk, &options, &program).map_err(io::Error::other)?;
    snapshot::objects::begin_archiving();
    let work = move |env: &mut Env| {
        boot::boot(env).then(|| contents(env, key).map_err(|throw| boot::report(env, throw)).ok())?
    };
    let bytes = lifecycle::run("main", vm.config.stack_size, work)?;
    cache_dir::write_durably(path, &bytes.ok_or(io::ErrorKind::Other)?)
}

/// Cuts the child off from the user's environment, folder and terminal. Its standard error goes to `reporter`.
fn isolate(reporter: &io::PipeWriter) -> io::Result<()> {
    // SAFETY: there is only this thread. Passing a limit on the size of files must fail the write, not kill.
    unsafe {
        libc::clearenv();
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    std::env::set_current_dir("/")?;
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nowhere)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    Ok(rustix::stdio::dup2_stderr(reporter)?)
}

fn contents(env: &mut Env, key: Key) -> Result<Vec<u8>> {
    training::exercise(env);
    training::prepare_common_classes();
    snapshot::save(env, key)
}
