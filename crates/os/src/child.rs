//! Starting another program, and waiting for its end.
//!
//! `std::process::Command` would hand on every descriptor that the class library or a native library has opened. To
//! close them it needs `fork`, which copies the page tables of the whole heap.

use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::mem::MaybeUninit;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::errors::OsResult;
use crate::files::Fd;

/// Where a program is looked for if there is no `PATH`, as on HotSpot.
const DEFAULT_PATH: &str = ":/bin:/usr/bin";
const SHELL: &CStr = c"/bin/sh";

pub struct Command<'a> {
    /// A name without a slash is looked for on the `PATH` of this process, whatever the child's is.
    pub program: &'a CStr,
    pub arguments: Vec<&'a CStr>,
    /// Each is `name=value`. `None` passes on the environment of this process.
    pub environment: Option<Vec<&'a CStr>>,
    pub folder: Option<&'a CStr>,
    /// What become its descriptors 0, 1 and 2, in that order. It gets no others.
    pub streams: [Fd; 3],
}

impl Command<'_> {
    /// Returns the id of the new process.
    pub fn spawn(&self) -> OsResult<i32> {
        if self.program.to_bytes().contains(&b'/') {
            return self.run(self.program);
        }
        let mut failure = Errno::NOENT;
        for file in self.candidates() {
            match self.run(&file) {
                // A later folder may have one that can run.
                Err(error @ (Errno::ACCESS | Errno::NOENT)) if failure != Errno::ACCESS => failure = error,
                Err(Errno::ACCESS | Errno::NOENT) => {}
                outcome => return outcome,
            }
        }
        Err(failure)
    }

    /// The files on the `PATH` that have the program's name.
    fn candidates(&self) -> Vec<CString> {
        let path_of = |text: &CStr| Path::new(OsStr::from_bytes(text.to_bytes())).to_owned();
        let (name, folder) = (path_of(self.program), path_of(self.folder.unwrap_or_default()));
        let path = std::env::var_os("PATH").unwrap_or(DEFAULT_PATH.into());
        let files = std::env::split_paths(&path).map(|entry| entry.join(&name));
        // A relative entry starts from the child's folder.
        let found =
            files.filter(|file| !self.program.is_empty() && !matches!(folder.join(file).try_exists(), Ok(false)));
        found.filter_map(|file| CString::new(file.into_os_string().into_vec()).ok()).collect()
    }

    fn run(&self, file: &CStr) -> OsResult<i32> {
        match self.execute(file, &[self.program]) {
            // By tradition, an executable file of no known format is a script for the shell.
            Err(Errno::NOEXEC) => self.execute(SHELL, &[SHELL, file]),
            outcome => outcome,
        }
    }

    fn execute(&self, file: &CStr, first_words: &[&CStr]) -> OsResult<i32> {
        let words = pointers(first_words.iter().chain(&self.arguments));
        let variables = self.environment.as_ref().map(pointers);
        let (mut actions, mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit(), 0);
        let (actions, attributes) = (actions.as_mut_ptr(), attributes.as_mut_ptr());
        // SAFETY: both structures are initialised first and destroyed last, and the lists end in null and outlive the
        // call. The VM never changes its environment.
        unsafe {
            libc::posix_spawn_file_actions_init(actions);
            libc::posix_spawnattr_init(attributes);
            reset_signals(attributes);
            let variables = variables.as_ref().map_or(environ, Vec::as_ptr);
            let outcome = self.arrange_files(actions).and_then(|()| {
                succeeded(libc::posix_spawn(&mut id, file.as_ptr(), actions, attributes, words.as_ptr(), variables))
            });
            libc::posix_spawnattr_destroy(attributes);
            libc::posix_spawn_file_actions_destroy(actions);
            outcome.map(|()| id)
        }
    }

    /// # Safety
    /// `actions` must be initialised.
    unsafe fn arrange_files(&self, actions: *mut libc::posix_spawn_file_actions_t) -> OsResult<()> {
        // SAFETY: the caller's promise. The folder's name is copied.
        unsafe {
            for (number, stream) in (0..).zip(self.streams) {
                succeeded(libc::posix_spawn_file_actions_adddup2(actions, stream.0, number))?;
            }
            if let Some(folder) = self.folder {
                succeeded(libc::posix_spawn_file_actions_addchdir_np(actions, folder.as_ptr()))?;
            }
            succeeded(libc::posix_spawn_file_actions_addclosefrom_np(actions, self.streams.len() as c_int))
        }
    }
}

unsafe extern "C" {
    static mut environ: *const *mut c_char;
}

/// A child inherits which signals are blocked or ignored, so this undoes what the VM has done to them.
///
/// # Safety
/// `attributes` must be initialised.
unsafe fn reset_signals(attributes: *mut libc::posix_spawnattr_t) {
    let mut signals = MaybeUninit::uninit();
    let signals = signals.as_mut_ptr();
    // SAFETY: the caller's promise. The set is emptied before it is read, and each call copies it.
    unsafe {
        libc::sigemptyset(signals);
        libc::posix_spawnattr_setsigmask(attributes, signals);
        libc::sigaddset(signals, libc::SIGPIPE);
        libc::sigaddset(signals, libc::SIGXFSZ);
        libc::posix_spawnattr_setsigdefault(attributes, signals);
        libc::posix_spawnattr_setflags(attributes, (libc::POSIX_SPAWN_SETSIGMASK | libc::POSIX_SPAWN_SETSIGDEF) as _);
    }
}

/// A list in C's form.
fn pointers<'a>(texts: impl IntoIterator<Item = &'a &'a CStr>) -> Vec<*mut c_char> {
    texts.into_iter().map(|text| text.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect()
}

fn succeeded(error_number: c_int) -> OsResult<()> {
    if error_number == 0 { Ok(()) } else { Err(Errno::from_raw_os_error(error_number)) }
}

/// Waits for a child to end, and returns its exit code, or as a shell does 128 plus the signal that ended it. Unless
/// it is reaped, it can be waited for again.
pub fn wait(child: Pid, reap: bool) -> OsResult<i32> {
    let options = if reap { WaitIdOptions::EXITED } else { WaitIdOptions::EXITED | WaitIdOptions::NOWAIT };
    let status = retry_on_intr(|| waitid(WaitId::Pid(child), options))?.ok_or(Errno::CHILD)?;
    status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal)).ok_or(Errno::CHILD)
}
