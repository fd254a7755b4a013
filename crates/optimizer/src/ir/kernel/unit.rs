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
    /// The unit whose registers have so many bytes.
    pub fn of(bytes: u32) -> VectorUnit {
        [VectorUnit::Avx512, VectorUnit::Avx2].into_iter().find(|unit| unit.bytes() == bytes).unwrap_or_default()
    }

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
    pub fn shifts_by_lanes(self, _: BinaryOp, _: BasicType) -> bool {
        self != VectorUnit::Baseline
    }

    /// Whether an operation can yield a vector of `lane`s, if its first operand has lanes of `from`.
    pub fn supports(self, operation: &Operation, lane: BasicType, from: BasicType) -> bool {
        use Function::*;
        let (is_wide, is_widest) = (self != VectorUnit::Baseline, self == VectorUnit::Avx512);
        let is_floating = |ty| matches!(ty, Float | Double);
        match *operation {
            Operation::Binary(BinaryOp::Rem) => false,
            Operation::Binary(BinaryOp::Div) => is_floating(lane),
            Operation::Binary(BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr) => {
                is_wide || lane != Byte
            }
            Operation::Function(Negate | Abs | Min | Max | Reinterpret) => true,
            Operation::Function(Sqrt) => is_floating(lane),
            Operation::Function(Floor | Ceil | Rint | Fma) => is_wide && is_floating(lane),
            Operation::Function(MultiplyHigh) => matches!(lane, Short | Int),
            Operation::Function(BitCount | ReverseBytes) => true,
            Operation::Function(LeadingZeros | TrailingZeros) => is_wide,
            Operation::RotateLeft | Operation::Permute | Operation::Prefer(_) => is_wide,
            Operation::Function(_) => false,
            Operation::Convert if is_floating(lane) != is_floating(from) => is_widest || (lane != Long && from != Long),
            Operation::Compress | Operation::Expand => is_widest,
            Operation::Gather(_) | Operation::SumOfDistances | Operation::SumOfProducts => is_wide,
            _ => true,
        }
    }
}
