//! Calls of [wide kernels](crate::wide).

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, ExtFuncData, InstBuilder, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::CallConv;
use optimizer::ir::Value;
use optimizer::ir::kernel::KernelId;

use super::Lowerer;
use crate::{abi, wide};

const WORD_BYTES: i32 = 8;

impl Lowerer<'_> {
    pub(super) fn call_kernel(&mut self, node: Value, id: KernelId) {
        let (kernel, args) = (&self.graph.kernels[id], self.args(node));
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
        self.kernel_words.insert(node, words);
    }

    pub(super) fn kernel_result(&mut self, node: Value, number: u8) -> clif::Value {
        let words = self.kernel_words[&self.graph[node].args[0]];
        self.asm.ins().stack_load(I64, I64, words, i32::from(number) * WORD_BYTES)
    }
}
