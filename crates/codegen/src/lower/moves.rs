//! Copies of primitives. Most are a few characters of text, for which a call would cost more than the work.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use optimizer::ir::Value;

use super::Lowerer;

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

impl Lowerer<'_> {
    pub(super) fn move_elements(&mut self, node: Value, element: BasicType) {
        let (args, size) = (self.args(node), i64::from(element.size()));
        let [from, to, bytes] = [args[1], args[3], args[4]].map(|count| {
            let count = self.asm.ins().uextend(I64, count);
            if size == 1 { count } else { self.asm.ins().ishl_imm_u(count, i64::from(size.ilog2())) }
        });
        let places = [self.asm.ins().iadd(args[0], from), self.asm.ins().iadd(args[2], to)];
        let (counts, done) = (self.graph.range(self.graph[node].args[4]), self.asm.next_block());
        let widths = [Some(size.max(4)), Some(size).filter(|&size| size < 4)].into_iter().flatten();
        for width in widths.filter(|&width| counts.min * size <= 4 * width && counts.max * size >= width) {
            let (other, excess) = (self.asm.next_block(), self.asm.ins().iadd_imm_s(bytes, -width));
            let fits = self.asm.compare_with(IntCC::UnsignedLessThanOrEqual, excess, 3 * width);
            self.asm.leave_unless(fits, other);
            self.move_in_four(places, bytes, width);
            self.asm.jump(done, &[]);
            self.asm.switch_to(other);
        }
        let [from, to] = places.map(|place| self.asm.ins().iadd_imm_u(place, ARRAY_ELEMENTS_OFFSET as i64));
        self.asm.call_rust(move_bytes as *const () as usize, &[to, from, bytes], &[]);
        self.asm.jump(done, &[]);
        self.asm.switch_to(done);
    }

    /// Four pieces, which overlap as needed, cover from one to four times their width without a branch.
    fn move_in_four(&mut self, [from, to]: [clif::Value; 2], bytes: clif::Value, width: i64) {
        let (asm, ty) = (&mut self.asm, clif::Type::int_with_byte_size(width as u16).expect("it is a word's width"));
        let half = asm.ins().ushr_imm_u(bytes, 1);
        let second = asm.ins().band_imm_s(half, -width);
        let third_end = asm.ins().isub(bytes, second);
        let (start, end) = (ARRAY_ELEMENTS_OFFSET as i32, ARRAY_ELEMENTS_OFFSET as i32 - width as i32);
        let pieces = [(None, start), (Some(second), start), (Some(third_end), end), (Some(bytes), end)];
        // The two ranges may overlap, so all loads come first.
        let values = pieces.map(|(index, offset)| {
            let address = index.map_or(from, |index| asm.ins().iadd(from, index));
            asm.ins().load(ty, UNALIGNED, address, offset)
        });
        for ((index, offset), value) in pieces.into_iter().zip(values) {
            let address = index.map_or(to, |index| asm.ins().iadd(to, index));
            asm.ins().store(UNALIGNED, value, address, offset);
        }
    }
}

/// # Safety
/// Both ranges must be elements of arrays.
unsafe extern "C" fn move_bytes(to: *mut u8, from: *const u8, count: usize) {
    // SAFETY: the caller's promise.
    unsafe { from.copy_to(to, count) }
}
