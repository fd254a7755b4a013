//! The operations of a baseline kernel that yield a word.

use classfile::{BasicType, BinaryOp};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use optimizer::ir::Function;
use optimizer::ir::kernel::{Operation, Relation};

use super::{FLAGS, Inliner, PART_BYTES, Values, part_type};
use crate::lower::arithmetic::plain_binary;

pub fn condition(relation: Relation) -> IntCC {
    match relation {
        Relation::Equal => IntCC::Equal,
        Relation::NotEqual => IntCC::NotEqual,
        Relation::Less => IntCC::SignedLessThan,
        Relation::LessOrEqual => IntCC::SignedLessThanOrEqual,
        Relation::Below => IntCC::UnsignedLessThan,
        Relation::BelowOrEqual => IntCC::UnsignedLessThanOrEqual,
    }
}

impl Inliner<'_, '_> {
    pub(super) fn word(&mut self, operation: &Operation, args: &[Values]) -> clif::Value {
        match *operation {
            Operation::Constant(ref bits) => self.asm.int(I64, bits[0]),
            Operation::Copy => args[0][0],
            Operation::Binary(op) => plain_binary(self.asm, op, args[0][0], args[1][0]),
            Operation::Function(Function::Min) => self.asm.ins().smin(args[0][0], args[1][0]),
            Operation::Function(Function::Max) => self.asm.ins().smax(args[0][0], args[1][0]),
            Operation::CountBits(Function::BitCount) => self.asm.ins().popcnt(args[0][0]),
            Operation::Extend(ty) => {
                let low = self.asm.ins().ireduce(part_type(ty).lane_type(), args[0][0]);
                self.extend(low, ty)
            }
            Operation::LoadWord(ty, address) => {
                let bits = if ty == BasicType::Reference { I32 } else { part_type(ty).lane_type().as_int() };
                let base = self.address(address);
                let loaded = self.asm.ins().load(bits, FLAGS, base, address.offset);
                let word = self.extend(loaded, ty);
                if ty == BasicType::Reference { self.asm.expand(word) } else { word }
            }
            Operation::MaskBits => {
                let (count, mut all) = (self.asm.type_of(args[0][0]).lane_count(), None);
                for &part in args[0].iter().rev() {
                    let bits = self.asm.ins().vhigh_bits(I32, part);
                    let higher = all.map(|all| self.asm.ins().ishl_imm_u(all, i64::from(count)));
                    all = Some(higher.map_or(bits, |higher| plain_binary(self.asm, BinaryOp::Or, higher, bits)));
                }
                self.asm.ins().uextend(I64, all.expect("it has a part"))
            }
            Operation::FirstLane => self.first_lane(args[0][0]),
            Operation::Reduce(fold) => {
                let (operation, ty) = (fold.operation(), self.asm.type_of(args[0][0]));
                let parts = args[0].iter().copied();
                let mut all = parts.reduce(|a, b| self.lanewise(&operation, ty, &[a, b])).expect("it has a part");
                for level in 1..=ty.lane_count().ilog2() {
                    let others = self.shuffle(ty, [all, all], (0..PART_BYTES).map(|byte| byte ^ (PART_BYTES >> level)));
                    all = self.lanewise(&operation, ty, &[all, others]);
                }
                self.first_lane(all)
            }
            _ => unreachable!("the baseline has no {operation} for words"),
        }
    }

    fn first_lane(&mut self, vector: clif::Value) -> clif::Value {
        let longs = self.as_lanes(part_type(BasicType::Long), vector);
        self.asm.ins().extractlane(longs, 0)
    }

    fn extend(&mut self, bits: clif::Value, ty: BasicType) -> clif::Value {
        match ty {
            BasicType::Long | BasicType::Double => bits,
            BasicType::Byte | BasicType::Short | BasicType::Int => self.asm.ins().sextend(I64, bits),
            _ => self.asm.ins().uextend(I64, bits),
        }
    }
}
