//! Asks the processor for memory ahead of its use.

use crate::object::ObjRef;

pub(crate) const CACHE_LINE: usize = 64;
/// A trace mostly walks up or down through objects in the order of their birth, and fetches this far to both sides.
pub(crate) const STREAM_DISTANCE: usize = 1 << 10;

/// Starts loading the cache line at `address`, which need not be mapped.
#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address as *const i8, std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

/// Starts loading the cache lines on either side of the one at `address`.
#[inline(always)]
pub(crate) fn prefetch_neighbours(address: usize) {
    prefetch(address - CACHE_LINE);
    prefetch(address + CACHE_LINE);
}

const QUEUE_LENGTH: usize = 16;

/// Objects wait here, first in and first out, while something is fetched for them.
#[derive(Default)]
pub(crate) struct Queue {
    objects: [Option<ObjRef>; QUEUE_LENGTH],
    entered: usize,
    left: usize,
}

impl Queue {
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.entered - self.left == QUEUE_LENGTH
    }

    /// Returns the object that has waited longest, if it must make room.
    #[inline(always)]
    pub fn push(&mut self, object: ObjRef) -> Option<ObjRef> {
        let oldest = self.objects[self.entered % QUEUE_LENGTH].replace(object);
        self.entered += 1;
        self.left += usize::from(oldest.is_some());
        oldest
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<ObjRef> {
        self.objects[self.left % QUEUE_LENGTH].take().inspect(|_| self.left += 1)
    }
}
