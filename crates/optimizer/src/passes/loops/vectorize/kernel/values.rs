//! Translates the scalar values of a loop into vectors, on demand.
//!
//! Java computes in `int`s what it keeps in bytes, so each user says how many low bits it wants, and a value is
//! computed in the narrowest lanes that give those bits, or that hold its whole range.

use classfile::BasicType::{self, Byte, Int, Long, Short};
use classfile::BinaryOp;

use super::{Input, Writer};
use crate::ir::kernel::{Operation, Var};
use crate::ir::{Constant, Op, Range, Value};
use crate::passes::loops::vectorize::obstacle::Obstacle;

const INTEGER_LANES: [BasicType; 4] = [Byte, Short, Int, Long];

pub fn integer_lane(size: u32) -> BasicType {
    INTEGER_LANES[size.ilog2() as usize]
}

/// The lanes that hold a stored type.
pub fn stored_lane(ty: BasicType) -> BasicType {
    if matches!(ty, BasicType::Boolean | BasicType::Char) { integer_lane(ty.size()) } else { ty }
}

pub fn wider(a: BasicType, b: BasicType) -> BasicType {
    if b.size() > a.size() { b } else { a }
}

impl Writer<'_, '_> {
    /// Narrower lanes would fill no register, and only have to be widened again.
    pub(super) fn narrowest_lane(&self) -> BasicType {
        integer_lane((self.out.kernel.unit.bytes() / self.out.lanes).min(4))
    }

    pub(super) fn own_lane(&self, value: Value) -> BasicType {
        self.focus.graph[value].ty.kind().map_or(Int, |kind| kind.basic())
    }

    pub(super) fn own_vector(&mut self, value: Value) -> Var {
        self.vector(value, self.own_lane(value))
    }

    /// The value in each iteration of the round; of an integer, the low bits that a lane holds.
    pub(super) fn vector(&mut self, value: Value, lane: BasicType) -> Var {
        let (graph, value) = (&*self.focus.graph, self.focus.graph.base(value));
        if let Some(&known) = self.round.vectors.get(&(value, lane)) {
            return known;
        }
        let bits = graph.as_constant(value).and_then(|constant| match constant {
            Constant::Float(bits) => Some(bits.into()),
            Constant::Double(bits) => Some(bits as i64),
            _ => constant.as_integer(),
        });
        let vector = match (bits, self.snug_lane(&[value], true)) {
            _ if lane == BasicType::Reference => self.out.fail(Obstacle::References, self.out.vector_of(Int)),
            (Some(bits), _) => self.out.constant(self.out.vector_of(lane), |_| bits),
            _ if self.body.lines.early_step(self.focus, value) == Some(0) => {
                let word = self.word(value);
                self.splat(word, lane)
            }
            (_, Some((snug, is_signed))) if snug.size() < lane.size() => {
                let narrow = self.vector(value, snug);
                self.resize(narrow, lane, is_signed)
            }
            _ => self.in_place_of(value, |writer| writer.derive(value, lane)),
        };
        self.round.vectors.insert((value, lane), vector);
        vector
    }

    fn derive(&mut self, value: Value, lane: BasicType) -> Var {
        let (focus, op) = (self.focus, self.focus.graph[value].op);
        if let Some(&source) = self.round.sources.get(&value) {
            let is_unsigned =
                matches!(op, Op::Load(access) if matches!(access.ty, BasicType::Char | BasicType::Boolean));
            return self.resize(source, lane, !is_unsigned);
        }
        if let Some(mut sides) = self.body.flow.sides(focus, value)
            && let Some((_, last)) = sides.pop()
        {
            let last = self.vector(last, lane);
            return sides.into_iter().fold(last, |others, (conditions, side)| {
                let (mask, side) = (self.all_hold(&conditions), self.vector(side, lane));
                self.blend(mask, side, others)
            });
        }
        match (op, self.body.lines.get(focus, value)) {
            (Op::Param, Some(line)) => {
                let (first, steps) =
                    (self.word(value), self.out.constant(self.out.vector_of(lane), |at| at * line.step));
                let first = self.splat(first, lane);
                self.out.binary(BinaryOp::Add, first, steps)
            }
            (Op::Param, None) if focus.step_of(value).is_some() => self.counter_with_any_step(value, lane),
            (Op::Param, None) => {
                let own = self.carried_vector(value);
                self.resize(own, lane, true)
            }
            (Op::Load(_) | Op::ArrayLength, _) => match self.round.words.get(&value) {
                Some(&word) => self.splat(word, lane),
                None => self.out.fail(Obstacle::Carried, self.out.vector_of(lane)),
            },
            _ => self.compute(value, lane),
        }
    }

    fn counter_with_any_step(&mut self, param: Value, lane: BasicType) -> Var {
        let (first, step, done) = (self.input(Input::First(param)), self.input(Input::Step(param)), self.iteration());
        let gain = self.out.binary(BinaryOp::Mul, done, step);
        let start = self.out.binary(BinaryOp::Add, first, gain);
        let (starts, steps, numbers) = (self.splat(start, lane), self.splat(step, lane), self.lane_numbers(lane));
        let offsets = self.out.binary(BinaryOp::Mul, steps, numbers);
        self.out.binary(BinaryOp::Add, starts, offsets)
    }

    pub(super) fn lane_numbers(&mut self, lane: BasicType) -> Var {
        self.out.constant(self.out.vector_of(lane), |at| at)
    }

    pub(super) fn splat(&mut self, word: Var, lane: BasicType) -> Var {
        self.out.compute(self.out.vector_of(lane), Operation::Splat, &[word.into()])
    }

    /// The narrowest lanes that hold all these integers, and whether they do so as signed numbers.
    pub(super) fn snug_lane(&self, values: &[Value], may_be_unsigned: bool) -> Option<(BasicType, bool)> {
        let graph = &*self.focus.graph;
        let integers = values.iter().filter(|&&value| graph[value].ty.is_integer());
        let range = integers.map(|&value| graph.range(graph.base(value))).reduce(Range::union)?;
        INTEGER_LANES.into_iter().filter(|lane| lane.size() >= self.narrowest_lane().size()).find_map(|lane| {
            let is_signed = range.is_within(Range::of(lane));
            let is_unsigned = may_be_unsigned && range.min >= 0 && range.max >> 1 <= Range::of(lane).max;
            (is_signed || is_unsigned).then_some((lane, is_signed))
        })
    }

    pub(super) fn resize(&mut self, vector: Var, lane: BasicType, is_signed: bool) -> Var {
        let from = self.out.lane_of(vector);
        let operation = if is_signed || lane.size() < from.size() { Operation::Convert } else { Operation::ZeroExtend };
        if from == lane { vector } else { self.out.compute(self.out.vector_of(lane), operation, &[vector.into()]) }
    }
}
