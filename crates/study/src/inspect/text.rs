//! `inspect` as text.

use super::class::{Declaration, Report};
use super::method::{Binding, Body, Call, Line};
use super::slots::Span;
use crate::names;
use crate::terminal::{BAD, CODE, Cell, DIM, GOOD, NOTE, PLAIN, Text, cell, counted, headers, number};

const CHART_WIDTH: u32 = 40;

pub fn render(report: &Report) -> Text {
    let mut text = Text::default();
    text.heading(format!("class {}", report.class));
    let facts = [
        ("flags", Some(format!("{} ({:#06x})", report.flags.words.join(" "), report.flags.bits))),
        ("extends", report.superclass.clone()),
        ("implements", Some(report.interfaces.join(", ")).filter(|list| !list.is_empty())),
        ("version", Some(report.version.clone())),
        ("source", report.source_file.clone()),
        ("does not load", report.problem.clone()),
    ];
    text.table(facts.into_iter().filter_map(|(name, value)| Some(vec![cell(DIM, name), cell(PLAIN, value?.trim())])));
    let constants = report.constants.iter().map(|entry| {
        vec![
            number(DIM, format!("#{}", entry.index)),
            cell(CODE, entry.tag),
            cell(DIM, &entry.parts),
            cell(PLAIN, &entry.meaning),
        ]
    });
    if !report.constants.is_empty() {
        text.heading("Constant pool");
        text.table(constants);
    }
    if !report.fields.is_empty() {
        text.heading("Fields");
        text.table(
            report.fields.iter().map(|field| vec![cell(PLAIN, declaration(field)), cell(DIM, &field.descriptor)]),
        );
    }
    for method in &report.methods {
        text.heading(declaration(&method.declared));
        text.line(
            DIM,
            format!("  descriptor {}, flags {:#06x}", method.declared.descriptor, method.declared.flags.bits),
        );
        method.code.iter().for_each(|code| body(&mut text, code));
    }
    text
}

fn declaration(declared: &Declaration) -> String {
    format!("{} {}", declared.flags.words.join(" "), declared.declaration).trim_start().into()
}

fn body(text: &mut Text, code: &Body) {
    let Body { max_stack, max_locals, stack_form, .. } = code;
    text.line(
        PLAIN,
        format!(
            "  max_stack {max_stack}, max_locals {max_locals}, {} of code",
            counted(stack_form.bytes as u64, "byte")
        ),
    );
    let place = code.problem_at.map_or(String::new(), |offset| format!(" at offset {offset}"));
    code.problem.iter().for_each(|problem| text.line(BAD, format!("  does not verify{place}: {problem}")));
    let mut section = |titles: &[&str], rows: Vec<Vec<Cell>>| {
        if !rows.is_empty() {
            text.line(PLAIN, "");
            text.table([headers(titles)].into_iter().chain(rows));
        }
    };
    section(
        &["line", "offset", "bytecode", "", "stack after", ""],
        code.instructions
            .iter()
            .flat_map(|line| [instruction(code, line)].into_iter().chain(fault(code, line)))
            .collect(),
    );
    let handlers = code.handlers.iter().map(|handler| {
        let catches = handler.catches.as_deref().unwrap_or("anything");
        vec![
            cell(PLAIN, format!("{}..{}", handler.start, handler.end)),
            number(PLAIN, handler.target),
            cell(PLAIN, catches),
        ]
    });
    section(&["range", "handler", "catches"], handlers.collect());
    let frames = code.stack_maps.iter().map(|map| {
        let [locals, stack] = [&map.locals, &map.stack].map(|types| cell(PLAIN, stack_words(types)));
        vec![number(PLAIN, map.offset), locals, stack, cell(DIM, map.form)]
    });
    section(&["stack map frame at", "locals", "stack", "written as"], frames.collect());
    section(&["slot", "variable", "type", "offsets", "", ""], code.slots.iter().map(|span| slot(code, span)).collect());
    let forms = [("stack", Some(stack_form)), ("register", code.register_form.as_ref())].into_iter();
    let forms = forms.filter_map(|(name, size)| {
        Some(vec![cell(PLAIN, name), number(PLAIN, size?.instructions), number(PLAIN, size?.bytes)])
    });
    section(&["form", "instructions", "bytes", ""], forms.collect());
    if code.local_variables.is_empty() && code.slots.iter().any(|span| span.name.is_none()) {
        text.line(DIM, "  There is no local variable table. `javac -g` writes one, and with it the variables' names.");
    }
}

/// `[Object, int]`
pub fn stack_words(types: &[String]) -> String {
    format!("[{}]", types.iter().map(|ty| names::short(ty)).collect::<Vec<_>>().join(", "))
}

fn instruction(code: &Body, line: &Line) -> Vec<Cell> {
    let Line { instruction, stack, call, .. } = line;
    let starts = code.line_numbers.iter().filter(|entry| entry.offset == instruction.offset);
    let call = call.as_ref().map_or(cell(PLAIN, ""), |Call { binding, detail }| match binding {
        Binding::LinkTime => cell(GOOD, format!("bound at link time ({detail})")),
        Binding::Receiver => cell(NOTE, format!("dispatched on the receiver ({detail})")),
        Binding::CallSite => cell(NOTE, format!("linked at its first run by {detail}")),
        Binding::Unresolved => cell(BAD, format!("does not resolve: {detail}")),
    });
    vec![
        number(DIM, starts.map(|entry| entry.line.to_string()).collect::<Vec<_>>().join(",")),
        number(DIM, instruction.offset),
        cell(CODE, instruction.text()),
        cell(PLAIN, instruction.constant.as_deref().unwrap_or("")),
        cell(PLAIN, stack.as_deref().map_or(String::new(), stack_words)),
        call,
    ]
}

/// The row under the instruction that the verifier refused.
fn fault(code: &Body, line: &Line) -> Option<Vec<Cell>> {
    let problem = code.problem.as_ref().filter(|_| code.problem_at == Some(line.instruction.offset.into()))?;
    Some(vec![cell(PLAIN, ""), cell(PLAIN, ""), cell(BAD, format!("^ {problem}"))])
}

fn slot(code: &Body, span: &Span) -> Vec<Cell> {
    let length = code.stack_form.bytes as u32;
    let columns = length.min(CHART_WIDTH);
    let covers = |column: u32| span.start * columns < (column + 1) * length && column * length < span.end * columns;
    let bar: String = (0..columns)
        .map(|column| {
            if !covers(column) {
                '·'
            } else if span.left_over {
                '░'
            } else {
                '█'
            }
        })
        .collect();
    let overlaps = |other: &&Span| other.slot < span.slot + span.width && span.slot < other.slot + other.width;
    let earlier = code.slots.iter().filter(overlaps).filter(|other| other.end <= span.start && other.name != span.name);
    let remark = match earlier.max_by_key(|other| other.end).and_then(|other| other.name.as_ref()) {
        _ if span.left_over => "out of scope, but still in its slot".into(),
        Some(name) => format!("reuses the slot of {name}"),
        None => String::new(),
    };
    let style = if span.left_over { DIM } else { PLAIN };
    vec![
        number(
            style,
            if span.width == 2 { format!("{}-{}", span.slot, u32::from(span.slot) + 1) } else { span.slot.to_string() },
        ),
        cell(style, span.name.as_deref().unwrap_or("-")),
        cell(style, names::short(&span.ty)),
        cell(style, format!("{}..{}", span.start, span.end)),
        cell(CODE, bar),
        cell(DIM, remark),
    ]
}
