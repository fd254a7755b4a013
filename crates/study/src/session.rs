//! Starts the VM for a tool.

use std::path::PathBuf;
use std::sync::mpsc;

use runtime::{Env, Throw};
use vm::{Entry, Options, Program};

use crate::jar::Jar;
use crate::{Error, Result};

/// What the part of a command line that is `java`'s has named.
pub struct Subject {
    pub options: Options,
    /// What is to run, or the class of the file that was given.
    pub program: Option<Program>,
    pub source_file: Option<PathBuf>,
}

impl Subject {
    pub(crate) fn main_class(&self) -> Option<String> {
        main_class_of(&self.program.as_ref()?.entry)
    }

    pub(crate) fn jar(&self) -> Result<Option<Jar>> {
        match self.program.as_ref().map(|program| &program.entry) {
            Some(Entry::Jar(jar)) => Jar::open(jar).map(Some),
            _ => Ok(None),
        }
    }

    pub(crate) fn require_program(&self) -> Result<Program> {
        self.program.clone().ok_or_else(|| Error::new("name the program to run: a class, a .java file or -jar <file>"))
    }

    /// Boots the VM, does `work` on its main thread, and then runs the program if `runs_main` and the work succeeded.
    /// Returns when the run has ended, with the exit code. The VM's classes and profiles can still be read.
    pub(crate) fn boot<T: Send + 'static>(
        self,
        runs_main: bool,
        work: impl FnOnce(&mut Env) -> Result<T> + Send + 'static,
    ) -> Result<(T, i32)> {
        let nothing = Program { entry: Entry::Class(String::new()), arguments: Vec::new() };
        let program = if runs_main { self.require_program()? } else { self.program.unwrap_or(nothing) };
        let (sender, receiver) = mpsc::channel();
        let code = vm::run_with(
            Options { unload_classes: false, ..self.options },
            program,
            move |env: &mut Env, program: &Program| {
                let outcome = work(&mut env.scope());
                let goes_on = runs_main && outcome.is_ok();
                _ = sender.send(outcome);
                if goes_on { vm::run_main(env, program) } else { Ok(()) }
            },
        )?;
        Ok((receiver.try_recv().map_err(|_| Error::new("the VM did not start"))??, code))
    }
}

pub fn main_class_of(entry: &Entry) -> Option<String> {
    match entry {
        Entry::Class(class) | Entry::Module { class: Some(class), .. } => Some(class.clone()),
        Entry::Jar(jar) => Jar::open(jar).ok()?.main_class(),
        Entry::Module { class: None, .. } => None,
    }
}

/// Catches an exception, and returns its class and the first line of its message.
pub fn describe_throw(env: &mut Env, throw: Throw) -> String {
    let env = &mut env.scope();
    let exception = env.catch(throw);
    let message = env.message_of(exception).and_then(|message| Some(format!(": {}", message.lines().next()?)));
    format!("{}{}", exception.class(), message.unwrap_or_default())
}
