//! Which value holds which local slot over which range of the code.
//!
//! The local variable table names some. The verifier's types show the others: javac's temporaries, everything in a
//! class without the table, and the value that a variable leaves behind when its scope ends.

use classfile::{Bytecode, Code, FieldType};
use regcode::verify::{Frame, Type};
use serde::Serialize;

use super::method::Local;

#[derive(Clone, Serialize)]
pub struct Span {
    pub slot: u16,
    /// Two for a `long` or a `double`.
    pub width: u16,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub start: u32,
    pub end: u32,
    /// The variable is out of scope, but nothing has overwritten its value yet.
    pub left_over: bool,
}

pub fn chart<'a>(
    code: &Code,
    instructions: &[(u32, Bytecode)],
    locals: &[Local],
    has_receiver: bool,
    frame_after: impl Fn(u32) -> Option<&'a Frame<'a>>,
) -> Vec<Span> {
    let declared = |local: &Local| Span {
        slot: local.slot,
        width: FieldType::parse(&local.descriptor).map_or(1, |ty| ty.kind().slots()),
        name: Some(local.name.clone()),
        ty: local.ty.clone(),
        start: local.start.into(),
        end: u32::from(local.start) + u32::from(local.length),
        left_over: false,
    };
    let mut spans: Vec<Span> = locals.iter().map(declared).collect();
    let ends = instructions.iter().skip(1).map(|&(offset, _)| offset).chain([code.bytes.len() as u32]);
    let steps: Vec<_> = instructions
        .iter()
        .zip(ends)
        .map(|(&(offset, bytecode), end)| (offset, end, bytecode, frame_after(offset)))
        .collect();
    for slot in 0..steps.iter().filter_map(|step| Some(step.3?.locals.len() as u16)).max().unwrap_or(0) {
        let named: Vec<Span> = spans[..locals.len()].iter().filter(|span| span.slot == slot).cloned().collect();
        let mut found = Vec::<Span>::new();
        // After the last instruction, during it, and whether it stored to the slot.
        let (mut held, mut previous, mut is_fresh) = (Type::Top, Type::Top, false);
        for &(start, end, bytecode, frame) in &steps {
            let after = frame.map_or(Type::Top, |frame| frame.local(slot.into()));
            // A store takes effect after it, as in the table.
            let stores = matches!(bytecode, Bytecode::Store { kind, slot: first } if slot.checked_sub(first).is_some_and(|past| past < kind.slots()));
            let during = if stores { held } else { after };
            if !matches!(during, Type::Top | Type::SecondHalf)
                && !named.iter().any(|span| (span.start..span.end).contains(&start))
            {
                let is_alike = during == previous || during.is_reference() && previous.is_reference();
                match found.last_mut().filter(|last| last.end == start && is_alike && !(is_fresh && last.left_over)) {
                    Some(last) => last.end = end,
                    None => {
                        let ended = named.iter().find(|span| span.end == start && !is_fresh);
                        let this = (has_receiver && slot == 0 && start == 0).then(|| "this".into());
                        let (width, ty) = (1 + u16::from(during.is_two_slots()), during.to_string());
                        let name = ended.map_or(this, |span| span.name.clone());
                        found.push(Span { slot, width, name, ty, start, end, left_over: ended.is_some() });
                    }
                }
            }
            (held, previous, is_fresh) = (after, during, stores);
        }
        spans.extend(found);
    }
    spans.sort_by_key(|span| (span.slot, span.start));
    spans
}
