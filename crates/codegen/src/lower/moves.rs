//! Copies between arrays. Most are a few characters or references, for which a call would cost more than the work.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32X4, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use optimizer::ir::Value;
use runtime::Thread;
use runtime::objects::references;

use super::Lowerer;
use super::memory::young_boundary;

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

impl Lowerer<'_> {
    pub(super) fn move_elements(&mut self, node: Value, element: BasicType) {
        let (args, shift) = (&self.graph[node].args, element.size().ilog2());
        let [from, to, bytes] = [args[1], args[3], args[4]].map(|count| self.in_bytes(count, shift));
        let arrays = [self.get(args[0]), self.get(args[2])];
        let places = [self.asm.ins().iadd(arrays[0], from), self.asm.ins().iadd(arrays[1], to)];
        let (counts, [long, done]) = (self.graph.range(args[4]), [self.asm.next_block(), self.asm.next_block()]);
        let widths: &[i64] = match element {
            BasicType::Reference if !self.target.keeps_lanes_whole() => &[4],
            BasicType::Byte | BasicType::Boolean => &[4, 1],
            BasicType::Char | BasicType::Short => &[4, 2],
            BasicType::Long | BasicType::Double => &[16, 8],
            _ => &[16, 4],
        };
        if element == BasicType::Reference {
            // The copy may be what publishes an object that this thread has made.
            self.publish();
            let is_old = self.asm.compare_with(IntCC::SignedLessThan, arrays[1], young_boundary());
            self.asm.leave_if(is_old, long);
        }
        let (least, most) = (counts.min << shift, counts.max << shift);
        let always = widths.iter().find(|&&width| width <= least && most <= 4 * width);
        if let Some(&width) = always {
            self.move_in_four(places, bytes, width);
            if element != BasicType::Reference {
                return;
            }
            self.asm.jump(done, &[]);
        } else {
            for &width in widths.iter().filter(|&&width| least <= 4 * width && most >= width) {
                let (other, excess) = (self.asm.next_block(), self.asm.ins().iadd_imm_s(bytes, -width));
                let fits = self.asm.compare_with(IntCC::UnsignedLessThanOrEqual, excess, 3 * width);
                self.asm.leave_unless(fits, other);
                self.move_in_four(places, bytes, width);
                self.asm.jump(done, &[]);
                self.asm.switch_to(other);
            }
            self.asm.jump(long, &[]);
        }
        self.asm.switch_to(long);
        let [from, to] = places.map(|place| self.asm.ins().iadd_imm_u(place, ARRAY_ELEMENTS_OFFSET as i64));
        if element == BasicType::Reference {
            let thread = self.asm.thread();
            self.asm.call_rust(move_references as *const () as usize, &[to, from, bytes, thread], &[]);
        } else {
            self.asm.call_rust(move_bytes as *const () as usize, &[to, from, bytes], &[]);
        }
        self.asm.jump(done, &[]);
        self.asm.switch_to(done);
    }

    fn in_bytes(&mut self, count: Value, shift: u32) -> clif::Value {
        if let Some(count) = self.graph.as_integer(count) {
            return self.asm.int(I64, count << shift);
        }
        let count = self.get(count);
        let count = self.asm.ins().uextend(I64, count);
        self.asm.scale(count, shift)
    }

    /// Four pieces, which overlap as needed, cover from one to four times their width without a branch.
    fn move_in_four(&mut self, [from, to]: [clif::Value; 2], bytes: clif::Value, width: i64) {
        let (asm, ty) =
            (&mut self.asm, clif::Type::int_with_byte_size(width as u16).filter(|ty| ty.bytes() <= 8).unwrap_or(I32X4));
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

/// # Safety
/// Both ranges must be elements of arrays of references, and those of the one fit to store in the other.
unsafe extern "C" fn move_references(to: *mut u32, from: *mut u32, bytes: usize, thread: &Thread) {
    let count = bytes / size_of::<u32>();
    // SAFETY: the caller's promise.
    unsafe {
        references::copy(from, to, count);
        heap::remember_range(&thread.mutator, to.addr(), count);
    }
}
