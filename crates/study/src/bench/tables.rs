//! The report as tables, which the text, the Markdown and the page all show.

use super::report::{Report, RowResult, Speedup};
use super::rows::Row;
use crate::terminal::{BAD, DIM, PLAIN, Text, cell, number, printable};

/// The first two columns are words, and the others numbers.
pub struct Table {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub const WORD_COLUMNS: usize = 2;

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.*}", usize::from(seconds < 0.1), seconds * 1e3)
}

pub fn tables(report: &Report) -> Vec<Table> {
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
        let worst = format!("{} {:.2}x", mean.worst_program, mean.worst_speedup);
        vec![group, mean.row.name(), format!("{:.2}x", mean.speedup), worst, format!("{:.2}x", mean.memory_ratio)]
    });
    let means = Table {
        titles: ["geometric mean", "row", &versus, "worst", "memory"].map(str::to_owned).into(),
        rows: means.collect(),
    };
    [Table { rows: rows.collect(), titles }, means].into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn figures(result: &RowResult, shows_gain: bool) -> Option<Vec<String>> {
    let measured = result.measurement.as_ref()?;
    let ratio = |speedup: Option<Speedup>| {
        speedup
            .filter(|_| !result.is_wrong)
            .map_or("-".into(), |it| format!("{}{:.2}x", if it.is_clear { "" } else { "~" }, it.ratio))
    };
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
    let peak = format!("{:.0}", measured.peak_bytes / f64::from(1 << 20));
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
pub fn conditions(report: &Report) -> Vec<String> {
    let results = || report.programs.iter().flat_map(|program| &program.results);
    let confidence = results().find_map(|result| Some(result.measurement.as_ref()?.seconds.confidence)).unwrap_or(0.0);
    let outputs = match report.outputs_compared {
        false => "The outputs were not compared.",
        true if results().any(|result| result.is_wrong) => "Not every run gave the expected output.",
        true => "All outputs were equal.",
    };
    let general = [
        format!("Stacklift {} and HotSpot on JDK {}; {}.", report.stacklift, report.jdk, report.machine),
        format!(
            "Medians of {} whole processes, in turns, with {:.0}% confidence intervals; ~ marks intervals that overlap.",
            report.runs,
            (confidence * 100.0).floor()
        ),
        outputs.into(),
    ];
    general
        .into_iter()
        .chain(report.rows.iter().map(|facts| format!("Warm caches of {}: {}.", facts.row.name(), facts.warm_caches)))
        .collect()
}

pub fn text(report: &Report) -> Text {
    let mut text = Text::default();
    for Table { titles, rows } in tables(report) {
        let cells = |style, row: Vec<String>| {
            row.into_iter()
                .enumerate()
                .map(|(column, it)| if column < WORD_COLUMNS { cell(style, it) } else { number(style, it) })
                .collect()
        };
        text.table([cells(DIM, titles)].into_iter().chain(rows.into_iter().map(|row| cells(PLAIN, row))));
        text.line(PLAIN, "");
    }
    problems(report).into_iter().for_each(|problem| text.line(BAD, problem));
    conditions(report).into_iter().for_each(|condition| text.line(DIM, condition));
    text
}

pub fn markdown(report: &Report) -> String {
    let literal = |text: &String| {
        let escape = |letter: char| "\\`*_[]<>|&~".contains(letter).then_some('\\').into_iter().chain([letter]);
        printable(text).chars().flat_map(escape).collect::<String>()
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = String::new();
    for Table { titles, rows } in tables(report) {
        text += &line(titles.iter().map(literal).collect());
        text +=
            &line((0..titles.len()).map(|column| if column < WORD_COLUMNS { "---" } else { "--:" }.into()).collect());
        text.extend(rows.iter().map(|row| line(row.iter().map(literal).collect())).chain(["\n".into()]));
    }
    text.extend(problems(report).iter().chain(&conditions(report)).map(|note| format!("- {}\n", literal(note))));
    text
}
