//! Each lane makes a [`Choice`] among its own iterations, and one lane wins after the last round.

use classfile::BasicType::Int;
use classfile::BinaryOp;
use rustc_hash::FxHashMap;

use super::values::integer_lane;
use super::{Input, Output, Writer};
use crate::ir::kernel::{Fold, Operation, Relation, Var};
use crate::ir::{Function, Value};
use crate::passes::loops::vectorize::analysis::choices::Choice;

pub struct Chooser {
    /// The number of the iteration that each lane took last, or -1.
    iterations: Var,
    best: Option<Var>,
    /// For each member: what it took, unless that follows from the iteration's number or is the key.
    taken: Vec<Option<Var>>,
}

impl Writer<'_, '_> {
    fn chooser(&mut self, choice: &Choice) -> Chooser {
        let none = self.out.constant(self.out.vector_of(Int), |_| -1);
        let best = choice.key.as_ref().map(|key| {
            let first = self.input(Input::First(key.best));
            let first = self.splat(first, self.own_lane(key.best));
            self.out.variable(first)
        });
        let taken = |&(_, value): &(Value, Value)| {
            let is_key = choice.key.as_ref().is_some_and(|key| key.candidate == value);
            (!is_key && !self.body.lines.is_early(self.focus, value)).then(|| {
                let zeros = self.out.constant(self.out.vector_of(self.own_lane(value)), |_| 0);
                self.out.variable(zeros)
            })
        };
        let taken = choice.members.iter().map(taken).collect();
        Chooser { iterations: self.out.variable(none), best, taken }
    }

    pub(super) fn choose(&mut self) {
        let (body, mut choosers) = (self.body, std::mem::take(&mut self.choosers));
        choosers.extend(body.choices[choosers.len()..].iter().map(|choice| self.chooser(choice)));
        for (choice, chooser) in body.choices.iter().zip(&choosers) {
            let allowed = self.all_hold(&choice.conditions);
            let mut takes = self.among_active(allowed);
            if let Some((key, best)) = choice.key.as_ref().zip(chooser.best) {
                let candidate = self.own_vector(key.candidate);
                let [low, high] = if key.wants_least { [candidate, best] } else { [best, candidate] };
                let is_better =
                    self.compare(if key.takes_ties { Relation::LessOrEqual } else { Relation::Less }, low, high);
                // The best so far need not wait for the comparison.
                let (fold, is_plain) = (if key.wants_least { Fold::Min } else { Fold::Max }, takes.is_none());
                takes = Some(self.restrict(is_better, takes));
                let next = if is_plain && self.focus.graph[key.best].ty.is_integer() {
                    self.out.apply(fold.operation(), &[best, candidate])
                } else if is_plain && !key.takes_ties && self.supports(Operation::Prefer(fold), self.own_lane(key.best))
                {
                    self.out.apply(Operation::Prefer(fold), &[candidate, best])
                } else {
                    self.blend(takes, candidate, best)
                };
                self.out.assign(best, next);
            }
            let (first, numbers) = (self.iteration(), self.lane_numbers(Int));
            let first = self.splat(first, Int);
            let iterations = self.out.binary(BinaryOp::Add, first, numbers);
            self.take(takes, iterations, chooser.iterations);
            for (member, var) in choice.members.iter().zip(&chooser.taken).filter_map(|(it, var)| Some((it, (*var)?))) {
                let value = self.own_vector(member.1);
                self.take(takes, value, var);
            }
        }
        self.choosers = choosers;
    }

    fn take(&mut self, mask: Option<Var>, value: Var, var: Var) {
        let next = self.blend(mask, value, var);
        self.out.assign(var, next);
    }

    pub(super) fn chosen(&mut self) -> FxHashMap<Value, Output> {
        let mut outputs = FxHashMap::default();
        for (choice, chooser) in self.body.choices.iter().zip(std::mem::take(&mut self.choosers)) {
            let (winner, extreme) = self.winner(choice, &chooser);
            let iteration = self.result(winner);
            for (&(param, source), taken) in choice.members.iter().zip(chooser.taken) {
                let is_key = choice.key.as_ref().is_some_and(|key| key.candidate == source);
                let word = match taken.or(chooser.best.filter(|_| is_key)) {
                    // Zeros of both signs are equal keys.
                    _ if is_key && self.focus.graph[source].ty.is_integer() => extreme,
                    lanes => lanes.map(|lanes| self.lane_with(lanes, chooser.iterations, winner)),
                };
                outputs.insert(param, Output::Chosen { iteration, source, result: word.map(|word| self.result(word)) });
            }
        }
        outputs
    }

    /// The chosen iteration, or -1, and its key.
    fn winner(&mut self, choice: &Choice, chooser: &Chooser) -> (Var, Option<Var>) {
        let Some((key, best)) = choice.key.as_ref().zip(chooser.best) else {
            return (self.out.word_of(Operation::Reduce(Fold::Max), chooser.iterations), None);
        };
        let extreme = self.out.word_of(Operation::Reduce(if key.wants_least { Fold::Min } else { Fold::Max }), best);
        let extremes = self.splat(extreme, self.out.lane_of(best));
        let (ties, none) =
            (self.compare(Relation::Equal, best, extremes), self.out.constant_like(chooser.iterations, -1));
        let tied = self.blend(Some(ties), chooser.iterations, none);
        // With its sign turned, -1 comes after every iteration.
        let (turn, fold) = if key.takes_ties { (0, Fold::Max) } else { (i32::MIN.into(), Fold::Min) };
        let ranks = self.out.binary_with(BinaryOp::Xor, tied, turn);
        let rank = self.out.word_of(Operation::Reduce(fold), ranks);
        (self.out.binary_with(BinaryOp::Xor, rank, turn), Some(extreme))
    }

    fn lane_with(&mut self, values: Var, iterations: Var, iteration: Var) -> Var {
        let (wanted, shape) =
            (self.splat(iteration, Int), self.out.vector_of(integer_lane(self.out.lane_of(values).size())));
        let (is_wanted, zeros) = (self.compare(Relation::Equal, iterations, wanted), self.out.constant(shape, |_| 0));
        let bits = self.out.compute(shape, Operation::Function(Function::Reinterpret), &[values.into()]);
        let only = self.blend(Some(is_wanted), bits, zeros);
        self.out.word_of(Operation::Reduce(Fold::Or), only)
    }
}
