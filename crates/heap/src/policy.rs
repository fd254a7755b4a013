//! The sizes of the spaces: where an object goes, when a collection is due, and how the limits follow the program.

use std::time::Duration;

use crate::config::Config;
use crate::layout::{OBJECT_ALIGNMENT, YOUNG_OBJECT_LIMIT};
use crate::spaces::Spaces;

const MIN_EDEN: usize = 4 * YOUNG_OBJECT_LIMIT;
const INITIAL_EDEN: usize = 4 << 20;
const MAX_EDEN: usize = 64 << 20;
/// The least that the old space may grow between full collections.
const MIN_OLD_GROWTH: usize = 24 << 20;

/// How far the allocations that must not fail may take the heap past its maximum size.
const OVERDRAFT: usize = 64 << 20;

/// The length of a collection, and of the time since the last one of its kind.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub pause: Duration,
    pub interval: Duration,
}

impl Timing {
    /// Whether the pause was more than one part in `parts` of the interval.
    fn share_exceeds(self, parts: u32) -> bool {
        self.pause * parts > self.interval
    }
}

/// The bytes that a minor collection found in each young space, and those that survived.
pub(crate) struct Survival {
    pub eden: usize,
    pub from_eden: usize,
    pub survivors: usize,
    pub from_survivors: usize,
    pub promoted: usize,
}

pub(crate) struct Policy {
    pub max_size: usize,
    pub max_eden: usize,
    min_eden: usize,
    pub eden_size: usize,
    /// How many minor collections in a row have cost much, or next to nothing.
    costly_streak: u64,
    cheap_streak: u64,
    /// Whether the last survivors mostly survived again, so that copying them twice was wasted.
    promote_early: bool,
    /// The bytes that the last two minor collections promoted.
    promoted: [usize; 2],
    min_old_limit: usize,
    /// A full collection is due when the old space is larger than this.
    old_limit: usize,
    free_after_full: usize,
    /// Whether the last collection has failed to make room.
    pub is_exhausted: bool,
}

impl Policy {
    pub fn new(config: &Config) -> Policy {
        let max_size = align(config.max_size);
        let fixed_eden = config.eden_size.map(|size| align(size.clamp(MIN_EDEN, max_size / 2)));
        let max_eden = fixed_eden.unwrap_or(align(MAX_EDEN.min(max_size / 4)));
        let min_eden = fixed_eden.unwrap_or(INITIAL_EDEN.min(max_eden));
        let min_old_limit = config.initial_size.max(MIN_OLD_GROWTH).min(max_size);
        Policy {
            max_size,
            max_eden,
            min_eden,
            eden_size: min_eden,
            costly_streak: 0,
            cheap_streak: 0,
            promote_early: false,
            promoted: [0; 2],
            min_old_limit,
            old_limit: min_old_limit,
            free_after_full: max_size,
            is_exhausted: false,
        }
    }

    pub fn max_survivors(&self) -> usize {
        self.max_eden / 2
    }

    /// How much the next minor collection may keep young. Early promotion keeps a sample, to notice when to stop.
    pub fn survivor_size(&self) -> usize {
        self.eden_size / if self.promote_early { 16 } else { 2 }
    }

    /// What the next minor collection will promote, at a low guess.
    pub fn expected_promotion(&self, spaces: &Spaces) -> usize {
        self.promoted[0].min(self.promoted[1]).min(spaces.eden.used())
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
    fn available(&self, spaces: &Spaces) -> usize {
        self.free(spaces).saturating_sub(if self.is_exhausted { 0 } else { self.max_size / 256 })
    }

    pub fn committed(&self, spaces: &Spaces) -> usize {
        (self.old_limit.max(spaces.old.used()) + spaces.survivors.used() + self.eden_size).min(self.max_size)
    }

    /// Whether an object of this size is allocated in the old space.
    pub fn is_large(&self, bytes: usize) -> bool {
        bytes > self.eden_size / 4
    }

    /// The bytes that may be allocated in eden before a collection.
    pub fn eden_room(&self, spaces: &Spaces) -> usize {
        (self.eden_size - spaces.eden.used()).min(self.available(spaces))
    }

    pub fn fits(&self, spaces: &Spaces, bytes: usize) -> bool {
        if self.is_large(bytes) {
            bytes <= self.old_limit.saturating_sub(spaces.old.used()).min(self.available(spaces))
        } else {
            bytes <= self.eden_room(spaces)
        }
    }

    /// Whether to go straight to a full collection.
    pub fn full_is_due(&self, spaces: &Spaces, bytes: usize) -> bool {
        let large = if self.is_large(bytes) { bytes } else { 0 };
        spaces.old.used().saturating_add(large) > self.old_limit
    }

    /// Whether a minor collection has left so little room that a full one must follow.
    pub fn is_cramped(&self, spaces: &Spaces, bytes: usize) -> bool {
        !self.fits(spaces, bytes) || self.free(spaces) < self.eden_size.min(self.free_after_full) / 2
    }

    /// Eden grows while minor collections cost much, and shrinks back into the cache while they cost next to nothing.
    pub fn after_minor(&mut self, survival: &Survival, timing: Timing) {
        self.promoted = [survival.promoted, self.promoted[0]];
        self.promote_early =
            survival.survivors > self.eden_size / 64 && survival.from_survivors > survival.survivors / 4 * 3;
        if survival.eden <= self.eden_size / 2 {
            return;
        }
        // One slow collection proves little: it may have been preempted, or have copied what start-up left.
        self.costly_streak = if timing.share_exceeds(50) { self.costly_streak + 1 } else { 0 };
        self.cheap_streak = if timing.share_exceeds(500) { 0 } else { self.cheap_streak + 1 };
        if self.costly_streak >= 2 || survival.from_eden > survival.eden / 3 {
            self.resize_eden(self.eden_size * 2);
        } else if self.cheap_streak >= 16 {
            self.resize_eden(self.eden_size / 2);
        }
    }

    fn resize_eden(&mut self, size: usize) {
        self.eden_size = align(size).clamp(self.min_eden, self.max_eden);
        (self.costly_streak, self.cheap_streak) = (self.costly_streak.min(1), 0);
    }

    /// The old space may grow in proportion to what is live, which keeps the total cost of collection linear.
    pub fn after_full(&mut self, spaces: &Spaces, bytes: usize, timing: Timing) {
        self.free_after_full = self.free(spaces);
        let live = spaces.used() + if bytes <= self.free_after_full { bytes } else { 0 };
        let growth = (live / 2).max(MIN_OLD_GROWTH) * if timing.share_exceeds(20) { 2 } else { 1 };
        self.old_limit = (live + growth).clamp(self.min_old_limit, self.max_size);
    }

    /// Gives back the free pages that a full collection leaves. One that an allocation forced keeps those that the
    /// program will fill before the next: they do not raise the peak, and faulting them in again is slow.
    pub fn trim_after_full(&self, spaces: &mut Spaces, bytes: usize) {
        let young_size = self.eden_size + 2 * self.survivor_size();
        spaces.trim_old(if bytes == 0 { 0 } else { self.old_limit.min(self.max_size.saturating_sub(young_size)) });
        spaces.trim_young(self.eden_size, self.survivor_size());
    }

    /// Gives back the young pages that the maximum size no longer leaves room for.
    pub fn trim_to_maximum(&self, spaces: &mut Spaces) {
        let free = self.free(spaces);
        spaces.trim_young(free.min(self.max_eden), ((free - self.eden_room(spaces)) / 2).min(self.max_survivors()));
    }
}

fn align(size: usize) -> usize {
    size / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT
}
