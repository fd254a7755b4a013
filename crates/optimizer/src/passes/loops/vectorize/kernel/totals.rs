//! What rounds carry on to the next: totals, hashes and previous values. Lanes are combined after the last round.

use classfile::BasicType::{self, Byte, Double, Float, Int, Long, Short};
use classfile::BinaryOp;

use super::values::{integer_lane, stored_lane, wider};
use super::{Input, Output, Writer};
use crate::ir::kernel::{Fold, Lanes, Operation, Shape, Var};
use crate::ir::{Function, Op, Range, Value};
use crate::passes::loops::vectorize::analysis::carried::{Carried, Term, Total};
use crate::passes::loops::vectorize::obstacle::Obstacle;

/// Some of a total's terms, gathered in lanes or in a word.
pub struct Share {
    param: Value,
    weight: Weight,
    turn: i64,
    var: Var,
}

/// How a share counts in the total.
#[derive(Clone, Copy, PartialEq)]
struct Weight {
    shape: Shape,
    factor: i64,
    is_signed: bool,
}

fn power(factor: i64, exponent: i64) -> i64 {
    factor.wrapping_pow(exponent as u32)
}

impl Writer<'_, '_> {
    fn identity(&mut self, fold: Fold, shape: Shape) -> Var {
        let (lane, sign) = (shape.lanes().map_or(Long, |lanes| lanes.ty), if fold == Fold::Min { 1.0 } else { -1.0 });
        let bits = match (fold, lane) {
            (_, Float) => (f32::INFINITY * sign).to_bits().into(),
            (_, Double) => (f64::INFINITY * f64::from(sign)).to_bits() as i64,
            (Fold::Min, _) => Range::of(lane).max,
            (Fold::Max, _) => Range::of(lane).min,
            _ => -i64::from(fold == Fold::And),
        };
        self.out.constant(shape, |_| bits)
    }

    /// It starts as the parameter does in every lane, or as a hash does in the last.
    fn state(&mut self, param: Value, is_hash: bool) -> Var {
        if let Some(&known) = self.states.get(&param) {
            return known;
        }
        let (first, lane, last) = (self.input(Input::First(param)), self.own_lane(param), self.out.lanes as usize - 1);
        let mut initial = self.splat(first, lane);
        if is_hash {
            let (is_last, zeros) = (self.constant_mask(lane, |at| at == last), self.out.constant_like(initial, 0));
            initial = self.blend(Some(is_last), initial, zeros);
        }
        *self.states.entry(param).or_insert(self.out.variable(initial))
    }

    pub(super) fn cursor(&mut self, param: Value) -> Var {
        let first = self.input(Input::First(param));
        *self.states.entry(param).or_insert_with(|| self.out.variable(first))
    }

    fn next_of(&self, param: Value) -> Value {
        self.focus.incoming(param).map_or(param, |[_, next]| next)
    }

    /// Each lane gets the one so far before it, and the first ones get those of `filler`.
    fn shifted(&mut self, filler: Var, vector: Var, distance: u32) -> Var {
        let pick = |lane: u32| lane.checked_sub(distance).map_or((0, lane), |from| (1, from));
        self.out.assemble(&[filler, vector], &(0..self.out.lanes).map(pick).collect::<Vec<_>>())
    }

    /// The round's last lane, in all of them.
    fn last_of(&mut self, vector: Var) -> Var {
        let Some(size) = self.round.size else {
            return self.out.assemble(&[vector], &vec![(0, self.out.lanes - 1); self.out.lanes as usize]);
        };
        let last = self.out.binary_with(BinaryOp::Add, size, -1);
        let last = self.splat(last, integer_lane(self.out.lane_of(vector).size()));
        self.out.apply(Operation::Permute, &[vector, last])
    }

