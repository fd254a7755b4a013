//! A working folder for a test, with a space and an accent in its name.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use vm::Jdk;

use super::jdks;
use super::process::{self, Outcome};

pub struct Folder(TempDir);

impl Folder {
    #[allow(clippy::new_without_default)]
    pub fn new() -> Folder {
        Folder(TempDir::with_prefix("my café").unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.path().join(name);
        vm::cache_dir::write_atomically(&file, contents.as_ref()).unwrap();
        file
    }

    /// Stacklift with the words of `line` as its arguments.
    pub fn command_on(&self, jdk: &Jdk, line: &str) -> Command {
        let mut command = process::stacklift(jdk);
        command.current_dir(self.path()).args(line.split_whitespace());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_on(jdks::newest(), line)
    }

    pub fn run(&self, line: &str) -> Outcome {
        process::run(&mut self.command(line))
    }

    /// Runs a tool of the newest JDK, which must succeed.
    #[track_caller]
    pub fn tool(&self, line: &str) {
        let mut words = line.split_whitespace();
        let mut command = process::isolated(jdks::newest().tool(words.next().unwrap()));
        process::run(command.current_dir(self.path()).args(words)).success();
    }
}
