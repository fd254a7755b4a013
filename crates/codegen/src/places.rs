//! Where each value of the graph is, at each instruction of the machine code.
//!
//! Cranelift's ranges are true where one of its own instructions starts. They also run over the moves that the register
//! allocator puts after a value's last use, which may overwrite it, and over the jumps and moves between blocks. So each
//! is cut to the stretches of straight code, and ends at the last such start that it covers.

use std::ops::Range;

use cranelift_codegen::ir::{Function, Inst, Opcode, ValueLabel};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CompiledCode, LabelValueLoc};
use optimizer::ir::Value;

use crate::lower::Lowered;

/// The saved frame pointer and the return address.
const FRAME_LINK_BYTES: i64 = 16;

#[derive(Clone, PartialEq, Eq)]
pub enum Place {
    Register(String),
    /// From the stack pointer.
    Spill(i64),
}

/// The value is in the place before each instruction that starts within these bytes.
pub struct Stay {
    pub value: Value,
    pub bytes: Range<u32>,
    pub place: Place,
}

/// Instructions that follow each other within one block.
struct Stretch {
    start: u32,
    end: u32,
    /// It ends with a conditional branch, so no move comes last.
    branches: bool,
    /// Its first instruction, and where the code of that ends.
    first: (Inst, u32),
}

/// Where the spill area starts, from the stack pointer.
pub(crate) fn spill_area(compiled: &CompiledCode, lowered: &Lowered) -> i64 {
    let layout = compiled.buffer.frame_layout().expect("Cranelift describes every frame");
    layout.stackslots[lowered.spill_area].offset.into()
}

/// `spans` are the machine code of each Cranelift instruction, in order. Cranelift says nothing of cold code.
pub(crate) fn stays(
    (function, compiled): (&Function, &CompiledCode),
    isa: &dyn TargetIsa,
    lowered: &Lowered,
    spans: &[(Range<u32>, Inst)],
) -> Vec<Stay> {
    let block_of = |inst| function.layout.inst_block(inst);
    let is_straight = |(_, inst): &&(Range<u32>, Inst)| {
        block_of(*inst).is_some_and(|block| !function.layout.is_cold(block))
            && function.dfg.insts[*inst].opcode() != Opcode::Jump
    };
    let spans: Vec<_> = spans.iter().filter(is_straight).collect();
    let stretches = spans.chunk_by(|a, b| a.0.end == b.0.start && block_of(a.1) == block_of(b.1));
    let stretch = |spans: &[&(Range<u32>, Inst)]| {
        let (last, inst) = spans[spans.len() - 1];
        let branches = function.dfg.insts[*inst].opcode() == Opcode::Brif;
        Stretch { start: spans[0].0.start, end: last.end, branches, first: (spans[0].1, spans[0].0.end) }
    };
    let stretches: Vec<Stretch> = stretches.map(stretch).collect();
    let ends = compiled.value_labels_ranges.values().flatten().flat_map(|range| [range.start, range.end]);
    let mut starts: Vec<u32> = spans.iter().map(|span| span.0.start).chain(ends).collect();
    starts.sort_unstable();

    let layout = compiled.buffer.frame_layout().expect("Cranelift describes every frame");
    let place = |location| match location {
        LabelValueLoc::Reg(register) => Place::Register(isa.pretty_print_reg(register, 8).replace('%', "")),
        LabelValueLoc::CFAOffset(offset) => {
            Place::Spill(offset + FRAME_LINK_BYTES + i64::from(layout.frame_to_fp_offset))
        }
    };
    let mut stays = Vec::new();
    for &(holder, value, _) in &lowered.trail.holders {
        for range in compiled.value_labels_ranges.get(&ValueLabel::from_u32(holder.as_u32())).into_iter().flatten() {
            let later = &stretches[stretches.partition_point(|stretch| stretch.end <= range.start)..];
            for stretch in later.iter().take_while(|stretch| stretch.start < range.end) {
                let last = starts[starts.partition_point(|&start| start < range.end.min(stretch.end)) - 1];
                // A parameter that nothing reads still has a register at its block's first instruction. The copy of
                // an operand for that instruction comes before it, and may take the register.
                let (first, first_end) = stretch.first;
                let is_fleeting = range.start >= stretch.start && range.end <= first_end && first_end < stretch.end;
                if is_fleeting && !function.dfg.inst_values(first).any(|operand| operand == holder) {
                    continue;
                }
                let end = if stretch.branches && range.end >= stretch.end { stretch.end } else { last + 1 };
                stays.push(Stay { value, bytes: range.start.max(stretch.start)..end, place: place(range.loc) });
            }
        }
    }
    let (area, saved) = (spill_area(compiled, lowered), &lowered.trail.saved);
    for (bytes, inst) in spans {
        let earlier = &saved[..saved.partition_point(|(from, _)| from <= inst)];
        for &(value, slot) in earlier.last().into_iter().flat_map(|(_, references)| references) {
            stays.push(Stay { value, bytes: bytes.clone(), place: Place::Spill(area + i64::from(slot)) });
        }
    }
    stays
}
