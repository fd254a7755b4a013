//! A suite's geometric means. A program that lacks a figure is left out of them, and is named for it.

use serde::Serialize;

use super::report::ProgramResults;
use super::rows::Row;
use super::statistics::{Speedup, geometric_mean};

/// Against the baseline, over the programs that both rows ran correctly.
#[derive(Serialize)]
pub struct Mean {
    pub row: Row,
    /// `None` for the whole suite.
    pub group: Option<String>,
    pub programs: usize,
    pub of_programs: usize,
    pub speedup: Option<Speedup>,
    /// One that the row did not run correctly is worse than any other.
    pub worst_program: Option<String>,
    pub worst_speedup: Option<Speedup>,
    /// Why the worst program has no speed-up.
    pub worst_verdict: Option<&'static str>,
    /// Of whole processes only.
    pub memory_ratio: Option<f64>,
}

/// One for each group, if there are several, and one for all programs.
pub fn of(programs: &[ProgramResults], row: Row, baseline: Row) -> Vec<Mean> {
    let mut groups = Vec::new();
    for group in programs.iter().map(|program| &program.group) {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    let has_groups = groups.len() > 1 && row.pass().is_none();
    let groups = groups.into_iter().filter(|_| has_groups).map(Some).chain([None]);
    groups.map(|group| mean(programs, row, baseline, group)).collect()
}

fn mean(programs: &[ProgramResults], row: Row, baseline: Row, group: Option<&String>) -> Mean {
    let members = || programs.iter().filter(|program| group.is_none_or(|group| program.group == *group));
    let compared = || members().filter_map(|program| Some((program, program.measurement(row)?.speedup?)));
    let speedups: Vec<_> = compared().map(|(_, speedup)| speedup).collect();
    let memory = members().filter_map(|program| {
        let (own, other) = (program.measurement(row)?, program.measurement(baseline)?);
        own.warming.is_none().then(|| own.peak_bytes / other.peak_bytes)
    });
    let failed =
        members().filter_map(|program| Some((program, program.result(row).filter(|it| it.problem.is_some())?)));
    let failed = failed.min_by_key(|(_, result)| !result.is_wrong);
    let slowest = compared().min_by(|a, b| a.1.ratio.total_cmp(&b.1.ratio)).filter(|_| failed.is_none());
    Mean {
        row,
        group: group.cloned(),
        programs: speedups.len(),
        of_programs: members().count(),
        speedup: Speedup::mean(&speedups),
        worst_program: failed.map(|it| it.0).or(slowest.map(|it| it.0)).map(|program| program.name.clone()),
        worst_speedup: slowest.map(|(_, speedup)| speedup),
        worst_verdict: failed.map(|(_, result)| result.verdict()),
        memory_ratio: geometric_mean(memory.collect::<Vec<_>>().into_iter()),
    }
}
