//! Operations lane by lane, comparisons and reductions.

use classfile::BasicType::{Double, Float, Int, Long};
use classfile::BinaryOp;

use super::super::Builder;
use super::objects::VectorClass;
use super::{Built, Declined, code, lanes_of, require};
use crate::ir::kernel::{Fold, Lanes, Operation, Relation};
use crate::ir::{Comparison, Constant, Function, LaneOp, Op, Type, Value};

/// The numbers that `VectorSupport` gives its conditions.
mod condition {
    pub const EQUAL: i64 = 0;
    pub const GREATER: i64 = 1;
    pub const ALL: i64 = 2;
    pub const LESS: i64 = 3;
    pub const NOT_EQUAL: i64 = 4;
    pub const LESS_OR_EQUAL: i64 = 5;
    pub const GREATER_OR_EQUAL: i64 = 7;
    pub const UNSIGNED: i64 = 16;
}

fn binary_op(code: i64) -> Option<BinaryOp> {
    Some(match code {
        code::ADD => BinaryOp::Add,
        code::SUB => BinaryOp::Sub,
        code::MUL => BinaryOp::Mul,
        code::DIV => BinaryOp::Div,
        code::AND => BinaryOp::And,
        code::OR => BinaryOp::Or,
        code::XOR => BinaryOp::Xor,
        code::SHL => BinaryOp::Shl,
        code::SHR => BinaryOp::Shr,
        code::USHR => BinaryOp::Ushr,
        _ => return None,
    })
}

fn function(code: i64) -> Option<Function> {
    Some(match code {
        code::ABS => Function::Abs,
        code::NEGATE => Function::Negate,
        code::SQRT => Function::Sqrt,
        code::MIN => Function::Min,
        code::MAX => Function::Max,
        code::FMA => Function::Fma,
        code::BIT_COUNT => Function::BitCount,
        code::TRAILING_ZEROS => Function::TrailingZeros,
        code::LEADING_ZEROS => Function::LeadingZeros,
        code::REVERSE_BYTES => Function::ReverseBytes,
        _ => return None,
    })
}

