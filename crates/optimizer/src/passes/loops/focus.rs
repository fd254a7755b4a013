//! One loop, as the passes see it: its shape, its profile, and the guards that may go before it.

use super::sum::Sum;
use crate::analysis::evidence::Evidence;
use crate::analysis::{Cfg, Loop, Loops};
use crate::fold::{Emitter, strip_not, truth};
use crate::ir::{Args, Block, Comparison, Graph, Op, Origin, Reason, State, Type, Value};
use crate::passes::Context;
use crate::vm::Vm;

/// Iterations for each entry into the loop.
const LONG_TRIPS: f32 = 500.0;
/// A loop is worth more code if it has this many iterations for each entry into the graph, or this share of the
/// busiest block's frequency.
const HOT_FREQUENCY: f32 = 20_000.0;
const HOT_SHARE: f32 = 0.005;
/// How far back to look for the tests that lead to a loop, in blocks and in nodes of each.
const FACT_BLOCKS: usize = 6;
const FACT_NODES: usize = 48;

pub struct Focus<'a> {
    pub graph: &'a mut Graph,
    pub vm: &'a dyn Vm,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub id: Loop,
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
    /// In the order of the [`Cfg`], those of inner loops among them.
    pub blocks: &'a [Block],
    /// The loop's [`Op::LoopEntry`], without which no guard can go before it.
    entry: Option<(State, Origin)>,
    busiest: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    InnerFirst,
    OuterFirst,
    /// Only the loops that contain no other. Their visitor may add blocks.
    Innermost,
}

pub fn for_each_loop(graph: &mut Graph, context: &Context, order: Order, mut visit: impl FnMut(&mut Focus)) {
    let cfg = Cfg::of(graph);
    let loops = Loops::of(&cfg);
    let busiest = cfg.order().iter().map(|&block| graph[block].frequency).fold(0.0, f32::max);
    let mut chosen: Vec<_> = loops.iter().filter(|(_, data)| data.is_innermost || order != Order::Innermost).collect();
    if order == Order::OuterFirst {
        chosen.reverse();
    }
    for (id, data) in chosen {
        let entry =
            loop_entry(graph, data.preheader).and_then(|entry| Some((graph[entry].state?, graph[entry].origin)));
        let (preheader, header, latch, blocks) = (data.preheader, data.header, data.latch, &data.blocks[..]);
        let (vm, cfg, loops) = (context.vm, &cfg, &loops);
        visit(&mut Focus { graph, vm, cfg, loops, id, preheader, header, latch, blocks, entry, busiest });
    }
}

/// The [`Op::LoopEntry`] whose state still serves at the end of a preheader.
pub fn loop_entry(graph: &Graph, preheader: Block) -> Option<Value> {
    let mut recent = graph[preheader].nodes.iter().rev().take_while(|&&node| !graph[node].op.has_side_effect());
    recent.find(|&&node| graph[node].op == Op::LoopEntry).copied()
}

