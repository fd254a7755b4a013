//! Compiles many programs with one javac, and runs them all in one VM.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use vm::Jdk;

use crate::source::Source;
use crate::support::program::Program;
use crate::support::{self, compile, process};

/// The line that a program printed less its name, or how the VM ended while it ran.
pub type Answer = Result<String, String>;

pub struct Batch<'a> {
    jdk: &'a Jdk,
    classes: PathBuf,
    names: Vec<String>,
    /// What HotSpot's interpreter answers.
    expected: Vec<Answer>,
}

impl<'a> Batch<'a> {
    /// Classes and HotSpot's answers are cached, so a second run costs only Stacklift's time.
    pub fn new(jdk: &'a Jdk, sources: &[Source]) -> Batch<'a> {
        let folder = tempfile::tempdir().unwrap();
        let names: Vec<_> = (0..sources.len()).map(|index| format!("Program{index}")).collect();
        let texts = names.iter().zip(sources).map(|(name, source)| (&**name, source.java(name)));
        let file = |(name, text): (&str, String)| (PathBuf::from(format!("{name}.java")), text.into_bytes());
        let subject = fs::read_to_string(support::repository().join("tests/generated/Subject.java")).unwrap();
        let files: Vec<_> = texts.chain([("Subject", subject)]).map(file).collect();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let classes = compile::classes(jdk, &Program { folder: folder.path().into(), files, ..Program::default() });

        let cached = support::cache_entry("hotspot", &classes);
        let mut batch = Batch { jdk, classes, names, expected: Vec::new() };
        if !cached.exists() {
            let answers = batch.answers(|| process::hotspot(jdk), "-Xint -XX:+UseSerialGC");
            let lines =
                answers.into_iter().map(|answer| answer.unwrap_or_else(|fault| panic!("HotSpot: {fault}")) + "\n");
            vm::cache_dir::write_atomically(&cached, lines.collect::<String>().as_bytes()).unwrap();
        }
        batch.expected = fs::read_to_string(cached).unwrap().lines().map(|line| Ok(line.into())).collect();
        batch
    }

    /// The programs on which Stacklift, with these options, differs from HotSpot, and what it answered.
    pub fn disagreements(&self, options: &str) -> Vec<(usize, Answer)> {
        let answers = self.answers(|| process::stacklift(self.jdk), options).into_iter().enumerate();
        answers.filter(|(index, answer)| *answer != self.expected[*index]).collect()
    }

    /// When a program ends the VM, a new one goes on with the next.
    fn answers(&self, vm: impl Fn() -> Command, options: &str) -> Vec<Answer> {
        let mut answers = Vec::new();
        while answers.len() < self.names.len() {
            let (mut command, names) = (vm(), &self.names[answers.len()..]);
            command.args(options.split_whitespace()).arg("-cp").arg(&self.classes).arg("Subject").args(names);
            let outcome = process::run(&mut command);
            let lines = outcome.stdout.lines().zip(names);
            answers.extend(lines.map_while(|(line, name)| Some(Ok(line.strip_prefix(name)?.into()))));
            if outcome.exit_code() != Some(0) || answers.len() < self.names.len() {
                answers.truncate(self.names.len() - 1);
                answers.push(Err(format!("{}\n{}", outcome.ending, outcome.stderr)));
            }
        }
        answers
    }
}
