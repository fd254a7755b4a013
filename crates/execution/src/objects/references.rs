//! Copies references that other threads may be reading or writing. `memmove` may move one in pieces.

use std::arch::asm;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Like [`std::ptr::copy`], moving each element whole.
///
/// # Safety
/// Both ranges must be aligned and in the heap. They may overlap.
#[inline]
pub unsafe fn copy(from: *mut u32, to: *mut u32, count: usize) {
    // SAFETY: the caller's promise, and the direction reads each element before it is overwritten.
    unsafe {
        match to.addr().wrapping_sub(from.addr()) >= count * size_of::<u32>() {
            true => Copying::<true> { from, to, count, left: count }.run(),
            false => Copying::<false> { from, to, count, left: count }.run(),
        }
    }
}

struct Copying<const IS_FORWARD: bool> {
    from: *mut u32,
    to: *mut u32,
    count: usize,
    left: usize,
}

impl<const IS_FORWARD: bool> Copying<IS_FORWARD> {
    #[inline(always)]
    unsafe fn run(mut self) {
        // SAFETY: each step stays within what is left.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            if self.count >= 64 && std::arch::is_x86_feature_detected!("avx") {
                self.left = Self::run_wide(self.from, self.to, self.count);
            }
            self.steps(self.left / 4, 4, |from, to| four(from, to));
            self.steps(self.left, 1, |from, to| one(from, to));
        }
    }

    /// Returns how many are left.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    unsafe fn run_wide(from: *mut u32, to: *mut u32, count: usize) -> usize {
        let mut copying = Self { from, to, count, left: count };
        let to_alignment = if IS_FORWARD { (to.addr() / 4).wrapping_neg() } else { to.addr() / 4 + count } % 8;
        // SAFETY: each step stays within what is left.
        unsafe {
            copying.steps(to_alignment, 1, |from, to| one(from, to));
            copying.steps(copying.left / 32, 32, |from, to| {
                asm!(
                    "vmovups {0}, [{from}]", "vmovups {1}, [{from} + 32]",
                    "vmovups {2}, [{from} + 64]", "vmovups {3}, [{from} + 96]",
                    "vmovups [{to}], {0}", "vmovups [{to} + 32], {1}",
                    "vmovups [{to} + 64], {2}", "vmovups [{to} + 96], {3}",
                    out(ymm_reg) _, out(ymm_reg) _, out(ymm_reg) _, out(ymm_reg) _,
                    from = in(reg) from, to = in(reg) to, options(nostack, preserves_flags),
                );
            });
        }
        std::arch::x86_64::_mm256_zeroupper();
        copying.left
    }

    #[inline(always)]
    fn steps(&mut self, times: usize, width: usize, step: impl Fn(*mut u32, *mut u32)) {
        for _ in 0..times {
            let index = if IS_FORWARD { self.count - self.left } else { self.left - width };
            step(self.from.wrapping_add(index), self.to.wrapping_add(index));
            self.left -= width;
        }
    }
}

#[inline(always)]
unsafe fn one(from: *mut u32, to: *mut u32) {
    // SAFETY: the caller's promise.
    unsafe { AtomicU32::from_ptr(to).store(AtomicU32::from_ptr(from).load(Relaxed), Relaxed) };
}

/// Both processors split a vector only between its aligned elements.
#[inline(always)]
unsafe fn four(from: *mut u32, to: *mut u32) {
    // SAFETY: the caller's promise.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "movups {0}, [{1}]", "movups [{2}], {0}",
            out(xmm_reg) _, in(reg) from, in(reg) to, options(nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "ld1 {{{0:v}.4s}}, [{1}]", "st1 {{{0:v}.4s}}, [{2}]",
            out(vreg) _, in(reg) from, in(reg) to, options(nostack, preserves_flags),
        );
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_copy_matches_memmove_at_every_overlap_and_alignment() {
        let starts = || (0..10).chain([31, 33, 150]);
        for (from, to) in starts().flat_map(|from| starts().map(move |to| (from, to))) {
            for count in 0..140 {
                let mut expected: Vec<u32> = (0..300).collect();
                let mut actual = expected.clone();
                expected.copy_within(from..from + count, to);
                let start = actual.as_mut_ptr();
                // SAFETY: both ranges are within the vector.
                unsafe { super::copy(start.add(from), start.add(to), count) };
                assert_eq!(actual, expected, "{count} from {from} to {to}");
            }
        }
    }
}
