//! Makes the refinements that keep a value, and all that uses it, below the checks that it relies on.

use super::Emitter;
use crate::analysis::evidence::Evidence;
use crate::ir::{Known, Op, Type, Value};

impl Emitter<'_> {
    pub fn evidence(&self) -> Evidence<'_> {
        Evidence { graph: self.graph, vm: self.vm }
    }

    /// A form of the value that shows all this, which must be true from this point of the block on.
    pub fn vouch(&mut self, value: Value, known: Known) -> Value {
        if self.graph.is_settled || self.evidence().shows(value, known) { value } else { self.refine(value, known) }
    }

    /// Like [`Emitter::vouch`], for the subject of a check that is not made. If that was of bounds, and stamps show
    /// the subject to be below the `length`, the result is free to move.
    pub fn vouch_checked(&mut self, subject: Value, known: Known, length: Option<Value>) -> Value {
        match length.filter(|&length| !self.graph.is_settled && self.evidence().is_within(known, subject, length)) {
            Some(length) => self.refine_by(subject, known, length),
            None => self.vouch(subject, known),
        }
    }

    /// Like [`Emitter::vouch`], but always a new node.
    pub fn refine(&mut self, value: Value, known: Known) -> Value {
        let anchor = self.node(Op::Anchor, Type::Void, &[]);
        self.refine_by(value, known, anchor)
    }

    pub fn refine_by(&mut self, value: Value, known: Known, witness: Value) -> Value {
        let refined = self.node(Op::Refine, self.graph[value].ty, &[value, witness]);
        let node = &mut self.graph[refined];
        (node.stamp, node.claim) = (known.stamp.sharpened(node.stamp, self.vm), known.claim);
        refined
    }

    /// Makes every use of `old` one of `new`, which is equal to it at this point of the block.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.vouch(self.graph.resolve(new), self.graph[old].known());
        self.graph.replace(old, new);
    }
}
