//! Induction variables and counted loops.
//!
//! An integer *evolves* if it is `first + n × step` in iteration `n`, with both invariant and the arithmetic wrapping:
//! an affine chain of recurrences, as in Bachmann, Wang and Zima, "Chains of Recurrences". Wrapping makes that true of
//! any sum or product of evolving and invariant values, with no thought for overflow. Whoever needs true integers
//! checks the two ends in 64 bits.
//!
//! A loop is *counted* if its last test compares an evolving value with an invariant limit.

use classfile::{BasicType, BinaryOp};

use super::focus::{Facts, Focus};
use super::sum::Sum;
use crate::fold::Emitter;
use crate::ir::{Block, Comparison, Op, Range, Reason, Type, Value};

/// A larger step leaves too few iterations to matter.
const MAX_STEP: i128 = 1 << 16;
/// How many multiplications an evolution looks through.
const MAX_DEPTH: u32 = 2;

/// Of an `int`. Each sum has the right low 32 bits, and only `int`s as terms.
#[derive(Clone, Debug)]
pub struct Evolution {
    pub first: Sum,
    pub step: Sum,
}

/// The count is `param + offset`. The loop goes round again if `count + step` is still short of the limit.
#[derive(Clone, Debug)]
pub struct Counter {
    pub ty: Type,
    pub param: Value,
    pub offset: i64,
    pub step: Sum,
    /// 1 or -1: the sign that the step must have for the loop to end without overflow.
    pub direction: i64,
    pub limit: Value,
    /// Whether a count that equals the limit is still short of it.
    pub is_inclusive: bool,
    /// `count + step`.
    pub tested: Value,
}

/// The counts of the first iteration and, at the furthest, of the last.
pub struct Extent {
    pub first: Sum,
    pub last: Sum,
}

