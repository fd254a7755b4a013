//! `bench` as a page: the tables, a chart for each program, and a timeline of its compilations.

use std::path::Path;

use askama::Template;

use super::probe::{Details, Outcome};
use super::report::{ProgramResults, Report};
use super::tables::{self, Document, milliseconds};
use crate::Result;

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
    timelines: Vec<Timeline>,
}

/// Lengths are percentages of the chart's width.
struct Bar {
    row: String,
    is_hotspot: bool,
    median: f64,
    low: f64,
    high: f64,
    label: String,
}

struct Timeline {
    row: String,
    length: String,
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
        charts: report.programs.iter().map(chart).collect(),
    };
    crate::page::save(file, &page)
}

fn chart(program: &ProgramResults) -> Chart {
    let measured = || program.results.iter().filter_map(|result| Some((result.row, result.measurement.as_ref()?)));
    let longest = measured().map(|(_, measurement)| measurement.seconds.high).fold(f64::MIN_POSITIVE, f64::max);
    let bars = measured().map(|(row, measurement)| {
        let seconds = measurement.seconds;
        let [median, low, high] = [seconds.median, seconds.low, seconds.high].map(|time| time * 100.0 / longest);
        Bar { row: row.name(), is_hotspot: row.is_hotspot(), median, low, high, label: milliseconds(seconds.median) }
    });
    let timelines = measured().filter_map(|(row, measurement)| {
        let details = measurement.details.as_ref().filter(|details| !details.timeline.is_empty())?;
        Some(Timeline { row: row.name(), length: milliseconds(details.run_seconds), lanes: lanes(details) })
    });
    Chart { title: program.title(), bars: bars.collect(), timelines: timelines.collect() }
}

fn lanes(details: &Details) -> Vec<Lane> {
    let (mut lanes, scale) = (Vec::<Lane>::new(), 100.0 / details.run_seconds);
    for event in &details.timeline {
        let (class, words) = match event.outcome {
            Outcome::Method => ("method", "compiled"),
            Outcome::Loop => ("loop", "compiled to take over a running loop"),
            Outcome::Reused => ("reused", "taken from the code cache"),
            Outcome::Refused => ("failed", "refused"),
            Outcome::GuardFailed => ("failed", "a guard failed"),
        };
        let label = format!("{} ms: {words} ({})", milliseconds(event.end), event.detail);
        let mark = Mark { class, start: event.start * scale, width: (event.end - event.start) * scale, label };
        match lanes.iter_mut().find(|lane| lane.method == event.method) {
            Some(lane) => lane.marks.push(mark),
            None => lanes.push(Lane { method: event.method.clone(), marks: vec![mark] }),
        }
    }
    lanes
}