impl Builder<'_> {
    pub(super) fn require_support(&self, operation: &Operation, to: Lanes, from: Lanes) -> Built<()> {
        require(self.settings.vector_unit.supports(operation, to.ty, from.ty))
    }

    /// A mask is given by a bit for each lane, or by one truth for all.
    pub(super) fn broadcast(&mut self, ty: Type, bits: Value, has_bit_for_each: bool) -> Value {
        let mut emit = self.emit();
        if let Type::Mask(..) = ty {
            let [none, all] = [0, -1].map(|bits| emit.graph.integer(Type::Long, bits));
            let is_false = emit.compare(Comparison::Equal, bits, none);
            let bits = if has_bit_for_each { bits } else { emit.select(is_false, none, all) };
            return emit.lanes(LaneOp::MaskOfBits, ty, &[bits]);
        }
        let lanes = lanes_of(ty);
        let mut number = emit.convert(lanes.as_integers().ty, bits);
        if lanes.is_floating() {
            number = emit.fold(Op::Function(Function::Reinterpret), lanes.ty.into(), &[number]);
        }
        emit.lanes(LaneOp::Splat, ty, &[number])
    }

    /// A lane's value, as the library passes it.
    pub(super) fn as_bits(&mut self, number: Value) -> Value {
        let mut emit = self.emit();
        let bits = match emit.graph[number].ty {
            Type::Float => emit.fold(Op::Function(Function::Reinterpret), Type::Int, &[number]),
            Type::Double => emit.fold(Op::Function(Function::Reinterpret), Type::Long, &[number]),
            _ => number,
        };
        emit.convert(Long, bits)
    }

    /// The lanes that the mask leaves out keep the first operand's values. An operand may be an `int` to shift by.
    pub(super) fn lanewise(
        &mut self,
        code: Value,
        [class, mask_class]: [Value; 2],
        objects: &[Value],
        mask: Value,
    ) -> Built<(VectorClass, Value)> {
        let (code, named, mut args) = (self.code(code)?, self.named_class(class)?, Vec::new());
        let (ty, lanes) = (named.ty, lanes_of(named.ty));
        for &object in objects {
            args.push(match self.graph[object].ty {
                Type::Reference => self.operand_of(class, object)?,
                _ => {
                    let count = self.emit().convert(lanes.ty, object);
                    self.emit().lanes(LaneOp::Splat, ty, &[count])
                }
            });
        }
        let mask = self.mask_of(mask_class, mask)?;
        let result = match code {
            _ if let Some(op) = binary_op(code) => {
                self.require_support(&Operation::Binary(op), lanes, lanes)?;
                self.emit().lanes(LaneOp::Binary(op), ty, &args)
            }
            _ if let Some(function) = function(code) => {
                self.require_support(&Operation::Function(function), lanes, lanes)?;
                self.emit().lanes(LaneOp::Function(function), ty, &args)
            }
            code::ROTATE_LEFT | code::ROTATE_RIGHT => self.rotate(code == code::ROTATE_LEFT, args[0], args[1]),
            code::UNSIGNED_MIN | code::UNSIGNED_MAX => {
                let is_below = self.emit().compare_lanes(Relation::Below, args[0], args[1]);
                let first = usize::from(code == code::UNSIGNED_MAX);
                self.emit().blend(is_below, args[first], args[1 - first])
            }
            _ => return Err(Declined::Unsupported),
        };
        Ok((named, mask.map_or(result, |mask| self.emit().blend(mask, result, args[0]))))
    }

    fn rotate(&mut self, is_left: bool, vector: Value, counts: Value) -> Value {
        let (ty, lanes, splat) = (self.graph[vector].ty, self.lanes_of(vector), &self.graph[counts]);
        let constant = (splat.op == Op::Lanes(LaneOp::Splat)).then(|| self.graph.as_integer(splat.args[0])).flatten();
        let (last, mut emit) = (i64::from(lanes.ty.size() * 8 - 1), self.emit());
        let counts = match constant {
            Some(count) => emit.splat_integer(lanes, if is_left { count } else { count.wrapping_neg() } & last),
            None => {
                let left = if is_left { counts } else { emit.lanes(LaneOp::Function(Function::Negate), ty, &[counts]) };
                let last = emit.splat_integer(lanes, last);
                emit.lanewise(BinaryOp::And, left, last)
            }
        };
        emit.lanes(LaneOp::RotateLeft, ty, &[vector, counts])
    }

    pub(super) fn add_index(&mut self, vector: Value, step: Value) -> Built {
        let (ty, lanes) = (self.graph[vector].ty, self.lanes_of(vector));
        let (integers, is_one) = (
            if lanes.is_floating() { Lanes { ty: Int, ..lanes } } else { lanes },
            self.graph.as_integer(step) == Some(1),
        );
        let mut emit = self.emit();
        let numbers = emit.lanes(LaneOp::Numbers, Type::vector(integers), &[]);
        let mut indexes = emit.convert_lanes(lanes.ty, numbers);
        if !is_one {
            let step = emit.convert(lanes.ty, step);
            let steps = emit.lanes(LaneOp::Splat, ty, &[step]);
            indexes = emit.lanewise(BinaryOp::Mul, indexes, steps);
        }
        Ok(emit.lanewise(BinaryOp::Add, vector, indexes))
    }

    pub(super) fn compare_lanes(&mut self, condition: i64, [a, b]: [Value; 2], mask: Option<Value>) -> Built {
        let (less, less_or_equal) = match condition & condition::UNSIGNED {
            0 => (Relation::Less, Relation::LessOrEqual),
            _ => (Relation::Below, Relation::BelowOrEqual),
        };
        let (relation, left, right) = match condition & !condition::UNSIGNED {
            condition::EQUAL => (Relation::Equal, a, b),
            condition::NOT_EQUAL => (Relation::NotEqual, a, b),
            condition::LESS => (less, a, b),
            condition::GREATER => (less, b, a),
            condition::LESS_OR_EQUAL => (less_or_equal, a, b),
            condition::GREATER_OR_EQUAL => (less_or_equal, b, a),
            _ => return Err(Declined::Unsupported),
        };
        let holds = self.emit().compare_lanes(relation, left, right);
        Ok(mask.map_or(holds, |mask| self.emit().lanewise(BinaryOp::And, holds, mask)))
    }

    /// The API lets floating-point numbers be summed in any order. This keeps the order of its plain Java, so that a
    /// result does not change when its method is compiled.
    pub(super) fn reduce(&mut self, code: i64, mut vector: Value, mask: Option<Value>) -> Built {
        let (ty, lanes) = (self.graph[vector].ty, self.lanes_of(vector));
        let most = i64::MAX >> (64 - 8 * lanes.ty.size());
        // With the values that change nothing. A sum starts from positive zero, so it is never negative zero.
        let (fold, integer, floating) = match code {
            code::ADD => (Some(Fold::Add).filter(|_| !lanes.is_floating()), 0, 0.0),
            code::MUL => (None, 1, 1.0),
            code::MIN => (Some(Fold::Min), most, f64::INFINITY),
            code::MAX => (Some(Fold::Max), !most, f64::NEG_INFINITY),
            code::AND => (Some(Fold::And), -1, 0.0),
            code::OR => (Some(Fold::Or), 0, 0.0),
            code::XOR => (Some(Fold::Xor), 0, 0.0),
            _ => return Err(Declined::Unsupported),
        };
        let mut emit = self.emit();
        let neutral = emit.constant(match lanes.ty {
            Float => Constant::Float((floating as f32).to_bits()),
            Double => Constant::Double(floating.to_bits()),
            other => Constant::integer(other.into(), integer),
        });
        if let Some(mask) = mask {
            let neutrals = emit.lanes(LaneOp::Splat, ty, &[neutral]);
            vector = emit.blend(mask, vector, neutrals);
        }
        let result = match fold {
            Some(fold) => emit.lanes(LaneOp::Reduce(fold), lanes.ty.into(), &[vector]),
            None => (0..lanes.count as u8).fold(neutral, |result, number| {
                let lane = emit.lanes(LaneOp::Lane(number), lanes.ty.into(), &[vector]);
                emit.binary(if code == code::ADD { BinaryOp::Add } else { BinaryOp::Mul }, result, lane)
            }),
        };
        let result = emit.narrow(lanes.ty, result);
        Ok(self.as_bits(result))
    }

    pub(super) fn mask_bits(&mut self, mask: Value) -> Value {
        self.emit().lanes(LaneOp::MaskBits, Type::Long, &[mask])
    }

    pub(super) fn reduce_mask(&mut self, code: i64, mask: Value) -> Built {
        let (count, bits, ty) = (self.lanes_of(mask).count, self.mask_bits(mask), self.result_type());
        let mut emit = self.emit();
        let result = match code {
            code::TO_LONG => return Ok(bits),
            code::TRUE_COUNT => emit.fold(Op::Function(Function::BitCount), Type::Int, &[bits]),
            code::FIRST_TRUE => {
                let (zeros, count) =
                    (emit.fold(Op::Function(Function::TrailingZeros), Type::Int, &[bits]), emit.int(count as i32));
                emit.function(Function::Min, &[zeros, count])
            }
            code::LAST_TRUE => {
                let (last, zeros) = (emit.int(63), emit.fold(Op::Function(Function::LeadingZeros), Type::Int, &[bits]));
                emit.binary(BinaryOp::Sub, last, zeros)
            }
            _ => return Err(Declined::Unsupported),
        };
        Ok(if ty == Type::Long { emit.convert(Long, result) } else { result })
    }

    /// `anyTrue` and `allTrue`.
    pub(super) fn test_mask(&mut self, condition: i64, mask: Value) -> Built {
        require(matches!(condition, condition::ALL | condition::NOT_EQUAL))?;
        let (is_all, count, bits) = (condition == condition::ALL, self.lanes_of(mask).count, self.mask_bits(mask));
        let mut emit = self.emit();
        let expected = emit.graph.integer(Type::Long, if is_all { (u64::MAX >> (64 - count)) as i64 } else { 0 });
        let is_equal = emit.compare(Comparison::Equal, bits, expected);
        let holds = if is_all { is_equal } else { emit.not(is_equal) };
        Ok(emit.to_boolean(holds))
    }

    /// The library asks only if the limit lies among the lanes.
    pub(super) fn mask_in_range(&mut self, ty: Type, offset: Value, limit: Value) -> Value {
        let count = self.emit().binary(BinaryOp::Sub, limit, offset);
        self.emit().lanes(LaneOp::FirstLanes, ty, &[count])
    }
}
