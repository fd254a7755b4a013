//! One round of a kernel: the body's actions in order, with its exits and its inner loop.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashMap;

use super::{Input, Writer};
use crate::ir::kernel::{Label, Operation, Relation, Shape, Step, Test, Var};
use crate::ir::{Block, Comparison, Function, Op, Value};
use crate::passes::loops::vectorize::analysis::carried::Carried;
use crate::passes::loops::vectorize::analysis::places::Place;
use crate::passes::loops::vectorize::analysis::{Action, Exit};
use crate::passes::loops::vectorize::cost;

#[derive(Clone, Default)]
pub struct Round {
    /// Of its first iteration from the kernel's position.
    pub offset: i64,
    /// Rounds take turns with several sets of totals, so that none waits for the one before.
    pub turn: i64,
    /// In a partial round: its lanes, and their number.
    pub active: Option<Var>,
    pub size: Option<Var>,
    /// In steps.
    pub length: usize,
    pub vectors: FxHashMap<(Value, BasicType), Var>,
    /// Loads and the inner loop's parameters, in lanes of their own size.
    pub sources: FxHashMap<Value, Var>,
    pub words: FxHashMap<Value, Var>,
    pub reached: FxHashMap<Block, Option<Var>>,
    /// For a running total, the round's terms up to each lane. `None` while a parameter's lanes are being made.
    pub running: FxHashMap<Value, Option<Var>>,
    pub is_in_inner_loop: bool,
}

/// The start of the inner loop, and a variable for the next value of each of its parameters.
struct Entered {
    label: Label,
    step: usize,
    incoming: Vec<(Value, Var)>,
}

impl Writer<'_, '_> {
    /// Returns its cost.
    pub(super) fn run_round(&mut self, round: Round) -> f32 {
        let (body, start) = (self.body, self.out.kernel.steps.len());
        let (mut entered, mut repeats) = (None, 0.0);
        self.round = round;
        for action in &body.actions {
            match action {
                Action::Load(record) => self.in_place_of(record.lead().node, |writer| writer.load(record)),
                Action::Store(record) => self.in_place_of(record.lead().node, |writer| writer.store(record)),
                Action::Exit(exit) => self.in_place_of(exit.condition, |writer| writer.exit(*exit)),
                Action::Collision { store, load } => self.exit_on_collision(store, load),
                Action::Room(store) => self.check_room(store),
                Action::Distinct(references) => {
                    let [a, b] = references.map(|reference| self.word(reference));
                    self.out.jump(Test::Compare(Relation::Equal, a, b.into()), self.end);
                }
                Action::Enter => entered = self.enter(),
                Action::Repeat(test) => repeats = entered.take().map_or(0.0, |entered| self.repeat(entered, *test)),
            }
        }
        self.carry_on();
        self.round.length = self.out.kernel.steps.len() - start;
        cost::of_steps(&self.out.kernel, &self.out.kernel.steps[start..]) + repeats
    }

    fn exit(&mut self, exit: Exit) {
        let (focus, body, node) = (self.focus, self.body, &self.focus.graph[exit.condition]);
        if let (Op::Compare(comparison), true) = (node.op, body.flow.always_runs(exit.block)) {
            if body.lines.is_uniform(focus, exit.condition) {
                let test = self.test_of_words(exit.condition, !exit.expected);
                return self.out.jump(test, self.end);
            }
            if let Some(index) = body.lines.get(focus, node.args[0])
                && (comparison, exit.expected) == (Comparison::Below, true)
                && body.lines.is_uniform(focus, node.args[1])
                && focus.graph.range(node.args[1]).min >= 0
                && focus.graph[node.args[0]].ty == crate::ir::Type::Int
            {
                return self.check_both_ends(node.args[0], index.step, node.args[1]);
            }
        }
        let (fails, runs) = (self.holds(exit.condition, !exit.expected), self.runs(exit.block));
        let leaves = self.restrict(fails, runs);
        self.leave_where(leaves);
    }

    fn check_both_ends(&mut self, index: Value, step: i64, length: Value) {
        let (first, length) = (self.word(index), self.word(length));
        let last = self.in_last_lane(first, step);
        for end in [first, last] {
            self.out.jump(Test::Compare(Relation::BelowOrEqual, length, end.into()), self.end);
        }
    }

    fn check_room(&mut self, store: &Place) {
        let (length, first, runs) = (self.length_of(store), self.cursor(store.cursor()), self.runs(store.block));
        let count = self.count_among_active(runs);
        let beyond = self.out.binary(BinaryOp::Add, first, count);
        for end in [first, beyond] {
            self.out.jump(Test::Compare(Relation::Below, length, end.into()), self.end);
        }
    }

