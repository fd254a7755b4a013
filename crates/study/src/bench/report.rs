//! What `bench` reports.

use std::ffi::OsString;
use std::num::NonZero;

use serde::Serialize;

use super::means::{self, Mean};
use super::probe::Details;
use super::rows::Row;
use super::statistics::{Estimate, Speedup};
use super::warm::{Sample, WarmUp};
use super::workshop::Workshop;

#[derive(Serialize)]
pub struct Report {
    pub stacklift: &'static str,
    pub jdk: String,
    pub machine: String,
    pub runs: u32,
    /// If the times are of warmed-up calls: the seconds for which each process called at least.
    pub warm_seconds: Option<f64>,
    /// Those given for both VMs, and for HotSpot alone.
    pub vm_options: Vec<String>,
    pub hotspot_options: Vec<String>,
    pub outputs_compared: bool,
    pub baseline: Row,
    pub rows: Vec<RowFacts>,
    pub programs: Vec<ProgramResults>,
    /// For a suite.
    pub means: Vec<Mean>,
}

#[derive(Serialize)]
pub struct RowFacts {
    pub row: Row,
    pub warm_caches: &'static str,
}

#[derive(Serialize)]
pub struct ProgramResults {
    pub name: String,
    pub group: String,
    pub arguments: Vec<String>,
    pub results: Vec<RowResult>,
}

#[derive(Serialize)]
pub struct RowResult {
    pub row: Row,
    pub problem: Option<String>,
    /// It failed or printed something else, and was not just slow or short of a jar.
    pub is_wrong: bool,
    /// `None` if there is a problem.
    pub measurement: Option<Measurement>,
}

/// A figure without an interval is a median too.
#[derive(Serialize)]
pub struct Measurement {
    /// Of a process, or of a warmed-up call.
    pub seconds: Estimate,
    pub samples: Vec<f64>,
    pub speedup: Option<Speedup>,
    pub speedup_over_interpreter: Option<Speedup>,
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
    pub details: Option<Details>,
    pub warming: Option<Warming>,
}

#[derive(Serialize)]
pub struct Warming {
    /// The seconds of calls after which the speed had settled. `None` if it did not in half of the runs.
    pub settled_after: Option<f64>,
    /// The batches of calls in one run: that of the details, if there are any.
    pub curve: Vec<Sample>,
    pub of_curve: WarmUp,
}

impl ProgramResults {
    /// With its arguments.
    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.arguments.join(" ")).trim_end().into()
    }

    pub fn result(&self, row: Row) -> Option<&RowResult> {
        self.results.iter().find(|result| result.row == row)
    }

    pub fn measurement(&self, row: Row) -> Option<&Measurement> {
        self.result(row)?.measurement.as_ref()
    }
}

impl RowResult {
    /// What stands in place of the figures of a row that has a problem.
    pub fn verdict(&self) -> &'static str {
        if self.is_wrong { "wrong" } else { "dropped" }
    }
}

impl Measurement {
    pub fn has_settled(&self) -> bool {
        self.warming.as_ref().is_none_or(|warming| warming.settled_after.is_some())
    }
}

impl Report {
    pub fn has_wrong_result(&self) -> bool {
        self.programs.iter().flat_map(|program| &program.results).any(|result| result.is_wrong)
    }

    pub fn new(workshop: &Workshop, baseline: Row, programs: Vec<ProgramResults>) -> Report {
        let arguments = workshop.arguments;
        let facts = |&row: &Row| RowFacts { row, warm_caches: row.caches(&workshop.jdk) };
        let compared = arguments.rows.iter().copied().filter(|&row| row != baseline && arguments.suite.is_some());
        Report {
            stacklift: env!("CARGO_PKG_VERSION"),
            jdk: workshop.jdk.version().into(),
            machine: machine(),
            runs: arguments.runs(),
            warm_seconds: arguments.is_warm().then(|| arguments.seconds().as_secs_f64()),
            vm_options: words(workshop.vm_arguments),
            hotspot_options: words(&arguments.hotspot_option),
            outputs_compared: !arguments.ignore_output,
            baseline,
            rows: arguments.rows.iter().map(facts).collect(),
            means: compared.flat_map(|row| means::of(&programs, row, baseline)).collect(),
            programs,
        }
    }
}

pub fn words(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.display().to_string()).collect()
}

fn machine() -> String {
    let model = os::machine::processor_model().unwrap_or_else(|| std::env::consts::ARCH.into());
    let processors = std::thread::available_parallelism().map_or(1, NonZero::get);
    format!("{model}, {}", crate::terminal::counted(processors as u64, "processor"))
}
