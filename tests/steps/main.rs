//! What `explain` says of variables is true: compiled code runs under single steps, and each place that is claimed for
//! a variable must hold the value that the interpreter has in it.
//!
//! A process has one VM, so this executable runs itself: once to record the interpreter's frames, and once for each
//! way to compile. `STACKLIFT_TEST_SEEDS=0..500` chooses the generated programs.

#[path = "../generated/generator.rs"]
pub mod generator;
#[path = "../generated/grammar.rs"]
pub mod grammar;
mod interpreted;
#[path = "../generated/source.rs"]
pub mod source;
mod stepped;
#[path = "../support/mod.rs"]
pub mod support;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use runtime::Method;
use vm::{Entry, ExecutionMode, JitKind, Options};

use support::program::Program;
use support::{compile, jdks, process, repository};

const DEFAULT_SEEDS: Range<u64> = 0..10;
const BATCH_SIZE: usize = 25;
const CONFIGURATIONS: [&str; 3] = ["direct", "comp", "warm"];
const ROLE: &str = "STACKLIFT_TEST_STEPS_ROLE";

/// Each generated program's main method, and all the loops of the textbook.
fn is_subject(method: Method) -> bool {
    let (class, name) = (method.holder().name(), method.name());
    class.starts_with("Program") && !class.contains('$') && name == "run" || class == "Loops"
}

fn main() -> ExitCode {
    if let Ok(role) = env::var(ROLE) {
        play(&role);
    }
    let seeds = generator::chosen_seeds(DEFAULT_SEEDS);
    let textbook = || {
        let program = Program::at(&repository().join("tests/study/programs/Loops.java"));
        compare(program, &["Loops".into()])
    };
    let mut trials = vec![Trial::test("textbook", textbook)];
    for start in seeds.clone().step_by(BATCH_SIZE) {
        let seeds = start..seeds.end.min(start + BATCH_SIZE as u64);
        trials.push(Trial::test(format!("generated/{seeds:?}"), move || compare_generated(seeds)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn compare_generated(seeds: Range<u64>) -> Result<(), Failed> {
    let read = |name: &str| fs::read_to_string(repository().join("tests/generated").join(name));
    let (text, folder) = (read("grammar.txt")?, tempfile::tempdir()?);
    let (grammar, mut words) = (grammar::Grammar::parse(&text), vec!["Subject".to_owned()]);
    let mut files = vec![(PathBuf::from("Subject.java"), read("Subject.java")?.into_bytes())];
    for seed in seeds {
        let name = format!("Program{seed}");
        files.push((format!("{name}.java").into(), generator::generate(&grammar, seed).java(&name).into_bytes()));
        words.push(name);
    }
    files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    compare(Program { folder: folder.path().into(), files, ..Program::default() }, &words)
}

/// `words` are the main class and its arguments.
fn compare(program: Program, words: &[String]) -> Result<(), Failed> {
    let classes = compile::classes(jdks::newest(), &Program { javac_flags: vec!["-g".into()], ..program });
    let frames = tempfile::NamedTempFile::new()?;
    for role in ["interpret"].into_iter().chain(CONFIGURATIONS) {
        let mut command = process::emulated(env::current_exe()?.into());
        let outcome = process::run(command.env(ROLE, role).arg(frames.path()).arg(&classes).args(words));
        if outcome.exit_code() != Some(0) {
            return Err(format!(
                "{role}, with the classes in {}: {}\n{}",
                classes.display(),
                outcome.ending,
                outcome.stderr
            )
            .into());
        }
        if env::var_os("STACKLIFT_TEST_SEEDS").is_some() {
            eprint!("{role}: {}", outcome.stderr);
        }
    }
    Ok(())
}

fn play(role: &str) -> ! {
    let words: Vec<String> = env::args().skip(1).collect();
    let [frames, classes, main, arguments @ ..] = &words[..] else { panic!("{words:?} names no program") };
    let (frames, jdk) = (Path::new(frames), Some(jdks::newest().clone()));
    let program =
        vm::Program { entry: Entry::Class(main.clone()), arguments: arguments.iter().map(Into::into).collect() };
    let plain = Options {
        jdk,
        class_path: classes.into(),
        batch: true,
        share: vm::Share::Off,
        code_cache: false,
        ..Options::default()
    };
    let options = match role {
        "interpret" => Options { mode: ExecutionMode::Interpret, ..plain },
        "direct" => Options { jit: JitKind::Direct, compile_threshold: Some(1), ..plain },
        "comp" => Options { mode: ExecutionMode::Compile, ..plain },
        _ => Options { compile_threshold: Some(12), ..plain },
    };
    let run = || assert_eq!(vm::run(options, program).unwrap(), 0);
    let is_true = match role {
        "interpret" => interpreted::record(run, frames).is_ok(),
        _ => stepped::check(run, interpreted::load(frames)),
    };
    std::process::exit(i32::from(!is_true))
}
