//! Classes that javac never writes, legal or not, must do on Stacklift what they do on HotSpot.

mod assembly;
mod suite;
#[path = "../support/mod.rs"]
pub mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::{Arc, LazyLock, OnceLock};

use classfile::{ClassFile, Code, opcode};
use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;
use vm::Jdk;

use suite::{Case, Comparison, Suite};
use support::program::Program;
use support::{compile, jdks, process, repository};

/// `eager` compiles each case from its profile, at a moment that is the same in every run.
const MODES: [(&str, &[&str]); 4] =
    [("int", &["-Xint"]), ("comp", &["-Xcomp"]), ("mixed", &[]), ("eager", &["-Xbatch", "-XX:CompileThreshold=100"])];

/// What each case printed.
type Transcripts = Result<Vec<String>, String>;

fn main() -> ExitCode {
    let mut trials = vec![Trial::test("every_opcode_has_a_case", every_opcode_has_a_case)];
    for file in fs::read_dir(cases()).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let suite = Arc::new(LazyLock::new(move || Suite::read(&file)));
        for jdk in jdks::all() {
            let on_hotspot = Arc::new(OnceLock::new());
            for (mode, flags) in MODES {
                let (suite, on_hotspot) = (Arc::clone(&suite), Arc::clone(&on_hotspot));
                trials.push(Trial::test(format!("{}/{mode}/{name}", jdks::label(jdk)), move || {
                    let compared =
                        Vec::from_iter(suite.cases.iter().filter(|case| case.comparison != Comparison::Nothing));
                    let expected: &Transcripts =
                        on_hotspot.get_or_init(|| run(process::hotspot(jdk).arg("-Xint"), &suite, &compared));
                    let actual = run(process::stacklift(jdk).args(flags), &suite, &Vec::from_iter(&suite.cases))?;
                    compare(&suite, expected.as_ref()?, &actual)
                }));
            }
        }
    }
    trials.sort_by(|first, second| first.name().cmp(second.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn cases() -> PathBuf {
    repository().join("tests/bytecode/cases")
}

fn run(vm: &mut Command, suite: &Suite, cases: &[&Case]) -> Transcripts {
    static RUNNER: LazyLock<PathBuf> = LazyLock::new(|| {
        let oldest: &Jdk = &jdks::all()[0];
        compile::classes(oldest, &Program::at(&repository().join("tests/bytecode/Cases.java")))
    });
    vm.current_dir(&suite.folder).arg("-cp").arg(&*RUNNER).arg("Cases").args(cases.iter().map(|case| &case.name));
    let outcome = process::run(vm);
    let transcripts = Vec::from_iter(outcome.stdout.split("== ").skip(1).map(String::from));
    if outcome.exit_code() == Some(0) && outcome.stderr.is_empty() && transcripts.len() == cases.len() {
        return Ok(transcripts);
    }
    let last = transcripts.last().and_then(|transcript| transcript.lines().next()).unwrap_or("none");
    Err(format!("{} in {} after starting case {last}\n{}", outcome.ending, suite.folder.display(), outcome.stderr))
}

fn compare(suite: &Suite, on_hotspot: &[String], on_stacklift: &[String]) -> Result<(), Failed> {
    let mut on_hotspot = on_hotspot.iter();
    let mut report = String::new();
    for (case, actual) in suite.cases.iter().zip(on_stacklift) {
        let ending = actual.lines().last().unwrap_or_default();
        if !ending.starts_with(&case.expected) {
            report += &format!("{} should end with `{}`, not `{ending}`\n", case.name, case.expected);
        }
        let Some(expected) = (case.comparison != Comparison::Nothing).then(|| on_hotspot.next().unwrap()) else {
            continue;
        };
        let [expected, actual] = [expected, actual].map(|transcript| compared_part(transcript, case.comparison));
        if expected != actual {
            let diff = TextDiff::from_lines(&expected, &actual).unified_diff().context_radius(1).to_string();
            report += &format!("{} differs from HotSpot (-):\n{diff}", case.name);
        }
    }
    if report.is_empty() { Ok(()) } else { Err(format!("in {}\n{report}", suite.folder.display()).into()) }
}

fn compared_part(transcript: &str, comparison: Comparison) -> String {
    if comparison == Comparison::Everything {
        return transcript.into();
    }
    let lines = transcript.lines().filter(|line| !line.starts_with("loads "));
    let mut lines = Vec::from_iter(lines.filter_map(|line| line.split(" | ").next()));
    // A round is printed again if only what was left out has changed.
    lines.dedup();
    lines.join("\n") + "\n"
}

fn every_opcode_has_a_case() -> Result<(), Failed> {
    let mut missing: BTreeSet<String> = (0..=u8::MAX).filter_map(opcode::mnemonic).collect();
    for (_, class) in Suite::read(&cases().join("opcodes.jasm")).cases.iter().flat_map(|case| &case.classes) {
        let file = ClassFile::parse(&class.bytes)?;
        for code in file.methods.iter().filter_map(|method| Code::of(method.attributes, file.pool()).unwrap()) {
            for instruction in code.instructions() {
                missing.remove(&opcode::mnemonic(code.bytes[instruction?.0 as usize]).unwrap());
            }
        }
    }
    if missing.is_empty() { Ok(()) } else { Err(format!("no case has {missing:?}").into()) }
}