    /// A parameter of the header that is no counter, in lanes of its own type.
    pub(super) fn carried_vector(&mut self, param: Value) -> Var {
        if let Some(&known) = self.round.sources.get(&param) {
            return known;
        }
        let (kind, shape) =
            (self.body.carried.iter().find(|it| it.0 == param), self.out.vector_of(self.own_lane(param)));
        let is_circular = self.round.running.insert(param, None).is_some();
        // Within the inner loop, the values that it will end with are not there yet.
        let vector = match kind.map(|carried| &carried.1).filter(|_| !is_circular && !self.round.is_in_inner_loop) {
            Some(Carried::Previous) => {
                let (before, next) = (self.state(param, false), self.own_vector(self.next_of(param)));
                self.shifted(before, next, 1)
            }
            Some(Carried::Total(total)) if total.is_running && total.cast.is_none() => {
                let (totals, identity) = (self.run_up(total, shape), self.identity(total.fold, shape));
                self.round.running.insert(param, Some(totals));
                let (before, earlier) = (self.state(param, false), self.shifted(identity, totals, 1));
                self.out.apply(total.fold.operation(), &[before, earlier])
            }
            _ => self.out.fail(Obstacle::Carried, shape),
        };
        self.round.sources.insert(param, vector);
        vector
    }

    /// The total of the round's terms up to each lane, as in Hillis and Steele, "Data Parallel Algorithms".
    fn run_up(&mut self, total: &Total, shape: Shape) -> Var {
        let (identity, mut totals) = (self.identity(total.fold, shape), None);
        for term in &total.terms {
            let (mask, mut vector) = (self.all_hold(&term.conditions), self.own_vector(term.value));
            if term.is_subtracted {
                vector = self.out.apply(Operation::Function(Function::Negate), &[vector]);
            }
            let vector = self.blend(mask, vector, identity);
            totals = Some(totals.map_or(vector, |others| self.out.apply(total.fold.operation(), &[others, vector])));
        }
        (0..self.out.lanes.ilog2()).fold(totals.unwrap_or(identity), |totals, level| {
            let earlier = self.shifted(identity, totals, 1 << level);
            self.out.apply(total.fold.operation(), &[totals, earlier])
        })
    }

    /// Ends a round. The states change only once nothing needs them as they were.
    pub(super) fn carry_on(&mut self) {
        let mut changes = Vec::new();
        for &(param, ref kind) in &self.body.carried {
            self.out.credit = Some(self.next_of(param)).filter(|&next| !self.focus.is_invariant(next));
            match kind {
                Carried::Counter | Carried::Chosen => {}
                Carried::Cursor(conditions) => {
                    let (before, moves) = (self.cursor(param), self.all_hold(conditions));
                    let moved = self.count_among_active(moves);
                    changes.push((before, self.out.binary(BinaryOp::Add, before, moved)));
                }
                Carried::Previous => {
                    let next = self.own_vector(self.next_of(param));
                    changes.push((self.state(param, false), self.last_of(next)));
                }
                Carried::Polynomial(factor) => changes.push((self.state(param, true), self.hash(param, *factor))),
                Carried::Total(total) if total.is_running => {
                    let (own, before) = (self.carried_vector(param), self.state(param, false));
                    let gain = self.last_of(self.round.running.get(&param).copied().flatten().unwrap_or(own));
                    changes.push((before, self.out.apply(total.fold.operation(), &[before, gain])));
                }
                Carried::Total(total) => total.terms.iter().for_each(|term| self.add_term(param, total, term)),
            }
        }
        self.out.credit = None;
        self.choose();
        changes.into_iter().for_each(|(state, next)| self.out.assign(state, next));
    }

    /// Each lane hashes its own iterations. After a partial round they turn, so that the last lane has the latest.
    fn hash(&mut self, param: Value, factor: i64) -> Var {
        let (before, lanes, known) = (self.state(param, true), i64::from(self.out.lanes), self.round.clone());
        let zeros = self.out.constant_like(before, 0);
        self.round.sources.insert(param, zeros);
        let added = self.own_vector(self.next_of(param));
        // Nothing that took the hash for zero may be used again, not even another parameter's lanes.
        self.round = known;
        let scaled = self.out.binary_with(BinaryOp::Mul, before, power(factor, lanes));
        let after = self.out.binary(BinaryOp::Add, scaled, added);
        let Some(size) = self.round.size else { return after };
        let (after, lane) = (self.blend(self.round.active, after, before), self.own_lane(param));
        let (numbers, turn) = (self.lane_numbers(lane), self.splat(size, lane));
        let order = self.out.binary(BinaryOp::Add, numbers, turn);
        let order = self.out.binary_with(BinaryOp::And, order, lanes - 1);
        self.out.apply(Operation::Permute, &[after, order])
    }

