//! The pane of the machine code.

use std::collections::HashMap;
use std::ops::Range;

use capstone::Capstone;
use capstone::arch::{BuildsCapstone, BuildsCapstoneSyntax, arm64, x86};
use codegen::listing::{Listing, Place, Span};
use optimizer::Graph;
use optimizer::ir::Value;

use super::decisions::{inlined_at, root_offset};
use super::report::{Line, Pane};
use super::{Part, Target};
use crate::terminal::counted;
use crate::{Error, Result};

const DATA_BYTES_PER_LINE: usize = 8;

pub fn stack_slot(offset: i64, target: Target) -> String {
    match (target, offset) {
        (Target::X86_64, 0) => "[rsp]".into(),
        (Target::X86_64, _) => format!("[rsp + {offset:#x}]"),
        (Target::Aarch64, 0) => "[sp]".into(),
        (Target::Aarch64, _) => format!("[sp, #{offset:#x}]"),
    }
}

pub fn place_name(place: &Place, target: Target) -> String {
    match place {
        Place::Register(name) => name.clone(),
        Place::Spill(offset) => stack_slot(*offset, target),
    }
}

pub fn pane(graph: &Graph, listing: &Listing, target: Target, labels: &HashMap<Value, String>) -> Result<Pane> {
    let disassembler = match target {
        Target::X86_64 => Capstone::new().x86().mode(x86::ArchMode::Mode64).syntax(x86::ArchSyntax::Intel).build(),
        Target::Aarch64 => Capstone::new().arm64().mode(arm64::ArchMode::Arm).build(),
    };
    let (disassembler, arrivals) = (disassembler.map_err(Error::new)?, arrivals(listing, target, labels));
    let (mut lines, mut is_cold) = (Vec::new(), false);
    for (bytes, span) in segments(listing) {
        let ir = span.map(|span| &listing.ir[span.line]);
        let origin = ir.and_then(|ir| ir.node).map(|node| graph[node].origin);
        is_cold = ir.map_or(is_cold, |ir| ir.is_cold);
        let is_last = bytes.end as usize == listing.code.len() && span.is_none();
        for (bytes, text) in
            decode(&disassembler, &listing.code, bytes, span.is_some_and(|span| span.is_jump_table), is_last)
        {
            let text = match listing.relocations.iter().find(|(offset, _)| bytes.contains(offset)) {
                Some((_, Some(stub))) => format!("{} <{stub}>", text.split(' ').next().unwrap_or("")),
                Some((_, None)) => format!("{text} <address set at installation>"),
                None => text,
            };
            let inlined = origin.and_then(|origin| inlined_at(graph, origin)).map(|place| format!("in {place}"));
            let note: Vec<String> = arrivals.get(&bytes.end).into_iter().flatten().cloned().chain(inlined).collect();
            let offsets = origin.map(|origin| root_offset(graph, origin)).into_iter().collect();
            lines.push(Line {
                label: format!("{:#x}", bytes.start),
                text,
                note: note.join("; "),
                offsets,
                cold: is_cold,
                ..Line::default()
            });
        }
    }
    let name = if target == Target::X86_64 { "x86-64" } else { "AArch64" };
    Ok(Pane { part: Part::Machine, title: format!("{name} ({})", counted(listing.code.len() as u64, "byte")), lines })
}

/// For each offset in the code, the variables that are in a new place from there on.
fn arrivals(listing: &Listing, target: Target, labels: &HashMap<Value, String>) -> HashMap<u32, Vec<String>> {
    let labelled = listing.holders.iter().filter(|holder| labels.contains_key(&holder.value));
    let mut ranges: Vec<_> = labelled
        .flat_map(|holder| holder.places.iter().map(|(bytes, place)| (holder.value, bytes.start, place)))
        .collect();
    ranges.sort_by_key(|&(value, start, _)| (value, start));
    ranges.dedup_by_key(|&mut (value, _, place)| (value, place));
    let mut arrivals = HashMap::<u32, Vec<String>>::new();
    for (value, start, place) in ranges {
        arrivals.entry(start).or_default().push(format!("{} is {}", place_name(place, target), labels[&value]));
    }
    arrivals
}

/// The spans, and the gaps between them.
fn segments(listing: &Listing) -> Vec<(Range<u32>, Option<&Span>)> {
    let (mut segments, mut done) = (Vec::new(), 0);
    for span in &listing.spans {
        segments.extend([(done..span.bytes.start, None), (span.bytes.clone(), Some(span))]);
        done = span.bytes.end;
    }
    segments.push((done..listing.code.len() as u32, None));
    segments.retain(|(bytes, _)| !bytes.is_empty());
    segments
}

/// Data follows a table's jump, and the code's last jump or trap.
fn decode(
    disassembler: &Capstone,
    code: &[u8],
    bytes: Range<u32>,
    has_table: bool,
    is_last: bool,
) -> Vec<(Range<u32>, String)> {
    let (mut lines, mut next) = (Vec::new(), bytes.start);
    let slice = |from: u32| &code[from as usize..bytes.end as usize];
    for instruction in disassembler.disasm_all(slice(next), next.into()).iter().flat_map(|all| all.iter()) {
        let (mnemonic, operands) = (instruction.mnemonic().unwrap_or(""), instruction.op_str().unwrap_or(""));
        if is_last && !matches!(mnemonic, "ud2" | "udf") {
            break;
        }
        let start = std::mem::replace(&mut next, instruction.address() as u32 + instruction.len() as u32);
        lines.push((start..next, format!("{mnemonic} {operands}").trim_end().replace(" ptr ", " ")));
        if has_table && matches!(mnemonic, "jmp" | "br") {
            break;
        }
    }
    for data in slice(next).chunks(DATA_BYTES_PER_LINE) {
        let text = data.iter().fold(".byte".to_owned(), |text, byte| format!("{text} {byte:02x}"));
        lines.push((next..next + data.len() as u32, text));
        next += data.len() as u32;
    }
    lines
}
