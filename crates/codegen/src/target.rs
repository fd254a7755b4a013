//! All that differs between x86-64 and AArch64: what orders memory.
//!
//! x86-64 keeps loads in order, and stores too, so only a store that must precede a later load costs anything.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value};
use optimizer::ir::Fence;
use target_lexicon::Architecture;

use crate::assembler::Assembler;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target {
    is_x86: bool,
}

impl Target {
    pub fn of(architecture: Architecture) -> Target {
        Target { is_x86: architecture == Architecture::X86_64 }
    }

    pub fn fence(self, asm: &mut Assembler, fence: Fence) {
        if !self.is_x86 || fence == Fence::Full {
            asm.ins().fence();
        }
    }

    /// A store that no earlier access passes; if it is `volatile`, no later load passes it either.
    pub fn ordered_store(self, asm: &mut Assembler, value: Value, address: Value, volatile: bool) {
        let (ty, flags) = (asm.type_of(value), MemFlagsData::trusted());
        match (self.is_x86, volatile) {
            (true, true) => _ = asm.ins().atomic_rmw(ty, flags, AtomicRmwOp::Xchg, address, value),
            (true, false) => asm.store(value, address, 0),
            (false, _) => _ = asm.ins().atomic_store(flags, value, address),
        }
    }

    /// Returns the value that was found.
    pub fn compare_and_swap(self, asm: &mut Assembler, address: Value, mut expected: Value, new: Value) -> Value {
        if !self.is_x86 && asm.type_of(expected) == I32 {
            // Without the atomic extensions, Cranelift compares whole registers, whose upper halves may hold anything.
            let wide = asm.ins().uextend(I64, expected);
            expected = asm.ins().ireduce(I32, wide);
        }
        asm.ins().atomic_cas(MemFlagsData::trusted(), address, expected, new)
    }

    /// Whether a plain load keeps later accesses after it.
    pub fn loads_acquire(self) -> bool {
        self.is_x86
    }

    /// Whether an access of a vector of references reads or writes each whole, wherever the vector starts.
    pub fn keeps_lanes_whole(self) -> bool {
        self.is_x86
    }

    /// Whether a floating-point comparison can be true for NaN.
    pub fn has_unordered_comparisons(self) -> bool {
        self.is_x86
    }
}
