//! `bench` as a page: the tables, and for each program bars, its speed over time and a timeline of its compilations.

mod axis;
mod curves;

use std::path::Path;

use askama::Template;

use super::document::Document;
use super::figures::{duration, milliseconds};
use super::probe::{Compilation, Details, Outcome};
use super::report::{ProgramResults, Report, RowResult};
use super::tables;
use crate::Result;
use crate::terminal::printable;
use axis::Axis;
use curves::Plot;

#[derive(Template)]
#[template(path = "bench.html")]
struct Page<'a> {
    tool: &'a str,
    title: String,
    document: Document,
    charts: Vec<Chart>,
}

struct Chart {
    title: String,
    bars: Vec<Bar>,
    axis: Axis,
    plot: Option<Plot>,
    timelines: Vec<Timeline>,
}

/// Lengths are percentages of the chart's width.
struct Bar {
    row: String,
    is_hotspot: bool,
    /// The median, and the ends of its interval. A row with a problem has none, and the problem is its label.
    extent: Option<[f64; 3]>,
    label: String,
}

struct Timeline {
    row: String,
    axis: Axis,
    lanes: Vec<Lane>,
}

/// The events of one method.
struct Lane {
    method: String,
    marks: Vec<Mark>,
}

struct Mark {
    class: &'static str,
    start: f64,
    width: f64,
    label: String,
}

pub fn save(file: &Path, report: &Report) -> Result<()> {
    let page = Page {
        tool: "bench",
        title: if let [only] = &report.programs[..] {
            only.title()
        } else {
            format!("{} programs", report.programs.len())
        },
        document: tables::document(report),
        charts: report.programs.iter().map(|program| chart(program, report.warm_seconds.is_some())).collect(),
    };
    crate::page::save(file, &page)
}

fn chart(program: &ProgramResults, is_warm: bool) -> Chart {
    let measured = || program.results.iter().filter_map(|result| Some((result.row, result.measurement.as_ref()?)));
    let longest = measured().map(|(_, measurement)| measurement.seconds.high).fold(0.0, f64::max);
    let axis = Axis::of_time(longest, if is_warm { "Time of a warmed-up call" } else { "Time of a whole process" });
    let bar = |result: &RowResult| {
        let seconds = result.measurement.as_ref().map(|measurement| measurement.seconds);
        let problem = || printable(&format!("{}: {}", result.verdict(), result.problem.as_deref().unwrap_or_default()));
        Bar {
            row: result.row.name(),
            is_hotspot: result.row.is_hotspot(),
            extent: seconds.map(|it| [it.median, it.low, it.high].map(|time| axis.place(time))),
            label: seconds.map_or_else(problem, |it| duration(it.median)),
        }
    };
    let timelines = measured().filter(|(row, _)| !row.is_hotspot()).filter_map(|(row, measurement)| {
        let details = measurement.details.as_ref().filter(|details| !details.timeline.is_empty())?;
        let since = if is_warm { "Time since the first call" } else { "Time since the VM started" };
        let axis = Axis::of_time(details.run_seconds, since);
        Some(Timeline { row: row.name(), lanes: lanes(details, &axis), axis })
    });
    let (bars, timelines) = (program.results.iter().map(bar).collect(), timelines.collect());
    Chart { title: program.title(), bars, axis, plot: Plot::of(program), timelines }
}

/// Its class in the page's styles, and what happened in words.
fn describe(event: &Compilation) -> (&'static str, String) {
    let (class, words) = match event.outcome {
        Outcome::Method => ("method", "compiled"),
        Outcome::Loop => ("loop", "compiled to take over a running loop"),
        Outcome::Reused => ("reused", "taken from the code cache"),
        Outcome::Refused => ("failed", "refused"),
        Outcome::GuardFailed => ("failed", "a guard failed"),
    };
    (class, format!("{} ms: {}, {words} ({})", milliseconds(event.end), event.method, event.detail))
}

fn lanes(details: &Details, axis: &Axis) -> Vec<Lane> {
    let mut lanes = Vec::<Lane>::new();
    for event in &details.timeline {
        let ((class, label), start) = (describe(event), axis.place(event.start));
        let mark = Mark { class, start, width: axis.place(event.end) - start, label };
        match lanes.iter_mut().find(|lane| lane.method == event.method) {
            Some(lane) => lane.marks.push(mark),
            None => lanes.push(Lane { method: event.method.clone(), marks: vec![mark] }),
        }
    }
    lanes
}
