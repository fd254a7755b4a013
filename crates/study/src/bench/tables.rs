//! The report as tables, which the text, the Markdown and the page all show.

use std::collections::HashSet;

use super::document::{Document, Table};
use super::figures::{self, MISSING, megabytes, milliseconds, ratio, ratio_interval};
use super::report::{Measurement, ProgramResults, Report, RowFacts, RowResult};
use super::rows::Row;
use super::statistics::Speedup;

pub fn document(report: &Report) -> Document {
    let tables = [times(report), means(report), passes(report)].into_iter().filter(|table| !table.rows.is_empty());
    Document { tables: tables.collect(), problems: problems(report), conditions: conditions(&[report]) }
}

fn table(titles: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Table {
    let rows = rows.map(|mut row| {
        row.resize(titles.len(), MISSING.into());
        row
    });
    Table { heading: None, word_columns: 2, titles: titles.iter().map(|&it| it.into()).collect(), rows: rows.collect() }
}

/// The title of a program in its first line only, the row's name, and its time or why it has none.
fn line(program: &ProgramResults, index: usize, name: String, result: &RowResult) -> Vec<String> {
    let time = result.measurement.as_ref().map_or([result.verdict().into(), MISSING.into()], figures::time);
    [if index == 0 { program.title() } else { String::new() }, name].into_iter().chain(time).collect()
}

fn time_title(report: &Report) -> &'static str {
    if report.warm_seconds.is_some() { "a call" } else { "ms" }
}

fn times(report: &Report) -> Table {
    let shows_gain =
        report.baseline != Row::Interpreter && report.rows.iter().any(|facts| facts.row == Row::Interpreter);
    let versus = format!("vs {}", report.baseline.name());
    let mut titles = vec!["program", "row", time_title(report), "interval", &versus];
    titles.extend(shows_gain.then_some("vs interpreter"));
    titles.extend(match report.warm_seconds {
        Some(_) => ["settled ms", "compile ms", "GC ms", "speed over time"],
        None => ["CPU ms", "compile ms", "GC ms", "peak MB"],
    });
    let rows = report.programs.iter().flat_map(|program| {
        let results = program.results.iter().filter(|result| result.row.pass().is_none());
        results.enumerate().map(move |(index, result)| {
            let mut row = line(program, index, result.row.name(), result);
            if let Some(measured) = &result.measurement {
                row.push(ratio(measured.speedup));
                row.extend(shows_gain.then(|| ratio(measured.speedup_over_interpreter)));
                row.extend(costs(measured, program, report));
            }
            row
        })
    });
    table(&titles, rows)
}

fn costs(measured: &Measurement, program: &ProgramResults, report: &Report) -> [String; 4] {
    let [compiling, collecting] = (measured.details.as_ref())
        .map_or([MISSING; 2].map(String::from), |it| [it.compile_seconds, it.gc_seconds].map(milliseconds));
    let Some((warming, length)) = measured.warming.as_ref().zip(report.warm_seconds) else {
        return [milliseconds(measured.cpu_seconds), compiling, collecting, megabytes(measured.peak_bytes)];
    };
    let all = program.results.iter().filter_map(|result| result.measurement.as_ref()?.warming.as_ref());
    let fastest = all.flat_map(|warming| figures::speeds(warming, length)).fold(0.0, f64::max);
    let sparkline = figures::sparkline(figures::speeds(warming, length), fastest);
    [figures::settled(measured), compiling, collecting, sparkline]
}

fn means(report: &Report) -> Table {
    let rows = report.means.iter().filter(|mean| mean.row.pass().is_none()).map(|mean| {
        let group = format!("{} ({} of {})", mean.group.as_deref().unwrap_or("all"), mean.programs, mean.of_programs);
        [group, mean.row.name()].into_iter().chain(figures::mean(mean)).collect()
    });
    let versus = format!("vs {}", report.baseline.name());
    let titles = ["geometric mean", "row", &versus, "interval", "worst", "memory"];
    table(&titles[..titles.len() - usize::from(report.warm_seconds.is_some())], rows)
}

