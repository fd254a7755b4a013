//! Follows the return addresses that `jsr` pushes.
//!
//! The VM copies a subroutine for each call, so it needs no address, and its frames hold null in place of one.

use std::collections::BTreeMap;

use classfile::Bytecode;

use super::report::State;

/// The offset to return to, for each slot of one frame that holds an address.
#[derive(Default)]
pub struct Addresses {
    locals: BTreeMap<u16, u32>,
    stack: Vec<Option<u32>>,
}

impl Addresses {
    /// Follows a bytecode that starts with `depth` slots on the stack, and ends at `next`.
    pub fn run(&mut self, bytecode: Bytecode, next: u32, depth: usize) {
        self.stack.resize(depth, None);
        match bytecode {
            Bytecode::Jsr(_) => self.stack.push(Some(next)),
            Bytecode::Store { kind, slot } => {
                self.locals.retain(|held, _| held.checked_sub(slot).is_none_or(|past| past >= kind.slots()));
                self.locals.extend(self.stack.pop().flatten().map(|address| (slot, address)));
            }
            Bytecode::Pop { slots } => self.stack.truncate(depth - usize::from(slots)),
            Bytecode::Swap => self.stack.swap(depth - 1, depth - 2),
            Bytecode::Dup { slots, below } => {
                let copied = depth - usize::from(slots);
                self.stack.extend_from_within(copied..);
                self.stack[copied - usize::from(below)..].rotate_right(slots.into());
            }
            // The verifier lets nothing else touch an address.
            _ => {}
        }
    }

    /// An exception has emptied the stack.
    pub fn caught(&mut self) {
        self.stack.clear();
    }

    pub fn show_in(&self, state: &mut State) {
        let locals = state.locals.iter_mut().map(|held| (self.locals.get(&held.slot).copied(), held));
        let stack =
            state.stack.iter_mut().map(|held| (self.stack.get(usize::from(held.slot)).copied().flatten(), held));
        for (address, held) in locals.chain(stack) {
            address.inspect(|address| held.value = format!("returnAddress({address})"));
        }
    }
}
