//! Turns `jsr` and `ret` into plain jumps between copies of the code, one copy for each chain of calls.
//!
//! The verifier and the translator both take their jumps from here, so what runs is what was verified.

use classfile::{Bytecode, Code, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Cause, MAX_INSTRUCTIONS, MAX_STEPS, Result};
use crate::outline::Outline;

/// How deeply subroutine calls may nest.
const MAX_DEPTH: usize = 64;

/// A chain of active subroutine calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Context(u32);

impl Context {
    /// The method's own code, outside any subroutine.
    pub const METHOD: Context = Context(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    caller: Context,
    entry: u32,
    return_offset: u32,
}

#[derive(Default)]
pub struct Subroutines {
    /// The innermost call of each context but the first.
    calls: Vec<Call>,
    contexts: FxHashMap<Call, Context>,
    /// By offset, the slot of each `astore`. At a subroutine's entry that is where it keeps its return address.
    address_slots: FxHashMap<u32, u16>,
    /// Each slot with the offsets from which a `ret` may still read it.
    awaited: FxHashSet<(u16, u32)>,
}

impl Subroutines {
    pub fn of(code: &Code, outline: &Outline) -> Result<Self> {
        let mut subroutines = Subroutines::default();
        if outline.has_subroutines {
            subroutines.trace_addresses(code, outline)?;
        }
        Ok(subroutines)
    }

    /// Walks backwards from each `ret` to the stores that can supply its address.
    fn trace_addresses(&mut self, code: &Code, outline: &Outline) -> Result<()> {
        const STEPS_PER_VISIT: usize = 64;
        let mut predecessors: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        let mut pending = Vec::new();
        for instruction in code.instructions() {
            let (offset, bytecode) = instruction?;
            let mut add_edge = |target| predecessors.entry(target).or_default().push(offset);
            bytecode.for_each_target(&mut add_edge);
            if bytecode.falls_through() || matches!(bytecode, Bytecode::Jsr(_)) {
                add_edge(Bytecode::decode(code.bytes, offset)?.1);
            }
            match bytecode {
                Bytecode::Store { kind: Kind::Reference, slot } => _ = self.address_slots.insert(offset, slot),
                Bytecode::Ret { slot } => pending.push((slot, offset)),
                _ => {}
            }
        }
        let mut steps = 0;
        while let Some((slot, offset)) = pending.pop() {
            if !self.awaited.insert((slot, offset)) {
                continue;
            }
            let before = predecessors.get(&offset).into_iter().flatten().copied();
            let keeping = before.filter(|from| self.address_slots.get(from) != Some(&slot));
            let handlers = code.handlers.iter().filter(|handler| u32::from(handler.target) == offset);
            let covered = handlers.flat_map(|handler| u32::from(handler.start)..handler.end.into());
            for from in keeping.chain(covered) {
                steps += STEPS_PER_VISIT;
                if steps > MAX_STEPS {
                    return Err(Cause::TooComplex);
                }
                pending.extend(outline.starts_instruction(from).then_some((slot, from)));
            }
            steps += code.handlers.len();
        }
        Ok(())
    }

    fn call(&self, context: Context) -> Option<Call> {
        context.0.checked_sub(1).map(|number| self.calls[number as usize])
    }

    /// The active calls, innermost first.
    fn active(&self, context: Context) -> impl Iterator<Item = (Context, Call)> {
        let with_call = |context| Some((context, self.call(context)?));
        std::iter::successors(with_call(context), move |(_, call)| with_call(call.caller))
    }

    pub fn is_active(&self, context: Context, entry: u32) -> bool {
        self.active(context).any(|(_, call)| call.entry == entry)
    }

    /// The context in which the block at `offset` runs. Calls that can no longer return are forgotten; otherwise each
    /// subroutine that can be left by a jump or an exception would double the code after it.
    #[inline]
    pub fn settle(&self, context: Context, offset: u32) -> Context {
        let may_return = |call: &Call| {
            call.entry == offset
                || self.address_slots.get(&call.entry).is_none_or(|&slot| self.awaited.contains(&(slot, offset)))
        };
        self.active(context).find(|(_, call)| may_return(call)).map_or(Context::METHOD, |(context, _)| context)
    }

    /// The context that a `jsr` jumps into.
    pub fn enter(&mut self, context: Context, entry: u32, return_offset: u32) -> Result<Context> {
        // Subroutines cannot recurse, so one that seems active was left by a jump or an exception.
        let left = self.active(context).find(|(_, call)| call.entry == entry);
        let call = Call { caller: left.map_or(context, |(_, left)| left.caller), entry, return_offset };
        if self.calls.len() >= MAX_INSTRUCTIONS || self.active(call.caller).count() >= MAX_DEPTH {
            return Err(Cause::TooLong);
        }
        Ok(*self.contexts.entry(call).or_insert_with(|| {
            self.calls.push(call);
            Context(self.calls.len() as u32)
        }))
    }

    /// The call that `ret slot` ends: the one that keeps its address there, or else the innermost.
    pub fn left_by_ret(&self, context: Context, slot: u16) -> Option<Context> {
        let owner = self.active(context).find(|(_, call)| self.address_slots.get(&call.entry) == Some(&slot));
        owner.or_else(|| self.active(context).next()).map(|(context, _)| context)
    }

    /// Where the innermost call of `context` goes on when it returns.
    pub fn return_point(&self, context: Context) -> (Context, u32) {
        self.call(context).map_or((context, 0), |call| (call.caller, call.return_offset))
    }
}