impl Focus<'_> {
    /// What each iteration adds to a parameter of the header.
    pub fn step_of(&self, param: Value) -> Option<Sum> {
        let [_, next] = self.incoming(param).filter(|_| self.graph[param].ty.is_integer())?;
        let step = Sum::wrapping(self.graph, next) - Sum::term(self.graph, param);
        (step != Sum::default() && step.terms.iter().all(|term| self.is_invariant(term.0))).then_some(step)
    }

    /// What each iteration adds to a sum, if all that varies in it are parameters with steps.
    pub fn step_of_sum(&self, sum: &Sum) -> Option<Sum> {
        let mut varying = sum.terms.iter().filter(|term| !self.is_invariant(term.0));
        varying.try_fold(Sum::default(), |total, &(term, factor)| Some(total + self.step_of(term)? * factor))
    }

    pub fn at_first_iteration(&self, sum: &Sum) -> Sum {
        sum.substituted(self.graph, |term| Some(self.incoming(term)?[0]))
    }

    /// Whether a value is invariant, or moves in steps.
    pub fn is_regular(&self, value: Value) -> bool {
        self.is_invariant(value)
            || (self.graph[value].ty.is_integer() && self.step_of_sum(&Sum::wrapping(self.graph, value)).is_some())
    }

    /// The array and the index of a load or a store of an element.
    pub fn element_of(&self, node: Value) -> Option<[Value; 2]> {
        let node = &self.graph[node];
        let (Op::Load(access) | Op::Store { access, .. }) = node.op else { return None };
        access.location.is_element().then(|| [0, 1].map(|at| self.graph.resolve(node.args[at])))
    }

    /// The array and the index of an access that moves on by one element in each iteration.
    pub fn unit_stride(&self, node: Value) -> Option<(Value, Sum)> {
        let [array, index] = self.element_of(node)?;
        let index = Sum::wrapping(self.graph, index);
        (self.is_invariant(array) && self.step_of_sum(&index)? == Sum::constant(1)).then_some((array, index))
    }

    /// It may leave products in the preheader.
    pub fn evolution(&mut self, value: Value) -> Option<Evolution> {
        (self.graph[value].ty == Type::Int).then(|| self.evolve(value, MAX_DEPTH)).flatten()
    }

    fn evolve(&mut self, value: Value, depth: u32) -> Option<Evolution> {
        let sum = Sum::wrapping(self.graph, value);
        let (mut first, mut step) = (Sum::constant(sum.constant), Sum::default());
        for (term, factor) in sum.terms {
            let part = self.evolve_term(term, depth)?;
            (first, step) = (first + part.first * factor, step + part.step * factor);
        }
        let (first, step) = (self.in_ints(first), self.in_ints(step));
        (first.is_modest() && step.is_modest()).then_some(Evolution { first, step })
    }

    fn evolve_term(&mut self, term: Value, depth: u32) -> Option<Evolution> {
        if self.is_invariant(term) {
            return Some(Evolution { first: Sum::term(self.graph, term), step: Sum::default() });
        }
        if let Some([initial, _]) = self.incoming(term) {
            return Some(Evolution { first: Sum::exact(self.graph, initial), step: self.step_of(term)? });
        }
        let node = &self.graph[term];
        let (Op::Binary(BinaryOp::Mul), Type::Int, &[a, b]) = (node.op, node.ty, &node.args[..]) else { return None };
        let (a, b) = (self.graph.base(a), self.graph.base(b));
        let (varying, factor) = [(a, b), (b, a)].into_iter().find(|&(_, factor)| self.is_invariant(factor))?;
        let inner = self.evolve(varying, depth.checked_sub(1)?)?;
        let [first, step] = [inner.first, inner.step].map(|sum| {
            let value = sum.emit(&mut self.emit(), Type::Int);
            let product = self.emit().binary(BinaryOp::Mul, value, factor);
            Sum::term(self.graph, product)
        });
        Some(Evolution { first, step })
    }

    fn in_ints(&mut self, sum: Sum) -> Sum {
        let mut narrow = Sum::constant(sum.constant);
        for (term, factor) in sum.terms {
            let term = self.emit().convert(BasicType::Int, term);
            narrow = narrow + Sum::term(self.graph, term) * factor;
        }
        narrow.wrapped(Type::Int)
    }

    /// The block whose branch either leaves the loop or goes to a latch that does nothing but poll.
    pub fn bottom_test(&self) -> Option<Block> {
        let graph = &*self.graph;
        let is_idle =
            graph[self.latch].nodes.iter().all(|&node| matches!(graph[node].op, Op::Poll | Op::Anchor | Op::Refine));
        let &[test] = self.cfg.predecessors(self.latch) else { return None };
        let leaves = graph[test].successors.iter().any(|&to| !self.contains(to));
        let is_own = self.loops.innermost(test) == Some(self.id);
        (is_idle && is_own && leaves && graph.end(test).op == Op::Branch).then_some(test)
    }

    pub fn counter(&self) -> Option<Counter> {
        let test = self.bottom_test()?;
        self.counter_of(self.graph.end(test).args[0], self.graph[test].successors[0] == self.latch)
    }

    /// The counter of a loop that goes on while the condition has this outcome.
    pub fn counter_of(&self, condition: Value, goes_on: bool) -> Option<Counter> {
        let (graph, node) = (&*self.graph, &self.graph[self.graph.resolve(condition)]);
        let (Op::Compare(comparison), &[left, right]) = (node.op, &node.args[..]) else { return None };
        let (left, right) = (graph.resolve(left), graph.resolve(right));
        let is_left = self.is_invariant(right);
        let (tested, limit) = if is_left { (left, right) } else { (right, left) };
        let ty = graph[tested].ty;
        if !ty.is_integer() || !self.is_invariant(limit) {
            return None;
        }
        let sum = Sum::wrapping(graph, tested);
        let &(param, _) = sum.terms.iter().find(|term| !self.is_invariant(term.0) && graph[term.0].ty == ty)?;
        let step = self.step_of(param).filter(|step| step.constant.abs() <= MAX_STEP)?;
        let offset = (sum - Sum::term(graph, param) - step.clone()).wrapped(ty).as_constant()?;
        let (direction, is_inclusive) = match comparison {
            Comparison::Less => (if is_left == goes_on { 1 } else { -1 }, !goes_on),
            // It differs from the limit for as long as it is short of it, which is all that anyone relies on.
            Comparison::Equal if !goes_on => (step.as_constant().filter(|step| step.abs() == 1)?, false),
            _ => return None,
        };
        let is_sensible = step.as_constant().is_none_or(|step| step.signum() == direction);
        is_sensible.then_some(Counter { ty, param, offset, step, direction, limit, is_inclusive, tested })
    }

    /// The counts that the loop runs through, if it can be shown or assumed that it starts short of its limit and
    /// gets there without overflow. Only `int` counters are worth a guard, and only if `may_guard`.
    pub fn extent(&mut self, counter: &Counter, facts: &Facts, may_guard: bool) -> Option<Extent> {
        let [initial, _] = self.incoming(counter.param)?;
        let first = self.emit().binary_with(BinaryOp::Add, initial, counter.offset);
        let step = counter.step.emit(&mut self.emit(), counter.ty);
        let [first, step, limit] = [first, step, counter.limit].map(|value| Sum::exact(self.graph, value));
        let (direction, full) = (counter.direction, Range::full(counter.ty));
        let last = limit - Sum::constant(if counter.is_inclusive { 0 } else { direction });
        let edge = Sum::constant(if direction > 0 { full.max } else { full.min });
        let needs = [
            (last.clone() - first.clone()) * direction,
            step.clone() * direction - Sum::constant(1),
            (edge - last.clone() - step) * direction,
        ];
        for need in needs {
            if !facts.prove(self.graph, &need) {
                let is_narrow = need.terms.iter().all(|term| self.is_narrow(term.0)) && need.is_modest();
                let is_possible = need.max(self.graph) >= 0 && need.constant.abs() < 1 << 48;
                if !(may_guard && is_narrow && is_possible && self.may_assume(self.origin(), Reason::LoopLimit)) {
                    return None;
                }
                self.assume_not_negative(&need, self.origin(), Reason::LoopLimit);
            }
        }
        Some(Extent { first, last })
    }

    pub fn is_narrow(&self, value: Value) -> bool {
        self.graph.range(value).is_within(Range::full(Type::Int))
    }
}

impl Counter {
    /// The condition that `a` comes before `b` in the direction of counting.
    pub fn precedes(&self, emit: &mut Emitter, a: Value, b: Value) -> Value {
        if self.direction > 0 { emit.compare(Comparison::Less, a, b) } else { emit.compare(Comparison::Less, b, a) }
    }
}
