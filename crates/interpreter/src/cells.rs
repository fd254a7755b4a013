//! What the interpreter counts.
//!
//! Counters lie in per-run cells, outside the instructions. Threads update them without synchronising: a lost
//! count costs nothing, and a locked one would cost every branch.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use runtime::Class;
use runtime::arena::{CELLS, Link, Zeroed};

#[repr(transparent)]
pub(crate) struct Counter(AtomicU32);

impl Counter {
    /// Returns the new count.
    #[inline(always)]
    pub fn bump(&self) -> u32 {
        let count = self.get().wrapping_add(1);
        self.0.store(count, Relaxed);
        count
    }

    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }
}

#[repr(C)]
pub(crate) struct BranchCell {
    pub taken: Counter,
    pub not_taken: Counter,
}

/// How many classes a site counts one by one.
pub const PROFILED_CLASSES: usize = 5;

/// The first classes that a site saw.
pub(crate) struct TypeCell {
    pub seen: [(Link<Class>, Counter); PROFILED_CLASSES],
    pub others: Counter,
    pub nulls: Counter,
}

// SAFETY: it is an integer.
unsafe impl Zeroed for Counter {}
// SAFETY: it is two integers.
unsafe impl Zeroed for BranchCell {}
// SAFETY: it is integers and links.
unsafe impl Zeroed for TypeCell {}

impl TypeCell {
    #[inline(always)]
    pub fn count(&self, class: Class) {
        for (seen, counter) in &self.seen {
            match seen.get() {
                Some(other) if other != class => continue,
                Some(_) => {}
                None => seen.set(class),
            }
            counter.bump();
            return;
        }
        self.others.bump();
    }
}

/// Makes `count` cells, and returns the address of the first.
pub(crate) fn new_cells<T: Zeroed>(count: usize) -> u32 {
    CELLS.zeroed::<T>(count).address()
}

/// # Safety
/// `address` must be that of a `T` in an arena.
#[inline(always)]
pub(crate) unsafe fn stored<T>(address: u32) -> &'static T {
    // SAFETY: arenas free nothing.
    unsafe { &*(address as usize as *const T) }
}