    fn add_term(&mut self, param: Value, total: &Total, term: &Term) {
        let conditional = self.all_hold(&term.conditions);
        let (mask, sign) = (self.among_active(conditional), if term.is_subtracted { -1 } else { 1 });
        let constant =
            self.focus.graph.as_integer(term.value).filter(|_| total.fold == Fold::Add && conditional.is_some());
        let (part, mask, factor, is_signed) = if let Some(constant) = constant {
            (self.count_among_active(conditional), None, constant.wrapping_mul(sign), true)
        } else if total.fold == Fold::Add
            && total.cast.is_none()
            && let Some(sums) = self.sums_of_neighbours(term.value, mask, self.own_lane(param))
        {
            (sums, None, sign, true)
        } else {
            let (lane, is_signed) = self.gathering_lane(total, term);
            (self.vector(term.value, lane), mask, sign, is_signed)
        };
        let (weight, turn) = (
            Weight { shape: self.out.shape(part), factor, is_signed },
            self.round.turn % if self.focus.graph[param].ty.is_floating() { 4 } else { 2 },
        );
        let known = self.shares.iter().find(|share| (share.param, share.weight, share.turn) == (param, weight, turn));
        let var = known.map(|share| share.var).unwrap_or_else(|| {
            let identity = self.identity(total.fold, weight.shape);
            let var = self.out.variable(identity);
            self.shares.push(Share { param, weight, turn, var });
            var
        });
        let grown = self.out.apply(total.fold.operation(), &[var, part]);
        let grown = self.blend(mask, grown, var);
        self.out.assign(var, grown);
    }

    /// Narrow lanes will do unless a sum can overflow them, or their identity could be taken for a term.
    fn gathering_lane(&self, total: &Total, term: &Term) -> (BasicType, bool) {
        let snug = match total.fold {
            _ if total.cast.is_some() => total.cast.map(|to| (wider(stored_lane(to), self.narrowest_lane()), true)),
            Fold::Or | Fold::Xor => self.snug_lane(&[term.value], true),
            Fold::And | Fold::Min | Fold::Max if term.conditions.is_empty() => self.snug_lane(&[term.value], false),
            _ => None,
        };
        snug.unwrap_or((self.own_lane(term.value), true))
    }

