//! The *home*: a folder shaped like a JDK, whose `java` and other tools run on Stacklift.
//!
//! It is every program's `java.home`, so that a program which starts `bin/java` there stays on Stacklift. All but
//! `bin` is links into the real JDK. People put its path in their settings, so it is kept apart from the caches.

pub mod launchers;

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, path};

use rustix::fs::{Access, access};
use vm::jdk::REAL_JDK_LINK;
use vm::{CacheDir, Jdk};
use xxhash_rust::xxh3::xxh3_64;

use crate::command_line::{self, Request};
use crate::error::Error;
use crate::tools::launcher;

const USAGE: &str = "`stacklift home [--java-home <folder>]` to print a folder for JAVA_HOME";

/// `stacklift home`. Returns the text to print.
pub fn run(arguments: impl Iterator<Item = OsString>) -> Result<String, Error> {
    let invocation = command_line::parse(None, arguments, |_| None)?;
    if invocation.request == Request::Help {
        return Ok(format!("Usage: {USAGE}"));
    }
    if invocation.target.is_some() || !invocation.options.vm_arguments.is_empty() {
        return Err(Error::Usage(format!("the command is {USAGE}")));
    }
    let folder = Home::of(&invocation.find_jdk()?).and_then(|home| home.settle(true)).map_err(Error::NoHome)?;
    Ok(folder.display().to_string())
}

/// The home for a JDK and this executable, which is made on first use.
pub fn find(jdk: &Jdk) -> io::Result<PathBuf> {
    Home::of(jdk)?.settle(false)
}

struct Home<'a> {
    jdk: &'a Jdk,
    executable: PathBuf,
}

impl Home<'_> {
    fn of(jdk: &Jdk) -> io::Result<Home<'_>> {
        Ok(Home { jdk, executable: launcher()? })
    }

    /// Among the user's data or, where those cannot be written or run, among the temporary files.
    fn settle(&self, repairs: bool) -> io::Result<PathBuf> {
        let user = rustix::process::geteuid().as_raw();
        let data = dirs::data_dir().ok_or(io::ErrorKind::NotFound.into());
        data.and_then(|data| self.settle_in(&private(data.join("stacklift"))?, repairs)).or_else(|_| {
            let folder = private(path::absolute(env::temp_dir())?.join(format!("stacklift-{user}")))?;
            // Anybody could have put a link there, and could later point it elsewhere.
            match fs::symlink_metadata(&folder)? {
                found if found.is_dir() && found.uid() == user => self.settle_in(&folder, repairs),
                _ => Err(not_private(&folder)),
            }
        })
    }

    fn settle_in(&self, parent: &Path, repairs: bool) -> io::Result<PathBuf> {
        let paths = [self.jdk.home(), &self.executable].map(|path| path.as_os_str().as_encoded_bytes());
        let folder = parent.join(format!("jdk-{}-{:016x}", self.jdk.feature_version(), xxh3_64(&paths.join(&0))));
        let check = || access(folder.join("bin/java"), Access::EXEC_OK);
        match check() {
            Ok(()) if !repairs => {}
            Ok(()) | Err(rustix::io::Errno::NOENT) => self.fill(&folder).and_then(|()| Ok(check()?))?,
            Err(cause) => return Err(cause.into()),
        }
        Ok(folder)
    }

    /// Several runs may do this at once. `bin/java` comes last, and so shows that the rest is there.
    fn fill(&self, folder: &Path) -> io::Result<()> {
        let (real, bin) = (self.jdk.home(), folder.join("bin"));
        vm::cache_dir::create_private(&bin)?;
        link(real, &folder.join(REAL_JDK_LINK))?;
        for name in names_in(real).filter(|name| name != "bin") {
            link(&real.join(&name), &folder.join(&name))?;
        }
        let script = launchers::script(&self.executable);
        for name in names_in(&real.join("bin")).filter(|name| name != "java").chain(["java".into()]) {
            match launchers::runs_on_stacklift(&name) {
                true => write_executable(&bin, &name, &script)?,
                false => link(&real.join("bin").join(&name), &bin.join(&name))?,
            }
        }
        Ok(())
    }
}

/// What it holds gets run, so no other user may be able to write it. The class library must be able to spell it.
fn private(folder: PathBuf) -> io::Result<PathBuf> {
    folder.to_str().and_then(|_| CacheDir::at(folder.clone())).ok_or_else(|| not_private(&folder))?;
    Ok(folder)
}

fn not_private(folder: &Path) -> io::Error {
    io::Error::other(format!("{} is not a folder that only this user can write", folder.display()))
}

fn names_in(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name())
}

fn link(target: &Path, link: &Path) -> io::Result<()> {
    match std::os::unix::fs::symlink(target, link) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        outcome => outcome,
    }
}

fn write_executable(folder: &Path, name: &OsString, contents: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempfile_in(folder)?;
    staged.write_all(contents)?;
    // A file cannot be run while it is open for writing.
    Ok(staged.into_temp_path().persist(folder.join(name))?)
}
