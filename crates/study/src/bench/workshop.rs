//! Runs a program in a row, from the caches that the row starts with. The user's own cache folder is never used.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use classfile::{Access, ClassWriter, Version};
use tempfile::TempDir;
use vm::{Jdk, Options, cache_dir};

use super::process::{self, Failure, Run};
use super::programs::Program;
use super::rows::{AOT_CACHE_RELEASE, Row};
use super::{Arguments, PROBE_COMMAND, probe, warm};
use crate::{Error, Result};

/// Runs after which Stacklift's caches have settled.
const TRAINING_RUNS: u32 = 3;

/// A scratch folder, and all that the runs share.
pub struct Workshop<'a> {
    pub arguments: &'a Arguments,
    pub jdk: Jdk,
    pub vm_arguments: &'a [OsString],
    stacklift: PathBuf,
    folder: TempDir,
}

/// What one run is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Timing,
    Training,
    /// It only lists the methods of a class.
    Listing,
    /// It saves its own counters in this file.
    Probing(&'a Path),
}

impl<'a> Workshop<'a> {
    pub fn new(arguments: &'a Arguments, options: &'a Options) -> Result<Workshop<'a>> {
        Ok(Workshop {
            arguments,
            jdk: options.find_jdk()?,
            vm_arguments: &options.vm_arguments,
            stacklift: env::current_exe().map_err(Error::file("find", "stacklift"))?.with_file_name("stacklift"),
            folder: TempDir::with_prefix("stacklift-bench-")
                .map_err(Error::file("create a folder in", env::temp_dir()))?,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Programs run in a copy, so what they write does not stay in the suite.
    pub fn copy_suite(&self, suite: &Path) -> Result<PathBuf> {
        let copy = self.path("suite");
        suite.canonicalize().and_then(|suite| copy_folder(&suite, &copy)).map_err(Error::file("copy", suite))?;
        Ok(copy)
    }

    /// Lets Stacklift do what it does once for a JDK, on a program that does nothing.
    pub fn prime(&self) -> Result<()> {
        let mut class =
            ClassWriter::new(Version::of_java(8), Access::PUBLIC | Access::SUPER, "Empty", "java/lang/Object", &[]);
        class.method(Access::PUBLIC | Access::STATIC, "main", "([Ljava/lang/String;)V", |code| {
            _ = code.return_value(None)
        });
        let file = self.path("empty/Empty.class");
        cache_dir::write_atomically(&file, &class.finish()).map_err(Error::file("write", &file))?;
        for _ in 0..TRAINING_RUNS {
            let mut command = self.command(&self.stacklift, &self.path("primed"));
            if let Err(Failure::Ended(why)) = process::run(command.arg(&file), None, std::time::Duration::MAX, None)? {
                return Err(Error::new(format!("Stacklift cannot run an empty program: {why}")));
            }
        }
        Ok(())
    }

    /// Fills the caches that a row keeps from run to run.
    pub fn train(&self, row: Row, program: &Program) -> Result<Option<Failure>> {
        let runs = match row {
            Row::JitRepeat => self.reset_cache(row).map(|()| TRAINING_RUNS)?,
            Row::HotspotRepeat => 1,
            _ => 0,
        };
        for _ in 0..runs {
            if let Err(failure) = self.run(row, program, Purpose::Training)? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    pub fn run(&self, row: Row, program: &Program, purpose: Purpose) -> Result<std::result::Result<Run, Failure>> {
        if let Some(lack) = &program.lack {
            return Ok(Err(Failure::Lacks(lack.clone())));
        }
        let java = self.jdk.tool("java");
        let mut command = self.command(if row.is_hotspot() { &java } else { &self.stacklift }, &self.cache(row));
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        match (row.is_hotspot(), purpose) {
            (false, Purpose::Probing(file)) => command.arg(PROBE_COMMAND).arg(file),
            (true, Purpose::Probing(file)) => command.arg(joined("-XX:PerfDataSaveFile=", file)),
            _ => &mut command,
        };
        // The user's options may be ones that only Stacklift has.
        if row.is_hotspot() && !self.vm_arguments.is_empty() {
            command.arg("-XX:+IgnoreUnrecognizedVMOptions");
        }
        command.args(self.vm_arguments).args(self.arguments.hotspot_option.iter().filter(|_| row.is_hotspot()));
        command.args(row.options()).args(&program.options);
        if row == Row::HotspotRepeat {
            command.arg(self.archive_option(matches!(purpose, Purpose::Training)));
        }
        if !row.is_hotspot() && row != Row::JitRepeat {
            self.reset_cache(row)?;
        }
        let (stdin, budget) = (self.arguments.stdin.as_deref(), self.arguments.budget);
        let Some(target) = &program.target else {
            return process::run(command.args(program.launch()).args(&program.arguments), stdin, budget, None);
        };
        if let (true, Purpose::Probing(file)) = (row.is_hotspot(), purpose) {
            command.arg(probe::log_option(file));
        }
        command.args(warm::launch(program, target, self, purpose)?).args(&program.arguments);
        let supervisor = Some(warm::Supervisor::new(self)).filter(|_| !matches!(purpose, Purpose::Listing));
        process::run(&mut command, stdin, warm::limit(self.arguments.seconds(), budget), supervisor)
    }

    /// The rows that start anew in each run share one.
    fn cache(&self, row: Row) -> PathBuf {
        self.path(if row == Row::JitRepeat { "kept" } else { "cache" })
    }

    fn command(&self, executable: &Path, cache: &Path) -> Command {
        let mut command = Command::new(executable);
        command.env("JAVA_HOME", self.jdk.home()).env("XDG_CACHE_HOME", cache);
        // What the first two hold is among the VM's arguments already.
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            command.env_remove(variable);
        }
        command
    }

    fn archive_option(&self, writes: bool) -> OsString {
        let option = match (self.jdk.feature_version() >= AOT_CACHE_RELEASE, writes) {
            (true, true) => "-XX:AOTCacheOutput=",
            (true, false) => "-XX:AOTCache=",
            (false, true) => "-XX:ArchiveClassesAtExit=",
            (false, false) => "-XX:SharedArchiveFile=",
        };
        joined(option, &self.path("hotspot.archive"))
    }

    fn reset_cache(&self, row: Row) -> Result<()> {
        let cache = self.cache(row);
        _ = fs::remove_dir_all(&cache);
        let made = if row == Row::JitCold {
            cache_dir::create_private(&cache)
        } else {
            copy_folder(&self.path("primed"), &cache)
        };
        made.map_err(Error::file("create", cache))
    }
}

fn joined(option: &str, file: &Path) -> OsString {
    [option.as_ref(), file.as_os_str()].into_iter().collect()
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    cache_dir::create_private(to)?;
    for entry in fs::read_dir(from)? {
        let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        // A suite may hold the scratch folder.
        if to.starts_with(&source) {
            continue;
        }
        if source.is_dir() { copy_folder(&source, &target) } else { copy_with_date(&source, &target) }?;
    }
    Ok(())
}

/// A snapshot with a new date would be checked for damage in the run that is timed.
fn copy_with_date(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    fs::File::open(to)?.set_modified(from.metadata()?.modified()?)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_copied_cache_keeps_its_contents_and_their_dates() {
        let folder = tempfile::tempdir().unwrap();
        let [from, to] = ["from", "to"].map(|name| folder.path().join(name));
        let files = [("top", 1_000_000_001), ("snapshots/deep", 2_000_000_002)]
            .map(|(name, nanoseconds)| (name, SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds)));
        for (name, date) in files {
            cache_dir::write_atomically(&from.join(name), name.as_bytes()).unwrap();
            fs::File::open(from.join(name)).unwrap().set_modified(date).unwrap();
        }
        copy_folder(&from, &to).unwrap();
        for (name, date) in files {
            assert_eq!(to.join(name).metadata().unwrap().modified().unwrap(), date);
            assert_eq!(fs::read_to_string(to.join(name)).unwrap(), name);
        }
    }
}
