//! Times all rows on one program. They take turns, each round starting with another, so that a change in the
//! machine's load falls on all alike.

use indicatif::ProgressBar;

use super::probe::{self, Details};
use super::process::{Failure, Printed};
use super::programs::Program;
use super::report::{self, Measurement, ProgramResults, RowResult, Warming};
use super::rows::Row;
use super::statistics::{Estimate, Speedup, median};
use super::warm::Calls;
use super::workshop::{Purpose, Workshop};
use crate::Result;
use crate::terminal::printable;

struct Contestant {
    row: Row,
    runs: Vec<Figures>,
    /// Each different thing that it printed, up to two.
    outputs: Vec<Printed>,
    /// Of each warmed-up run.
    calls: Vec<Calls>,
    details: Option<Details>,
    /// Of the run that gave the details.
    probed: Option<Calls>,
    failure: Option<Failure>,
}

struct Figures {
    seconds: f64,
    cpu_seconds: f64,
    peak_bytes: f64,
    /// Infinite for a run that never did.
    settled_after: f64,
}

pub fn hold(program: &Program, workshop: &Workshop, baseline: Row, progress: &ProgressBar) -> Result<ProgramResults> {
    let (arguments, mut contestants) = (workshop.arguments, Vec::new());
    let announce = |row: Row| progress.set_message(printable(&format!("{}: {}", program.name, row.name())));
    for &row in &arguments.rows {
        announce(row);
        let (runs, outputs, calls) = Default::default();
        let failure = workshop.train(row, program)?;
        let mut contestant = Contestant { row, runs, outputs, calls, details: None, probed: None, failure };
        if !arguments.no_details {
            contestant.probe(program, workshop)?;
            progress.inc(1);
        }
        contestants.push(contestant);
    }
    for round in 0..arguments.runs() as usize {
        for turn in 0..contestants.len() {
            let contestant = &mut contestants[(round + turn) % arguments.rows.len()];
            announce(contestant.row);
            contestant.time(program, workshop)?;
            progress.inc(1);
        }
    }
    let problems: Vec<_> = contestants.iter().map(|contestant| contestant.problem(&contestants, workshop)).collect();
    let results = contestants.into_iter().zip(problems).map(|(contestant, problem)| RowResult {
        row: contestant.row,
        is_wrong: problem.is_some() && !matches!(contestant.failure, Some(Failure::OverBudget | Failure::Lacks(_))),
        measurement: problem.is_none().then(|| contestant.measurement()).flatten(),
        problem,
    });
    let (name, group, arguments) = (program.name.clone(), program.group.clone(), report::words(&program.arguments));
    let mut results = ProgramResults { name, group, arguments, results: results.collect() };
    compare(&mut results, baseline);
    Ok(results)
}

/// Only rows without a problem have a measurement, so no other gets a speed-up or serves as a baseline.
fn compare(program: &mut ProgramResults, baseline: Row) {
    let time_of = |row| program.measurement(row).map(|it| (row, it.seconds, it.has_settled()));
    let others = [baseline, Row::Interpreter].map(time_of);
    for (row, own) in program.results.iter_mut().filter_map(|it| Some((it.row, it.measurement.as_mut()?))) {
        let over = |(other, seconds, has_settled)| match other == row {
            true => Speedup::NONE,
            false => Speedup::of(own.seconds, seconds, has_settled && own.has_settled()),
        };
        [own.speedup, own.speedup_over_interpreter] = others.map(|other| other.map(over));
    }
}

impl Contestant {
    fn probe(&mut self, program: &Program, workshop: &Workshop) -> Result<()> {
        let file = workshop.path("details");
        _ = std::fs::remove_file(&file);
        if self.failure.is_some() || self.row.pass().is_some() {
            return Ok(());
        }
        let outcome = workshop.run(self.row, program, Purpose::Probing(&file))?;
        self.details =
            if self.row.is_hotspot() { probe::read_hotspot(&file, &workshop.jdk) } else { probe::read_own(&file) };
        match outcome.map(|run| run.calls) {
            Ok(Some(calls)) => {
                self.details = self.details.take().map(|details| details.during(&calls));
                self.probed = Some(calls);
            }
            other => self.failure = other.err(),
        }
        Ok(())
    }

    fn time(&mut self, program: &Program, workshop: &Workshop) -> Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        match workshop.run(self.row, program, Purpose::Timing)? {
            Ok(run) => {
                let warm_up = run.calls.as_ref().map(|calls| calls.warm_up);
                self.runs.push(Figures {
                    seconds: warm_up.map_or(run.seconds, |it| it.seconds_per_call),
                    cpu_seconds: run.cpu_seconds,
                    peak_bytes: run.peak_bytes as f64,
                    settled_after: warm_up.and_then(|it| it.settled_after).unwrap_or(f64::INFINITY),
                });
                self.calls.extend(run.calls);
                if self.outputs.len() < 2 && !self.outputs.contains(&run.printed) {
                    self.outputs.push(run.printed);
                }
            }
            Err(failure) => self.failure = Some(failure),
        }
        Ok(())
    }

    /// HotSpot's output is taken to be the right one, or without it that of the row that optimizes least.
    fn problem(&self, all: &[Contestant], workshop: &Workshop) -> Option<String> {
        if self.failure.is_some() || workshop.arguments.ignore_output {
            return self.failure.as_ref().map(|failure| failure.describe(workshop.arguments.budget));
        }
        let rank = |other: &&Contestant| {
            [other.row.is_hotspot(), other.row == Row::Interpreter, other.row == Row::JitDirect].map(|is_it| !is_it)
        };
        let judge = all.iter().filter(|other| !other.outputs.is_empty()).min_by_key(rank)?;
        let difference = self.outputs.iter().find_map(|output| output.difference(&judge.outputs[0])).or_else(|| {
            let calls = self.calls.iter().filter_map(|calls| calls.first_difference(&judge.calls[0])).min()?;
            Some(format!("a result or an output among the first {calls} calls"))
        })?;
        let advice = if judge.row == self.row { " (if it varies by design, use --ignore-output)" } else { "" };
        Some(format!("its output differs from the first of {}: {difference}{advice}", judge.row.name()))
    }

    fn measurement(self) -> Option<Measurement> {
        let all = |figure: fn(&Figures) -> f64| self.runs.iter().map(figure);
        let shown = self.probed.or_else(|| self.calls.into_iter().next());
        let settled_after = median(all(|run| run.settled_after)).filter(|time| time.is_finite());
        Some(Measurement {
            seconds: Estimate::of(all(|run| run.seconds))?,
            samples: all(|run| run.seconds).collect(),
            speedup: None,
            speedup_over_interpreter: None,
            cpu_seconds: median(all(|run| run.cpu_seconds))?,
            peak_bytes: median(all(|run| run.peak_bytes))?,
            details: self.details,
            warming: shown.map(|calls| Warming { settled_after, curve: calls.samples, of_curve: calls.warm_up }),
        })
    }
}
