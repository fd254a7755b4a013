//! The limits of the heap: where an object goes, when a full collection is due, and what memory is kept.

use std::time::Duration;

use crate::collection::Request;
use crate::config::Config;
use crate::layout::align_down;
use crate::spaces::{Space, Spaces};
use crate::young_policy::{Survival, Timing, YoungPolicy};

/// The least that the old space may grow between full collections.
const MIN_OLD_GROWTH: usize = 24 << 20;

/// How far the allocations that must not fail may take the heap past its maximum size.
const OVERDRAFT: usize = 64 << 20;

/// The clock of soft references counts whole milliseconds.
const SOFT_CLOCK_ERROR: Duration = Duration::from_millis(2);

pub(crate) struct Policy {
    pub max_size: usize,
    pub young: YoungPolicy,
    min_old_limit: usize,
    /// A full collection is due when the old space is larger than this.
    old_limit: usize,
    free_after_full: usize,
    pre_touches: bool,
    /// Whether the last collection has failed to make room.
    pub is_exhausted: bool,
}

impl Policy {
    pub fn new(config: &Config) -> Policy {
        let max_size = align_down(config.max_size);
        let min_old_limit = config.initial_size.max(MIN_OLD_GROWTH).min(max_size);
        Policy {
            max_size,
            young: YoungPolicy::new(config, max_size + OVERDRAFT),
            min_old_limit,
            old_limit: min_old_limit,
            free_after_full: max_size,
            pre_touches: config.pre_touch,
            is_exhausted: false,
        }
    }

    fn free(&self, spaces: &Spaces) -> usize {
        self.max_size.saturating_sub(spaces.used())
    }

    /// The most that all spaces can hold together.
    pub fn capacity(&self) -> usize {
        self.max_size + OVERDRAFT
    }

    /// A last sliver is held back until memory has run out, and then serves to report that and to reach a handler.
    /// Without it a program would also do nothing but collect.
    fn sliver(&self) -> usize {
        if self.is_exhausted { 0 } else { align_down(self.max_size / 256) }
    }

    fn available(&self, spaces: &Spaces) -> usize {
        self.free(spaces).saturating_sub(self.sliver())
    }

    pub fn committed(&self, spaces: &Spaces) -> usize {
        (self.old_limit.max(spaces.old.used()) + spaces.survivors.used() + self.young.eden_size).min(self.max_size)
    }

    /// Whether an object of this size is always born old.
    pub fn is_large(&self, bytes: usize) -> bool {
        bytes > self.young.eden_limit() / 4
    }

    /// The space in which small objects are born.
    pub fn nursery<'a>(&self, spaces: &'a mut Spaces) -> &'a mut Space {
        if self.young.is_tenuring() { &mut spaces.old } else { &mut spaces.eden }
    }

    /// The bytes that may be allocated there before a collection.
    pub fn nursery_room(&self, spaces: &Spaces) -> usize {
        self.young.room(spaces).min(self.available(spaces))
    }

    pub fn fits(&self, spaces: &Spaces, bytes: usize) -> bool {
        if self.is_large(bytes) {
            bytes <= self.old_limit.saturating_sub(spaces.old.used()).min(self.available(spaces))
        } else {
            bytes <= self.nursery_room(spaces)
        }
    }

    /// Whether to go straight to a full collection.
    pub fn full_is_due(&self, spaces: &Spaces, bytes: usize) -> bool {
        let large = if self.is_large(bytes) { bytes } else { 0 };
        spaces.old.used().saturating_add(large) > self.old_limit
    }

    /// Whether a minor collection has left so little room that a full one must follow.
    pub fn is_cramped(&self, spaces: &Spaces, bytes: usize) -> bool {
        !self.fits(spaces, bytes) || self.free(spaces) < self.young.eden_size.min(self.free_after_full) / 2
    }

    /// How long an unused soft reference holds: a second for each free megabyte, as on HotSpot. Once a quarter of the
    /// maximum is live, the heap grows no further for those that have not been used `since_full`.
    pub fn soft_lifetime(&self, request: Request, since_full: Duration) -> Duration {
        let by_free_memory = Duration::from_secs(1 + (self.free_after_full >> 20) as u64);
        if request.clear_soft_references {
            Duration::ZERO
        } else if request.bytes > 0 && self.free_after_full < self.max_size / 4 * 3 {
            by_free_memory.min(since_full + SOFT_CLOCK_ERROR)
        } else {
            by_free_memory
        }
    }

    /// The dead bytes that a full collection may leave among `live` ones, to save moving those. They take little of the
    /// room that is left after an allocation of `bytes`, and a collection for its own sake leaves none.
    pub fn allowed_waste(&self, live: usize, bytes: usize) -> usize {
        if bytes == 0 { 0 } else { (self.max_size - self.sliver()).saturating_sub(live).saturating_sub(bytes) / 16 }
    }

    pub fn after_minor(&mut self, spaces: &mut Spaces, survival: &Survival, timing: Timing) {
        self.young.after_minor(spaces, self.old_limit, self.available(spaces), survival, timing);
        if self.young.is_tenuring() {
            spaces.expect_old_growth(self.nursery_room(spaces));
        }
    }

    /// The old space may grow in proportion to what is live, which keeps the total cost of collection linear.
    ///
    /// Free pages are given back. A collection that an allocation forced keeps those that the program will fill before
    /// the next: they do not raise the peak, and faulting them in again is slow.
    pub fn after_full(&mut self, spaces: &mut Spaces, bytes: usize, timing: Timing) {
        self.free_after_full = self.free(spaces);
        let live = spaces.used() + if bytes <= self.free_after_full { bytes } else { 0 };
        let growth = (live / 2).max(MIN_OLD_GROWTH) * if timing.share_exceeds(20) { 2 } else { 1 };
        self.old_limit = (live + growth).clamp(self.min_old_limit, self.max_size);
        self.young.after_full(self.old_limit);
        spaces.trim_old(if bytes == 0 && !self.pre_touches { 0 } else { self.old_pages() });
        spaces.trim_young(self.young.eden_size, self.young.survivor_size());
        self.pre_touch(spaces);
    }

    /// The bytes of the old space that the program may fill before the next full collection.
    fn old_pages(&self) -> usize {
        self.old_limit.min(self.max_size.saturating_sub(self.young.eden_size + 2 * self.young.survivor_size()))
    }

    /// Takes now, if so configured, the page faults that the program would take before the next full collection.
    pub fn pre_touch(&self, spaces: &mut Spaces) {
        if self.pre_touches {
            spaces.touch(self.old_pages(), self.young.eden_size, self.young.survivor_size());
        }
    }

    /// Gives back the young pages that the maximum size no longer leaves room for.
    pub fn trim_to_maximum(&self, spaces: &mut Spaces) {
        let free = self.free(spaces);
        let survivor_size = (free - free.min(self.young.eden_size)) / 2;
        spaces.trim_young(free.min(self.young.max_eden), survivor_size.min(self.young.max_survivors()));
    }
}
