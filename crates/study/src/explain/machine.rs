//! The pane of the machine code.

use std::collections::HashMap;
use std::ops::Range;

use capstone::Capstone;
use capstone::arch::{BuildsCapstone, BuildsCapstoneSyntax, arm64, x86};
use codegen::listing::{IrLine, Listing, Place, Span};
use optimizer::Graph;
use optimizer::ir::{Op, Value};

use super::decisions::{inlined_at, root_offset};
use super::report::{Line, Pane};
use super::variables::Variables;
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

/// An instruction, or a few bytes of data.
pub struct Instruction<'a> {
    pub bytes: Range<u32>,
    text: String,
    /// `None` for the prologue, and for moves between blocks.
    pub ir: Option<&'a IrLine>,
    /// The registers that are moved into from here to the end of the span, each with the end of its move.
    refills: Vec<(String, u32)>,
    /// Whether the epilogue has begun, which gives the caller its registers and stack pointer back.
    pub is_in_epilogue: bool,
}

impl Instruction<'_> {
    /// Cranelift reports no gap where the first instruction of a span overwrites a register and a move then restores
    /// it. This yields the offset after each move that may be one such.
    pub fn refills_of(&self, place: &Place) -> impl Iterator<Item = u32> {
        // On AArch64, `q1`, `d1` and `v1.16b` are one register.
        let plain = |name: &str| name.split('.').next().unwrap_or(name).replacen(['q', 'd'], "v", 1);
        let is_it = move |name: &str| matches!(place, Place::Register(own) if plain(own) == plain(name));
        self.refills.iter().filter(move |(name, _)| is_it(name)).map(|&(_, end)| end)
    }
}

/// The register that a move or a load writes.
fn destination(text: &str) -> Option<String> {
    let (mnemonic, operands) = text.split_once(' ')?;
    (mnemonic.contains("mov") || mnemonic.starts_with("ld")).then(|| operands.split(',').next().map(str::to_owned))?
}

fn disassembler(target: Target) -> Result<Capstone> {
    let disassembler = match target {
        Target::X86_64 => Capstone::new().x86().mode(x86::ArchMode::Mode64).syntax(x86::ArchSyntax::Intel).build(),
        Target::Aarch64 => Capstone::new().arm64().mode(arm64::ArchMode::Arm).build(),
    };
    disassembler.map_err(Error::new)
}

pub fn disassemble(listing: &Listing, target: Target) -> Result<Vec<Instruction<'_>>> {
    let (disassembler, mut instructions) = (disassembler(target)?, Vec::new());
    for (bytes, span) in segments(listing) {
        let has_table = span.is_some_and(|span| span.is_jump_table);
        let is_last = bytes.end as usize == listing.code.len() && span.is_none();
        let decoded = decode(&disassembler, &listing.code, bytes, has_table, is_last);
        for (index, (bytes, text)) in decoded.iter().cloned().enumerate() {
            let rest = decoded[index..].iter().take_while(|_| index > 0 && span.is_some());
            let refills = rest.filter_map(|(bytes, text)| Some((destination(text)?, bytes.end))).collect();
            let is_in_epilogue = decoded.last().is_some_and(|(_, text)| text == "ret")
                && decoded[..index].iter().any(|(_, text)| text.contains("sp"));
            let text = match listing.relocations.iter().find(|(offset, _)| bytes.contains(offset)) {
                Some((_, Some(stub))) => format!("{} <{stub}>", text.split(' ').next().unwrap_or("")),
                Some((_, None)) => format!("{text} <address set at installation>"),
                None => text,
            };
            instructions.push(Instruction {
                bytes,
                text,
                ir: span.map(|span| &listing.ir[span.line]),
                refills,
                is_in_epilogue,
            });
        }
    }
    Ok(instructions)
}

