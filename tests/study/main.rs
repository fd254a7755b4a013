//! The study tools, as a user meets them.

mod barriers;
mod bench;
mod explain;
mod inspect;
mod javap;
#[path = "../support/mod.rs"]
pub mod support;
mod trace;
mod tutorial;

use std::process::Command;

use serde_json::Value;

use support::jdks;
use support::process::{self, Outcome};

const CASES: &str = "tests/study/programs/Cases.java";

/// A tool's name must come first, so `STACKLIFT_TEST_FLAGS` is left out.
fn command() -> Command {
    let (plain, mut command) = (process::stacklift(jdks::newest()), process::isolated(env!("CARGO_BIN_EXE_stacklift")));
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(support::repository());
    command
}

fn run(line: &str) -> Outcome {
    process::run(command().args(shlex::split(line).unwrap()))
}

#[track_caller]
fn text(line: &str) -> String {
    run(line).success().to_owned()
}

#[track_caller]
fn json(line: &str) -> Value {
    serde_json::from_str(&text(&line.replacen(' ', " --json ", 1))).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A value without the quotes of a string.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Compares without regard to how the columns are padded.
#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    let squeezed = output.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(squeezed.contains(part), "no {part:?} in:\n{output}");
    }
}

#[track_caller]
fn assert_fails_with(line: &str, parts: &[&str]) {
    let outcome = run(line);
    assert!(matches!(outcome.exit_code(), Some(1 | 2)) && !outcome.stderr.contains("panicked"), "{outcome}");
    assert_has(&outcome.stderr, parts);
}

#[test]
fn a_wrong_name_lists_the_candidates() {
    for tool in ["inspect CASES NAME", "explain CASES NAME", "trace --method NAME CASES"] {
        let line = |name| tool.replace("CASES", CASES).replace("NAME", name);
        assert_fails_with(&line("Cases.add"), &["overloaded", "Cases.add(II)I Cases.add(JJ)J"]);
        assert_fails_with(&line("recovr"), &["Did you mean: Cases.recover()I"]);
        assert_fails_with(&line("HashMap.get"), &["no class HashMap", "java.util.HashMap"]);
    }
    assert_fails_with("explain java.lang.Object.hashCode", &["has no bytecode"]);
    assert_fails_with("trace --limt 5 Main", &["--limit"]);
}

#[test]
fn text_from_the_program_cannot_control_the_terminal() {
    for line in ["inspect CASES", "explain CASES awkward", "trace --method awkward CASES"] {
        let output = text(&line.replace("CASES", CASES));
        assert!(output.contains("</script>") && !output.contains(['\x1b', '\u{202e}']), "{output}");
    }
}
