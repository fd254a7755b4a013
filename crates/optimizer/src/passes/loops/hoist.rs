//! Moves what is the same in every iteration to the preheader: pure nodes, guards and loads.
//!
//! Dependence on a check is data flow, so one sweep in order finds all: once a guard has moved, the load that uses it
//! can follow. A load moves if the loop writes nothing of its alias class. If the loop does store to such elements,
//! but of other invariant arrays, guards that the arrays differ let it move all the same.
//!
//! A guard of the header would have run anyway. Any other is speculation: it may fail before a loop that would never
//! have reached it. It then counts as a failed [`Reason::LoopPredicate`] of its site, and stays in the loop next time.
//! Inner loops go first, so a node leaves a whole nest one loop at a time. See Duboscq and others, "An Intermediate
//! Representation for Speculative Optimizations in a Dynamic Compiler".

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::focus::{Focus, Order, for_each_loop};
use super::unswitch;
use crate::ir::{Args, Block, Graph, Location, Memory, Op, Origin, Reason, Type, Value};
use crate::passes::Context;

/// A block that runs in this share of the iterations is treated like one that always does.
pub const NEARLY_ALWAYS: f32 = 0.9;
/// The guards of a block that runs in fewer are not worth a risk.
pub const SELDOM: f32 = 0.05;
const MAX_DISTINCT_ARRAYS: usize = 4;

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::InnerFirst, |focus| {
        let (blocks, mut hoister) = (focus.own_blocks(), Hoister::new(focus));
        hoister.sweep(&blocks);
        // Only now is it known which of the arrays that are stored to are invariant.
        if hoister.has_aliased_load && hoister.focus.loops[hoister.focus.id].is_innermost && hoister.focus.is_hot() {
            hoister.separates_arrays = true;
            hoister.sweep(&blocks);
        }
    });
}

/// Only from the header, for a loop that may be left there before it has run anything else.
pub fn from_header(focus: &mut Focus) {
    let header = focus.header;
    Hoister::new(focus).sweep(&[header]);
}

struct Hoister<'a, 'b> {
    focus: &'a mut Focus<'b>,
    /// The nodes of the loop that write, by what they write.
    writers: FxHashMap<Memory, Vec<Value>>,
    /// What has moved, so that equal nodes become one.
    moved: FxHashMap<(Op, Type, Args), Value>,
    has_aliased_load: bool,
    separates_arrays: bool,
}

impl<'a, 'b> Hoister<'a, 'b> {
    fn new(focus: &'a mut Focus<'b>) -> Self {
        let mut writers = FxHashMap::<Memory, Vec<Value>>::default();
        for node in focus.nodes().filter(|&node| focus.graph[node].op.writes() != Memory::None) {
            writers.entry(focus.graph[node].op.writes()).or_default().push(node);
        }
        Hoister { focus, writers, moved: FxHashMap::default(), has_aliased_load: false, separates_arrays: false }
    }

    fn sweep(&mut self, blocks: &[Block]) {
        for &block in blocks {
            let frequency = |block: Block| self.focus.graph[block].frequency;
            if self.focus.always_runs(block) || frequency(block) >= frequency(self.focus.preheader) {
                let (mut nodes, may_speculate) =
                    (std::mem::take(&mut self.focus.graph[block].nodes), self.is_typical(block));
                nodes.retain(|&node| !self.hoist(node, block, may_speculate));
                self.focus.graph[block].nodes = nodes;
            }
        }
    }

    /// Whether a check that the block makes is likely to hold before the loop too. It is not if an invariant test
    /// keeps the loop from the block, as in `if (k < a.length) a[k]`.
    fn is_typical(&self, block: Block) -> bool {
        let focus = &*self.focus;
        let share = focus.graph[block].frequency / focus.graph[focus.header].frequency;
        let is_invariant = |condition: Value| focus.is_invariant(condition);
        // A loop that is about to be split by such a test can wait for that.
        focus.always_runs(block)
            || (share >= SELDOM && !focus.controlling_conditions(block).any(is_invariant))
            || (share >= NEARLY_ALWAYS && !unswitch::may_split(focus))
    }

    fn hoist(&mut self, value: Value, block: Block, may_speculate: bool) -> bool {
        self.focus.graph.resolve_args(value);
        let node = &self.focus.graph[value];
        let may_move = node.args.iter().all(|&arg| self.focus.is_invariant(arg))
            && self.focus.evidence().may_rise(value)
            && match node.op {
                Op::Guard { .. } => may_speculate && self.adopt_guard(value, block),
                Op::Load(access) => self.is_unchanged(value, access.memory(), may_speculate),
                _ => true,
            };
        if may_move {
            self.place(value);
        }
        may_move
    }

    fn place(&mut self, value: Value) {
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[value]);
        let key = (node.op, node.ty, node.args.clone());
        match self.moved.get(&key).filter(|&&earlier| graph[earlier].known() == node.known()) {
            Some(&earlier) => self.focus.graph.replace(value, earlier),
            None => {
                self.moved.insert(key, value);
                self.focus.graph.place(self.focus.preheader, value);
            }
        }
    }

    /// Gives a guard the state before the loop, if it may have that.
    fn adopt_guard(&mut self, guard: Value, block: Block) -> bool {
        let focus = &mut *self.focus;
        let (Op::Guard { expected, reason }, Some(state)) = (focus.graph[guard].op, focus.entry_state()) else {
            return false;
        };
        if block != focus.header {
            // That a predicate of an inner loop fails out here must not count against it in there.
            let is_predicate = matches!(reason, Reason::LoopPredicate | Reason::LoopLimit);
            let origin = if is_predicate { focus.origin() } else { focus.blame(guard) };
            if !focus.may_assume(origin, Reason::LoopPredicate) {
                return false;
            }
            let node = &mut focus.graph[guard];
            (node.op, node.origin) = (Op::Guard { expected, reason: Reason::LoopPredicate }, origin);
        }
        focus.graph[guard].state = Some(state);
        true
    }

    fn is_unchanged(&mut self, load: Value, memory: Memory, may_speculate: bool) -> bool {
        if self.writers.keys().any(|&written| written != memory && written.overlaps(memory)) {
            return false;
        }
        if !self.writers.contains_key(&memory) {
            return true;
        }
        self.has_aliased_load |= matches!(memory, Memory::Elements(_));
        let (origin, may_separate) = (self.focus.blame(load), self.separates_arrays && may_speculate);
        let Some(others) = may_separate.then(|| self.other_arrays(load, memory, origin)).flatten() else {
            return false;
        };
        for other in others {
            self.focus.assume_distinct(self.focus.graph[load].args[0], other, origin);
        }
        true
    }

    /// The arrays that the loop stores to, if they can all be told from the one that it loads from.
    fn other_arrays(&self, load: Value, memory: Memory, origin: Origin) -> Option<SmallVec<[Value; 4]>> {
        let (focus, mut others) = (&*self.focus, SmallVec::new());
        for &writer in &self.writers[&memory] {
            let node = &focus.graph[writer];
            let is_element = matches!(node.op, Op::Store { access, .. } if access.location == Location::Element);
            let array = focus.graph.base(*node.args.first().filter(|_| is_element)?);
            if !focus.is_invariant(array) || array == focus.graph.base(focus.graph[load].args[0]) {
                return None;
            }
            if !others.contains(&array) {
                others.push(array);
            }
        }
        (others.len() <= MAX_DISTINCT_ARRAYS && focus.may_assume(origin, Reason::LoopPredicate)).then_some(others)
    }
}
