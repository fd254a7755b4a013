//! Algebraic identities. In canonical form a constant is the right operand, and is added last.

use classfile::{BasicType, BinaryOp};

use super::{Emitter, evaluate, strip_not, truth};
use crate::analysis::infer_stamp;
use crate::ir::{Comparison, Constant, Function, Op, Range, Stamp, Type, Value};

impl Emitter<'_> {
    /// Takes `value` apart as `operand op constant`.
    pub fn split(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let node = &self.graph[value];
        if node.op == Op::Binary(op) {
            Some((self.graph.resolve(node.args[0]), self.graph.as_integer(node.args[1])?))
        } else {
            None
        }
    }

    pub(super) fn simpler_binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        match (self.graph.as_constant(left), self.graph.as_constant(right)) {
            (Some(left), Some(right)) => evaluate::binary(op, left, right).map(|result| self.constant(result)),
            (Some(_), None) if op.is_commutative() => Some(self.binary(op, right, left)),
            (_, Some(right)) if ty.is_floating() => self.with_floating_constant(op, left, right),
            _ if ty.is_floating() => None,
            (_, constant) => match infer_stamp(self.graph, self.vm, Op::Binary(op), ty, &[left, right]) {
                Stamp::Range(range) if range.min == range.max => Some(self.graph.integer(ty, range.min)),
                _ => match constant {
                    Some(constant) => self.with_constant(op, ty, left, constant.as_integer()?),
                    None => self.with_variables(op, ty, left, right),
                },
            },
        }
    }

    fn with_floating_constant(&mut self, op: BinaryOp, left: Value, right: Constant) -> Option<Value> {
        let divisor = right.as_floating().filter(|_| op == BinaryOp::Div)?;
        // The reciprocal of a power of two is exact.
        if divisor.to_bits() << 12 != 0 || !(1e-30..1e30).contains(&divisor.abs()) {
            return None;
        }
        let to = right.ty().kind()?.basic();
        let reciprocal = self.constant(evaluate::convert(to, Constant::Double(divisor.recip().to_bits()))?);
        Some(self.binary(BinaryOp::Mul, left, reciprocal))
    }

    fn with_constant(&mut self, op: BinaryOp, ty: Type, left: Value, right: i64) -> Option<Value> {
        use BinaryOp::*;
        let (range, shifts) = (self.graph.range(left), i64::from(ty.bits()) - 1);
        let power = (right > 0 && right.count_ones() == 1).then(|| i64::from(right.trailing_zeros()));
        let is_low_mask = right >= 0 && right & right.wrapping_add(1) == 0;
        Some(match (op, right) {
            (Add | Sub | Or | Xor | Shl | Shr | Ushr, 0) | (Mul | Div, 1) | (And, -1) => left,
            (Mul | And, 0) | (Rem, 1 | -1) => self.graph.integer(ty, 0),
            (Mul | Div, -1) => self.function(Function::Negate, &[left]),
            (Sub, _) => self.binary_with(Add, left, right.wrapping_neg()),
            (Shl | Shr | Ushr, _) if right & shifts != right => self.binary_with(op, left, right & shifts),
            (And, _) if is_low_mask && range.is_within(Range::new(0, right)) => left,
            (Rem, 1..) if range.is_within(Range::new(0, right - 1)) => left,
            (Mul, _) if power.is_some() => self.binary_with(Shl, left, power?),
            (Div, _) if power.is_some() && range.min >= 0 => self.binary_with(Shr, left, power?),
            (Rem, _) if power.is_some() && range.min >= 0 => self.binary_with(And, left, right - 1),
            (And, 0xffff_ffff) if self.graph[left].op == Op::Convert(BasicType::Long) => {
                let narrow = self.graph.resolve(self.graph[left].args[0]);
                (self.graph[narrow].ty == Type::Int)
                    .then(|| self.fold(Op::Function(Function::ZeroExtend), ty, &[narrow]))?
            }
            (Add | Mul | And | Or | Xor, _) => {
                let (operand, inner) = self.split(left, op)?;
                let both = evaluate::binary(op, Constant::integer(ty, inner), Constant::integer(ty, right))?;
                self.binary_with(op, operand, both.as_integer()?)
            }
            (Shl | Shr | Ushr, _) => {
                let (operand, inner) =
                    self.split(left, op).filter(|&(_, inner)| (0..=shifts - right).contains(&inner))?;
                self.binary_with(op, operand, inner + right)
            }
            _ => return None,
        })
    }

    fn with_variables(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::*;
        let is_same = self.graph.base(left) == self.graph.base(right);
        match op {
            Sub | Xor if is_same => Some(self.graph.integer(ty, 0)),
            And | Or if is_same => Some(left),
            Sub if self.graph.as_integer(left) == Some(0) => Some(self.function(Function::Negate, &[right])),
            Sub if self.graph[left].op == Op::Binary(Add) => {
                let [a, b] = [0, 1].map(|side| self.graph.resolve(self.graph[left].args[side]));
                [(a, b), (b, a)].into_iter().find(|&(same, _)| same == right).map(|(_, rest)| rest)
            }
            Shl | Shr | Ushr => {
                let shifts = i64::from(ty.bits()) - 1;
                let (count, _) = self.split(right, And).filter(|(_, mask)| mask & shifts == shifts)?;
                Some(self.binary(op, left, count))
            }
            _ => None,
        }
    }

    pub(super) fn simpler_function(&mut self, function: Function, ty: Type, args: &[Value]) -> Option<Value> {
        let (first, last) = (args[0], args[args.len() - 1]);
        if let (Some(a), Some(b)) = (self.graph.as_constant(first), self.graph.as_constant(last)) {
            return evaluate::function(function, ty, a, b).map(|result| self.constant(result));
        }
        let (a, b) = (self.graph.range(first), self.graph.range(last));
        match function {
            Function::Negate | Function::Reinterpret if self.graph[first].op == Op::Function(function) => {
                Some(self.graph.resolve(self.graph[first].args[0]))
            }
            Function::Pow if self.graph.as_constant(last)?.as_floating() == Some(2.0) => {
                Some(self.binary(BinaryOp::Mul, first, first))
            }
            _ if !ty.is_integer() => None,
            Function::Abs if a.min >= 0 => Some(first),
            Function::Min | Function::Max if first == last || a.max <= b.min || b.max <= a.min => {
                Some(if (a.max <= b.min) == (function == Function::Min) { first } else { last })
            }
            _ => None,
        }
    }

    pub(super) fn simpler_conversion(&mut self, to: BasicType, value: Value) -> Option<Value> {
        if let Some(constant) = self.graph.as_constant(value) {
            return evaluate::convert(to, constant).map(|result| self.constant(result));
        }
        let node = &self.graph[value];
        if node.ty == to.into() && self.graph.range(value).is_within(Range::of(to)) {
            return Some(value);
        }
        let widens = matches!(node.op, Op::Convert(BasicType::Long) | Op::Function(Function::ZeroExtend));
        let inner = self.graph.resolve(*node.args.first()?);
        // A `float` holds these integers exactly.
        if matches!(node.op, Op::Convert(BasicType::Float | BasicType::Double))
            && [to.into(), self.graph[inner].ty].into_iter().all(Type::is_integer)
            && self.graph.range(inner).is_within(Range::new(-1 << f32::MANTISSA_DIGITS, 1 << f32::MANTISSA_DIGITS))
        {
            return Some(self.convert(to, inner));
        }
        (to == BasicType::Int && widens && self.graph[inner].ty == Type::Int).then_some(inner)
    }

    pub(super) fn simpler_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        if let Some(holds) = truth(self.graph, condition).or((if_true == if_false).then_some(true)) {
            return Some(if holds { if_true } else { if_false });
        }
        if let (inner, false) = strip_not(self.graph, condition) {
            return Some(self.select(inner, if_false, if_true));
        }
        let test = &self.graph[condition];
        if test.op != Op::Compare(Comparison::Less) || !self.graph[if_true].ty.is_integer() {
            return None;
        }
        let compared = [0, 1].map(|side| self.graph.resolve(test.args[side]));
        let choices = [([if_true, if_false], Function::Min), ([if_false, if_true], Function::Max)];
        let (args, function) = choices.into_iter().find(|(args, _)| *args == compared)?;
        Some(self.function(function, &args))
    }
}
