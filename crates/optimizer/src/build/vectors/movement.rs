//! Single lanes, conversions and shuffles.

use classfile::BasicType::{Byte, Long};
use classfile::BinaryOp;
use regcode::Intrinsic;

use super::super::Builder;
use super::{Built, Declined, code, lanes_of, require};
use crate::ir::kernel::{Lanes, Operation};
use crate::ir::{Function, LaneOp, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn vector_movement(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Built {
        use Intrinsic::*;
        let (class, lanes) = match (intrinsic, args) {
            (VectorExtract, &[class, _, _, vector, number, _]) => {
                let vector = self.operand_of(class, vector)?;
                return Ok(self.extract(vector, number));
            }
            (VectorInsert, &[class, _, _, vector, number, bits, _]) => {
                let vector = self.operand_of(class, vector)?;
                (class, self.insert(vector, number, bits))
            }
            (VectorConvert, &[code, from, _, _, to, _, _, vector, _, _]) => {
                let vector = self.operand_of(from, vector)?;
                (to, self.convert_vector(self.code(code)?, vector, self.named_class(to)?.ty)?)
            }
            (VectorRearrange, &[class, shuffle_class, mask_class, _, _, vector, shuffle, mask, _]) => {
                let (vector, numbers) = (self.operand_of(class, vector)?, self.operand_of(shuffle_class, shuffle)?);
                let mask = self.mask_of(mask_class, mask)?;
                (class, self.permute(vector, numbers, mask))
            }
            (VectorSelect, &[class, mask_class, _, _, numbers, vector, mask, _]) => {
                let (vector, numbers) = (self.operand_of(class, vector)?, self.operand_of(class, numbers)?);
                let mask = self.mask_of(mask_class, mask)?;
                require(!self.lanes_of(vector).is_floating())?;
                (class, self.permute(vector, numbers, mask))
            }
            (VectorCompress, &[code, class, mask_class, _, _, vector, mask, _]) => {
                let (code, mask) = (self.code(code)?, self.operand_of(mask_class, mask)?);
                if code == code::COMPRESS_MASK {
                    (mask_class, self.compress_mask(mask))
                } else {
                    let vector = self.operand_of(class, vector)?;
                    (class, self.compress(code, vector, mask)?)
                }
            }
            (ShuffleIota, &[_, class, _, _, start, step, wraps, _]) if self.integer(wraps)? != 0 => {
                let ty = self.named_class(class)?.ty;
                let start = self.emit().lanes(LaneOp::Splat, ty, &[start]);
                let numbers = self.add_index(start, step)?;
                (class, self.wrap(numbers))
            }
            (ShuffleToVector, &[class, _, shuffle_class, shuffle, _, _]) => {
                let numbers = self.operand_of(shuffle_class, shuffle)?;
                (class, self.convert_vector(code::CAST, numbers, self.named_class(class)?.ty)?)
            }
            _ => return Err(Declined::Unsupported),
        };
        Ok(self.new_vector(self.named_class(class)?, lanes)?)
    }

    fn extract(&mut self, vector: Value, number: Value) -> Value {
        let lanes = self.lanes_of(vector);
        if let Type::Mask(..) = self.graph[vector].ty {
            let bits = self.mask_bits(vector);
            let shifted = self.emit().binary(BinaryOp::Ushr, bits, number);
            return self.emit().binary_with(BinaryOp::And, shifted, 1);
        }
        let (vector, number) = match self.graph.as_integer(number) {
            Some(number) => (vector, number as u8 % lanes.count as u8),
            None => {
                let number = self.emit().convert(lanes.as_integers().ty, number);
                let numbers = self.emit().lanes(LaneOp::Splat, Type::vector(lanes.as_integers()), &[number]);
                (self.permute(vector, numbers, None), 0)
            }
        };
        let lane = self.emit().lanes(LaneOp::Lane(number), lanes.ty.into(), &[vector]);
        self.as_bits(lane)
    }

    fn insert(&mut self, vector: Value, number: Value, bits: Value) -> Value {
        let (lanes, new) = (self.lanes_of(vector), self.broadcast(self.graph[vector].ty, bits, false));
        let (one, mut emit) = (self.graph.integer(Type::Long, 1), self.emit());
        let bit = emit.binary(BinaryOp::Shl, one, number);
        let mask = emit.lanes(LaneOp::MaskOfBits, Type::mask(lanes), &[bit]);
        emit.blend(mask, new, vector)
    }

    /// What does not fit the result is dropped, and what is missing is zero.
    fn convert_vector(&mut self, code: i64, vector: Value, ty: Type) -> Built {
        let (from, to) = (self.lanes_of(vector), lanes_of(ty));
        if matches!((self.graph[vector].ty, ty), (Type::Mask(..), _) | (_, Type::Mask(..))) {
            require(code == code::CAST && self.graph[vector].ty == Type::mask(from) && ty == Type::mask(to))?;
            require(from.count == to.count)?;
            return Ok(self.emit().change_lanes(LaneOp::Convert, ty, vector));
        }
        let bytes = |lanes: Lanes| Lanes { ty: Byte, count: lanes.bytes() };
        let (count, view) = (from.count.min(to.count), LaneOp::Function(Function::Reinterpret));
        let (first, converted) = (Lanes { count, ..from }, Lanes { count, ..to });
        let stages = match code {
            code::REINTERPRET => [(view, bytes(from)), (LaneOp::Resize, bytes(to)), (view, to)],
            code::UNSIGNED_CAST if from.ty.size() < to.ty.size() && !from.is_floating() && !to.is_floating() => {
                [(LaneOp::Resize, first), (LaneOp::ZeroExtend, converted), (LaneOp::Resize, to)]
            }
            code::CAST => {
                self.require_support(&Operation::Convert, to, from)?;
                [(LaneOp::Resize, first), (LaneOp::Convert, converted), (LaneOp::Resize, to)]
            }
            _ => return Err(Declined::Unsupported),
        };
        let mut emit = self.emit();
        Ok(stages.into_iter().fold(vector, |vector, (op, lanes)| emit.change_lanes(op, Type::vector(lanes), vector)))
    }

    fn wrap(&mut self, numbers: Value) -> Value {
        let (lanes, mut emit) = (self.lanes_of(numbers), self.emit());
        let last = emit.splat_integer(lanes, i64::from(lanes.count) - 1);
        emit.lanewise(BinaryOp::And, numbers, last)
    }

    /// The lanes that the mask leaves out are zero.
    fn permute(&mut self, vector: Value, numbers: Value, mask: Option<Value>) -> Value {
        let (ty, lanes) = (self.graph[vector].ty, self.lanes_of(vector));
        let numbers = self.emit().convert_lanes(lanes.as_integers().ty, numbers);
        let (numbers, mut emit) = (self.wrap(numbers), self.emit());
        let picked = emit.lanes(LaneOp::Permute, ty, &[vector, numbers]);
        let Some(mask) = mask else { return picked };
        let zeros = emit.splat_integer(lanes, 0);
        emit.blend(mask, picked, zeros)
    }

    fn compress(&mut self, code: i64, vector: Value, mask: Value) -> Built {
        let (ty, lanes) = (self.graph[vector].ty, self.lanes_of(vector));
        self.require_support(&Operation::Compress, lanes, lanes)?;
        require(matches!(code, code::COMPRESS | code::EXPAND))?;
        Ok(self.emit().lanes(
            if code == code::COMPRESS { LaneOp::Compress } else { LaneOp::Expand },
            ty,
            &[vector, mask],
        ))
    }

    fn compress_mask(&mut self, mask: Value) -> Value {
        let (ty, bits, mut emit) = (self.graph[mask].ty, self.mask_bits(mask), self.emit());
        let count = emit.fold(Op::Function(Function::BitCount), Type::Int, &[bits]);
        let count = emit.convert(Long, count);
        emit.lanes(LaneOp::FirstLanes, ty, &[count])
    }
}
