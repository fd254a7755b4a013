//! `trace` as text.

use super::report::{EventKind, Held, Report};
use crate::terminal::{BAD, BOLD, CODE, DIM, GOOD, NOTE, PLAIN, Text, cell, headers, number};

/// Deeper frames are not indented further.
const MAX_INDENT: usize = 12;

pub fn render(report: &Report) -> Text {
    let mut text = Text::default();
    if report.events.is_empty() {
        text.line(NOTE, "No bytecode of the method ran: it was never called, or the VM has an intrinsic for it.");
        return text;
    }
    let mut depths: Vec<usize> = Vec::new();
    for frame in &report.frames {
        depths.push(frame.parent.map_or(0, |parent| depths[parent] + 1));
    }
    let mut rows = vec![headers(&["offset", "bytecode", "stack after", "locals, when they change"])];
    let (mut shown_locals, mut thread) = (None, &report.frames[0].thread);
    for event in &report.events {
        if let Some(frame) = event.frame.map(|frame| &report.frames[frame]).filter(|frame| frame.thread != *thread) {
            thread = &frame.thread;
            rows.push(vec![cell(PLAIN, ""), cell(BOLD, format!("thread {thread:?}"))]);
        }
        let depth = event.frame.map(|frame| depths[frame]);
        let (depth, style, prefix) = match event.kind {
            EventKind::Step => (depth.unwrap_or(0), CODE, ""),
            EventKind::Push => (depth.unwrap_or(0), BOLD, "push "),
            EventKind::Pop => (depth.map_or(0, |caller| caller + 1), BOLD, "pop "),
            EventKind::Catch => (depth.unwrap_or(0), BAD, ""),
        };
        let indent = "  ".repeat(depth.min(MAX_INDENT));
        let is_traced = event.frame.is_some_and(|frame| report.frames[frame].listing.is_some());
        let stack = event.state.stack.iter().map(|held| held.value.as_str()).collect::<Vec<_>>().join(", ");
        let locals = Some((event.frame, &event.state.locals));
        let has_changed = std::mem::replace(&mut shown_locals, locals) != locals;
        rows.push(vec![
            number(DIM, if event.kind == EventKind::Step { event.offset.to_string() } else { String::new() }),
            cell(style, format!("{indent}{prefix}{}", event.text)),
            cell(PLAIN, if is_traced { format!("[{stack}]") } else { String::new() }),
            cell(
                GOOD,
                if has_changed {
                    event.state.locals.iter().map(local).collect::<Vec<_>>().join(" ")
                } else {
                    String::new()
                },
            ),
        ]);
        rows.extend(event.notes.iter().map(|note| vec![cell(PLAIN, ""), cell(NOTE, format!("{indent}  ; {note}"))]));
    }
    text.table(rows);
    limit_note(report).into_iter().for_each(|note| text.line(NOTE, note));
    text
}

pub fn limit_note(report: &Report) -> Option<String> {
    let limit = report.stopped_at?;
    Some(format!("Stopped after {limit} bytecodes, and the program runs on. --limit sets this number."))
}

fn local(held: &Held) -> String {
    format!("{}={}", held.name.clone().unwrap_or_else(|| format!("l{}", held.slot)), held.value)
}
