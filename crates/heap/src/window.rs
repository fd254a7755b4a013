//! The free memory that threads may take without the heap's lock.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::layout::{compress, expand};
use crate::spaces::{Claim, Space};

/// It has a cache line to itself, since every refill of a buffer writes it.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Window {
    /// Both ends, compressed. Zero while the window is closed.
    free: AtomicU64,
    /// That of the space, which changes only while the world is stopped.
    dirty_end: AtomicUsize,
}

impl Window {
    /// Offers the next `bytes` of `space`, whose top is out of date until the window is closed.
    pub fn open(&self, space: &Space, bytes: usize) {
        self.dirty_end.store(space.dirty_end, Relaxed);
        self.free.store(pack(space.top..space.top + bytes), Release);
    }

    /// Takes back what is left. `space` must be the one that was offered.
    pub fn close(&self, space: &mut Space) {
        space.top = space.top.max(unpack(self.free.swap(0, Relaxed)).start);
    }

    /// Where the next claim would start.
    pub fn top(&self) -> usize {
        unpack(self.free.load(Relaxed)).start
    }

    /// Takes `wanted` bytes, or what is left if that is at least `needed`.
    pub fn claim(&self, needed: usize, wanted: usize) -> Option<Claim> {
        let taken = |free: &Range<usize>| free.start..free.end.min(free.start + wanted);
        let take = |free: Range<usize>| (free.len() >= needed).then(|| pack(taken(&free).end..free.end));
        let before = self.free.fetch_update(Acquire, Relaxed, |free| take(unpack(free))).ok()?;
        Some(Claim::new(taken(&unpack(before)), self.dirty_end.load(Relaxed)))
    }
}

fn pack(addresses: Range<usize>) -> u64 {
    u64::from(compress(addresses.end)) << 32 | u64::from(compress(addresses.start))
}

fn unpack(ends: u64) -> Range<usize> {
    expand(ends as u32)..expand((ends >> 32) as u32)
}
