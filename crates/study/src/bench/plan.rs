//! A plan: several comparisons of one row with another, each on a suite, made in one run.

use std::path::Path;

use clap::ValueEnum;
use serde::Serialize;

use super::document::{Document, Table};
use super::figures::{self, MISSING, megabytes, milliseconds, ratio};
use super::report::{Measurement, ProgramResults, Report};
use super::rows::Row;
use super::tables::{conditions, problems};
use super::{Arguments, seconds, tsv};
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
    let Arguments { rows, baseline, size, html, passes, only, .. } = arguments;
    if !rows.is_empty() || baseline.is_some() || size.is_some() || html.is_some() || *passes || arguments.is_warm() {
        let options = "--rows, --baseline, --size, --warm, --method, --passes and --html";
        return Err(Error::new(format!("{options} are for a suite, not a {FILE}")));
    }
    let mut sections: Vec<_> = table.optional("section").filter(|name| !name.is_empty()).map(str::to_owned).collect();
    sections.dedup();
    if let Some(unknown) = only.iter().find(|name| !sections.contains(name)) {
        let listing = if sections.is_empty() { "It needs a column `section`." } else { "It has:" };
        return Err(Error::Name {
            problem: format!("{FILE} has no section {unknown}. {listing}"),
            candidates: sections,
        });
    }
    let lines = table.columns(["title", "folder", "size", "row", "baseline", "runs"])?.zip(table.optional("warm"));
    let wanted =
        lines.zip(table.optional("section")).filter(|(_, it)| only.is_empty() || only.iter().any(|name| name == it));
    let steps =
        wanted.map(|(([title, cells @ ..], warm), _)| Ok((title.into(), step(arguments, folder, cells, warm)?)));
    let steps: Vec<_> = steps.collect::<Result<_>>()?;
    if steps.is_empty() { Err(Error::new(format!("{FILE} lists nothing to compare"))) } else { Ok(Some(steps)) }
}

fn step(arguments: &Arguments, folder: &Path, cells: [&str; 5], warm: &str) -> Result<Arguments> {
    let [suite, size, row, baseline, runs] = cells;
    let parse = |name| Row::from_str(name, true).map_err(|_| Error::new(format!("{FILE} names no row by `{name}`")));
    let no_number =
        |column, text| Error::new(format!("the {column} in {FILE} must be a number above zero, not `{text}`"));
    let runs = runs.parse().ok().filter(|&runs| runs > 0).ok_or_else(|| no_number("runs", runs))?;
    let seconds = (!warm.is_empty()).then(|| seconds(warm).map_err(|_| no_number("warm seconds", warm))).transpose()?;
    Ok(Arguments {
        suite: Some(folder.join(suite)),
        size: Some(size.into()),
        rows: vec![parse(row)?, parse(baseline)?],
        runs: arguments.runs.or(Some(runs)),
        warm: seconds.is_some(),
        seconds,
        only: Vec::new(),
        no_details: true,
        ..arguments.clone()
    })
}

/// An overview, and then a table for each comparison.
pub fn document(comparisons: &[Comparison]) -> Document {
    let overview = comparisons.iter().map(|Comparison { title, report }| {
        let mean = report.means.iter().find(|mean| mean.group.is_none());
        let partial = mean.filter(|mean| mean.programs < mean.of_programs);
        let title = partial.map_or(title.clone(), |it| format!("{title} ({} of {})", it.programs, it.of_programs));
        let figures = mean.map_or([MISSING; 4].map(String::from), figures::mean);
        [title, report.runs.to_string()].into_iter().chain(figures).collect()
    });
    let titles = ["comparison", "runs", "speed-up", "interval", "worst", "memory"].map(str::to_owned).into();
    let overview = Table { heading: None, word_columns: 1, titles, rows: overview.collect() };
    let problems = comparisons.iter().flat_map(|Comparison { title, report }| {
        problems(report).into_iter().map(move |problem| format!("{title}: {problem}"))
    });
    Document {
        tables: [overview].into_iter().chain(comparisons.iter().map(table)).collect(),
        problems: problems.collect(),
        conditions: conditions(&comparisons.iter().map(|comparison| &comparison.report).collect::<Vec<_>>()),
    }
}

/// A title, and the figure that each of the two rows has under it.
type Column = (&'static str, fn(&Measurement) -> String);

const WHOLE: &[Column] = &[
    ("wall ms", |it| milliseconds(it.seconds.median)),
    ("CPU ms", |it| milliseconds(it.cpu_seconds)),
    ("peak MB", |it| megabytes(it.peak_bytes)),
];
const WARM: &[Column] = &[("a call", |it| figures::duration(it.seconds.median)), ("settled ms", figures::settled)];

fn table(Comparison { title, report }: &Comparison) -> Table {
    let columns = if report.warm_seconds.is_some() { WARM } else { WHOLE };
    let line = |program: &ProgramResults| {
        let mut line =
            vec![program.name.clone(), ratio(program.measurement(report.rows[0].row).and_then(|it| it.speedup))];
        for (index, (_, figure)) in columns.iter().enumerate() {
            line.extend([report.rows[0].row, report.baseline].iter().filter_map(|&row| program.result(row)).map(
                |result| {
                    result
                        .measurement
                        .as_ref()
                        .map_or(if index == 0 { result.verdict() } else { MISSING }.into(), figure)
                },
            ));
        }
        line
    };
    let baseline = if report.baseline.is_hotspot() { "HotSpot" } else { "baseline" };
    let titles = ["program", "speed-up"].into_iter().chain(columns.iter().flat_map(|&(title, _)| [title, baseline]));
    let (titles, rows) = (titles.map(str::to_owned).collect(), report.programs.iter().map(line).collect());
    Table { heading: Some(title.clone()), word_columns: 1, titles, rows }
}
