//! Runs Stacklift and the JDK's tools in a known environment, with a time limit.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fmt};

use vm::Jdk;
use wait_timeout::ChildExt;

const DEFAULT_TIMEOUT_SECONDS: u64 = 300;
const COMPILER_FAULT: &str = "a fault in the compiler";

/// How a process ended, and what it wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Such as `exit status: 0`, a signal, or `timed out`.
    pub ending: String,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn exit_code(&self) -> Option<i32> {
        self.ending.strip_prefix("exit status: ")?.parse().ok()
    }

    /// Standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(&self) -> &str {
        assert_eq!(self.exit_code(), Some(0), "{self}");
        &self.stdout
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n--- stdout\n{}--- stderr\n{}", self.ending, self.stdout, self.stderr)
    }
}

fn executable() -> Command {
    emulated(env::var_os("STACKLIFT_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_stacklift").into()))
}

/// A program of this build, under `STACKLIFT_TEST_EMULATOR` if that is set.
pub fn emulated(binary: OsString) -> Command {
    let emulator = env::var_os("STACKLIFT_TEST_EMULATOR");
    let mut command = isolated(emulator.as_ref().unwrap_or(&binary));
    command.args(emulator.map(|_| binary));
    command
}

/// The `stacklift` command on a JDK, with the options of `STACKLIFT_TEST_FLAGS` and a cache folder under `target/`.
pub fn stacklift(jdk: &Jdk) -> Command {
    let mut command = executable();
    command.env("JAVA_HOME", jdk.home()).env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command.env("XDG_DATA_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("data"));
    command.args(env::var("STACKLIFT_TEST_FLAGS").unwrap_or_default().split_whitespace());
    command
}

/// The JDK's own `java`, which skips the `-XX` options that only Stacklift has.
pub fn hotspot(jdk: &Jdk) -> Command {
    let mut command = isolated(jdk.tool("java"));
    // Otherwise C2 drops the messages of exceptions, from whenever it happens to have compiled their method.
    command.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-OmitStackTraceInFastThrow"]);
    command
}

/// A command that the developer's own Java settings, locale and time zone do not reach.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for variable in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS"] {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C.UTF-8").env("TZ", "UTC");
    command
}

pub fn run(command: &mut Command) -> Outcome {
    run_with_input(command, "")
}

/// Runs a command to its end, or kills it after `STACKLIFT_TEST_TIMEOUT` seconds.
pub fn run_with_input(command: &mut Command, input: &str) -> Outcome {
    // Files never fill up, so nothing has to read while the child runs.
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let seconds = env::var("STACKLIFT_TEST_TIMEOUT")
        .map_or(DEFAULT_TIMEOUT_SECONDS, |seconds| seconds.parse().expect("STACKLIFT_TEST_TIMEOUT is in seconds"));
    let ending = match child.wait_timeout(Duration::from_secs(seconds)).unwrap() {
        Some(status) => status.to_string(),
        None => {
            child.kill().and_then(|()| child.wait()).unwrap();
            format!("timed out after {seconds} s")
        }
    };
    let (stdout, stderr) = (text_of(stdout), text_of(stderr));
    // The program goes on in the interpreter and prints the right things, but no test may pass.
    let ending = if stderr.contains(COMPILER_FAULT) { format!("{COMPILER_FAULT}, then {ending}") } else { ending };
    Outcome { ending, stdout, stderr }
}

/// Bytes that are not UTF-8 become `\xNN`, so that different outputs stay different.
fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
