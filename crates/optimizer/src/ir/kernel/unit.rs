//! What each kind of processor can do in a kernel.

use classfile::BasicType::{self, Byte, Double, Float, Int, Long, Short};
use classfile::BinaryOp;

use super::Operation;
use crate::ir::Function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VectorUnit {
    /// Cranelift's 128-bit vectors, on any processor.
    #[default]
    Baseline,
    Avx2,
    Avx512,
}

impl VectorUnit {
    /// Of a register.
    pub fn bytes(self) -> u32 {
        match self {
            VectorUnit::Baseline => 16,
            VectorUnit::Avx2 => 32,
            VectorUnit::Avx512 => 64,
        }
    }

    pub fn has_mask_registers(self) -> bool {
        self == VectorUnit::Avx512
    }

    /// Whether a load or a store of such lanes can have a mask.
    pub fn masks_memory(self, lane: BasicType) -> bool {
        self == VectorUnit::Avx512 || (self == VectorUnit::Avx2 && lane.size() >= 4)
    }

    /// Whether vectors can shift by a vector.
    pub fn shifts_by_lanes(self, op: BinaryOp, lane: BasicType) -> bool {
        match self {
            VectorUnit::Baseline => false,
            VectorUnit::Avx2 => lane == Int || (lane == Long && op != BinaryOp::Shr),
            VectorUnit::Avx512 => lane != Byte,
        }
    }

    /// Whether an operation can yield a vector of `lane`s, if its first operand has lanes of `from`.
    pub fn supports(self, operation: &Operation, lane: BasicType, from: BasicType) -> bool {
        use Function::*;
        let (is_wide, is_widest) = (self != VectorUnit::Baseline, self == VectorUnit::Avx512);
        let is_floating = |ty| matches!(ty, Float | Double);
        match *operation {
            Operation::Binary(BinaryOp::Rem) => false,
            Operation::Binary(BinaryOp::Div) => is_floating(lane),
            Operation::Binary(BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr) => lane != Byte,
            Operation::Function(Negate | Abs | Min | Max | Reinterpret) => true,
            Operation::Function(Sqrt) => is_floating(lane),
            Operation::Function(Floor | Ceil | Rint | Fma) => is_wide && is_floating(lane),
            Operation::Function(MultiplyHigh) => matches!(lane, Short | Int),
            Operation::Function(BitCount | ReverseBytes) => is_wide,
            Operation::Function(LeadingZeros) | Operation::RotateLeft => is_widest && matches!(lane, Int | Long),
            Operation::Function(_) => false,
            Operation::Convert if is_floating(lane) != is_floating(from) => is_widest || (lane != Long && from != Long),
            Operation::Compress => is_widest && lane.size() >= 4,
            Operation::Gather(_) | Operation::SumOfDistances | Operation::SumOfProducts => is_wide,
            _ => true,
        }
    }
}
