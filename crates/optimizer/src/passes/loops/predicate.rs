//! Replaces a check that an evolving value is within invariant bounds by checks of its two ends, before the loop.
//!
//! The ends are true integers, computed in 64 bits. If both are within the bounds, so is everything between, and the
//! wrapping arithmetic in the loop has given those very numbers. Checks that differ by a constant become one, and
//! those that stamps or earlier tests prove are not made at all.
//!
//! A predicate that fails resumes the interpreter before the loop, which then throws in the right iteration, or does
//! not because the loop ends early. The site keeps its check in the loop from then on. See Würthinger, Wimmer and
//! Mössenböck, "Array Bounds Check Elimination for the Java HotSpot Client Compiler".

use classfile::{BasicType, BinaryOp};
use smallvec::SmallVec;

use super::focus::{Facts, Focus, Order, for_each_loop};
use super::hoist::{NEARLY_ALWAYS, SELDOM};
use super::induction::{Counter, Evolution};
use super::sum::Sum;
use crate::ir::{Block, Comparison, Graph, Op, Origin, Reason, Type, Value};
use crate::passes::Context;

/// After failures at this many sites, the loop's limit evidently says little about its indexes.
const MAX_FAILURES: usize = 3;

/// A guard that `low <= value <= high`.
struct Check {
    guard: Value,
    value: Evolution,
    low: Sum,
    high: Sum,
    is_unsigned: bool,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::InnerFirst, |focus| _ = predicate(focus));
}

fn predicate(focus: &mut Focus) -> Option<()> {
    let mut counter = focus.counter()?;
    let blocks = focus.own_blocks().into_iter().filter(|&block| is_typical(focus, block));
    let nodes: Vec<Value> = blocks.flat_map(|block| focus.graph[block].nodes.clone()).collect();
    let checks: Vec<Check> = nodes.into_iter().filter_map(|node| as_check(focus, node)).collect();
    let mut failures: Vec<Origin> =
        checks.first().map(|_| checks.iter().map(|check| focus.blame(check.guard)))?.collect();
    failures.retain(|&origin| !focus.may_assume(origin, Reason::LoopPredicate));
    failures.dedup();

    let facts = focus.facts();
    let span = span(focus, &mut counter, &facts)?;
    let mut predicates = Predicates { focus, counter, span, facts, needs: Vec::new() };
    let covered: Vec<Value> =
        checks.iter().filter_map(|check| predicates.cover(check, failures.len() < MAX_FAILURES)).collect();
    for (need, origin) in predicates.needs {
        focus.assume_not_negative(&need, origin, Reason::LoopPredicate);
    }
    discharge(focus, &covered);
    Some(())
}

/// Makes refinements of guards that what is now before the loop stands for.
pub fn discharge(focus: &mut Focus, covered: &[Value]) {
    if covered.is_empty() {
        return;
    }
    let witness = focus.emit().node(Op::Anchor, Type::Void, &[]);
    for &guard in covered {
        let node = &mut focus.graph[guard];
        (node.op, node.args) = match node.args.get(1) {
            Some(&subject) => (Op::Refine, [subject, witness][..].into()),
            None => (Op::Anchor, SmallVec::new()),
        };
        node.state = None;
    }
    focus.decide("range checks moved before the loop");
}

/// Not if a test of the counter keeps some iterations from the block, as in `if (i > 0) a[i - 1]`.
pub fn is_typical(focus: &Focus, block: Block) -> bool {
    let share = focus.graph[block].frequency / focus.graph[focus.header].frequency;
    let is_suspect = |condition: Value| match focus.is_invariant(condition) {
        true => share < NEARLY_ALWAYS,
        false => focus.graph[condition].args.iter().all(|&operand| focus.is_regular(operand)),
    };
    share >= SELDOM && !focus.controlling_conditions(block).any(is_suspect)
}

fn as_check(focus: &mut Focus, guard: Value) -> Option<Check> {
    let Op::Guard { expected, .. } = focus.graph[guard].op else { return None };
    let condition = &focus.graph[focus.graph.resolve(focus.graph[guard].args[0])];
    let (Op::Compare(comparison), &[left, right]) = (condition.op, &condition.args[..]) else { return None };
    let is_left = focus.is_invariant(right);
    let (value, bound) = if is_left { (left, right) } else { (right, left) };
    if focus.graph[bound].ty != Type::Int || !focus.is_invariant(bound) {
        return None;
    }
    let bound = Sum::exact(focus.graph, bound);
    let (low, high) = match (comparison, is_left, expected) {
        (Comparison::Below, true, true) => (Sum::constant(0), bound - Sum::constant(1)),
        (Comparison::Less, true, true) => (Sum::constant(i32::MIN), bound - Sum::constant(1)),
        (Comparison::Less, true, false) => (bound, Sum::constant(i32::MAX)),
        (Comparison::Less, false, true) => (bound + Sum::constant(1), Sum::constant(i32::MAX)),
        (Comparison::Less, false, false) => (Sum::constant(i32::MIN), bound),
        _ => return None,
    };
    Some(Check { guard, value: focus.evolution(value)?, low, high, is_unsigned: comparison == Comparison::Below })
}

