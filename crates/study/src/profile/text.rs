//! A profile on a terminal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Measure;
use super::report::{Kind, Report, Row};
use super::tree::Tier;
use crate::terminal::{BOLD, CODE, Cell, DIM, NOTE, PLAIN, Text, cell, counted, number};

const METHODS: usize = 20;
const CLASSES: usize = 10;
const THREADS: usize = 8;
/// With fewer samples, a share may be off by ten points.
const ENOUGH_SAMPLES: u64 = 100;

pub fn render(report: &Report) -> Text {
    let mut text = Text::default();
    let (amount, samples) = (report.amount(report.total), counted(report.samples, "sample"));
    let what = match report.measure {
        Measure::Cpu => "of processor time",
        Measure::Wall => "of all threads' time",
        Measure::Alloc => "allocated",
    };
    text.heading(format!("{amount} {what} in a run of {:.2} s, from {samples}", report.seconds));
    if report.measure != Measure::Alloc && report.total > 0 {
        let shares = by_size(&report.tiers).map(|(tier, amount)| format!("{} {}", tier.word(), report.share(amount)));
        text.line(PLAIN, format!("  {}", shares.collect::<Vec<_>>().join(", ")));
    }
    if report.samples < ENOUGH_SAMPLES {
        text.line(NOTE, "  These are too few samples for exact shares. Give the program more work.");
    }
    if report.lost > 0 {
        text.line(NOTE, format!("  {} more came too fast to be counted.", report.lost));
    }
    hot_methods(&mut text, report);
    hot_lines(&mut text, report);
    ranking(&mut text, report, "Classes", Kind::Class, 1..=CLASSES);
    ranking(&mut text, report, "Threads", Kind::Thread, 2..=THREADS);
    text.line(PLAIN, "");
    text.line(DIM, "`profile --html <file>` draws a flame graph, and `explain <method> --run` shows a method's code.");
    text
}

fn hot_methods(text: &mut Text, report: &Report) {
    let is_short = report.samples < ENOUGH_SAMPLES;
    let is_shown = |row: &&Row| report.matters(row.own) || row.kind == Kind::Method && is_short;
    let rows = report.methods.iter().filter(is_shown).take(METHODS).map(|row| {
        let main_tier = by_size(&row.tiers).next().filter(|it| row.kind == Kind::Method && it.0 != Tier::Object);
        let failures = (row.deoptimisations > 0).then(|| format!("deoptimised {}x", row.deoptimisations));
        let notes: Vec<String> = main_tier.map(|it| it.0.word()).into_iter().chain(failures).collect();
        let rest = [number(PLAIN, report.share(row.total)), cell(DIM, notes.join(", ")), cell(CODE, &row.method)];
        report.cells(row.own).into_iter().chain(rest).collect()
    });
    text.heading("Hot methods");
    text.table([Vec::from(["itself", "", "with callees"].map(|title| number(DIM, title)))].into_iter().chain(rows));
}

fn hot_lines(text: &mut Text, report: &Report) {
    if !report.lines.is_empty() {
        text.heading("Hot lines, with what they call in the JDK");
    }
    text.table(report.lines.iter().filter(|hot| report.matters(hot.amount)).map(|hot| {
        let name = &report.methods[hot.method].name;
        let place = hot.file.zip(hot.line).map_or_else(|| name.clone(), |(file, line)| format!("{file}:{line}"));
        let statement =
            if hot.text.is_empty() && hot.line.is_some() { cell(DIM, name) } else { cell(PLAIN, &hot.text) };
        report.cells(hot.amount).into_iter().chain([cell(CODE, place), statement]).collect()
    }));
}

/// A table of the rows of one kind, unless it would be shorter than `length`.
fn ranking(text: &mut Text, report: &Report, title: &str, kind: Kind, length: std::ops::RangeInclusive<usize>) {
    let mut rows: Vec<&Row> =
        report.methods.iter().filter(|row| row.kind == kind && report.matters(row.total)).collect();
    rows.sort_by_key(|row| Reverse(row.total));
    if rows.len() >= *length.start() {
        text.heading(title);
        text.table(rows.iter().take(*length.end()).map(|row| {
            let name = row.method.strip_prefix("new ").filter(|_| kind == Kind::Class).unwrap_or(&row.method);
            report.cells(row.total).into_iter().chain([cell(CODE, name)]).collect()
        }));
    }
}

fn by_size(tiers: &BTreeMap<Tier, u64>) -> impl Iterator<Item = (Tier, u64)> {
    let mut tiers: Vec<_> = tiers.clone().into_iter().collect();
    tiers.sort_by_key(|&(_, amount)| Reverse(amount));
    tiers.into_iter()
}

impl Report {
    fn share(&self, amount: u64) -> String {
        format!("{:.1}%", amount as f64 * 100.0 / self.total.max(1) as f64)
    }

    /// Half a percent does.
    fn matters(&self, amount: u64) -> bool {
        amount > self.total / 200
    }

    fn amount(&self, amount: u64) -> String {
        match (self.measure, amount as f64) {
            (Measure::Alloc, bytes @ ..1048576.0) => format!("{:.0} KB", bytes / 1024.0),
            (Measure::Alloc, bytes) => format!("{:.1} MB", bytes / 1048576.0),
            (_, time) => format!("{:.2} s", time / 1e6),
        }
    }

    fn cells(&self, amount: u64) -> [Cell; 2] {
        [number(BOLD, self.share(amount)), number(PLAIN, self.amount(amount))]
    }
}

impl Tier {
    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