    fn in_last_lane(&mut self, first: Var, step: i64) -> Var {
        let Some(size) = self.round.size else {
            return self.out.binary_with(BinaryOp::Add, first, step * i64::from(self.out.lanes - 1));
        };
        let others = self.out.binary_with(BinaryOp::Add, size, -1);
        let distance = self.out.binary_with(BinaryOp::Mul, others, step);
        self.out.binary(BinaryOp::Add, first, distance)
    }

    fn exit_on_collision(&mut self, store: &Place, load: &Place) {
        let watched = self.input(Input::Watched { store: *store, load: *load });
        let watched = self.splat(watched, BasicType::Int);
        let indexes = store.index.map_or(watched, |index| self.vector(index, BasicType::Int));
        let (meets, runs) = (self.compare(Relation::Equal, indexes, watched), self.runs(store.block));
        let leaves = self.restrict(meets, runs);
        self.leave_where(leaves);
    }

    fn leave_where(&mut self, leaves: Var) {
        if self.round.active.is_none() {
            return self.out.jump(Test::Any(leaves), if self.has_partial_rounds { self.top } else { self.end });
        }
        let (stays, body) = (self.out.label(), self.body);
        self.out.jump(Test::None(leaves), stays);
        let bits = self.out.fresh(Shape::Word, Operation::MaskBits, &[leaves.into()]);
        let before = self.out.word_of(Operation::CountBits(Function::TrailingZeros), bits);
        let stop = self.out.binary(BinaryOp::Add, self.position, before);
        let only_searches = body.carried.iter().all(|carried| matches!(carried.1, Carried::Counter))
            && !body.places().any(|place| place.is_store)
            && body.actions.iter().filter(|action| action.may_leave()).count() == 1;
        let (target, to) = if only_searches { (self.position, self.end) } else { (self.count, self.top) };
        self.out.assign(target, stop);
        self.out.jump(Test::Always, to);
        self.out.push(Step::Label(stays));
    }

    fn enter(&mut self) -> Option<Entered> {
        let (focus, body, inner) = (self.focus, self.body, self.body.flow.inner.as_ref()?);
        let nodes = inner.blocks.iter().flat_map(|&block| &focus.graph[block].nodes);
        for arg in nodes.flat_map(|&node| &focus.graph[node].args).map(|&arg| focus.graph.base(arg)) {
            // What the inner loop is sure to need from outside it is made once.
            let is_outside = focus.graph[arg].block.is_some_and(|block| !body.flow.is_inner(block));
            if is_outside && !focus.is_invariant(arg) && focus.graph[arg].ty.is_floating() {
                self.own_vector(arg);
            } else if is_outside && focus.graph[arg].ty.is_integer() && body.lines.is_early(focus, arg) {
                self.word(arg);
            }
        }
        let mut incoming = Vec::new();
        for &param in &focus.graph[inner.header].params {
            let initial = self.like_param(param, body.flow.inner_incoming(focus, param)?[0]);
            incoming.push((param, self.out.fresh(self.out.shape(initial), Operation::Copy, &[initial.into()])));
        }
        let (label, step) = (self.out.label(), self.out.kernel.steps.len());
        self.out.push(Step::Label(label));
        for &(param, var) in &incoming {
            let current = self.out.fresh(self.out.shape(var), Operation::Copy, &[var.into()]);
            let is_word = self.out.shape(var) == Shape::Word;
            (if is_word { &mut self.round.words } else { &mut self.round.sources }).insert(param, current);
        }
        self.round.is_in_inner_loop = true;
        Some(Entered { label, step, incoming })
    }

    fn like_param(&mut self, param: Value, value: Value) -> Var {
        if self.body.lines.get(self.focus, param).is_some() { self.word(value) } else { self.own_vector(value) }
    }

    /// Returns the cost of all its iterations but one.
    fn repeat(&mut self, entered: Entered, test: Exit) -> f32 {
        let (focus, flow) = (self.focus, &self.body.flow);
        for (param, var) in entered.incoming {
            let next = flow.inner_incoming(focus, param).map_or(var, |[_, next]| self.like_param(param, next));
            self.out.assign(var, next);
        }
        let goes_on = self.test_of_words(test.condition, test.expected);
        self.out.jump(goes_on, entered.label);
        self.round.is_in_inner_loop = false;
        let trips = focus.graph[test.block].frequency / focus.graph[focus.header].frequency;
        (trips - 1.0).max(0.0) * cost::of_steps(&self.out.kernel, &self.out.kernel.steps[entered.step..])
    }
}
