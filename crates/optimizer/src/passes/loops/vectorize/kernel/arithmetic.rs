//! Java's arithmetic in lanes.
//!
//! Division by a constant follows Granlund and Montgomery, "Division by Invariant Integers using Multiplication".

use classfile::BasicType::{self, Byte, Double, Float, Int, Long, Short};
use classfile::BinaryOp;

use super::Writer;
use super::builder::Builder;
use super::values::wider;
use crate::ir::kernel::{Operand, Operation, Relation, Var};
use crate::ir::{Function, Op, Range, Value};
use crate::passes::loops::vectorize::obstacle::Obstacle;

impl Writer<'_, '_> {
    /// The lanes are no wider than the value's type.
    pub(super) fn compute(&mut self, value: Value, lane: BasicType) -> Var {
        use BinaryOp::*;
        let node = &self.focus.graph[value];
        let result = match (node.op, &node.args[..]) {
            (Op::Binary(op), &[left, right]) if node.ty.is_floating() => self.binary(op, left, right, lane),
            (Op::Binary(Div | Rem), &[left, right]) => self.divide(left, right, node.op == Op::Binary(Rem)),
            (Op::Binary(op), &[left, right]) if op.is_shift() => self.shift(op, left, right, lane),
            (Op::Binary(Mul), &[left, right]) => self.binary(Mul, left, right, self.at_least_for(Mul, lane)),
            (Op::Binary(op), &[left, right]) => {
                match self.rotation(value).or_else(|| self.unsigned_load(value, lane)) {
                    Some(shorter) => shorter,
                    None => self.binary(op, left, right, lane),
                }
            }
            (Op::Function(function), _) => self.function(function, value, lane),
            (Op::Convert(to), &[operand]) => self.convert(operand, to, lane),
            _ => self.out.fail(Obstacle::Operation, self.out.vector_of(lane)),
        };
        self.resize(result, lane, true)
    }

    pub(super) fn supports(&self, operation: Operation, lane: BasicType) -> bool {
        self.out.kernel.unit.supports(&operation, lane, lane)
    }

    fn at_least_for(&self, op: BinaryOp, lane: BasicType) -> BasicType {
        if lane == Byte && !self.supports(Operation::Binary(op), lane) { Short } else { lane }
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value, lane: BasicType) -> Var {
        let [left, right] = [left, right].map(|side| self.vector(side, lane));
        self.out.binary(op, left, right)
    }

    fn rotation(&mut self, value: Value) -> Option<Var> {
        let (operand, distance) = self.focus.graph.as_rotation(value)?;
        let operand = self.supports(Operation::RotateLeft, self.own_lane(value)).then(|| self.own_vector(operand))?;
        let operands = [operand.into(), Operand::Immediate(distance as i32)];
        Some(self.out.compute(self.out.shape(operand), Operation::RotateLeft, &operands))
    }

