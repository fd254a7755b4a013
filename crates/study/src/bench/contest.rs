//! Times all rows on one program. They take turns, each round starting with another, so that a change in the
//! machine's load falls on all alike.

use indicatif::ProgressBar;

use super::probe::{self, Details};
use super::process::{Failure, Printed};
use super::programs::Program;
use super::report::{Measurement, ProgramResults, RowResult, Speedup};
use super::rows::{Purpose, Row, Workshop};
use super::statistics::Estimate;
use crate::Result;
use crate::terminal::printable;

struct Contestant {
    row: Row,
    /// Of each run: wall and CPU seconds, and peak bytes.
    runs: Vec<[f64; 3]>,
    /// Each different thing that it printed, up to two.
    outputs: Vec<Printed>,
    details: Option<Details>,
    failure: Option<Failure>,
}

pub fn hold(program: &Program, workshop: &Workshop, baseline: Row, progress: &ProgressBar) -> Result<ProgramResults> {
    let (arguments, mut contestants) = (workshop.arguments, Vec::new());
    let announce = |row: Row| progress.set_message(printable(&format!("{}: {}", program.name, row.name())));
    for &row in &arguments.rows {
        announce(row);
        let mut contestant = Contestant {
            row,
            runs: Vec::new(),
            outputs: Vec::new(),
            details: None,
            failure: workshop.train(row, program)?,
        };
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
    let time_of = |row| contestants.iter().find(|other| other.row == row)?.estimate(0);
    let (baseline, interpreter) = (time_of(baseline), time_of(Row::Interpreter));
    let results = contestants.into_iter().zip(problems).map(|(contestant, problem)| RowResult {
        row: contestant.row,
        is_wrong: problem.is_some() && !matches!(contestant.failure, Some(Failure::OverBudget)),
        problem,
        measurement: contestant.measurement(baseline, interpreter),
    });
    let words = program.arguments.iter().map(|argument| argument.display().to_string());
    Ok(ProgramResults {
        name: program.name.clone(),
        group: program.group.clone(),
        arguments: words.collect(),
        results: results.collect(),
    })
}

impl Contestant {
    fn probe(&mut self, program: &Program, workshop: &Workshop) -> Result<()> {
        let file = workshop.path("details");
        _ = std::fs::remove_file(&file);
        if self.failure.is_none() {
            self.failure = workshop.run(self.row, program, Purpose::Probing(&file))?.err();
            self.details =
                if self.row.is_hotspot() { probe::read_hotspot(&file, &workshop.jdk) } else { probe::read_own(&file) };
        }
        Ok(())
    }

    fn time(&mut self, program: &Program, workshop: &Workshop) -> Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        match workshop.run(self.row, program, Purpose::Timing)? {
            Ok(run) => {
                self.runs.push([run.seconds, run.cpu_seconds, run.peak_bytes as f64]);
                if self.outputs.len() < 2 && !self.outputs.contains(&run.printed) {
                    self.outputs.push(run.printed);
                }
            }
            Err(failure) => self.failure = Some(failure),
        }
        Ok(())
    }

    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        Estimate::of(self.runs.iter().map(|run| run[quantity])).filter(|_| self.failure.is_none())
    }

    /// HotSpot's output is taken to be the right one, or without it the first row's.
    fn problem(&self, all: &[Contestant], workshop: &Workshop) -> Option<String> {
        match &self.failure {
            Some(Failure::OverBudget) => {
                Some(format!("a run took more than the budget of {:?}", workshop.arguments.budget))
            }
            Some(Failure::Ended(why)) => Some(format!("failed with {why}")),
            None if workshop.arguments.ignore_output => None,
            None => {
                let judge =
                    all.iter().filter(|other| !other.outputs.is_empty()).min_by_key(|other| !other.row.is_hotspot())?;
                let difference = self.outputs.iter().find_map(|output| output.difference(&judge.outputs[0]))?;
                Some(format!("its output differs from the first of {}: {difference}", judge.row.name()))
            }
        }
    }

    fn measurement(self, baseline: Option<Estimate>, interpreter: Option<Estimate>) -> Option<Measurement> {
        let seconds = self.estimate(0)?;
        let over = |other: Estimate| Speedup {
            ratio: other.median / seconds.median,
            is_clear: other == seconds || !seconds.overlaps(other),
        };
        Some(Measurement {
            seconds,
            samples: self.runs.iter().map(|run| run[0]).collect(),
            speedup: baseline.map(over),
            speedup_over_interpreter: interpreter.map(over),
            cpu_seconds: self.estimate(1)?.median,
            peak_bytes: self.estimate(2)?.median,
            details: self.details,
        })
    }
}
