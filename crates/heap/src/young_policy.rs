//! How new objects are treated: the size of eden, how soon survivors are promoted, and when they are born old.

use std::time::Duration;

use crate::config::Config;
use crate::layout::{ADDRESS_LIMIT, HEAP_BASE, YOUNG_OBJECT_LIMIT, align_down};
use crate::spaces::Spaces;

const MIN_EDEN: usize = 4 * YOUNG_OBJECT_LIMIT;
const INITIAL_EDEN: usize = 4 << 20;
/// Eden is larger than this only beside a large old space, and only while much survives.
const USUAL_MAX_EDEN: usize = 64 << 20;
const SAMPLE_SIZE: usize = 2 << 20;

/// The length of a collection, and of the time since the last one of its kind.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub pause: Duration,
    pub interval: Duration,
}

impl Timing {
    /// Whether the pause was more than one part in `parts` of the interval.
    pub fn share_exceeds(self, parts: u32) -> bool {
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
    /// Whether any referent had died. What a finalizer or a `WeakHashMap` holds then survives, but does not last.
    pub has_dead_referents: bool,
}

/// Copying is wasted while nearly everything survives. Then sampling and tenuring take turns, until a sample says
/// otherwise or a full collection comes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Copying,
    /// Eden is small, and all that survives it is promoted.
    Sampling,
    /// Objects are born old, until the old space holds this many bytes. Nothing is young, so no barrier can be missed.
    Tenuring(usize),
}

pub(crate) struct YoungPolicy {
    mode: Mode,
    pub max_eden: usize,
    min_eden: usize,
    pub eden_size: usize,
    /// How many minor collections in a row have cost much, or next to nothing.
    costly_streak: u64,
    cheap_streak: u64,
    /// Whether the last survivors mostly survived again, so that copying them twice was wasted.
    promote_early: bool,
    /// The share of eden that survived when it was last well filled.
    survival_rate: f64,
    /// The bytes that the last two minor collections promoted.
    promoted: [usize; 2],
}

impl YoungPolicy {
    /// `capacity` is the most that the old space must hold.
    pub fn new(config: &Config, capacity: usize) -> YoungPolicy {
        // The survivor spaces take as many addresses again, and the old space some more for its gaps.
        let addressable = (ADDRESS_LIMIT - HEAP_BASE - capacity) / 5 * 2;
        let fixed_eden = config.eden_size.map(|size| size.clamp(MIN_EDEN, addressable.min(config.max_size / 2)));
        let max_eden = (config.max_size / 16).max(USUAL_MAX_EDEN).min(config.max_size / 4).min(addressable);
        let max_eden = align_down(fixed_eden.unwrap_or(max_eden));
        let min_eden = if fixed_eden.is_some() { max_eden } else { INITIAL_EDEN.min(max_eden) };
        YoungPolicy {
            mode: Mode::Copying,
            max_eden,
            min_eden,
            eden_size: min_eden,
            costly_streak: 0,
            cheap_streak: 0,
            promote_early: false,
            survival_rate: 0.0,
            promoted: [0; 2],
        }
    }

    pub fn max_survivors(&self) -> usize {
        self.max_eden / 2
    }

    /// How much the next minor collection may keep young. Early promotion keeps a little, to notice when to stop.
    pub fn survivor_size(&self) -> usize {
        match self.mode {
            Mode::Copying => align_down(self.eden_size / if self.promote_early { 16 } else { 2 }),
            Mode::Sampling | Mode::Tenuring(_) => 0,
        }
    }

    pub fn is_tenuring(&self) -> bool {
        matches!(self.mode, Mode::Tenuring(_))
    }

    /// How much of eden is in use, or would be if objects were not born old.
    pub fn eden_limit(&self) -> usize {
        if self.mode == Mode::Sampling { self.sample_size() } else { self.eden_size }
    }

    fn sample_size(&self) -> usize {
        align_down(self.eden_size / 32).clamp(MIN_EDEN, SAMPLE_SIZE)
    }

