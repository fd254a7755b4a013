//! Makes one test of each program, in each execution mode, on each JDK, named like `jdk25/int/lang/IntArithmetic`.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Failed, Trial};
use vm::{ExecutionMode, Jdk};

use super::compile::{self, Compiled};
use super::jdks;
use super::process::{self, Outcome};
use super::program::Program;

const MODES: [(ExecutionMode, &str, Option<&str>); 3] = [
    (ExecutionMode::Interpret, "int", Some("-Xint")),
    (ExecutionMode::Compile, "comp", Some("-Xcomp")),
    (ExecutionMode::Mixed, "mixed", None),
];

/// One compiled program, to be run in one mode on one JDK.
pub struct Case<'a> {
    pub jdk: &'a Jdk,
    pub mode: ExecutionMode,
    pub program: &'a Program,
    pub classes: &'a Path,
    mode_flag: Option<&'a str>,
}

impl Case<'_> {
    /// The `stacklift` command in this case's mode, ready for more options and then for [`Case::run`].
    pub fn stacklift(&self) -> Command {
        let mut command = process::stacklift(self.jdk);
        command.args(self.mode_flag);
        command
    }

    /// Runs the program on a VM, in an empty working folder.
    pub fn run(&self, vm: &mut Command) -> Outcome {
        let working_folder = tempfile::tempdir().unwrap();
        process::run_with_input(self.program.launch(vm, self.classes).current_dir(&working_folder), &self.program.stdin)
    }
}

/// The programs that the filter selected for one JDK. The first test that runs compiles them all.
struct Batch {
    jdk: &'static Jdk,
    programs: Vec<Program>,
    compiled: OnceLock<Vec<Compiled>>,
}

impl Batch {
    fn classes(&self, index: usize) -> &Compiled {
        &self.compiled.get_or_init(|| compile::compile_all(self.jdk, &Vec::from_iter(&self.programs)))[index]
    }
}

/// The `main` of a test target that applies `check` to every case.
pub fn run(programs: &[Program], check: fn(&Case) -> Result<(), Failed>) -> ExitCode {
    let arguments = Arguments::from_args();
    let mut trials = Vec::new();
    for jdk in jdks::all() {
        let name = |mode: &str, program: &Program| format!("{}/{mode}/{}", jdks::label(jdk), program.name);
        let is_selected = |program: &&Program| {
            let passes_filter = |mode| !arguments.is_filtered_out(&Trial::test(name(mode, program), || Ok(())));
            program.runs_on(jdk) && MODES.iter().any(|(_, mode, _)| passes_filter(mode))
        };
        let programs = programs.iter().filter(is_selected).cloned().collect();
        let batch = Arc::new(Batch { jdk, programs, compiled: OnceLock::new() });
        for (mode, mode_name, mode_flag) in MODES {
            for (index, program) in batch.programs.iter().enumerate() {
                let batch = Arc::clone(&batch);
                trials.push(Trial::test(name(mode_name, program), move || {
                    let classes = batch.classes(index).as_ref()?;
                    check(&Case { jdk, mode, program: &batch.programs[index], classes, mode_flag })
                }));
            }
        }
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}
