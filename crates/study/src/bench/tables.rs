//! The report as tables, which the text, the Markdown and the page all show.

use std::collections::HashSet;

use super::report::{Report, RowResult, Speedup};
use super::rows::Row;
use crate::terminal::{BAD, BOLD, DIM, PLAIN, Text, cell, number, printable};

pub struct Table {
    pub heading: Option<String>,
    /// So many columns are words, and the others numbers.
    pub word_columns: usize,
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub struct Document {
    pub tables: Vec<Table>,
    pub problems: Vec<String>,
    pub conditions: Vec<String>,
}

pub fn document(report: &Report) -> Document {
    Document { tables: tables(report), problems: problems(report), conditions: conditions(&[report]) }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0}", bytes / f64::from(1 << 20))
}

pub fn ratio(speedup: Option<Speedup>) -> String {
    speedup.map_or("-".into(), |it| format!("{}{:.2}x", if it.is_clear { "" } else { "~" }, it.ratio))
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.*}", usize::from(seconds < 0.1), seconds * 1e3)
}

fn tables(report: &Report) -> Vec<Table> {
    let shows_gain =
        report.baseline != Row::Interpreter && report.rows.iter().any(|facts| facts.row == Row::Interpreter);
    let versus = format!("vs {}", report.baseline.name());
    let gain = shows_gain.then_some("vs interpreter");
    let titles = ["program", "row", "ms", "interval", &versus].into_iter().chain(gain).chain([
        "CPU ms",
        "compile ms",
        "GC ms",
        "peak MB",
    ]);
    let titles: Vec<String> = titles.map(str::to_owned).collect();
    let rows = report.programs.iter().flat_map(|program| {
        program.results.iter().enumerate().map(|(index, result)| {
            let mut row = vec![if index == 0 { program.title() } else { String::new() }, result.row.name()];
            row.extend(figures(result, shows_gain).unwrap_or_default());
            row.resize(titles.len(), "-".into());
            row
        })
    });
    let means = report.means.iter().map(|mean| {
        let group = format!("{} ({} of {})", mean.group.as_deref().unwrap_or("all"), mean.programs, mean.of_programs);
        [group, mean.row.name()].into_iter().chain(mean.figures()).collect()
    });
    let mean_titles = ["geometric mean", "row", &versus, "worst", "memory"].map(str::to_owned).into();
    let (rows, means): (Vec<_>, Vec<_>) = (rows.collect(), means.collect());
    let tables = [(titles, rows), (mean_titles, means)].into_iter().filter(|(_, rows)| !rows.is_empty());
    tables.map(|(titles, rows)| Table { heading: None, word_columns: 2, titles, rows }).collect()
}

fn figures(result: &RowResult, shows_gain: bool) -> Option<Vec<String>> {
    let measured = result.measurement.as_ref()?;
    let ratio = |speedup: Option<Speedup>| ratio(speedup.filter(|_| !result.is_wrong));
    let time = [
        milliseconds(measured.seconds.median),
        format!("{}..{}", milliseconds(measured.seconds.low), milliseconds(measured.seconds.high)),
    ];
    let speedups =
        [ratio(measured.speedup)].into_iter().chain(shows_gain.then(|| ratio(measured.speedup_over_interpreter)));
    let details = measured
        .details
        .as_ref()
        .map_or(["-".into(), "-".into()], |it| [it.compile_seconds, it.gc_seconds].map(milliseconds));
    let peak = megabytes(measured.peak_bytes);
    Some(
        time.into_iter()
            .chain(speedups)
            .chain([milliseconds(measured.cpu_seconds)])
            .chain(details)
            .chain([peak])
            .collect(),
    )
}

pub fn problems(report: &Report) -> Vec<String> {
    let results =
        report.programs.iter().flat_map(|program| program.results.iter().map(move |result| (program, result)));
    results
        .filter_map(|(program, result)| {
            Some(format!("{}, {}: {}", program.name, result.row.name(), result.problem.as_ref()?))
        })
        .collect()
}

/// What a reader needs to judge the figures.
pub fn conditions(reports: &[&Report]) -> Vec<String> {
    let first = reports[0];
    let mut results = first.programs.iter().flat_map(|program| &program.results);
    let confidence = results.find_map(|result| Some(result.measurement.as_ref()?.seconds.confidence)).unwrap_or(0.0);
    let method = match reports.len() {
        _ if reports.iter().all(|report| report.runs == 1) => "One whole process for each figure.".into(),
        1 => format!(
            "Medians of {} whole processes, in turns, with {:.0}% confidence intervals; ~ marks intervals that overlap.",
            first.runs,
            (confidence * 100.0).floor()
        ),
        _ => "Medians of whole processes, in turns; ~ marks confidence intervals that overlap.".into(),
    };
    let outputs = match first.outputs_compared {
        false => "The outputs were not compared.",
        true if reports.iter().any(|report| report.has_wrong_result()) => "Not every run gave the expected output.",
        true => "All outputs were equal.",
    };
    let setting = format!("Stacklift {} and HotSpot on JDK {}; {}.", first.stacklift, first.jdk, first.machine);
    let mut seen = HashSet::new();
    let rows = reports.iter().flat_map(|report| &report.rows).filter(|facts| seen.insert(facts.row));
    let caches = rows.map(|facts| format!("Warm caches of {}: {}.", facts.row.name(), facts.warm_caches));
    [setting, method, outputs.into()].into_iter().chain(caches).collect()
}

impl Document {
    pub fn text(self) -> Text {
        let mut text = Text::default();
        for Table { heading, word_columns, titles, rows } in self.tables {
            let cells = |style, row: Vec<String>| {
                let align = |(column, it)| if column < word_columns { cell(style, it) } else { number(style, it) };
                row.into_iter().enumerate().map(align).collect()
            };
            heading.into_iter().for_each(|heading| text.line(BOLD, heading));
            text.table([cells(DIM, titles)].into_iter().chain(rows.into_iter().map(|row| cells(PLAIN, row))));
            text.line(PLAIN, "");
        }
        self.problems.into_iter().for_each(|problem| text.line(BAD, problem));
        self.conditions.into_iter().for_each(|condition| text.line(DIM, condition));
        text
    }

    pub fn markdown(self) -> String {
        let literal = |text: &String| {
            let escape = |letter: char| "\\`*_[]<>|&~".contains(letter).then_some('\\').into_iter().chain([letter]);
            printable(text).chars().flat_map(escape).collect::<String>()
        };
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut text = String::new();
        for Table { heading, word_columns, titles, rows } in self.tables {
            text.extend(heading.map(|heading| format!("## {}\n\n", literal(&heading))));
            text += &line(titles.iter().map(literal).collect());
            text += &line((0..titles.len()).map(|it| if it < word_columns { "---" } else { "--:" }.into()).collect());
            text.extend(rows.iter().map(|row| line(row.iter().map(literal).collect())).chain(["\n".into()]));
        }
        text.extend(self.problems.iter().chain(&self.conditions).map(|note| format!("- {}\n", literal(note))));
        text
    }
}
