//! Random Java programs must give HotSpot's answers in the interpreter and in every kind of compiled code.
//!
//! With no settings this runs the first few seeds. `scripts/compare-generated` runs any range, and shrinks what fails.

mod batch;
mod generator;
mod grammar;
mod shrink;
mod source;
#[path = "../support/mod.rs"]
pub mod support;

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

use batch::Batch;
use grammar::Grammar;
use support::{jdks, repository};

const DEFAULT_SEEDS: Range<u64> = 0..200;
const BATCH_SIZE: usize = 500;

/// `-Xbatch` makes a run repeatable.
const CONFIGURATIONS: [(&str, &str); 7] = [
    ("int", "-Xint"),
    ("warm", "-Xbatch -XX:CompileThreshold=12 -XX:+VerifyIR -XX:+AssertFacts"),
    ("avx2", "-Xbatch -XX:CompileThreshold=12 -XX:UseAVX=2"),
    ("128", "-Xbatch -XX:CompileThreshold=12 -XX:UseAVX=0"),
    ("comp", "-Xcomp -XX:+VerifyIR -XX:+AssertFacts"),
    ("direct", "--jit direct -Xbatch -XX:CompileThreshold=2 -XX:+VerifyIR -XX:+AssertFacts"),
    ("stress", "-Xbatch -XX:CompileThreshold=20 -XX:+StressGuards -XX:+StressGC --no-code-cache"),
];

fn main() -> ExitCode {
    let seeds = generator::chosen_seeds(DEFAULT_SEEDS);
    let mut trials = Vec::new();
    for start in seeds.clone().step_by(BATCH_SIZE) {
        for (name, options) in CONFIGURATIONS {
            let seeds = start..seeds.end.min(start + BATCH_SIZE as u64);
            trials.push(Trial::test(format!("{seeds:?}/{name}"), move || compare(seeds, name, options)));
        }
    }
    // The tests of a batch share its classes, which the first one compiles.
    libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials).exit_code()
}

fn compare(seeds: Range<u64>, name: &str, options: &str) -> Result<(), Failed> {
    let text = fs::read_to_string(repository().join("tests/generated/grammar.txt"))?;
    let (grammar, jdk) = (Grammar::parse(&text), jdks::newest());
    let sources: Vec<_> = seeds.clone().map(|seed| generator::generate(&grammar, seed)).collect();
    let mut report = String::new();
    for (index, answer) in Batch::new(jdk, &sources).disagreements(options) {
        let (seed, mut source) = (seeds.start + index as u64, sources[index].clone());
        if env::var_os("STACKLIFT_TEST_SHRINK").is_some() {
            source = shrink::shrink(jdk, source, options, answer.is_err());
        }
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated/{name}/Seed{seed}.java"));
        vm::cache_dir::write_atomically(&file, source.java(&format!("Seed{seed}")).as_bytes())?;
        let fault = answer.err().unwrap_or_else(|| "a wrong answer".into());
        report += &format!("{} with {options}: {}\n", file.display(), fault.trim_end());
    }
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}
