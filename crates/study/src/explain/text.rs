//! `explain` as text.

use std::collections::HashSet;

use super::glossary::{self, Word};
use super::report::{Line, Pane, Report, Variable};
use super::{Arguments, Part, construction};
use crate::terminal::{BAD, CODE, Cell, DIM, GOOD, NOTE, PLAIN, Text, cell, headers, number};

pub fn render(report: &Report, arguments: &Arguments) -> Text {
    let (mut text, shows) = (Text::default(), |part| arguments.show.is_empty() || arguments.show.contains(&part));
    text.heading(&report.declaration);
    match &report.refusal {
        Some(refusal) => text.line(BAD, format!("The JIT leaves it to the interpreter: {refusal}.")),
        None => text.line(DIM, format!("It is {}. @n is the bytecode offset that a line came from.", report.basis)),
    }
    // A word is explained under the first part that has it.
    let mut explained = HashSet::new();
    let mut legend = |mut words: Vec<Word>, text: &mut Text| {
        words.retain(|word| explained.insert((word.word, word.meaning)));
        if !words.is_empty() {
            text.line(PLAIN, "");
            text.table(
                words.iter().map(|word| vec![cell(CODE, word.word.trim_matches('`').trim()), cell(DIM, word.meaning)]),
            );
        }
    };
    for pane in &report.panes {
        if pane.part == Part::Graph && shows(Part::Construction) {
            construction::text::render(&mut text, &report.construction);
            legend(glossary::of_lines(report.construction.graph.iter().map(|built| &built.line)), &mut text);
        }
        if pane.part == Part::Graph && arguments.passes {
            passes(&mut text, report);
            legend(glossary::of_lines(report.passes.iter().flat_map(|pass| &pass.changes)), &mut text);
        }
        if shows(pane.part) {
            text.heading(&pane.title);
            text.table(pane.lines.iter().map(|line| row(pane, line)));
            legend(glossary::of_lines(&pane.lines), &mut text);
        }
    }
    if shows(Part::Variables) && !report.variables.is_empty() {
        text.heading("Variables");
        let titles = headers(&["slot", "name", "at", "value", "", "Cranelift", "in the machine code"]);
        text.table([titles].into_iter().chain(report.variables.iter().flat_map(variable)));
    }
    if shows(Part::Decisions) && !report.decisions.is_empty() {
        text.heading("Decisions");
        text.table(report.decisions.iter().map(|decision| {
            let inside = decision.inside.as_ref().map_or(String::new(), |place| format!("{place}: "));
            vec![
                at(&[decision.offset]),
                cell(PLAIN, format!("{}{inside}{}", "  ".repeat(decision.depth), decision.text)),
            ]
        }));
        legend(glossary::of_indices(report.decision_words.iter().flatten()), &mut text);
    }
    if shows(Part::Decisions) && !report.history.is_empty() {
        text.heading("In the run");
        text.table(
            report
                .history
                .iter()
                .map(|entry| vec![number(DIM, format!("{:.1} ms", entry.milliseconds)), cell(PLAIN, &entry.text)]),
        );
    }
    text
}

fn at(offsets: &[u16]) -> Cell {
    number(NOTE, offsets.first().map_or(String::new(), |offset| format!("@{offset}")))
}

fn row(pane: &Pane, line: &Line) -> Vec<Cell> {
    let label = if pane.part == Part::Bytecode { "" } else { &line.label };
    let note = if line.note.is_empty() { String::new() } else { format!("; {}", line.note) };
    vec![at(&line.offsets), number(DIM, label), cell(if line.cold { DIM } else { CODE }, &line.text), cell(GOOD, note)]
}

fn passes(text: &mut Text, report: &Report) {
    for pass in &report.passes {
        text.heading(format!(
            "Pass \"{}\"{}",
            pass.name,
            if pass.changes.is_empty() { " changed nothing" } else { "" }
        ));
        text.line(DIM, format!("  {}", pass.meaning));
        text.table(pass.changes.iter().map(|line| {
            let style = match line.label.as_str() {
                "-" => BAD,
                "+" => GOOD,
                _ => DIM,
            };
            vec![at(&line.offsets), cell(style, format!("{:1} {}", line.label, line.text))]
        }));
    }
}

fn variable(variable: &Variable) -> Vec<Vec<Cell>> {
    let names = |is_first: bool| {
        [&variable.register, variable.name.as_deref().unwrap_or("")]
            .map(|name: &str| cell(PLAIN, if is_first { name } else { "" }))
    };
    let absent = variable.remark.map(|remark| names(true).into_iter().chain([cell(DIM, remark)]).collect());
    let versions = variable.values.iter().enumerate().map(|(index, version)| {
        let places = version.places.iter().map(|place| format!("{} {:#x}..{:#x}", place.place, place.start, place.end));
        let places: Vec<String> = version.remark.map(str::to_owned).into_iter().chain(places).collect();
        let cranelift = match &version.cranelift[..] {
            [first, second, rest @ ..] if rest.len() > 1 => format!("{first} {second} and {} more", rest.len()),
            few => few.join(" "),
        };
        let style = if version.places.is_empty() { DIM } else { GOOD };
        let cells = [
            at(&[version.offset]),
            cell(CODE, &version.value),
            cell(DIM, &version.role),
            cell(CODE, cranelift),
            cell(style, places.join(", ")),
        ];
        names(index == 0).into_iter().chain(cells).collect()
    });
    absent.into_iter().chain(versions).collect()
}