    /// The bytes of small objects that may be allocated before a collection.
    pub fn room(&self, spaces: &Spaces) -> usize {
        match self.mode {
            Mode::Tenuring(until) => until.saturating_sub(spaces.old.used()),
            Mode::Copying | Mode::Sampling => self.eden_limit() - spaces.eden.used(),
        }
    }

    /// Makes more room without a collection, and says whether it could.
    pub fn enlarge(&mut self, max_size: usize) -> bool {
        let before = (self.mode, self.eden_size);
        match &mut self.mode {
            Mode::Copying => self.eden_size = self.max_eden.min(2 * self.eden_size),
            Mode::Sampling => self.mode = Mode::Copying,
            Mode::Tenuring(until) => *until = max_size.min(*until + self.eden_size),
        }
        before != (self.mode, self.eden_size)
    }

    pub fn expected_survivors(&self, spaces: &Spaces) -> usize {
        (spaces.eden.used() as f64 * self.survival_rate) as usize + spaces.survivors.used()
    }

    /// What the next minor collection will promote, at a low guess.
    pub fn expected_promotion(&self, spaces: &Spaces) -> usize {
        self.promoted[0].min(self.promoted[1]).min(spaces.eden.used())
    }

    /// `available` is what may still be allocated within the maximum size.
    pub fn after_minor(
        &mut self,
        spaces: &Spaces,
        old_limit: usize,
        available: usize,
        survival: &Survival,
        timing: Timing,
    ) {
        self.promoted = [survival.promoted, self.promoted[0]];
        let is_telling = survival.eden > self.eden_limit() / 2;
        if is_telling {
            self.survival_rate = survival.from_eden as f64 / survival.eden as f64;
        }
        if self.mode == Mode::Copying && survival.survivors > 0 {
            self.promote_early =
                survival.survivors > self.eden_size / 64 && survival.from_survivors > survival.survivors / 4 * 3;
        }
        let is_grown = self.eden_size >= USUAL_MAX_EDEN.min(self.max_eden);
        match self.mode {
            Mode::Tenuring(_) => self.mode = Mode::Sampling,
            _ if !is_telling => {}
            Mode::Sampling if self.survival_rate > 0.6 && !survival.has_dead_referents => {
                // If the program changes its ways, up to this much garbage goes to the old space. It may take two
                // collections to free, and the program needs room between them.
                let stretch = (spaces.old.used() / 8).max(4 * self.sample_size()).min(available / 2);
                self.mode = Mode::Tenuring(align_down((spaces.old.used() + stretch).min(old_limit + MIN_EDEN)));
            }
            Mode::Sampling => (self.mode, self.promote_early) = (Mode::Copying, false),
            Mode::Copying if is_grown && self.promote_early && self.survival_rate > 0.75 => self.mode = Mode::Sampling,
            Mode::Copying => self.resize_eden(old_limit, timing),
        }
    }

    /// Eden grows while minor collections cost much, and shrinks back into the cache while they cost next to nothing.
    fn resize_eden(&mut self, old_limit: usize, timing: Timing) {
        // One slow collection proves little: it may have been preempted, or have copied what start-up left.
        self.costly_streak = if timing.share_exceeds(50) { self.costly_streak + 1 } else { 0 };
        self.cheap_streak = if timing.share_exceeds(500) { 0 } else { self.cheap_streak + 1 };
        let should_grow = if self.eden_size < USUAL_MAX_EDEN {
            self.costly_streak >= 2 || self.survival_rate > 1.0 / 3.0
        } else {
            self.costly_streak >= 2 && self.survival_rate > 0.1 && 2 * self.eden_size <= old_limit / 4
        };
        if should_grow || self.cheap_streak >= 16 {
            let size = if should_grow { self.eden_size * 2 } else { self.eden_size / 2 };
            self.eden_size = align_down(size).clamp(self.min_eden, self.max_eden);
            (self.costly_streak, self.cheap_streak) = (self.costly_streak.min(1), 0);
        }
    }

    /// A small sample takes data of middling life for lasting, so a whole eden must show again that it is.
    pub fn after_full(&mut self, old_limit: usize) {
        self.mode = Mode::Copying;
        self.eden_size = self.eden_size.min(align_down(old_limit / 4).max(USUAL_MAX_EDEN)).max(self.min_eden);
    }
}
