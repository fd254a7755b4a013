//! The ways to run a program, and the caches that each starts from. The user's own cache folder is never used.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use clap::ValueEnum;
use classfile::{Access, ClassWriter, Version};
use serde::Serialize;
use tempfile::TempDir;
use vm::{Jdk, Options, cache_dir};

use super::process::{self, Failure, Run};
use super::programs::Program;
use super::{Arguments, PROBE_COMMAND};
use crate::{Error, Result};

/// Runs after which Stacklift's caches have settled.
const TRAINING_RUNS: u32 = 3;
/// The first JDK whose HotSpot makes an AOT cache in one step.
const AOT_CACHE_RELEASE: u32 = 25;

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Row {
    /// Stacklift with -Xint
    Interpreter,
    /// Stacklift, on a program that it has never run
    Jit,
    /// Stacklift, on a program that it has run before
    JitRepeat,
    /// Stacklift, with an empty cache folder
    JitCold,
    /// HotSpot's defaults
    Hotspot,
    /// HotSpot with -Xint
    HotspotInterpreter,
    /// HotSpot, with an archive made from an earlier run of the program
    HotspotRepeat,
}

impl Row {
    pub fn name(self) -> String {
        self.to_possible_value().map_or(String::new(), |value| value.get_name().into())
    }

    pub fn is_hotspot(self) -> bool {
        matches!(self, Row::Hotspot | Row::HotspotInterpreter | Row::HotspotRepeat)
    }

    /// Which caches are warm.
    pub fn caches(self, jdk: &Jdk) -> &'static str {
        match self {
            Row::Interpreter | Row::Jit => {
                "what an empty program leaves (the JDK's snapshot), and nothing of this program"
            }
            Row::JitRepeat => "the JDK's snapshot, and the code that earlier runs of this program compiled",
            Row::JitCold => "none, so the time includes making the JDK's snapshot",
            Row::Hotspot | Row::HotspotInterpreter => "the JDK's default class archive, if it has one",
            Row::HotspotRepeat if jdk.feature_version() >= AOT_CACHE_RELEASE => "an AOT cache trained on this program",
            Row::HotspotRepeat => "a class archive made from a run of this program",
        }
    }
}

/// A scratch folder, and all that the runs share.
pub struct Workshop<'a> {
    pub arguments: &'a Arguments,
    pub jdk: Jdk,
    vm_arguments: &'a [OsString],
    stacklift: PathBuf,
    folder: TempDir,
}

/// What one run is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Timing,
    Training,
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
            if let Err(Failure::Ended(why)) = process::run(command.arg(&file), None, std::time::Duration::MAX)? {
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
        let java = self.jdk.tool("java");
        let mut command = self.command(if row.is_hotspot() { &java } else { &self.stacklift }, &self.path(&row.name()));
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
        match row {
            Row::Interpreter | Row::HotspotInterpreter => command.arg("-Xint"),
            Row::HotspotRepeat => command.arg(self.archive_option(matches!(purpose, Purpose::Training))),
            _ => &mut command,
        };
        if matches!(row, Row::Interpreter | Row::Jit | Row::JitCold) {
            self.reset_cache(row)?;
        }
        process::run(
            command.args(&program.launch).args(&program.arguments),
            self.arguments.stdin.as_deref(),
            self.arguments.budget,
        )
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
        let cache = self.path(&row.name());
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
        if source.is_dir() { copy_folder(&source, &target) } else { copy_with_date(&source, &target) }?;
    }
    Ok(())
}

/// A snapshot with a new date would be checked for damage in the run that is timed.
fn copy_with_date(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    fs::File::open(to)?.set_modified(from.metadata()?.modified()?)
}
