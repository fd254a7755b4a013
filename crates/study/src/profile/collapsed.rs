//! Folded stacks: a line for each, with `;` between its frames, outermost first, and then a space and its amount.

use std::collections::BTreeMap;

use super::report::{Report, Stack};
use crate::terminal::printable;

pub fn render(report: &Report) -> String {
    // Overloads share a name, since a descriptor has the separator in it.
    let names = report.methods.iter().map(|row| match row.handle {
        Some(method) => format!("{}.{}", method.holder(), method.name()),
        None => row.method.clone(),
    });
    let names: Vec<String> = names.map(|name| printable(&name).replace([';', ' '], "_")).collect();
    let mut lines = BTreeMap::<String, u64>::new();
    for stack in report.stacks.iter().filter(|stack| stack.3 > 0) {
        let frames = std::iter::successors(Some(stack), |Stack(caller, ..)| Some(&report.stacks[(*caller)?]));
        let mut frames: Vec<&str> = frames.filter(|frame| frame.0.is_some()).map(|frame| &*names[frame.1]).collect();
        frames.reverse();
        *lines.entry(if frames.is_empty() { "[runtime]".into() } else { frames.join(";") }).or_default() += stack.3;
    }
    lines.into_iter().map(|(frames, amount)| format!("{frames} {amount}\n")).collect()
}
