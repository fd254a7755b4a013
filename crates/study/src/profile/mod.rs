//! `profile`: where a program's time or memory goes.
//!
//! The [`recorder`] names the runtime's samples with the help of the [`code`] maps, and counts them in a [`tree`] of
//! calls. [`wall`] and [`allocations`] fill the same tree by other rules, and the [`report`] sums it up.

mod allocations;
mod code;
mod collapsed;
mod details;
mod heap;
mod recorder;
mod report;
mod text;
mod tree;
mod wall;

use std::path::PathBuf;

use serde::Serialize;
use vm::journal;

use crate::explain::source::SourcePath;
use crate::output::{self, Output};
use crate::page::{self, Interactive};
use crate::{Error, Result, Subject, lookup};
use recorder::Recorder;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Count the bytes that are allocated, in place of processor time
    #[arg(long, conflicts_with = "wall")]
    alloc: bool,
    /// Count the time that threads wait too
    #[arg(long)]
    wall: bool,
    /// Count the live objects of each class, when there are most of them
    #[arg(long, conflicts_with_all = ["alloc", "wall", "html", "collapsed"])]
    heap: bool,
    /// Folders in which package trees of sources start
    #[arg(long, value_name = "path", value_delimiter = ':')]
    source_path: Vec<PathBuf>,
    /// Print JSON; what the program prints then goes to standard error
    #[arg(long)]
    json: bool,
    /// Write a page with a flame graph, the hot methods' sources and the compiler's decisions
    #[arg(long, value_name = "file")]
    html: Option<PathBuf>,
    /// Write a line for each stack, in the form that other flame graph tools read
    #[arg(long, value_name = "file")]
    collapsed: Option<PathBuf>,
}

/// What a profile counts.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Measure {
    /// Microseconds of running threads.
    Cpu,
    /// Microseconds of running and waiting threads.
    Wall,
    /// Bytes.
    Alloc,
}

impl Arguments {
    /// For `explain --run` without a method.
    pub fn plain(json: bool, source_path: Vec<PathBuf>) -> Arguments {
        Arguments { json, source_path, ..Arguments::default() }
    }

    fn measure(&self) -> Measure {
        match self {
            Arguments { alloc: true, .. } => Measure::Alloc,
            Arguments { wall: true, .. } => Measure::Wall,
            _ => Measure::Cpu,
        }
    }
}

pub fn run(arguments: Arguments, mut subject: Subject) -> Result<i32> {
    let output = Output::open(arguments.json)?;
    subject.require_program()?;
    if arguments.heap {
        return heap::run(subject, &output);
    }
    // Cached code has neither a map nor decisions.
    subject.options.code_cache = false;
    journal::start();
    let (sources, title) = (SourcePath::new(&arguments.source_path, &subject), subject.main_class());
    let has_details = arguments.json || arguments.html.is_some();
    let recorder = Recorder::prepare(arguments.measure(), has_details);
    let (loader, code) = subject.boot(true, move |env| {
        let failed = |error| Error::new(format!("cannot sample this process: {error}"));
        recorder.start().map_err(failed)?;
        if recorder.measure == Measure::Wall {
            wall::start(env, recorder).map_err(failed)?;
        }
        lookup::system_loader(env)
    })?;
    let recording = recorder.finish();
    let mut report = report::of(&recording, loader, &sources);
    if has_details {
        details::add(&mut report, &recording.code, &sources);
    }
    output.print(&report, text::render)?;
    if let Some(file) = &arguments.collapsed {
        output::save(file, &collapsed::render(&report))?;
    }
    if let Some(file) = &arguments.html {
        let script = concat!(include_str!("../../web/flame.js"), include_str!("../../web/profile.js"));
        page::save(file, &Interactive { tool: "profile", title: &title.unwrap_or_default(), report: &report, script })?;
    }
    Ok(code)
}
