//! `bench`: times the interpreter, the JIT and HotSpot in turns, as whole processes or warmed up.

mod contest;
mod document;
mod figures;
mod main_classes;
mod means;
mod page;
mod plan;
mod probe;
mod process;
mod programs;
mod report;
mod rows;
mod statistics;
mod tables;
mod tsv;
mod warm;
mod workloads;
mod workshop;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::Output;
use crate::{Error, Result, Subject};
use document::Document;
pub use document::is_markdown_report;
use plan::Comparison;
pub use probe::{PROBE_COMMAND, probe};
use report::Report;
use rows::Row;
use workshop::Workshop;

#[derive(Clone, clap::Args)]
#[command(group(clap::ArgGroup::new("warmed").multiple(true)))]
pub struct Arguments {
    /// A suite: a folder of .java files, with their arguments in workloads.tsv if it has one; or a folder with a
    /// plan.tsv, which lists comparisons on several suites
    #[arg(value_name = "folder")]
    suite: Option<PathBuf>,
    /// What to compare, with commas between [default: interpreter,jit,hotspot]
    #[arg(long, value_name = "rows", value_delimiter = ',')]
    rows: Vec<Row>,
    /// The row that speed-ups are measured against [default: the last]
    #[arg(long, value_name = "row", hide_possible_values = true)]
    baseline: Option<Row>,
    /// Time one call of main once the VM has warmed up, and not the whole process
    #[arg(long, group = "warmed")]
    warm: bool,
    /// Like --warm, for a static method; the program's arguments become its parameters
    #[arg(long, value_name = "name", group = "warmed")]
    method: Option<String>,
    /// How long each warmed-up process calls at least; five times that if its speed does not settle [default: 2]
    #[arg(long, value_name = "seconds", value_parser = seconds, requires = "warmed")]
    seconds: Option<Duration>,
    /// Measure what each pass of the optimizer is worth, by leaving it out
    #[arg(long, conflicts_with = "baseline")]
    passes: bool,
    /// Timed runs of each row; six are the fewest that give a 95% interval [default: 6]
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: Option<u32>,
    /// The seconds that one run may take; a row that needs more is dropped
    #[arg(long, value_name = "seconds", default_value = "60", value_parser = seconds)]
    budget: Duration,
    /// A file that each run reads as its standard input
    #[arg(long, value_name = "file")]
    stdin: Option<PathBuf>,
    /// The column of workloads.tsv that has the arguments [default: small]
    #[arg(long, value_name = "column", requires = "suite")]
    size: Option<String>,
    /// Only these programs or groups of a suite, or these sections of a plan, with commas between
    #[arg(long, value_name = "names", value_delimiter = ',', requires = "suite")]
    only: Vec<String>,
    /// An option for HotSpot alone; may be repeated
    #[arg(long, value_name = "option", allow_hyphen_values = true)]
    hotspot_option: Vec<OsString>,
    /// Leave out the one extra run of each row that finds its compile and GC times
    #[arg(long)]
    no_details: bool,
    /// Accept outputs that differ, for a program that prints the time or random numbers
    #[arg(long)]
    ignore_output: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the tables as Markdown
    #[arg(long, value_name = "file")]
    markdown: Option<PathBuf>,
    /// Also write a page with charts and a timeline of the compilations
    #[arg(long, value_name = "file")]
    html: Option<PathBuf>,
}

impl Arguments {
    fn runs(&self) -> u32 {
        self.runs.unwrap_or(6)
    }

    fn is_warm(&self) -> bool {
        self.warm || self.method.is_some()
    }

    fn seconds(&self) -> Duration {
        self.seconds.unwrap_or(Duration::from_secs(2))
    }

    /// Fills in the rows, and returns the baseline.
    fn settle_rows(&mut self) -> Row {
        if self.passes {
            self.baseline = Some(Row::Jit);
            let others = if self.rows.is_empty() { vec![Row::JitDirect] } else { std::mem::take(&mut self.rows) };
            let without = optimizer::passes::names().into_iter().map(Row::Without);
            self.rows = others.into_iter().chain([Row::Jit]).chain(without).collect();
        } else if self.rows.is_empty() {
            self.rows = vec![Row::Interpreter, Row::JitDirect, Row::Jit, Row::Hotspot];
        }
        let mut seen = std::collections::HashSet::new();
        self.rows.extend(self.baseline);
        self.rows.retain(|&row| seen.insert(row));
        self.baseline.unwrap_or(self.rows[self.rows.len() - 1])
    }

    fn size(&self) -> &str {
        self.size.as_deref().unwrap_or("small")
    }
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("it must be a number above zero")
}

/// The exit code is 1 if a run failed or printed something else than the others.
pub fn run(arguments: Arguments, subject: Subject) -> Result<i32> {
    let output = Output::open(arguments.json)?;
    let save = |document: Document| arguments.markdown.as_ref().map_or(Ok(()), |file| document.save(file));
    let Some(plan) = plan::read(&arguments)? else {
        let report = measure(arguments.clone(), &subject)?;
        output.print(&report, |report| tables::document(report).text())?;
        save(tables::document(&report))?;
        arguments.html.iter().try_for_each(|file| page::save(file, &report))?;
        return Ok(report.has_wrong_result().into());
    };
    let compare = |(title, arguments)| Ok(Comparison { title, report: measure(arguments, &subject)? });
    let comparisons: Vec<_> = plan.into_iter().map(compare).collect::<Result<_>>()?;
    output.print(&comparisons, |comparisons| plan::document(comparisons).text())?;
    save(plan::document(&comparisons))?;
    Ok(comparisons.iter().any(|comparison| comparison.report.has_wrong_result()).into())
}

fn measure(mut arguments: Arguments, subject: &Subject) -> Result<Report> {
    let baseline = arguments.settle_rows();
    let workshop = Workshop::new(&arguments, &subject.options)?;
    let mut programs = match &arguments.suite {
        Some(folder) => programs::suite(folder, &arguments, &subject.options, &workshop)?,
        None => vec![programs::single(subject, arguments.rows.contains(&Row::HotspotRepeat))?],
    };
    workshop.prime()?;
    if arguments.is_warm() {
        warm::build_driver(&workshop)?;
        programs.iter_mut().filter(|it| it.lack.is_none()).try_for_each(|program| warm::aim(program, &workshop))?;
    }
    let rounds = u64::from(arguments.runs()) + u64::from(!arguments.no_details);
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}").map_err(Error::new)?;
    let progress = ProgressBar::new((programs.len() * arguments.rows.len()) as u64 * rounds).with_style(style);
    let results = programs.iter().map(|program| contest::hold(program, &workshop, baseline, &progress));
    let results = results.collect::<Result<_>>();
    progress.finish_and_clear();
    Ok(Report::new(&workshop, baseline, results?))
}
