//! Puts a faster loop, whose every round does several iterations, in front of a counted loop.
//!
//! The original stays as it is and finishes the work: the last iteration at least, or all of them if the faster loop
//! may not run. Only the original leaves for the code after it, so no use of a value there has to change. A vector
//! kernel may do the last iteration too, and adds a way out of its own.
//!
//! ```text
//! preheader -> checks -> faster loop -> rest -> original loop -> exits
//!                 \_______________________^
//! ```

use classfile::BinaryOp;

use super::focus::Focus;
use super::induction::Counter;
use crate::ir::{Args, Block, Function, Node, Op, Range, Type, Value};

/// How often a check that guards the faster loop is taken to fail.
const DETOUR_SHARE: f32 = 0.02;

pub struct Front {
    initial: Args,
    start: Block,
    /// Where the checks have got to, and then the faster loop's preheader.
    pub before: Block,
    rest: Block,
}

/// A faster loop that does a fixed number of iterations in each round.
pub struct Rounds {
    counter: Counter,
    /// Another round may start while the count is short of this.
    bound: Value,
    width: i64,
}

impl Front {
    /// The graph does not change until [`Front::attach`].
    pub fn new(focus: &mut Focus) -> Front {
        let entries = focus.graph[focus.preheader].frequency;
        let (start, rest) = (focus.graph.add_block(entries), focus.graph.add_block(entries));
        let (params, origin) = (copy_params(focus, rest), focus.origin());
        focus.graph.jump(rest, focus.header, &params, origin);
        Front { initial: focus.initial_values(), start, before: start, rest }
    }

    /// Skips the faster loop unless there is a round of `width` iterations to do before the last one.
    pub fn require_round(&mut self, focus: &mut Focus, counter: &Counter, width: i64) -> Option<Rounds> {
        let (reach, full) = (counter.step.as_constant()? * width, Range::full(counter.ty));
        let mut emit = focus.emit_in(self.before);
        let (clamp, edge) = if reach > 0 { (Function::Max, full.min) } else { (Function::Min, full.max) };
        let edge = emit.graph.integer(counter.ty, edge + reach);
        let limit = emit.function(clamp, &[counter.limit, edge]);
        // A limit that was clamped must admit no count at all, so an inclusive one then loses its last iteration.
        let slack = if counter.is_inclusive && limit == counter.limit { counter.direction } else { 0 };
        let bound = emit.binary_with(BinaryOp::Add, limit, slack - reach);
        let rounds = Rounds { counter: counter.clone(), bound, width };
        let has_round = rounds.has_round(focus, self.before, &self.initial);
        self.require(focus, has_round);
        Some(rounds)
    }

    /// Skips the faster loop unless the condition holds.
    pub fn require(&mut self, focus: &mut Focus, condition: Value) {
        let frequency = focus.graph[self.before].frequency;
        let (next, detour) = (focus.graph.add_block(frequency), focus.graph.add_block(frequency * DETOUR_SHARE));
        branch(focus, self.before, condition, [next, detour]);
        self.leave(focus, detour, &self.initial);
        self.before = next;
    }

    /// Goes on in the original loop, with these values for its parameters.
    pub fn leave(&self, focus: &mut Focus, from: Block, values: &[Value]) {
        let origin = focus.origin();
        focus.graph.jump(from, self.rest, values, origin);
    }

    /// `trips` is how many iterations are typically left for the original.
    pub fn attach(self, focus: &mut Focus, trips: f32) {
        let (share, origin) = ((trips / focus.trips()).min(1.0), focus.origin());
        focus.graph.jump(focus.preheader, self.start, &[], origin);
        focus.blocks.iter().for_each(|&block| focus.graph[block].frequency *= share);
    }
}

impl Rounds {
    fn has_round(&self, focus: &mut Focus, block: Block, values: &[Value]) -> Value {
        let mut params = focus.graph[focus.header].params.iter().zip(values);
        let (_, &value) = params.find(|(param, _)| **param == self.counter.param).expect("it is the header's");
        let mut emit = focus.emit_in(block);
        let count = emit.binary_with(BinaryOp::Add, value, self.counter.offset);
        self.counter.precedes(&mut emit, count, self.bound)
    }

    /// The faster loop's header, with no parameters yet.
    pub fn header(&self, focus: &mut Focus) -> Block {
        focus.graph.add_block(focus.graph[focus.header].frequency / self.width as f32)
    }

    /// Closes the faster loop at the end of `last`, and returns the block where it ends. Its parameters are like
    /// the original's, and go on as `next`.
    pub fn close(&self, focus: &mut Focus, front: &Front, [header, last]: [Block; 2], next: &[Value]) -> Block {
        let [rounds, entries] = [header, front.before].map(|block| focus.graph[block].frequency);
        let (latch, exit) =
            (focus.graph.add_block((rounds - entries).max(rounds / 2.0)), focus.graph.add_block(entries));
        let (has_round, origin) = (self.has_round(focus, last, next), focus.origin());
        branch(focus, last, has_round, [latch, exit]);
        focus.graph.jump(front.before, header, &front.initial, origin);
        focus.graph.jump(latch, header, next, origin);
        exit
    }
}

/// Gives a block parameters like the header's.
pub fn copy_params(focus: &mut Focus, block: Block) -> Args {
    let params = focus.graph[focus.header].params.clone();
    params.into_iter().map(|param| focus.graph.add_param_like(block, param)).collect()
}

pub fn branch(focus: &mut Focus, block: Block, condition: Value, successors: [Block; 2]) {
    let node = Node::new(Op::Branch, Type::Void, &[condition], focus.origin());
    focus.graph.terminate(block, node, &successors);
}
