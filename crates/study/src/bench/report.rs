//! What `bench` reports.

use std::num::NonZero;

use serde::Serialize;

use super::probe::Details;
use super::rows::{Row, Workshop};
use super::statistics::{Estimate, geometric_mean};

#[derive(Serialize)]
pub struct Report {
    pub stacklift: &'static str,
    pub jdk: String,
    pub machine: String,
    pub runs: u32,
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
    /// It failed or printed something else, and was not just slow.
    pub is_wrong: bool,
    pub measurement: Option<Measurement>,
}

/// A figure without an interval is a median too.
#[derive(Serialize)]
pub struct Measurement {
    pub seconds: Estimate,
    pub samples: Vec<f64>,
    pub speedup: Option<Speedup>,
    pub speedup_over_interpreter: Option<Speedup>,
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
    pub details: Option<Details>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Speedup {
    pub ratio: f64,
    /// The two intervals do not overlap.
    pub is_clear: bool,
}

/// Geometric means against the baseline, over the programs that both rows ran correctly.
#[derive(Serialize)]
pub struct Mean {
    pub row: Row,
    /// `None` for the whole suite.
    pub group: Option<String>,
    pub programs: usize,
    pub of_programs: usize,
    pub speedup: f64,
    pub worst_program: String,
    pub worst_speedup: f64,
    pub memory_ratio: f64,
}

impl ProgramResults {
    /// With its arguments.
    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.arguments.join(" ")).trim_end().into()
    }

    pub fn correct(&self, row: Row) -> Option<&Measurement> {
        self.results.iter().find(|result| result.row == row && !result.is_wrong)?.measurement.as_ref()
    }
}

impl Mean {
    /// The speed-up, the worst program and the memory.
    pub fn figures(&self) -> [String; 3] {
        let worst = format!("{} {:.2}x", self.worst_program, self.worst_speedup);
        [format!("{:.2}x", self.speedup), worst, format!("{:.2}x", self.memory_ratio)]
    }
}

impl Report {
    pub fn has_wrong_result(&self) -> bool {
        self.programs.iter().flat_map(|program| &program.results).any(|result| result.is_wrong)
    }

    pub fn new(workshop: &Workshop, baseline: Row, programs: Vec<ProgramResults>) -> Report {
        let (arguments, mut groups) = (workshop.arguments, Vec::new());
        for group in programs.iter().map(|program| Some(&program.group)) {
            if !groups.contains(&group) {
                groups.push(group);
            }
        }
        groups.truncate(if groups.len() > 1 { groups.len() } else { 0 });
        groups.push(None);
        let compared = arguments.rows.iter().filter(|&&row| row != baseline && arguments.suite.is_some());
        let pairs = compared.flat_map(|&row| groups.iter().map(move |&group| (row, group)));
        Report {
            stacklift: env!("CARGO_PKG_VERSION"),
            jdk: workshop.jdk.version().into(),
            machine: machine(),
            runs: arguments.runs(),
            outputs_compared: !arguments.ignore_output,
            baseline,
            rows: arguments.rows.iter().map(|&row| RowFacts { row, warm_caches: row.caches(&workshop.jdk) }).collect(),
            means: pairs.filter_map(|(row, group)| mean(&programs, row, baseline, group)).collect(),
            programs,
        }
    }
}

fn mean(programs: &[ProgramResults], row: Row, baseline: Row, group: Option<&String>) -> Option<Mean> {
    let members = || programs.iter().filter(|program| group.is_none_or(|group| program.group == *group));
    let ratios = members().filter_map(|program| {
        let (own, other) = (program.correct(row)?, program.correct(baseline)?);
        Some((&program.name, (own.speedup?.ratio, own.peak_bytes / other.peak_bytes)))
    });
    let (names, (speedups, memory)): (Vec<_>, (Vec<f64>, Vec<f64>)) = ratios.unzip();
    let (worst_program, &worst_speedup) = names.into_iter().zip(&speedups).min_by(|a, b| a.1.total_cmp(b.1))?;
    Some(Mean {
        row,
        group: group.cloned(),
        programs: speedups.len(),
        of_programs: members().count(),
        speedup: geometric_mean(&speedups),
        worst_program: worst_program.clone(),
        worst_speedup,
        memory_ratio: geometric_mean(&memory),
    })
}

fn machine() -> String {
    let model = os::machine::processor_model().unwrap_or_else(|| std::env::consts::ARCH.into());
    let processors = std::thread::available_parallelism().map_or(1, NonZero::get);
    format!("{model}, {}", crate::terminal::counted(processors as u64, "processor"))
}
