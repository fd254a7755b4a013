//! `explain`: one method at every stage of the pipeline, with each line tied to its bytecode offset.
//!
//! After a run, the graphs are those from which the JIT made the code that it installed. A method that has no such
//! code is compiled for the occasion, by the JIT's own optimizer and backend and with its view of the program.

mod calls;
mod checks;
mod construction;
pub mod decisions;
mod front;
mod glossary;
pub mod history;
mod machine;
mod operands;
mod ranges;
pub mod report;
pub mod source;
mod stages;
mod text;
mod timeline;
mod variables;

use std::path::PathBuf;

use classfile::{Bytecode, InvokeKind};
use codegen::listing::{Aarch64Architecture, Architecture, HOST};
use runtime::linking::{constants, resolve};
use runtime::prelude::*;
use runtime::{Env, Method};
use serde::Serialize;
use vm::{ExecutionMode, JitKind, journal};

use crate::bytecode::pool_index;
use crate::names::MethodName;
use crate::output::Output;
use crate::page::{self, Interactive};
use crate::{Error, Result, Subject, lookup, profile};
use history::Installed;
use source::SourcePath;

/// The optimizer recurses as it inlines.
const STACK_SIZE: usize = 64 << 20;
/// Without a profile, calls are inlined no deeper than this.
const LINK_DEPTH: u32 = 3;
const MAX_LINKED_CALLEE_BYTES: usize = 64;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The method; with --run and no method, it prints what `profile` does
    #[arg(value_name = "class.method")]
    name: Option<String>,
    /// Run the program that follows first, and show the code that the JIT installed
    #[arg(long)]
    run: bool,
    /// Which of the run's compilations of the method to show, counted from 1 [default: the last]
    #[arg(long, value_name = "n", requires = "run")]
    compilation: Option<usize>,
    /// Show the code of `--jit direct`: no inlining, no folding and no passes
    #[arg(long, conflicts_with = "passes")]
    no_passes: bool,
    /// Show what each pass changed
    #[arg(long)]
    passes: bool,
    /// The processor to compile for [default: this one]
    #[arg(long, value_name = "processor")]
    target: Option<Target>,
    /// The parts to print, with commas between [default: all]
    #[arg(long, value_name = "parts", value_delimiter = ',')]
    show: Vec<Part>,
    /// Folders in which package trees of sources start
    #[arg(long, value_name = "path", value_delimiter = ':')]
    source_path: Vec<PathBuf>,
    /// Print JSON; what the program prints then goes to standard error
    #[arg(long)]
    json: bool,
    /// Write a page with the stages side by side, in place of the text
    #[arg(long, value_name = "file")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[value(name = "x86_64")]
    X86_64,
    Aarch64,
}

impl Target {
    fn architecture(self) -> Architecture {
        match self {
            Target::X86_64 => Architecture::X86_64,
            Target::Aarch64 => Architecture::Aarch64(Aarch64Architecture::Aarch64),
        }
    }

    fn host() -> Target {
        if HOST.architecture == Architecture::X86_64 { Target::X86_64 } else { Target::Aarch64 }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Source,
    Bytecode,
    Registers,
    Liveness,
    Construction,
    Graph,
    Cranelift,
    Machine,
    Allocation,
    Variables,
    Decisions,
}

pub fn run(arguments: Arguments, mut subject: Subject) -> Result<i32> {
    if subject.options.mode == ExecutionMode::Interpret {
        return Err(Error::new("explain shows the compiler's work, so it cannot be combined with -Xint"));
    }
    if arguments.no_passes {
        subject.options.jit = JitKind::Direct;
    }
    let Some(name) = &arguments.name else {
        return match (arguments.run, &arguments.html) {
            (true, None) => profile::run(profile::Arguments::plain(arguments.json, arguments.source_path), subject),
            _ => Err(Error::new("name a method as <class>.<method>; `profile <program>` lists the hot ones")),
        };
    };
    let output = Output::open(arguments.json)?;
    // Cached code would leave the interpreter nothing to profile.
    subject.options.code_cache = false;
    journal::start();
    let name = MethodName::parse(name, subject.main_class().as_deref())?;
    let (sources, runs) = (SourcePath::new(&arguments.source_path, &subject), arguments.run);
    let installed = Installed::default();
    let shared = installed.clone();
    let (method, code) = subject.boot(runs, move |env| {
        let &[method] = &lookup::methods(env, &name)?[..] else { return Err(Error::new("explain takes one method")) };
        if runs {
            shared.watch(method);
        } else {
            resolve_constants(env, method, LINK_DEPTH);
        }
        Ok(method)
    })?;
    let chosen = installed.choose(method, arguments.compilation)?;
    let compile = || stages::compile(method, chosen.as_ref().map(|(number, it)| (*number, it)), &arguments, &sources);
    let mut report = std::thread::scope(|scope| {
        let compiler = std::thread::Builder::new().stack_size(STACK_SIZE);
        let compiler = compiler.spawn_scoped(scope, compile).map_err(Error::new)?;
        compiler.join().map_err(|_| Error::new("the compiler panicked"))?
    })?;
    ranges::add(&mut report, method)?;
    glossary::annotate(&mut report);
    if let Some(file) = &arguments.html {
        let script = concat!(
            include_str!("../../web/flow.js"),
            include_str!("../../web/construction.js"),
            include_str!("../../web/stages.js"),
            include_str!("../../web/explain.js")
        );
        page::save(file, &Interactive { tool: "explain", title: &report.method, report: &report, script })?;
    }
    if arguments.json || arguments.html.is_none() {
        output.print(&report, |report| text::render(report, &arguments))?;
    }
    Ok(code)
}

/// What `explain --json` reports of a compilation, for a program that runs the VM itself.
pub fn explain_installed(compilation: &journal::Compilation) -> Result<serde_json::Value> {
    let report =
        stages::compile(compilation.method, Some((1, compilation)), &Arguments::default(), &SourcePath::default())?;
    serde_json::to_value(report).map_err(Error::new)
}

/// Loads and links what a first run would, for the method and its small callees, but runs none of the program's
/// code. What fails stays a call to the runtime in the compiled code.
fn resolve_constants(env: &mut Env, method: Method, depth: u32) {
    let holder = method.holder();
    for (_, bytecode) in method.code().into_iter().flat_map(|code| code.instructions()).flatten() {
        let (env, Some(index)) = (&mut env.scope(), pool_index(bytecode)) else { continue };
        let resolved = match bytecode {
            Bytecode::Invoke(InvokeKind::Dynamic, _) => continue,
            Bytecode::Ldc { .. } if holder.pool().dynamic_constant(index).is_ok() => continue,
            Bytecode::Ldc { .. } => constants::load(env, holder, index).map(drop),
            Bytecode::Invoke(..) => resolve::method(Some(env), holder, index).and_then(|callee| {
                callee.holder().link(env)?;
                if depth > 0 && callee.code().is_some_and(|code| code.bytes.len() <= MAX_LINKED_CALLEE_BYTES) {
                    resolve_constants(env, callee, depth - 1);
                }
                Ok(())
            }),
            _ if holder.pool().field(index).is_ok() => resolve::field(Some(env), holder, index).map(drop),
            _ => resolve::class(Some(env), holder, index).map(drop),
        };
        resolved.unwrap_or_else(|throw| env.discard(throw));
    }
}