    /// As in `bytes[i] & 255`.
    fn unsigned_load(&mut self, value: Value, lane: BasicType) -> Option<Var> {
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[value]);
        let &loaded =
            self.round.sources.get(&graph.base(node.args[0])).filter(|_| node.op == Op::Binary(BinaryOp::And))?;
        let size = Some(self.out.lane_of(loaded).size()).filter(|&size| size < lane.size())?;
        (graph.as_integer(node.args[1])? == (1 << (8 * size)) - 1).then(|| self.resize(loaded, lane, false))
    }

    fn function(&mut self, function: Function, value: Value, lane: BasicType) -> Var {
        let (graph, args) = (&*self.focus.graph, &self.focus.graph[value].args);
        let (operation, operand_lane) = (Operation::Function(function), self.own_lane(args[0]));
        let inner = match function {
            Function::Negate => lane,
            Function::Abs | Function::Min | Function::Max => {
                self.snug_lane(&[&args[..], &[value]].concat(), false).map_or(lane, |snug| wider(lane, snug.0))
            }
            Function::BitCount if graph.range(graph.base(args[0])).min >= 0 => {
                self.snug_lane(args, true).map_or(operand_lane, |snug| snug.0)
            }
            Function::MultiplyHigh => {
                let factors = [0, 1].map(|side| self.own_vector(args[side]));
                return self.multiply_high(factors);
            }
            Function::ZeroExtend => {
                let operand = self.vector(args[0], if lane == Long { Int } else { lane });
                return self.resize(operand, lane, false);
            }
            Function::Reinterpret => {
                let (operand, shape) = (self.own_vector(args[0]), self.out.vector_of(self.own_lane(value)));
                return self.out.compute(shape, operation, &[operand.into()]);
            }
            _ => operand_lane,
        };
        let operands: Vec<Var> = args.iter().map(|&arg| self.vector(arg, inner)).collect();
        self.out.apply(operation, &operands)
    }

    fn shift(&mut self, op: BinaryOp, operand: Value, count: Value, lane: BasicType) -> Var {
        let (graph, own) = (&*self.focus.graph, self.own_lane(operand));
        let most = i64::from(8 * own.size() - 1);
        let Some(count) = graph.as_integer(count).map(|count| count & most) else {
            let is_uniform = self.body.lines.is_uniform(self.focus, count);
            let count = match self.out.kernel.unit.shifts_by_lanes(op, own) {
                true => self.vector(count, own),
                false if is_uniform => self.word(count),
                false => return self.out.fail(Obstacle::Operation, self.out.vector_of(own)),
            };
            let (operand, count) = (self.own_vector(operand), self.out.binary_with(BinaryOp::And, count, most));
            return self.out.apply(Operation::Binary(op), &[operand, count]);
        };
        let (snug, is_signed) = self.snug_lane(&[operand], true).unwrap_or((own, true));
        let (narrow, narrow_op) = match op {
            BinaryOp::Shl => (lane, op),
            _ if graph.range(graph.base(operand)).min >= 0 => (snug, BinaryOp::Ushr),
            BinaryOp::Shr if is_signed => (snug, op),
            _ => (own, op),
        };
        let narrow = self.at_least_for(op, wider(narrow, lane));
        let (inner, op) = if count < i64::from(8 * narrow.size()) { (narrow, narrow_op) } else { (own, op) };
        let operand = self.vector(operand, inner);
        self.out.binary_with(op, operand, count)
    }

    fn convert(&mut self, operand: Value, to: BasicType, lane: BasicType) -> Var {
        let from = match (self.own_lane(operand), to) {
            (_, BasicType::Boolean) => {
                let bits = self.vector(operand, lane);
                return self.out.binary_with(BinaryOp::And, bits, 1);
            }
            (from @ (Float | Double), _) => from,
            (_, Float | Double) => wider(Int, self.snug_lane(&[operand], false).map_or(Long, |snug| snug.0)),
            _ if lane.size() <= to.size() => return self.vector(operand, lane),
            _ => {
                let (bits, spare) = (self.vector(operand, lane), i64::from(8 * (lane.size() - to.size())));
                if to == BasicType::Char {
                    return self.out.binary_with(BinaryOp::And, bits, u16::MAX.into());
                }
                let raised = self.out.binary_with(BinaryOp::Shl, bits, spare);
                return self.out.binary_with(BinaryOp::Shr, raised, spare);
            }
        };
        let operand = self.vector(operand, from);
        self.resize(operand, to.kind().basic(), true)
    }

    fn divide(&mut self, dividend: Value, divisor: Value, is_remainder: bool) -> Var {
        let graph = &*self.focus.graph;
        let snug = self.snug_lane(&[dividend, divisor], false).map_or(Long, |snug| wider(snug.0, Short));
        let is_usable = |&constant: &i64| constant != Range::of(snug).min && constant.abs() > 1;
        let constant = graph.as_integer(divisor).filter(is_usable);
        // The one quotient that overflows its operands' lanes is that of the least number and -1.
        let is_exact = constant.is_some() || self.own_lane(dividend) == Int || snug != Int;
        let lane = if constant.is_some() { snug } else { wider(snug, Int) };
        let [left, right] = [dividend, divisor].map(|side| self.vector(side, lane));
        let quotient = match constant {
            Some(constant) => {
                let quotient = self.divide_by(left, constant.abs(), graph.range(graph.base(dividend)).min >= 0);
                if constant < 0 { self.out.apply(Operation::Function(Function::Negate), &[quotient]) } else { quotient }
            }
            None if lane == Int && is_exact => self.divide_as_doubles(left, right),
            None => self.out.fail(Obstacle::Operation, self.out.vector_of(lane)),
        };
        if !is_remainder {
            return quotient;
        }
        let product = self.out.binary(BinaryOp::Mul, quotient, right);
        self.out.binary(BinaryOp::Sub, left, product)
    }

    /// The divisor is at least two.
    fn divide_by(&mut self, dividend: Var, divisor: i64, is_positive: bool) -> Var {
        use BinaryOp::*;
        let (width, log) = (i64::from(8 * self.out.lane_of(dividend).size()), i64::from((divisor - 1).ilog2() + 1));
        let sign = if is_positive {
            self.out.constant_like(dividend, 0)
        } else {
            self.out.binary_with(Shr, dividend, width - 1)
        };
        if divisor.count_ones() == 1 {
            let bias = self.out.binary_with(Ushr, sign, width - log);
            let biased = self.out.binary(Add, dividend, bias);
            return self.out.binary_with(Shr, biased, log);
        }
        let multiplier = self.out.constant_like(dividend, ((1u128 << (width - 1 + log)) / divisor as u128 + 1) as i64);
        let high = self.multiply_high([dividend, multiplier]);
        let high = self.out.binary(Add, high, dividend);
        let floor = self.out.binary_with(Shr, high, log - 1);
        self.out.binary(Sub, floor, sign)
    }

    /// `long`s are multiplied in halves, as in Warren, "Hacker's Delight", 8-2.
    fn multiply_high(&mut self, factors: [Var; 2]) -> Var {
        use BinaryOp::*;
        if self.out.lane_of(factors[0]) != Long {
            return self.out.apply(Operation::Function(Function::MultiplyHigh), &factors);
        }
        let halves =
            |out: &mut Builder, whole| [out.binary_with(And, whole, u32::MAX.into()), out.binary_with(Shr, whole, 32)];
        let product_plus = |out: &mut Builder, a, b, addend| {
            let product = out.binary(Mul, a, b);
            out.binary(Add, product, addend)
        };
        let out = &mut self.out;
        let [[a_low, a_high], [b_low, b_high]] = factors.map(|factor| halves(out, factor));
        let lowest = out.binary(Mul, a_low, b_low);
        let carry = out.binary_with(Ushr, lowest, 32);
        let middle = product_plus(out, a_high, b_low, carry);
        let [middle_low, middle_high] = halves(out, middle);
        let other_middle = product_plus(out, a_low, b_high, middle_low);
        let (high, carry) = (product_plus(out, a_high, b_high, middle_high), out.binary_with(Shr, other_middle, 32));
        out.binary(Add, high, carry)
    }

    /// The quotient of two `int`s is never rounded across an integer.
    fn divide_as_doubles(&mut self, dividend: Var, divisor: Var) -> Var {
        let [left, right] = [dividend, divisor].map(|side| self.resize(side, Double, true));
        let quotient = self.out.binary(BinaryOp::Div, left, right);
        let (quotient, minus_one) = (self.resize(quotient, Int, true), self.out.constant_like(divisor, -1));
        let negates = self.compare(Relation::Equal, divisor, minus_one);
        let negated = self.out.apply(Operation::Function(Function::Negate), &[dividend]);
        self.blend(Some(negates), negated, quotient)
    }
}