    /// Fewer and wider lanes with the same sum as the value has where the mask holds.
    fn sums_of_neighbours(&mut self, value: Value, mask: Option<Var>, total: BasicType) -> Option<Var> {
        let (graph, count) = (&*self.focus.graph, self.out.lanes);
        let operands = |value: Value, op: Op| {
            let node = Some(&graph[graph.base(value)]).filter(|node| node.op == op)?;
            Some([node.args[0], node.args[node.args.len() - 1]])
        };
        let is_unsigned_byte = |value: Value| graph.range(graph.base(value)).is_within(Range::new(0, 255));
        let narrowest = Some(self.narrowest_lane()).filter(|_| self.supports(Operation::SumOfDistances, Long))?;
        if let Some([bits, _]) = operands(value, Op::Function(Function::BitCount))
            && self.own_lane(bits) == Long
        {
            let bits = self.own_vector(bits);
            let (counts, zeros) =
                (self.out.apply(Operation::Function(Function::BitCount), &[bits]), self.out.constant_like(bits, 0));
            return Some(self.blend(mask, counts, zeros));
        }
        if narrowest == Byte {
            let difference =
                operands(value, Op::Function(Function::Abs)).and_then(|it| operands(it[0], Op::Binary(BinaryOp::Sub)));
            let zeros = self.out.constant(self.out.vector_of(Byte), |_| 0);
            let ([a, b], bias) = match difference.filter(|sides| sides.iter().copied().all(is_unsigned_byte)) {
                Some(sides) => (sides.map(|side| self.vector(side, Byte)), 0),
                None if is_unsigned_byte(value) => ([self.vector(value, Byte), zeros], 0),
                None if self.snug_lane(&[value], false)?.0 == Byte => ([self.vector(value, Byte), zeros], 128),
                None => return None,
            };
            let a = self.blend(mask, a, b);
            let (a, shape) =
                (self.out.binary_with(BinaryOp::Xor, a, bias), Shape::Vector(Lanes { ty: Long, count: count / 8 }));
            let sums = self.out.compute(shape, Operation::SumOfDistances, &[a.into(), b.into()]);
            return Some(self.out.binary_with(BinaryOp::Add, sums, -8 * bias));
        }
        let is_short = |values: &[Value]| total == Int && self.snug_lane(values, false) == Some((Short, true));
        let [a, b] = match operands(value, Op::Binary(BinaryOp::Mul)).filter(|sides| is_short(sides)) {
            Some(sides) => sides.map(|side| self.vector(side, Short)),
            None if is_short(&[value]) => {
                [self.vector(value, Short), self.out.constant(self.out.vector_of(Short), |_| 1)]
            }
            None => return None,
        };
        let (zeros, shape) = (self.out.constant_like(a, 0), Shape::Vector(Lanes { ty: Int, count: count / 2 }));
        let a = self.blend(mask, a, zeros);
        Some(self.out.compute(shape, Operation::SumOfProducts, &[a.into(), b.into()]))
    }

    pub(super) fn outputs(&mut self) -> Vec<Output> {
        let (body, chosen) = (self.body, self.chosen());
        let output = |&(param, ref kind): &(Value, Carried)| match kind {
            Carried::Counter => Output::Counted,
            Carried::Chosen => chosen[&param],
            Carried::Cursor(_) => Output::Whole(self.result(self.states[&param])),
            Carried::Total(total) if !total.is_running => {
                let word = self.in_place_of(self.next_of(param), |writer| writer.total_of_shares(param, total.fold));
                Output::Partial(self.result(word))
            }
            &Carried::Polynomial(factor) => {
                let (state, last) = (self.states[&param], i64::from(self.out.lanes) - 1);
                let weights = self.out.constant(self.out.shape(state), |lane| power(factor, last - lane));
                let weighted = self.out.binary(BinaryOp::Mul, state, weights);
                let word = self.out.word_of(Operation::Reduce(Fold::Add), weighted);
                Output::Whole(self.result(word))
            }
            Carried::Total(_) | Carried::Previous => {
                let word = self.out.word_of(Operation::FirstLane, self.states[&param]);
                Output::Whole(self.result(word))
            }
        };
        body.carried.iter().map(output).collect()
    }

    fn total_of_shares(&mut self, param: Value, fold: Fold) -> Var {
        let mut alike: Vec<(Weight, Var)> = Vec::new();
        for share in self.shares.iter().filter(|share| share.param == param) {
            match alike.iter_mut().find(|other| other.0 == share.weight) {
                Some(other) => other.1 = self.out.apply(fold.operation(), &[other.1, share.var]),
                None => alike.push((share.weight, share.var)),
            }
        }
        let mut total = None;
        for (weight, mut word) in alike {
            if let Shape::Vector(lanes) = weight.shape {
                word = self.out.word_of(Operation::Reduce(fold), word);
                if weight.is_signed && !lanes.is_floating() && lanes.ty != Long {
                    word = self.out.word_of(Operation::Extend(lanes.ty), word);
                } else if !weight.is_signed {
                    word = self.out.binary_with(BinaryOp::And, word, (1 << (8 * lanes.ty.size())) - 1);
                }
            }
            let word = self.out.binary_with(BinaryOp::Mul, word, weight.factor);
            total = Some(total.map_or(word, |others| self.out.apply(fold.operation(), &[others, word])));
        }
        total.unwrap_or_else(|| self.out.fail(Obstacle::Carried, Shape::Word))
    }
}
