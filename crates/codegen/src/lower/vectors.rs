//! Vector operations in Cranelift's.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32X4, F64X2, I8, I8X16, I16, I16X8, I32X4, I64X2};
use cranelift_codegen::ir::{self as clif, ConstantData, Endianness, InstBuilder, MemFlagsData};
use optimizer::ir::{Comparison, VECTOR_BYTES, Value, VectorOp};

use super::Lowerer;

pub fn vector_type(lane: BasicType) -> clif::Type {
    match lane {
        BasicType::Float => F32X4,
        BasicType::Double => F64X2,
        _ => [I8X16, I16X8, I32X4, I64X2][lane.size().ilog2() as usize],
    }
}

impl Lowerer<'_> {
    pub(super) fn vector(&mut self, node: Value, op: VectorOp) -> clif::Value {
        let ty = super::machine_type(self.graph[node].ty).expect("it yields a vector or a lane");
        let args = self.args(node);
        let (a, b) = (args[0], args[args.len() - 1]);
        let is_float = self.asm.type_of(a).lane_type().is_float();
        match op {
            VectorOp::Splat => {
                let is_narrow = matches!(ty.lane_type(), I8 | I16);
                let scalar = if is_narrow { self.asm.ins().ireduce(ty.lane_type(), a) } else { a };
                self.asm.ins().splat(ty, scalar)
            }
            VectorOp::Multiples(first) => {
                let step = self.graph.as_integer(self.graph[node].args[0]).expect("the step is a constant");
                let lanes = (i64::from(first)..).map(|number| number.wrapping_mul(step).to_le_bytes());
                let bytes = lanes.flat_map(|lane| lane.into_iter().take(ty.lane_type().bytes() as usize));
                let constant = self.asm.builder.func.dfg.constants.insert(bytes.take(VECTOR_BYTES as usize).collect());
                self.asm.ins().vconst(ty, constant)
            }
            VectorOp::Lane(number) => self.asm.ins().extractlane(a, number),
            VectorOp::Binary(op) => self.binary_of(node, op, &args),
            VectorOp::Function(function) => self.function(node, function),
            VectorOp::Compare(comparison) => match (comparison, is_float) {
                (Comparison::Equal, true) => self.asm.ins().fcmp(FloatCC::Equal, a, b),
                (Comparison::Less, true) => self.asm.ins().fcmp(FloatCC::LessThan, a, b),
                (_, true) => self.asm.ins().fcmp(FloatCC::LessThanOrEqual, a, b),
                (Comparison::Equal, _) => self.asm.ins().icmp(IntCC::Equal, a, b),
                _ => self.asm.ins().icmp(IntCC::SignedGreaterThan, b, a),
            },
            VectorOp::Blend => {
                let mask = self.as_lanes(ty, a);
                self.asm.ins().bitselect(mask, args[1], b)
            }
            VectorOp::Widen { is_high, is_signed } => match (is_high, is_signed) {
                _ if ty == F64X2 => self.half_as_doubles(a, is_high),
                (false, true) => self.asm.ins().swiden_low(a),
                (true, true) => self.asm.ins().swiden_high(a),
                (false, false) => self.asm.ins().uwiden_low(a),
                (true, false) => self.asm.ins().uwiden_high(a),
            },
            VectorOp::Narrow if is_float => {
                let [low, high] = [a, b].map(|doubles| self.asm.ins().fvdemote(doubles));
                self.shuffle(ty, [low, high], (0..8).chain(16..24))
            }
            VectorOp::Narrow => {
                let size = ty.lane_type().bytes() as u8;
                self.shuffle(ty, [a, b], (0..32).filter(|byte| byte % (2 * size) < size))
            }
            VectorOp::Convert if is_float => self.asm.ins().fcvt_to_sint_sat(ty, a),
            VectorOp::Convert => self.asm.ins().fcvt_from_sint(ty, a),
        }
    }

    /// The same bits in other lanes.
    fn as_lanes(&mut self, ty: clif::Type, value: clif::Value) -> clif::Value {
        if self.asm.type_of(value) == ty {
            return value;
        }
        self.asm.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), value)
    }

    /// Picks sixteen of the bytes of two vectors.
    fn shuffle(&mut self, ty: clif::Type, from: [clif::Value; 2], bytes: impl Iterator<Item = u8>) -> clif::Value {
        let [a, b] = from.map(|vector| self.as_lanes(I8X16, vector));
        let picks = self.asm.builder.func.dfg.immediates.push(bytes.collect::<ConstantData>());
        let picked = self.asm.ins().shuffle(a, b, picks);
        self.as_lanes(ty, picked)
    }

    fn half_as_doubles(&mut self, mut vector: clif::Value, is_high: bool) -> clif::Value {
        let ty = self.asm.type_of(vector);
        if is_high {
            vector = self.shuffle(ty, [vector, vector], (8..16).chain(8..16));
        }
        if ty == F32X4 {
            return self.asm.ins().fvpromote_low(vector);
        }
        let longs = self.asm.ins().swiden_low(vector);
        self.asm.ins().fcvt_from_sint(F64X2, longs)
    }
}
