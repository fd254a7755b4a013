//! The construction as text.

use std::collections::HashMap;

use super::{Construction, StepKind};
use crate::terminal::{BOLD, CODE, DIM, GOOD, NOTE, PLAIN, Text, cell, headers, number};

pub fn render(text: &mut Text, construction: &Construction) {
    let mut made = vec![Vec::new(); construction.steps.len()];
    construction.graph.iter().for_each(|built| made[built.step].push(built));
    let mut rows = vec![headers(&["at", "in", "step, and the nodes it makes", "stack after", "slots that change"])];
    let mut shown = HashMap::new();
    for (step, lines) in construction.steps.iter().zip(made) {
        let stack = Vec::from_iter(step.stack.iter().map(|entry| format!("{}={}", entry.register, entry.value)));
        let changed = step.slots.iter().filter(|slot| shown.insert(slot.slot, &slot.value) != Some(&slot.value));
        let slots = changed.filter_map(|slot| Some(format!("{}={}", slot.variable, slot.value.as_ref()?)));
        rows.push(vec![
            number(NOTE, format!("@{}", step.offset)),
            cell(DIM, &step.block),
            cell(if step.kind == StepKind::Bytecode { PLAIN } else { BOLD }, &step.text),
            cell(PLAIN, format!("[{}]", stack.join(", "))),
            cell(GOOD, Vec::from_iter(slots).join(", ")),
        ]);
        let below = |block: &str, style, text| vec![cell(PLAIN, ""), cell(DIM, block), cell(style, text)];
        rows.extend(step.reasons.iter().map(|reason| below("", NOTE, format!("  ; {reason}"))));
        rows.extend(lines.into_iter().map(|built| below(&built.block, CODE, format!("  | {}", built.line.text))));
    }
    text.heading("Construction");
    text.table(rows);
}
