//! What the interpreter counts.
//!
//! Counters lie in per-run cells, outside the instructions. Threads update them without synchronising: a lost
//! count costs nothing, and a locked one would cost every branch.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use runtime::arena::{CELLS, Link, TYPE_PROFILES, Zeroed};
use runtime::{Class, Owner};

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
    /// Returns its address.
    pub fn allocate(owner: Owner) -> u32 {
        const { assert!(size_of::<TypeCell>() == TYPE_PROFILES.entry_size()) };
        TYPE_PROFILES.of(owner).zeroed::<TypeCell>(1).address()
    }

    /// Makes every site look as if it had never seen the dead classes. The world must be stopped.
    pub fn forget_dead() {
        let addresses = [TYPE_PROFILES.permanent(), TYPE_PROFILES.owned()].map(|part| part.step_by(size_of::<Self>()));
        // SAFETY: the arena holds nothing but these cells, and zeros are one.
        for cell in addresses.into_iter().flatten().map(|address| unsafe { stored::<TypeCell>(address) }) {
            let is_dead = |(class, _): &(Link<Class>, _)| class.get().is_some_and(|class| class.owner().is_dead());
            if cell.seen.iter().any(is_dead) {
                let alive =
                    cell.seen.each_ref().map(|seen| Some((seen.0.get().filter(|_| !is_dead(seen))?, seen.1.get())));
                let mut alive = alive.into_iter().flatten();
                for (class, counter) in &cell.seen {
                    let next = alive.next();
                    next.map_or_else(|| class.clear(), |(next, _)| class.set(next));
                    counter.0.store(next.map_or(0, |(_, count)| count), Relaxed);
                }
            }
        }
    }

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
pub(crate) fn new_cells<T: Zeroed>(owner: Owner, count: usize) -> u32 {
    CELLS.of(owner).zeroed::<T>(count).address()
}

/// # Safety
/// `address` must be that of a `T` in an arena.
#[inline(always)]
pub(crate) unsafe fn stored<T>(address: u32) -> &'static T {
    // SAFETY: the caller's promise.
    unsafe { &*(address as usize as *const T) }
}
