//! Speed over time: a curve for each row, and under the curves a strip of each row's compilations.

use std::fmt::Write;

use super::axis::Axis;
use crate::bench::figures::milliseconds;
use crate::bench::probe::Compilation;
use crate::bench::report::ProgramResults;
use crate::bench::warm::Sample;

/// The colours that the page's styles have for curves.
const COLOURS: usize = 6;
/// Compilations that lie within so many percent of the width share a mark.
const MARK_WIDTH: f64 = 0.3;
const EVENTS_IN_LABEL: usize = 8;

pub struct Plot {
    pub time: Axis,
    pub speed: Axis,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub row: String,
    pub colour: usize,
    /// As SVG takes them, in percent of the width and of the height from the top.
    pub points: String,
    pub settled: Option<Settled>,
    pub marks: Vec<Mark>,
}

pub struct Settled {
    pub x: f64,
    pub y: f64,
    pub milliseconds: String,
}

pub struct Mark {
    pub place: f64,
    pub label: String,
}

impl Plot {
    /// `None` unless the runs were warmed up.
    pub fn of(program: &ProgramResults) -> Option<Plot> {
        let rows = || {
            program.results.iter().filter(|result| result.row.pass().is_none()).filter_map(|result| {
                let measured = result.measurement.as_ref()?;
                Some((result.row, measured.warming.as_ref()?, measured.details.as_ref()))
            })
        };
        let greatest =
            |part: fn(&Sample) -> f64| rows().flat_map(|(_, warming, _)| &warming.curve).map(part).reduce(f64::max);
        let time =
            Axis::of_logarithmic_time(greatest(|it| it.end)?, "Time since the first call, on a logarithmic scale");
        let speed = Axis::of_speed(greatest(|it| it.seconds_per_call().recip())?);
        let height = |seconds_per_call: f64| 100.0 - speed.place(seconds_per_call.recip());
        let curves = rows().enumerate().map(|(index, (row, warming, details))| {
            let mut points = String::new();
            for sample in &warming.curve {
                let y = height(sample.seconds_per_call());
                _ = write!(points, "{:.2},{y:.1} {:.2},{y:.1} ", time.place(sample.start), time.place(sample.end));
            }
            let settled = warming.of_curve.settled_after.map(|after| Settled {
                x: time.place(after),
                y: height(warming.of_curve.seconds_per_call),
                milliseconds: milliseconds(after),
            });
            let marks = details.map_or(Vec::new(), |details| marks(&details.timeline, &time));
            Curve { row: row.name(), colour: index % COLOURS, points, settled, marks }
        });
        let curves = curves.collect();
        Some(Plot { time, speed, curves })
    }

    /// The curves of rows that compiled something.
    pub fn strips(&self) -> Vec<&Curve> {
        self.curves.iter().filter(|curve| !curve.marks.is_empty()).collect()
    }
}

fn marks(events: &[Compilation], time: &Axis) -> Vec<Mark> {
    let column = |event: &Compilation| (time.place(event.end) / MARK_WIDTH).floor();
    let mark = |together: &[Compilation]| {
        let lines = together.iter().take(EVENTS_IN_LABEL).map(|event| super::describe(event).1);
        let more = together.len().checked_sub(EVENTS_IN_LABEL + 1).map(|more| format!("and {} more", more + 1));
        Mark { place: column(&together[0]) * MARK_WIDTH, label: lines.chain(more).collect::<Vec<_>>().join("\n") }
    };
    events.chunk_by(|a, b| column(a) == column(b)).map(mark).collect()
}
