//! Copies what a paused virtual thread uses of its stacks to a buffer, so that they can be closed, and back.
//!
//! ```text
//! | native stack, slots | records, block, perhaps handles |
//! ```
//!
//! The pointers that a walk of the frames follows are moved along, so the copy is a [`Thread`] like any other to
//! whoever stops the world. Those in Rust's frames are not, so the thread goes on only at its old addresses.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{self, NonNull};

use super::registry::{Registered, Registry};
use crate::{Thread, vm};

/// Both parts keep the alignment of a native stack.
type Unit = MaybeUninit<u128>;
const _: () = assert!(align_of::<Thread>() <= align_of::<Unit>());

/// The registry refers to it, so it must be unpacked and never dropped.
pub struct Packed {
    buffer: NonNull<[Unit]>,
    /// Where the two parts belong, and the block within the second.
    parts: [Range<usize>; 2],
    block: usize,
}

impl Packed {
    /// # Safety
    /// The thread must be resident, blocked and paused, with nothing on its native stack below `stack_pointer`.
    /// Nothing may use its stacks until it is unpacked.
    pub unsafe fn new(thread: &Thread, stack_pointer: usize, registry: &mut Registry) -> Packed {
        // No collection looks at a packed thread's allocation buffer or remembered slots.
        vm().heap.retire(&thread.mutator);
        let (records, slots_end) = thread.frames.extent();
        let parts = [stack_pointer..slots_end, records..thread.handles_end()].map(|part| {
            part.start / size_of::<Unit>() * size_of::<Unit>()..part.end.next_multiple_of(size_of::<Unit>())
        });
        let buffer = Box::new_uninit_slice((parts[0].len() + parts[1].len()) / size_of::<Unit>());
        let packed = Packed { buffer: Box::leak(buffer).into(), parts, block: ptr::from_ref(thread) as usize };
        // SAFETY: the caller's promise.
        registry.mark_packed(unsafe { packed.transfer(packed.in_stacks(), packed.in_buffer()) });
        packed
    }

    /// # Safety
    /// The thread's stacks must be open again.
    pub unsafe fn unpack(self, registry: &mut Registry) {
        // SAFETY: the caller's promise, and whoever has the registry keeps all others from the copy.
        unsafe {
            registry.insert(self.transfer(self.in_buffer(), self.in_stacks()));
            drop(Box::from_raw(self.buffer.as_ptr()));
        }
    }

    fn in_stacks(&self) -> [usize; 2] {
        self.parts.clone().map(|part| part.start)
    }

    fn in_buffer(&self) -> [usize; 2] {
        let start = self.buffer.addr().get();
        [start, start + self.parts[0].len()]
    }

    /// Moves both parts, and returns the block in its new place.
    unsafe fn transfer(&self, from: [usize; 2], to: [usize; 2]) -> Registered {
        let [stack_shift, block_shift] = [0, 1].map(|part| to[part].wrapping_sub(from[part]) as isize);
        let block = (to[1] + (self.block - self.parts[1].start)) as *mut Thread;
        // SAFETY: each side has room for the parts, and nobody else uses either.
        unsafe {
            for (part, extent) in self.parts.iter().enumerate() {
                ptr::copy_nonoverlapping(from[part] as *const u8, to[part] as *mut u8, extent.len());
            }
            (*block).next_handle.update(|next| next.wrapping_byte_offset(block_shift));
            (*block).frames.relocate(block_shift, stack_shift);
        }
        Registered(block)
    }
}
