//! What the translator made of each bytecode, for people who study it.

use std::ops::Range;

use classfile::Kind;

use super::blocks::Blocks;
use super::stack::Stack;
use crate::{Operand, Position, Reg};

/// One bytecode, or two if the second was folded into the first. A subroutine's have one for each copy.
pub struct Translated {
    pub offsets: Range<u32>,
    /// Its instructions. If it has none, the empty range lies where they would be.
    pub positions: Range<Position>,
    /// Of the whole block that it is in.
    pub block: Range<Position>,
    /// The operand stack afterwards, bottom first: each entry's own register, and where its value really is.
    pub stack: Vec<(Kind, Reg, Operand)>,
    block_number: usize,
}

impl Translated {
    /// Until it is placed, its positions count instructions in the order of translation.
    #[cold]
    pub(super) fn of(offsets: Range<u32>, first_emitted: usize, block_number: usize, stack: &Stack) -> Translated {
        let positions = first_emitted as Position..stack.instrs.len() as Position;
        let stack = stack.entries().iter().map(|entry| (entry.kind, entry.home, entry.value)).collect();
        Translated { offsets, positions, block: 0..0, stack, block_number }
    }

    /// `starts` has the position of each block.
    pub(super) fn place(&mut self, blocks: &Blocks, starts: &[Position]) {
        let (emitted, start) = (blocks.emitted(self.block_number), starts[self.block_number]);
        let placed = |index: Position| start + (index - emitted.start as Position);
        self.positions = placed(self.positions.start)..placed(self.positions.end);
        self.block = start..placed(emitted.end as Position);
    }
}
