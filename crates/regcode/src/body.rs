//! A method in register form, and its control flow.

use classfile::Kind;

use crate::{Instr, Position, Reg};

/// Catches what the instructions in `start..end` throw. The exception arrives in [`Body::stack_base`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: Position,
    pub end: Position,
    pub target: Position,
    /// A pool index; zero catches everything.
    pub catch_type: u16,
}

impl Handler {
    pub fn covers(&self, position: Position) -> bool {
        (self.start..self.end).contains(&position)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwitchTable {
    /// Sorted by key.
    pub cases: Vec<(i32, Position)>,
    pub default: Position,
}

/// Only reachable code is here, in bytecode order, with a copy of a subroutine for each `jsr` that reaches it.
///
/// A synchronized method locks and unlocks with ordinary instructions and a last handler that catches
/// everything, so no tier needs to know that it is synchronized.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub instrs: Vec<Instr>,
    /// The bytecode offset that each instruction came from.
    pub offsets: Vec<u16>,
    /// In the order in which they are tried.
    pub handlers: Vec<Handler>,
    pub switches: Vec<SwitchTable>,
    /// The kinds of the arguments, receiver first. They fill the first registers.
    pub parameters: Vec<Kind>,
    /// The number of local slots.
    pub max_locals: u16,
    /// Registers below this are locals, and in a synchronized method the locked object.
    pub stack_start: u16,
    /// All registers, one spare among them: the VM may append an argument to a call.
    pub frame_size: u16,
}

impl Body {
    pub fn stack_base(&self) -> Reg {
        Reg(self.stack_start)
    }

    pub fn positions(&self) -> std::ops::Range<Position> {
        0..self.instrs.len() as Position
    }

    pub fn instr(&self, position: Position) -> &Instr {
        &self.instrs[position as usize]
    }

    /// The handlers that may receive an exception from `position`, in the order in which they are tried.
    pub fn handlers_at(&self, position: Position) -> impl Iterator<Item = &Handler> {
        let candidates = if self.instr(position).can_throw() { &self.handlers[..] } else { &[] };
        let mut caught = false;
        let covering = candidates.iter().filter(move |handler| handler.covers(position));
        covering.take_while(move |handler| !std::mem::replace(&mut caught, handler.catch_type == 0))
    }

    /// Calls `visit` with each position that the instruction can jump to.
    pub fn for_each_target(&self, position: Position, mut visit: impl FnMut(Position)) {
        match *self.instr(position) {
            Instr::If { target, .. } | Instr::Goto { target } => visit(target),
            Instr::Switch { table, .. } => {
                let table = &self.switches[table as usize];
                table.cases.iter().map(|&(_, target)| target).chain([table.default]).for_each(visit);
            }
            _ => {}
        }
    }

    /// Calls `visit` with each position that can run next if the instruction does not throw.
    pub fn for_each_successor(&self, position: Position, mut visit: impl FnMut(Position)) {
        if self.instr(position).falls_through() {
            visit(position + 1);
        }
        self.for_each_target(position, visit);
    }

    /// For each position, whether it is the entry or the target of a jump or a handler.
    pub fn join_points(&self) -> Vec<bool> {
        let mut joins = vec![false; self.instrs.len()];
        joins[0] = true;
        for position in self.positions() {
            self.for_each_target(position, |target| joins[target as usize] = true);
        }
        for handler in &self.handlers {
            joins[handler.target as usize] = true;
        }
        joins
    }
}