impl Focus<'_> {
    /// Appends to the preheader.
    pub fn emit(&mut self) -> Emitter<'_> {
        self.emit_in(self.preheader)
    }

    pub fn emit_in(&mut self, block: Block) -> Emitter<'_> {
        Emitter { origin: self.origin(), graph: self.graph, vm: self.vm, block }
    }

    pub fn evidence(&self) -> Evidence<'_> {
        Evidence { graph: self.graph, vm: self.vm }
    }

    /// The instruction at which the loop starts.
    pub fn origin(&self) -> Origin {
        self.entry.map_or(self.graph.end(self.latch).origin, |entry| entry.1)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.id, block)
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        self.loops.is_invariant(self.graph, self.id, self.graph.resolve(value))
    }

    /// Whether each iteration that comes round again has run the block.
    pub fn always_runs(&self, block: Block) -> bool {
        self.cfg.dominates(block, self.latch)
    }

    /// The loop's blocks without those of inner loops.
    pub fn own_blocks(&self) -> Vec<Block> {
        self.blocks.iter().copied().filter(|&block| self.loops.innermost(block) == Some(self.id)).collect()
    }

    /// The loop inside this one, if there is just one.
    pub fn only_inner_loop(&self) -> Option<Loop> {
        let mut inner = self.blocks.iter().filter_map(|&block| self.loops.innermost(block)).filter(|&id| id != self.id);
        inner.next().filter(|&first| inner.all(|other| other == first))
    }

    /// All that the loop runs, in order.
    pub fn nodes(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|&block| self.graph.nodes_and_end(block))
    }

    /// What the header's parameters are in the first iteration.
    pub fn initial_values(&self) -> Args {
        self.graph.end(self.preheader).args.iter().map(|&arg| self.graph.resolve(arg)).collect()
    }

    /// What a parameter of the header receives from the preheader, and from the latch.
    pub fn incoming(&self, param: Value) -> Option<[Value; 2]> {
        let index = self.graph[self.header].params.iter().position(|&other| other == param)?;
        Some([self.preheader, self.latch].map(|from| self.graph.resolve(self.graph.end(from).args[index])))
    }

    /// Gives the header a parameter, which [`Focus::carry`] must then complete.
    pub fn add_param(&mut self, initial: Value) -> Value {
        let (ty, origin, end) = (self.graph[initial].ty, self.origin(), self.graph[self.preheader].end);
        self.graph[end].args.push(initial);
        self.graph.add_param(self.header, ty, Default::default(), origin)
    }

    /// Passes a value round the loop, to the first parameter that lacks one.
    pub fn carry(&mut self, next: Value) {
        let end = self.graph[self.latch].end;
        self.graph[end].args.push(next);
    }

    /// Iterations for each entry, by the profile.
    pub fn trips(&self) -> f32 {
        self.graph[self.header].frequency / self.graph[self.preheader].frequency
    }

    pub fn is_long(&self) -> bool {
        self.trips() >= LONG_TRIPS
    }

    pub fn is_hot(&self) -> bool {
        self.graph[self.header].frequency >= (self.busiest * HOT_SHARE).clamp(2.0, HOT_FREQUENCY)
    }

    /// The comparisons that decide whether a block runs in an iteration, apart from those that leave the loop.
    pub fn controlling_conditions(&self, block: Block) -> impl Iterator<Item = Value> {
        let above = std::iter::successors(Some(block), |&block| self.cfg.dominator(block));
        above.take_while(|&block| !self.always_runs(block)).filter_map(|block| match *self.cfg.predecessors(block) {
            [from] if self.graph.end(from).op == Op::Branch => Some(self.graph.resolve(self.graph.end(from).args[0])),
            _ => None,
        })
    }

    /// The instruction of the loop's own method that a node belongs to. Failures are noted there, so that they do
    /// not count against the other callers of an inlined method.
    pub fn blame(&self, node: Value) -> Origin {
        let mut callers =
            std::iter::successors(Some(self.graph[node].origin), |origin| self.graph.scopes[origin.scope].caller);
        callers.find(|origin| origin.scope == self.origin().scope).unwrap_or(self.origin())
    }

    /// Whether a guard may go before the loop. One that has failed is not tried again.
    pub fn may_assume(&self, origin: Origin, reason: Reason) -> bool {
        self.entry.is_some() && !self.vm.has_failed(self.graph.site(origin), reason)
    }

    pub fn entry_state(&self) -> Option<State> {
        self.entry.map(|entry| entry.0)
    }

    /// Adds a guard before the loop, which [`Focus::may_assume`] has allowed.
    pub fn assume(&mut self, condition: Value, expected: bool, origin: Origin, reason: Reason) {
        if truth(self.graph, condition) != Some(expected) {
            let (test, is_same) = strip_not(self.graph, condition);
            let guard = self.emit().node(Op::Guard { expected: expected == is_same, reason }, Type::Void, &[test]);
            (self.graph[guard].state, self.graph[guard].origin) = (self.entry_state(), origin);
        }
    }

    pub fn assume_not_negative(&mut self, sum: &Sum, origin: Origin, reason: Reason) {
        let is_negative = sum.emit_is_negative(&mut self.emit());
        self.assume(is_negative, false, origin, reason);
    }

    pub fn assume_distinct(&mut self, a: Value, b: Value, origin: Origin) {
        let is_same = self.emit().compare(Comparison::Equal, a, b);
        self.assume(is_same, false, origin, Reason::LoopPredicate);
    }

    /// What the tests on the way to the loop have shown.
    pub fn facts(&self) -> Facts {
        let (graph, mut facts) = (&*self.graph, Facts::default());
        for block in std::iter::successors(Some(self.preheader), |&block| self.cfg.dominator(block)).take(FACT_BLOCKS) {
            for &node in graph[block].nodes.iter().rev().take(FACT_NODES) {
                if let Op::Guard { expected, .. } = graph[node].op {
                    facts.learn(graph, graph[node].args[0], expected);
                }
            }
            if let [from] = *self.cfg.predecessors(block)
                && graph.end(from).op == Op::Branch
            {
                facts.learn(graph, graph.end(from).args[0], graph[from].successors[0] == block);
            }
        }
        facts
    }

    pub fn decide(&mut self, text: &'static str) {
        self.graph.decisions.push(crate::ir::Decision { origin: self.origin(), about: None, text });
    }
}

/// Sums that are not negative.
#[derive(Default)]
pub struct Facts(pub Vec<Sum>);

impl Facts {
    pub fn learn(&mut self, graph: &Graph, condition: Value, holds: bool) {
        self.0.extend(Facts::equivalent(graph, condition, holds).into_iter().flatten());
    }

    /// One or two sums that are both not negative exactly if an ordering of integers has this outcome.
    pub fn equivalent(graph: &Graph, condition: Value, holds: bool) -> [Option<Sum>; 2] {
        let node = &graph[graph.resolve(condition)];
        let (Op::Compare(comparison), &[left, right]) = (node.op, &node.args[..]) else { return [None, None] };
        let gap = || Sum::exact(graph, right) - Sum::exact(graph, left) - Sum::constant(1);
        match (comparison, holds) {
            _ if !graph[left].ty.is_integer() => [None, None],
            (Comparison::Less, true) => [Some(gap()), None],
            (Comparison::Less, false) => [Some(Sum::constant(-1) - gap()), None],
            (Comparison::Below, true) if graph.range(graph.base(right)).min >= 0 => {
                [Some(gap()), Some(Sum::exact(graph, left))]
            }
            _ => [None, None],
        }
    }

    /// Whether the sum is not negative, by stamps and at most one fact.
    pub fn prove(&self, graph: &Graph, sum: &Sum) -> bool {
        let is_related = |fact: &&Sum| fact.terms.iter().any(|term| sum.terms.iter().any(|own| own.0 == term.0));
        sum.min(graph) >= 0 || self.0.iter().filter(is_related).any(|fact| (sum.clone() - fact.clone()).min(graph) >= 0)
    }
}
