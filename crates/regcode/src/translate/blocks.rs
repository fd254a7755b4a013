//! Finds a method's blocks, keeps the list of those still to translate, and lays them out.
//!
//! Subroutines are inlined: a block is a bytecode offset together with the chain of `jsr`s that led to it.

use std::collections::BTreeMap;
use std::ops::Range;

use classfile::{Code, Kind};

use super::stack::Kinds;
use super::{Cause, Result};
use crate::outline::Outline;
use crate::subroutines::{Context, Subroutines};
use crate::{Body, Handler, Instr, Position};

struct Block {
    context: Context,
    offset: u32,
    kinds: Kinds,
    /// Where its instructions are, in the order of translation.
    emitted: Range<usize>,
    falls_into: Option<Position>,
}

pub struct Blocks {
    outline: Outline,
    subroutines: Subroutines,
    /// Blocks are translated in the order of this list; the first `started` have begun.
    blocks: Vec<Block>,
    started: usize,
    /// Block numbers by context and offset, which is also the order of the layout.
    numbers: BTreeMap<(Context, u32), Position>,
}

impl Blocks {
    pub fn find(code: &Code) -> Result<Self> {
        let outline = Outline::with_blocks(code).map_err(|error| error.cause)?;
        let subroutines = Subroutines::of(code, &outline)?;
        Ok(Blocks { outline, subroutines, blocks: vec![], started: 0, numbers: BTreeMap::new() })
    }

    pub fn starts_at(&self, offset: u32) -> bool {
        self.outline.starts_block(offset)
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// The number of the block that is being translated.
    pub fn current(&self) -> usize {
        self.started - 1
    }

    pub fn emitted(&self, number: usize) -> Range<usize> {
        self.blocks[number].emitted.clone()
    }

    fn context(&self) -> Context {
        self.started.checked_sub(1).map_or(Context::METHOD, |current| self.blocks[current].context)
    }

    /// The number of the block at `offset`, which is entered with a stack of `kinds`.
    pub fn reach(&mut self, offset: u32, kinds: &[Kind]) -> Result<Position> {
        self.reach_in(self.context(), offset, kinds)
    }

    fn reach_in(&mut self, context: Context, offset: u32, kinds: &[Kind]) -> Result<Position> {
        let context = self.subroutines.settle(context, offset);
        let number = *self.numbers.entry((context, offset)).or_insert_with(|| {
            self.blocks.push(Block { context, offset, kinds: kinds.into(), emitted: 0..0, falls_into: None });
            self.blocks.len() as Position - 1
        });
        // A stack map can give up the type of an entry. Nothing reads that entry again, so its kinds may differ.
        let depth = |kinds: &[Kind]| kinds.iter().map(|kind| usize::from(kind.slots())).sum::<usize>();
        if depth(&self.blocks[number as usize].kinds) == depth(kinds) { Ok(number) } else { Err(Cause::Merge) }
    }

    pub fn call_subroutine(&mut self, entry: u32, return_offset: u32, kinds: &[Kind]) -> Result<Position> {
        let context = self.subroutines.enter(self.context(), entry, return_offset)?;
        self.reach_in(context, entry, kinds)
    }

    pub fn return_from_subroutine(&mut self, slot: u16, kinds: &[Kind]) -> Result<Position> {
        let left = self.subroutines.left_by_ret(self.context(), slot).ok_or(Cause::Ret)?;
        let (context, offset) = self.subroutines.return_point(left);
        self.reach_in(context, offset, kinds)
    }

    /// Begins the next block, and returns its offset and its stack.
    pub fn start_next(&mut self, emitted: usize) -> Option<(u32, Kinds)> {
        let block = self.blocks.get_mut(self.started)?;
        self.started += 1;
        block.emitted.start = emitted;
        Some((block.offset, block.kinds.clone()))
    }

    pub fn fall_into(&mut self, successor: Position) {
        self.blocks[self.started - 1].falls_into = Some(successor);
    }

    /// Ends the current block, which spans `offsets`, and reaches the handlers that cover any of it.
    pub fn end(&mut self, emitted: usize, offsets: Range<u32>, code: &Code) -> Result<()> {
        self.blocks[self.started - 1].emitted.end = emitted;
        for handler in &code.handlers {
            if u32::from(handler.start) < offsets.end && offsets.start < handler.end.into() {
                self.reach(handler.target.into(), &[Kind::Reference])?;
            }
        }
        Ok(())
    }

    /// Appends the blocks to `body` in bytecode order, turning block numbers into the positions that it returns.
    pub fn lay_out(&self, instrs: &[Instr], offsets: &[u16], code: &Code, body: &mut Body) -> Vec<Position> {
        let mut positions = vec![0; self.blocks.len()];
        let mut context_spans: Vec<(Context, Range<usize>)> = Vec::with_capacity(1);
        let mut order = self.numbers.values().copied().peekable();
        body.instrs.reserve(instrs.len());
        while let Some(number) = order.next() {
            let (block, start) = (&self.blocks[number as usize], body.instrs.len());
            positions[number as usize] = start as Position;
            body.instrs.extend(&instrs[block.emitted.clone()]);
            body.offsets.extend(&offsets[block.emitted.clone()]);
            if let Some(target) = block.falls_into.filter(|target| order.peek() != Some(target)) {
                body.instrs.push(Instr::Goto { target });
                body.offsets.push(body.offsets[start..].last().map_or(block.offset as u16, |&last| last));
            }
            match context_spans.last_mut() {
                Some((context, span)) if *context == block.context => span.end = body.instrs.len(),
                _ => context_spans.push((block.context, start..body.instrs.len())),
            }
        }
        let place = |target: &mut Position| *target = positions[*target as usize];
        for instr in &mut body.instrs {
            if let Instr::If { target, .. } | Instr::Goto { target } = instr {
                place(target);
            }
        }
        for table in &mut body.switches {
            table.cases.iter_mut().map(|(_, target)| target).chain([&mut table.default]).for_each(place);
        }
        for (context, span) in context_spans {
            let at =
                |offset| (span.start + body.offsets[span.clone()].partition_point(|&other| other < offset)) as Position;
            let handlers = code.handlers.iter().filter_map(|handler| {
                let offset = handler.target.into();
                let target =
                    positions[*self.numbers.get(&(self.subroutines.settle(context, offset), offset))? as usize];
                Some(Handler { start: at(handler.start), end: at(handler.end), target, catch_type: handler.catch_type })
            });
            body.handlers.extend(handlers.filter(|handler| handler.start < handler.end));
        }
        positions
    }
}
