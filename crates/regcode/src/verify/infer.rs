//! Verification by type inference (JVMS 4.10.2): frames are merged at the start of each block until none changes.
//!
//! A subroutine is analysed afresh for each chain of calls that reaches it, just as the translator copies it.

use std::collections::{BTreeMap, BTreeSet};

use classfile::Bytecode;
use rustc_hash::FxHashMap;

use super::error::{Error, Result, require};
use super::flow::{Flow, STEPS_PER_KEPT_SLOT};
use super::{Frame, Type};
use crate::error::Cause;
use crate::outline::Outline;
use crate::subroutines::{Context, Subroutines};

/// What a block costs besides its slots, and an instruction that may be visited again and again.
const STEPS_PER_BLOCK: usize = 1024;
const STEPS_PER_INSTRUCTION: usize = 16;

type Block = (u32, Context);

struct Inference<'a> {
    outline: Outline,
    subroutines: Subroutines,
    frames: FxHashMap<Block, Frame<'a>>,
    /// The blocks whose frame has changed. They are taken in the order of the code.
    pending: BTreeSet<Block>,
    /// For each `jsr`, whether it has been reached only from within the subroutine that it calls.
    recursive: BTreeMap<u32, bool>,
}

pub fn run(flow: &mut Flow) -> Result<()> {
    let outline = flow.outline(Outline::with_blocks)?;
    let subroutines = Subroutines::of(flow.code, &outline)?;
    let (frames, pending, recursive) = Default::default();
    let mut inference = Inference { outline, subroutines, frames, pending, recursive };
    inference.merge_into(flow, Context::METHOD, 0, None)?;
    while let Some(block) = inference.pending.pop_first() {
        inference.run_block(flow, block)?;
    }
    inference.recursive.into_iter().try_for_each(|(offset, is_recursive)| {
        flow.offset = offset;
        require(!is_recursive, "Recursive call to jsr entry")
    })
}

impl<'a> Inference<'a> {
    fn run_block(&mut self, flow: &mut Flow<'a, '_>, block @ (start, context): Block) -> Result<()> {
        flow.frame.clone_from(&self.frames[&block]);
        (flow.offset, flow.locals_changed) = (start, true);
        loop {
            flow.spend(STEPS_PER_INSTRUCTION)?;
            let (bytecode, next) = Bytecode::decode(flow.code.bytes, flow.offset)?;
            if self.outline.has_subroutines && matches!(bytecode, Bytecode::New(_)) {
                // What an earlier call of a subroutine made here must not be initialised along with the new object.
                flow.frame.replace(Type::Uninitialized(flow.offset as u16), Type::Top);
                flow.locals_changed = true;
                flow.spend(flow.frame.slots())?;
            }
            flow.step(bytecode, |flow, target, exception| self.merge_into(flow, context, target, Some(exception)))?;
            match bytecode {
                Bytecode::Jsr(entry) => return self.call(flow, context, entry, next),
                Bytecode::Ret { slot } => return self.ret(flow, context, slot),
                _ => bytecode.try_for_each_target(|target| self.merge_into(flow, context, target, None))?,
            }
            if !bytecode.falls_through() {
                return Ok(());
            } else if self.outline.starts_block(next) || !self.outline.starts_instruction(next) {
                return self.merge_into(flow, context, next, None);
            }
            flow.offset = next;
        }
    }

    fn call(&mut self, flow: &mut Flow<'a, '_>, context: Context, entry: u32, return_offset: u32) -> Result<()> {
        *self.recursive.entry(flow.offset).or_insert(true) &= self.subroutines.is_active(context, entry);
        let callee = self.subroutines.enter(context, entry, return_offset)?;
        flow.frame.push(Type::ReturnAddress(callee));
        require(flow.frame.stack.len() <= flow.code.max_stack.into(), Cause::Overflow)?;
        flow.record_frame()?;
        self.merge_into(flow, callee, entry, None)
    }

    fn ret(&mut self, flow: &mut Flow<'a, '_>, context: Context, slot: u16) -> Result<()> {
        let Type::ReturnAddress(left) = flow.frame.local(slot.into()) else {
            return Err(Error::new(format_args!("Register {slot} does not contain return address")));
        };
        require(self.subroutines.left_by_ret(context, slot) == Some(left), "Illegal return from subroutine")?;
        let (caller, offset) = self.subroutines.return_point(left);
        self.merge_into(flow, caller, offset, None)
    }

    /// Merges the current frame into that of a block. An `exception` takes the place of the stack.
    fn merge_into(
        &mut self,
        flow: &mut Flow<'a, '_>,
        context: Context,
        offset: u32,
        exception: Option<Type<'a>>,
    ) -> Result<()> {
        require(self.outline.starts_instruction(offset), Cause::FallsOffEnd)?;
        flow.spend(flow.frame.slots() + STEPS_PER_INSTRUCTION)?;
        let block = (offset, self.subroutines.settle(context, offset));
        let Frame { locals, stack, this_is_uninitialized } = &flow.frame;
        let stack = if exception.is_some() { exception.as_slice() } else { stack };
        let Some(known) = self.frames.get_mut(&block) else {
            let frame = Frame { locals: locals.clone(), stack: stack.to_vec(), ..flow.frame };
            self.frames.insert(block, frame);
            self.pending.insert(block);
            return flow.spend(flow.frame.slots() * STEPS_PER_KEPT_SLOT + STEPS_PER_BLOCK);
        };
        let (depth, known_depth) = (stack.len(), known.stack.len());
        require(depth == known_depth, format_args!("Inconsistent stack height {depth} != {known_depth}"))?;
        let mut changed = *this_is_uninitialized && !std::mem::replace(&mut known.this_is_uninitialized, true);
        changed |= known.locals.len() > locals.len();
        known.locals.truncate(locals.len());
        for (known, &incoming) in known.locals.iter_mut().zip(locals).chain(known.stack.iter_mut().zip(stack)) {
            let merged = known.merge(incoming, flow.hierarchy)?;
            changed |= std::mem::replace(known, merged) != merged;
        }
        require(!known.stack.contains(&Type::Top), "Mismatched stack types")?;
        if changed {
            self.pending.insert(block);
        }
        Ok(())
    }
}