/// At least the distance from the first count to the last, and less than a step more. A `long` counter is first
/// assumed to stay within the `int`s, as one that is an index does.
fn span(focus: &mut Focus, counter: &mut Counter, facts: &Facts) -> Option<Sum> {
    if counter.ty == Type::Int {
        let extent = focus.extent(counter, facts, true)?;
        return Some((extent.last - extent.first) * counter.direction);
    }
    let [initial, _] = focus.incoming(counter.param).filter(|_| focus.may_assume(focus.origin(), Reason::LoopLimit))?;
    let first = focus.emit().binary_with(BinaryOp::Add, initial, counter.offset);
    let step = counter.step.emit(&mut focus.emit(), Type::Long);
    let [first, step, limit] = [first, step, counter.limit].map(|wide| {
        let narrow = focus.emit().convert(BasicType::Int, wide);
        if !focus.is_narrow(wide) {
            let again = focus.emit().convert(BasicType::Long, narrow);
            let fits = focus.emit().compare(Comparison::Equal, again, wide);
            focus.assume(fits, true, focus.origin(), Reason::LoopLimit);
        }
        Sum::term(focus.graph, narrow)
    });
    let span = (limit - first) * counter.direction - Sum::constant(!counter.is_inclusive);
    for need in [span.clone(), step.clone() * counter.direction - Sum::constant(1)] {
        focus.assume_not_negative(&need, focus.origin(), Reason::LoopLimit);
    }
    counter.step = step;
    Some(span)
}

struct Predicates<'a, 'b> {
    focus: &'a mut Focus<'b>,
    counter: Counter,
    span: Sum,
    facts: Facts,
    /// Sums that must not be negative, each with the site that is closest to failing.
    needs: Vec<(Sum, Origin)>,
}

impl Predicates<'_, '_> {
    /// Returns the guard if the predicates now stand for it.
    fn cover(&mut self, check: &Check, may_guard: bool) -> Option<Value> {
        let generous = self.generous_needs(check).map(|needs| self.unproved(needs));
        let is_tight = self.counter.step.as_constant().is_none_or(|step| step.abs() == 1);
        let needs = match generous {
            Some(needs) if needs.is_empty() || is_tight => needs,
            _ => self.tight_needs(check).map(|needs| self.unproved(needs))?,
        };
        let origin = self.focus.blame(check.guard);
        let is_possible = |need: &Sum| need.is_modest() && need.max(self.focus.graph) >= 0;
        let may_assume = may_guard && self.focus.may_assume(origin, Reason::LoopPredicate);
        if !(needs.is_empty() || (may_assume && needs.iter().all(is_possible))) {
            return None;
        }
        for need in needs {
            match self.needs.iter_mut().find(|other| other.0.terms == need.terms) {
                Some(other) if other.0.constant <= need.constant => {}
                Some(other) => *other = (need, origin),
                None => self.needs.push((need, origin)),
            }
        }
        Some(check.guard)
    }

    fn unproved(&self, mut needs: Vec<Sum>) -> Vec<Sum> {
        needs.retain(|need| !self.facts.prove(self.focus.graph, need));
        needs
    }

    /// For a value that moves by a multiple of the counter's step: as if the counter went right up to its limit.
    fn generous_needs(&self, check: &Check) -> Option<Vec<Sum>> {
        let stride = self.counter.step.clone() * self.counter.direction;
        let ratio = match (check.value.step.as_constant(), stride.as_constant()) {
            (Some(step), Some(stride)) => (step % stride == 0 && step.abs() <= 1 << 16).then(|| step / stride),
            _ => [1, -1].into_iter().find(|&ratio| stride.clone() * ratio == check.value.step),
        }?;
        Some(check.needs(check.value.first.clone() + self.span.clone() * ratio, ratio > 0))
    }

    /// From the number of iterations.
    fn tight_needs(&mut self, check: &Check) -> Option<Vec<Sum>> {
        let (stride, mut emit) = (self.counter.step.as_constant()?.abs(), self.focus.emit());
        let span = self.span.emit(&mut emit, Type::Long);
        let repeats = match stride.count_ones() {
            1 => emit.binary_with(BinaryOp::Shr, span, stride.trailing_zeros().into()),
            _ => emit.binary_with(BinaryOp::Div, span, stride),
        };
        let first = check.value.first.clone();
        if let Some(step) = check.value.step.as_constant().filter(|step| step.abs() <= 1 << 16) {
            return Some(check.needs(first + Sum::term(emit.graph, repeats) * step, step > 0));
        }
        // Fewer than 2^32 steps of at most 2^31 from an index: that and the bounds still fit in 64 bits.
        let step = check.value.step.emit(&mut emit, Type::Int);
        let (step, start) = (emit.convert(BasicType::Long, step), first.emit(&mut emit, Type::Long));
        let distance = emit.binary(BinaryOp::Mul, repeats, step);
        let last = emit.binary(BinaryOp::Add, start, distance);
        let last = Sum::term(emit.graph, last);
        check.is_unsigned.then(|| [check.needs(last.clone(), true), check.needs(last, false)].concat())
    }
}

impl Check {
    fn needs(&self, last: Sum, is_rising: bool) -> Vec<Sum> {
        let first = self.value.first.clone();
        let (least, most) = if is_rising { (first, last) } else { (last, first) };
        vec![least - self.low.clone(), self.high.clone() - most]
    }
}
