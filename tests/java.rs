//! Every program in `tests/java/` and `benches/` must do on Stacklift what it does on the same JDK's HotSpot.

pub mod support;

use std::fs;
use std::process::{Command, ExitCode};

use libtest_mimic::Failed;
use similar::TextDiff;
use vm::ExecutionMode;

use support::compilations::{self, Event};
use support::matrix::{self, Case};
use support::process::{self, Outcome};
use support::program;

const MAX_REPORTED_LINES: usize = 60;

fn main() -> ExitCode {
    matrix::run(&[program::tests(), program::benchmarks()].concat(), matches_hotspot)
}

fn matches_hotspot(case: &Case) -> Result<(), Failed> {
    let expected = hotspot_transcript(case)?;
    let mut command = case.stacklift();
    let outcome = case.run(&mut command);
    compare(case, &command, &outcome, &expected)?;
    let is_about_the_jit = case.program.name.starts_with("jit/") || !case.program.subjects.is_empty();
    if is_about_the_jit && case.mode == ExecutionMode::Mixed {
        runs_compiled(case, &expected, None)?;
        case.program.variants.iter().try_for_each(|option| runs_compiled(case, &expected, Some(option)))?;
    }
    Ok(())
}

/// A run may end before the compiler has got to its subjects. This one waits for them, and must print the same.
fn runs_compiled(case: &Case, expected: &str, variant: Option<&String>) -> Result<(), Failed> {
    if case.program.subjects.is_empty() {
        return Err("a test of the JIT names the methods that it is about, as in `// compiled: sum fill`".into());
    }
    let mut command = case.stacklift();
    let mut outcome = case.run(command.args(compilations::OPTIONS).args(variant));
    let missing = compilations::missing_subjects(case, &outcome.stderr);
    outcome.stderr = outcome.stderr.split_inclusive('\n').filter(|line| Event::parse(line).is_none()).collect();
    compare(case, &command, &outcome, expected)?;
    if missing.is_empty() { Ok(()) } else { Err(format!("never compiled: {}", missing.join(", ")).into()) }
}

fn compare(case: &Case, command: &Command, outcome: &Outcome, expected: &str) -> Result<(), Failed> {
    let actual = transcript(case, outcome);
    if actual == expected {
        return Ok(());
    }
    let diff = TextDiff::from_lines(expected, &actual).unified_diff().header("HotSpot", "Stacklift").to_string();
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    Err(format!(
        "JAVA_HOME={} {} {}\n{}\n{}\nStacklift's stderr:\n{}",
        case.jdk.home().display(),
        command.get_program().display(),
        shlex::try_join(arguments.iter().map(|argument| &**argument))?,
        outcome.ending,
        first_lines(&diff),
        first_lines(&outcome.stderr),
    )
    .into())
}

/// HotSpot runs a program once. Its transcript is kept until the program, the options or the JDK change.
fn hotspot_transcript(case: &Case) -> Result<String, Failed> {
    let mut hotspot = process::hotspot(case.jdk);
    let file = support::cache_entry("hotspot", (case.jdk.identity(), Vec::from_iter(hotspot.get_args()), case.program));
    if let Ok(cached) = fs::read_to_string(&file) {
        return Ok(cached);
    }
    let outcome = case.run(&mut hotspot);
    let is_silent = outcome.stdout.is_empty() && (outcome.stderr.is_empty() || !case.program.compares_stderr);
    if is_silent || outcome.exit_code().is_none() {
        return Err(format!("a test must print something and exit, but on HotSpot it gave: {outcome}").into());
    }
    let expected = transcript(case, &outcome);
    vm::cache_dir::write_atomically(&file, expected.as_bytes())?;
    Ok(expected)
}

/// All of a run that is compared, as one text.
fn transcript(case: &Case, outcome: &Outcome) -> String {
    let Outcome { ending, stdout, stderr } = outcome;
    let stderr = if case.program.compares_stderr { format!("[stderr]\n{stderr}") } else { String::new() };
    format!("{stdout}{stderr}[{ending}]\n")
}

fn first_lines(text: &str) -> String {
    let shown: String = text.split_inclusive('\n').take(MAX_REPORTED_LINES).collect();
    match text[shown.len()..].lines().count() {
        0 => shown,
        hidden => format!("{shown}... and {hidden} more lines\n"),
    }
}
