//! A plan: several comparisons of one row with another, each on a suite, made in one run.

use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use super::report::{Measurement, ProgramResults, Report};
use super::rows::Row;
use super::tables::{Document, Table, conditions, megabytes, milliseconds, problems, ratio};
use super::{Arguments, tsv};
use crate::{Error, Result};

pub const FILE: &str = "plan.tsv";

#[derive(Serialize)]
pub struct Comparison {
    pub title: String,
    #[serde(flatten)]
    pub report: Report,
}

/// The title of each comparison, and the command line that would make it alone. `None` if there is no plan.
pub fn read(arguments: &Arguments) -> Result<Option<Vec<(String, Arguments)>>> {
    let Some(folder) = &arguments.suite else { return Ok(None) };
    let Some(table) = tsv::Table::read(&folder.join(FILE))? else { return Ok(None) };
    let Arguments { rows, baseline, size, html, only, .. } = arguments;
    if !rows.is_empty() || baseline.is_some() || size.is_some() || html.is_some() || !only.is_empty() {
        return Err(Error::new(format!("--rows, --baseline, --size, --only and --html are for a suite, not a {FILE}")));
    }
    let lines = table.columns(["title", "folder", "size", "row", "baseline", "runs"])?;
    let steps = lines.map(|[title, cells @ ..]| Ok((title.into(), step(arguments, folder, cells)?)));
    let steps: Vec<_> = steps.collect::<Result<_>>()?;
    if steps.is_empty() { Err(Error::new(format!("{FILE} lists nothing to compare"))) } else { Ok(Some(steps)) }
}

fn step(arguments: &Arguments, folder: &Path, [suite, size, row, baseline, runs]: [&str; 5]) -> Result<Arguments> {
    let parse = |name| Row::from_str(name, true).map_err(|_| Error::new(format!("{FILE} names no row by `{name}`")));
    let runs = runs
        .parse()
        .ok()
        .filter(|&runs| runs > 0)
        .ok_or_else(|| Error::new(format!("the runs in {FILE} must be a number above zero, not `{runs}`")))?;
    Ok(Arguments {
        suite: Some(folder.join(suite)),
        size: Some(size.into()),
        rows: vec![parse(row)?, parse(baseline)?],
        runs: arguments.runs.or(Some(runs)),
        no_details: true,
        ..arguments.clone()
    })
}

/// An overview, and then a table for each comparison.
pub fn document(comparisons: &[Comparison]) -> Document {
    let overview = comparisons.iter().map(|Comparison { title, report }| {
        let mean = report.means.iter().find(|mean| mean.group.is_none());
        let figures = mean.map_or([const { String::new() }; 3], |mean| mean.figures());
        [title.clone(), report.runs.to_string()].into_iter().chain(figures).collect()
    });
    let titles = ["comparison", "runs", "speed-up", "worst", "memory"].map(str::to_owned).into();
    let overview = Table { heading: None, word_columns: 1, titles, rows: overview.collect() };
    let reports = || comparisons.iter().map(|comparison| &comparison.report);
    Document {
        tables: [overview].into_iter().chain(comparisons.iter().map(table)).collect(),
        problems: reports().flat_map(problems).collect(),
        conditions: conditions(&reports().collect::<Vec<_>>()),
    }
}

fn table(Comparison { title, report }: &Comparison) -> Table {
    let line = |program: &ProgramResults| {
        let pair = |figure: fn(&Measurement) -> String| {
            program.results.iter().map(move |result| result.measurement.as_ref().map_or("-".into(), figure))
        };
        let speedup = program.correct(report.rows[0].row).and_then(|measured| measured.speedup);
        ([program.name.clone(), ratio(speedup)].into_iter())
            .chain(pair(|it| milliseconds(it.seconds.median)))
            .chain(pair(|it| milliseconds(it.cpu_seconds)))
            .chain(pair(|it| megabytes(it.peak_bytes)))
            .collect()
    };
    let baseline = if report.baseline.is_hotspot() { "HotSpot" } else { "baseline" };
    let titles = ["program", "speed-up", "wall ms", baseline, "CPU ms", baseline, "peak MB", baseline];
    let (titles, rows) = (titles.map(str::to_owned).into(), report.programs.iter().map(line).collect());
    Table { heading: Some(title.clone()), word_columns: 1, titles, rows }
}
