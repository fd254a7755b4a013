//! Runs kernels: [wide ones](crate::wide) by a call, and [others](super::baseline) in place. Holds the vectors and masks that
//! wait in the frame between them.

use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{self as clif, ExtFuncData, InstBuilder, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::CallConv;
use optimizer::ir::Value;
use optimizer::ir::kernel::{KernelId, VectorUnit};

use super::{Lowerer, baseline};
use crate::{abi, wide};

const WORD_BYTES: i32 = 8;
const UNALIGNED: clif::MemFlagsData = clif::MemFlagsData::new().with_notrap();

impl Lowerer<'_> {
    pub(super) fn call_kernel(&mut self, node: Value, id: KernelId) {
        let (kernel, args) = (&self.graph.kernels[id], self.args(node));
        if kernel.unit == VectorUnit::Baseline {
            let results = baseline::lower(&mut self.asm, node, kernel, &args);
            self.kernel_results.insert(node, results);
            return;
        }
        let words = self.words_of(node, kernel.words.max(kernel.params.len().max(kernel.results.len()) as u32));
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

    fn words_of(&mut self, owner: Value, count: u32) -> clif::StackSlot {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, count * WORD_BYTES as u32, 3);
        *self.kernel_words.entry(owner).or_insert_with(|| self.asm.builder.create_sized_stack_slot(slot))
    }

    /// Lanes stay where they are: the kernel runs again only when nothing but a parameter can still name them.
    pub(super) fn output(&mut self, node: Value, word: u32) -> clif::Value {
        let (words, ty) = (self.kernel_words[&self.graph[node].args[0]], self.graph[node].ty);
        let offset = word as i32 * WORD_BYTES;
        match ty.kind() {
            Some(kind) => self.asm.ins().stack_load(I64, abi::machine_type(kind), words, offset),
            None => self.asm.ins().stack_addr(I64, words, offset),
        }
    }

    /// Copies the lanes among a jump's arguments to their parameters' own words, and passes the addresses of those.
    pub(super) fn pass_lanes(&mut self, args: &mut [clif::Value], params: &[Value]) {
        let mut stores = Vec::new();
        for (arg, &param) in args.iter_mut().zip(params).filter(|(_, param)| self.graph[**param].ty.lanes().is_some()) {
            let count = self.graph[param].ty.words();
            let (words, piece) = (self.words_of(param, count), if count > 1 { I64X2 } else { I64 });
            for offset in (0..count as i32 * WORD_BYTES).step_by(piece.bytes() as usize) {
                stores.push((self.asm.ins().load(piece, UNALIGNED, *arg, offset), words, offset));
            }
            *arg = self.asm.ins().stack_addr(I64, words, 0);
        }
        // An argument may be another of the parameters, so all are read before any is written.
        for (piece, words, offset) in stores {
            let start = self.asm.ins().stack_addr(I64, words, 0);
            self.asm.ins().store(UNALIGNED, piece, start, offset);
        }
    }
}