/// What a pass is worth is the speed-up of the whole JIT over the JIT without it. The worthiest come first.
fn passes(report: &Report) -> Table {
    let order = |speedup: Option<Speedup>| speedup.map_or(0, |it| it.ratio.to_bits());
    let worth = |speedup: Option<Speedup>| speedup.map(Speedup::inverse);
    let speedup_of = |result: &RowResult| result.measurement.as_ref()?.speedup;
    let mut rows = Vec::new();
    for program in &report.programs {
        let mut results: Vec<_> = program.results.iter().filter_map(|it| Some((it.row.pass()?, it))).collect();
        results.sort_by_key(|(_, result)| order(speedup_of(result)));
        for (index, (pass, result)) in results.into_iter().enumerate() {
            let (mut row, worth) = (line(program, index, pass.into(), result), worth(speedup_of(result)));
            row.extend([ratio(worth), ratio_interval(worth)]);
            rows.push(row);
        }
    }
    let mut means: Vec<_> = report.means.iter().filter_map(|mean| Some((mean.row.pass()?, mean))).collect();
    means.sort_by_key(|(_, mean)| order(mean.speedup));
    rows.extend(means.into_iter().map(|(pass, mean)| {
        let (title, worth) =
            (format!("geometric mean ({} of {})", mean.programs, mean.of_programs), worth(mean.speedup));
        vec![title, pass.into(), MISSING.into(), MISSING.into(), ratio(worth), ratio_interval(worth)]
    }));
    let without = format!("{} without it", time_title(report));
    table(&["program", "pass", &without, "interval", "worth", "interval"], rows.into_iter())
}

pub fn problems(report: &Report) -> Vec<String> {
    let of_result = |program: &ProgramResults, result: &RowResult| {
        let is_unsettled = result.measurement.as_ref().is_some_and(|measured| !measured.has_settled());
        let unsettled = is_unsettled.then_some("its speed did not settle; more --seconds may help");
        Some(format!("{}, {}: {}", program.name, result.row.name(), result.problem.as_deref().or(unsettled)?))
    };
    let all = report.programs.iter().flat_map(|program| program.results.iter().map(move |result| (program, result)));
    all.filter_map(|(program, result)| of_result(program, result)).collect()
}

/// What a reader needs to judge the figures.
pub fn conditions(reports: &[&Report]) -> Vec<String> {
    let first = reports[0];
    let mut notes = vec![format!("Stacklift {} and HotSpot on JDK {}; {}.", first.stacklift, first.jdk, first.machine)];
    let mut results = first.programs.iter().flat_map(|program| &program.results);
    let confidence = results.find_map(|result| Some(result.measurement.as_ref()?.seconds.confidence));
    notes.push(match confidence {
        _ if reports.iter().all(|report| report.runs == 1) => "One process for each figure.".into(),
        Some(confidence) if reports.len() == 1 => format!(
            "Medians of {} processes, in turns, with {:.0}% confidence intervals.",
            first.runs,
            (confidence * 100.0).floor()
        ),
        _ => "Medians of processes, in turns.".into(),
    });
    notes.push(
        "~ marks what may be noise: the intervals overlap, or the runs are under three or did not settle.".into(),
    );
    if reports.iter().any(|report| report.warm_seconds.is_none()) {
        notes.push("A time in ms is that of a whole process.".into());
    }
    notes.extend(reports.iter().filter_map(|report| report.warm_seconds).map(|seconds| {
        format!("The time of a call is the mean over the last third of a process that calls for {seconds} s or more.")
    }));
    let is_alone = |report: &&Report| {
        report.programs.iter().any(|it| it.results.iter().filter(|it| it.measurement.is_some()).count() < 2)
    };
    notes.push(String::from(match first.outputs_compared {
        false => "The outputs were not compared.",
        true if reports.iter().any(|report| report.has_wrong_result()) => "Not every run gave the expected output.",
        true if reports.iter().any(is_alone) => "No outputs differed, but not each had another row's to compare with.",
        true => "All outputs were equal.",
    }));
    let options = |whose: &str, words: &[String]| {
        (!words.is_empty()).then(|| format!("Options of {whose}: {}.", words.join(" ")))
    };
    notes.extend(options("all rows", &first.vm_options).into_iter().chain(options("HotSpot", &first.hotspot_options)));
    let mut seen = HashSet::new();
    let rows = reports.iter().flat_map(|report| &report.rows).filter(|facts| facts.row.pass().is_none());
    let rows: Vec<_> = rows.filter(|facts| seen.insert(facts.row)).collect();
    let tuned = rows.iter().find(|facts| facts.row == Row::HotspotTuned);
    notes.extend(tuned.and_then(|facts| options(&facts.row.name(), &facts.row.options())));
    notes.extend(rows.iter().map(|RowFacts { warm_caches, .. }| {
        let alike = rows.iter().filter(|other| other.warm_caches == *warm_caches).map(|other| other.row.name());
        format!("Warm caches of {}: {warm_caches}.", alike.collect::<Vec<_>>().join(", "))
    }));
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert(note.clone()));
    notes
}
