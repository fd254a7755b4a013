//! What the kernel knows of a process, and running a function in a new one.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;

use rustix::process::{Pid, WaitOptions, child_subreaper, getpid, nice, setpgid, waitpid};

use crate::machine::{boot_seconds, nanoseconds};

pub struct Status {
    pub parent: i64,
    pub cpu_nanoseconds: i64,
    pub virtual_bytes: i64,
    threads: i64,
    start_ticks: i64,
}

impl Status {
    pub fn of(process: i64) -> Option<Status> {
        Status::parse(&fs::read(format!("/proc/{process}/stat")).ok()?)
    }

    pub fn own() -> Option<Status> {
        Status::parse(&fs::read("/proc/self/stat").ok()?)
    }

    fn parse(text: &[u8]) -> Option<Status> {
        // proc(5) numbers the fields from 1. The second is a name in parentheses, which may hold anything.
        let after_name = str::from_utf8(text.rsplit(|&byte| byte == b')').next()?).ok()?;
        let field = |number: usize| after_name.split_whitespace().nth(number - 3)?.parse::<i64>().ok();
        Some(Status {
            parent: field(4)?,
            cpu_nanoseconds: nanoseconds(field(14)? + field(15)?),
            threads: field(20)?,
            start_ticks: field(22)?,
            virtual_bytes: field(23)?,
        })
    }

    /// Since the epoch.
    pub fn start_milliseconds(&self) -> Option<i64> {
        Some(boot_seconds()? * 1000 + nanoseconds(self.start_ticks) / 1_000_000)
    }
}

/// Every process, with its id.
pub fn all() -> io::Result<impl Iterator<Item = (i64, Status)>> {
    let ids = fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    Ok(ids.filter_map(|id| Some((id, Status::of(id)?))))
}

/// The id and the status of each thread of a process whose name is wanted. The kernel keeps 15 bytes of a name.
pub fn threads_of(process: i64, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = (i64, Status)> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().filter_map(move |thread| {
        fs::read_to_string(thread.path().join("comm")).ok().filter(|name| is_wanted(name))?;
        Some((thread.file_name().to_str()?.parse().ok()?, Status::parse(&fs::read(thread.path().join("stat")).ok()?)?))
    })
}

pub fn executable_of(process: i64) -> Option<OsString> {
    fs::read_link(format!("/proc/{process}/exe")).ok().map(Into::into)
}

/// The program's name as it was given, which may be empty, and then its arguments.
pub fn command_line_of(process: i64) -> Vec<OsString> {
    let line = fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default();
    let words = line.strip_suffix(b"\0").unwrap_or(&line).split(|&byte| byte == 0);
    words.map(|word| OsStr::from_bytes(word).into()).collect()
}

pub fn owner_of(process: i64) -> Option<u32> {
    Some(fs::metadata(format!("/proc/{process}")).ok()?.uid())
}

/// The file that is running, even if another has taken its name.
pub fn own_executable() -> io::Result<File> {
    File::open("/proc/self/exe")
}

pub fn open_descriptors() -> usize {
    // One of them reads the list.
    fs::read_dir("/proc/self/fd").map_or(0, |list| list.count() - 1)
}

pub fn peak_kilobytes() -> i64 {
    // SAFETY: all zero is a `rusage`, and the call only writes to it.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss
    }
}

/// Runs `work` in a copy of this process that is cut off from the user's environment, folder and terminal.
/// Whatever it writes to standard error counts as its failure.
pub fn run_in_child(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let (report, reporter) = io::pipe()?;
    let child = fork(|| _ = isolate(Some(&reporter)).and_then(|()| work()).inspect_err(|cause| eprint!("{cause}")))?;
    drop(reporter);
    let complaint = io::read_to_string(report);
    rustix::io::retry_on_intr(|| waitpid(child, WaitOptions::empty()))?;
    complaint.and_then(|complaint| if complaint.is_empty() { Ok(()) } else { Err(io::Error::other(complaint)) })
}

/// Runs `set_up` and then `work` in such a copy, which yields to all other processes and is no child of this one.
/// In between, it closes the files that it has inherited, so that nobody waits for them.
///
/// A process that adopts orphans, as the first in a container does, would get the copy back as its child, so it waits.
pub fn run_in_background<T, R>(set_up: impl FnOnce() -> T, work: impl FnOnce(T) -> R) -> io::Result<()> {
    let waits = getpid().is_init() || child_subreaper()?.is_some();
    let copy = || {
        let prepared = set_up();
        // SAFETY: whatever owns these files is the parent's, and is neither used nor dropped here.
        if waits || unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } == 0 {
            _ = nice(if waits { 0 } else { 19 });
            work(prepared);
        }
    };
    let child = fork(|| match isolate(None) {
        Ok(()) if waits => copy(),
        // In a group of its own it gets no signals from the terminal.
        Ok(()) => _ = (setpgid(None, None), fork(copy)),
        Err(_) => {}
    })?;
    rustix::io::retry_on_intr(|| waitpid(child, WaitOptions::empty()))?;
    Ok(())
}

fn fork(in_child: impl FnOnce()) -> io::Result<Option<Pid>> {
    // An emulator leaves its own threads out of this count, but not out of `/proc/self/task`.
    if Status::own().ok_or(io::ErrorKind::NotFound)?.threads > 1 {
        return Err(io::Error::other("only a process with a single thread can make it"));
    }
    // SAFETY: with one thread, the child starts with no lock held by a thread that it lacks.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(in_child));
            // SAFETY: leaving without exit handlers keeps the child from undoing anything of its parent's.
            unsafe { libc::_exit(0) }
        }
        child => Ok(Pid::from_raw(child)),
    }
}

fn isolate(reporter: Option<&io::PipeWriter>) -> io::Result<()> {
    // SAFETY: there is only this thread. Passing a limit on the size of files must fail the write, not kill.
    unsafe {
        libc::clearenv();
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    std::env::set_current_dir("/")?;
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nowhere)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    Ok(rustix::stdio::dup2_stderr(reporter.map_or(nowhere.as_fd(), AsFd::as_fd))?)
}
