//! `bench`: times whole processes of the interpreter, the JIT and HotSpot, in turns.

mod contest;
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

use std::ffi::OsString;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{self, Output};
use crate::{Error, Result, Subject};
use plan::Comparison;
pub use probe::{PROBE_COMMAND, probe};
use report::Report;
use rows::{Row, Workshop};
use tables::Document;

#[derive(Clone, clap::Args)]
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
    /// Timed runs of each row; six are the fewest that give a 95% interval [default: 6]
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: Option<u32>,
    /// The seconds that one run may take; a row that needs more is dropped
    #[arg(long, value_name = "seconds", default_value = "60", value_parser = seconds)]
    budget: std::time::Duration,
    /// A file that each run reads as its standard input
    #[arg(long, value_name = "file")]
    stdin: Option<PathBuf>,
    /// The column of workloads.tsv that has the arguments [default: small]
    #[arg(long, value_name = "column", requires = "suite")]
    size: Option<String>,
    /// Only these programs or groups of the suite, with commas between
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
    /// Also write a page with a chart and a timeline of the compilations
    #[arg(long, value_name = "file")]
    html: Option<PathBuf>,
}

impl Arguments {
    fn runs(&self) -> u32 {
        self.runs.unwrap_or(6)
    }

    fn size(&self) -> &str {
        self.size.as_deref().unwrap_or("small")
    }
}

fn seconds(text: &str) -> std::result::Result<std::time::Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok())
        .ok_or("it must be a number above zero")
}

/// The exit code is 1 if a run failed or printed something else than the others.
pub fn run(arguments: Arguments, subject: Subject) -> Result<i32> {
    let output = Output::open(arguments.json)?;
    let save = |document: Document| {
        arguments.markdown.as_ref().map_or(Ok(()), |file| output::save(file, &document.markdown()))
    };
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
    if arguments.rows.is_empty() {
        arguments.rows = vec![Row::Interpreter, Row::Jit, Row::Hotspot];
    }
    let mut seen = std::collections::HashSet::new();
    arguments.rows.extend(arguments.baseline);
    arguments.rows.retain(|&row| seen.insert(row));
    let baseline = arguments.baseline.unwrap_or(arguments.rows[arguments.rows.len() - 1]);
    let workshop = Workshop::new(&arguments, &subject.options)?;
    let programs = match &arguments.suite {
        Some(folder) => programs::suite(folder, &arguments, &subject.options, &workshop)?,
        None => vec![programs::single(subject, arguments.rows.contains(&Row::HotspotRepeat))?],
    };
    workshop.prime()?;
    let rounds = u64::from(arguments.runs()) + u64::from(!arguments.no_details);
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}").map_err(Error::new)?;
    let progress = ProgressBar::new((programs.len() * arguments.rows.len()) as u64 * rounds).with_style(style);
    let results = programs.iter().map(|program| contest::hold(program, &workshop, baseline, &progress));
    let results = results.collect::<Result<_>>();
    progress.finish_and_clear();
    Ok(Report::new(&workshop, baseline, results?))
}
