//! Runs kernels: [wide ones](crate::wide) by a call, and [others](super::baseline) in place.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, ExtFuncData, InstBuilder, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::CallConv;
use optimizer::ir::Value;
use optimizer::ir::kernel::{KernelId, VectorUnit};

use super::{Lowerer, baseline};
use crate::{abi, wide};

const WORD_BYTES: i32 = 8;

impl Lowerer<'_> {
    pub(super) fn call_kernel(&mut self, node: Value, id: KernelId) {
        let (kernel, args) = (&self.graph.kernels[id], self.args(node));
        if kernel.unit == VectorUnit::Baseline {
            let results = baseline::lower(&mut self.asm, node, kernel, &args);
            self.kernel_results.insert(node, results);
            return;
        }
        let bytes = kernel.params.len().max(kernel.results.len()) as u32 * WORD_BYTES as u32;
        let words = self.asm.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
        for (arg, number) in args.into_iter().zip(0..) {
            self.asm.ins().stack_store(I64, arg, words, number * WORD_BYTES);
        }
        let name = wide::name(self.asm.builder.func, id);
        let signature = self.asm.import_signature(abi::signature(CallConv::SystemV, [I64], []));
        let callee =
            self.asm.builder.import_function(ExtFuncData { name, signature, colocated: true, patchable: false });
        let address = self.asm.ins().stack_addr(I64, words, 0);
        self.asm.ins().call(callee, &[address]);
        let offsets = (0..kernel.results.len() as i32).map(|number| number * WORD_BYTES);
        let results = offsets.map(|offset| self.asm.ins().stack_load(I64, I64, words, offset)).collect();
        self.kernel_results.insert(node, results);
    }

    pub(super) fn kernel_result(&mut self, node: Value, number: u8) -> clif::Value {
        self.kernel_results[&self.graph[node].args[0]][usize::from(number)]
    }
}
