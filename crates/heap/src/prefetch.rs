//! Asks the processor for memory ahead of its use.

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
    const CACHE_LINE: usize = 64;
    prefetch(address - CACHE_LINE);
    prefetch(address + CACHE_LINE);
}