pub fn pane(graph: &Graph, code: &[Instruction], size: usize, variables: &Variables, target: Target) -> Pane {
    let mut is_cold = false;
    let lines = code.iter().zip(arrivals(graph, code, variables, target)).map(|(instruction, mut notes)| {
        let origin = instruction.ir.and_then(|ir| ir.node).map(|node| graph[node].origin);
        is_cold = instruction.ir.map_or(is_cold, |ir| ir.is_cold);
        notes.extend(origin.and_then(|origin| inlined_at(graph, origin)).map(|place| format!("in {place}")));
        Line {
            label: format!("{:#x}", instruction.bytes.start),
            text: instruction.text.clone(),
            note: notes.join("; "),
            offsets: instruction.ir.and_then(|ir| variables.offset_of(ir)).into_iter().collect(),
            cold: is_cold,
            ..Line::default()
        }
    });
    let name = if target == Target::X86_64 { "x86-64" } else { "AArch64" };
    Pane { part: Part::Machine, title: format!("{name} ({})", counted(size as u64, "byte")), lines: lines.collect() }
}

/// The code of each wide kernel, whose steps are noted where they start. What stands for no instruction of the
/// loop belongs to the bytecode of the call.
pub fn kernel_lines(graph: &Graph, listing: &Listing, variables: &Variables) -> Result<Vec<Line>> {
    let (disassembler, mut lines) = (disassembler(Target::X86_64)?, Vec::new());
    for (id, routine) in &listing.kernels {
        let is_call = |node: Value| matches!(graph[node].op, Op::Kernel { kernel, .. } if kernel == *id);
        let call = listing.ir.iter().find(|ir| ir.node.is_some_and(is_call));
        let offsets: Vec<u16> = call.and_then(|ir| variables.offset_of(ir)).into_iter().collect();
        let (kernel, mut last_step) = (&graph.kernels[*id], None);
        lines.push(Line { text: format!("{id}:"), offsets: offsets.clone(), ..Line::default() });
        for (bytes, step) in &routine.spans {
            let is_new = std::mem::replace(&mut last_step, *step) != *step;
            let credit = step.and_then(|step| kernel.credit(kernel.steps.get(step)?));
            let offsets = credit.map_or(offsets.clone(), |node| vec![root_offset(graph, graph[node].origin)]);
            let step = step.filter(|_| is_new).and_then(|step| kernel.steps.get(step));
            let note = step.map(|step| kernel.describe(step)).unwrap_or_default();
            for (bytes, text) in
                decode(&disassembler, &routine.bytes, bytes.start as u32..bytes.end as u32, false, false)
            {
                let (label, note, offsets) = (format!("{:#x}", bytes.start), note.clone(), offsets.clone());
                lines.push(Line { label, text, note, offsets, ..Line::default() });
            }
        }
    }
    Ok(lines)
}

/// For each instruction, the variables that are in a new place after it. At the start of a block, which several
/// instructions may lead to, they are noted before it.
fn arrivals(graph: &Graph, code: &[Instruction], variables: &Variables, target: Target) -> Vec<Vec<String>> {
    let (mut notes, mut known) = (vec![Vec::new(); code.len()], HashMap::<_, Vec<_>>::new());
    let block = |index: usize| graph[code[index].ir?.node?].block;
    for (index, instruction) in code.iter().enumerate() {
        let mut arrived = Vec::<(&Place, Vec<String>)>::new();
        for held in variables.places_at(instruction).chunk_by(|a, b| a.0 == b.0) {
            let now: Vec<_> = held.iter().map(|&(_, value, place)| (value, place)).collect();
            let before = known.insert(held[0].0, now).unwrap_or_default();
            for &(key, _, place) in held.iter().filter(|&&(_, value, place)| !before.contains(&(value, place))) {
                match arrived.iter_mut().find(|(other, _)| *other == place) {
                    Some((_, labels)) => labels.push(variables.label(key)),
                    None => arrived.push((place, vec![variables.label(key)])),
                }
            }
        }
        let claim = |(place, labels): &(&Place, Vec<String>)| {
            format!("{} is {}", place_name(place, target), labels.join(" and "))
        };
        let claims = arrived.iter().map(claim).collect::<Vec<_>>().join(", ");
        match index.checked_sub(1).filter(|&previous| block(previous) == block(index)) {
            _ if claims.is_empty() => {}
            Some(previous) => notes[previous].push(format!("then {claims}")),
            None => notes[index].push(format!("here {claims}")),
        }
    }
    notes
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
        // Any small constant reads as `udf`, but Cranelift traps with only one of them.
        if is_last && !matches!((mnemonic, operands), ("ud2", _) | ("udf", "#0xc11f")) {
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
