//! Which parts of an arena are in use.
//!
//! ```text
//! | from the snapshot | permanent -> |    unused    | <- owned, with holes where owners have died |
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use parking_lot::Mutex;

/// All offsets count from the start of the arena.
pub(crate) struct Space {
    size: u32,
    /// The two ends of the unused part, in one word so that they cannot cross.
    unused: AtomicU64,
    /// How much the snapshot has spoken for.
    pub restored: AtomicU32,
    holes: Mutex<Holes>,
}

/// No two of them touch, and none touches the unused part.
struct Holes {
    ends_by_start: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
    bytes: u32,
}

impl Holes {
    fn insert(&mut self, Range { start, end }: Range<u32>) {
        if start < end {
            self.ends_by_start.insert(start, end);
            self.by_length.insert((end - start, start));
            self.bytes += end - start;
        }
    }

    fn remove(&mut self, start: u32) -> Option<Range<u32>> {
        let end = self.ends_by_start.remove(&start)?;
        self.by_length.remove(&(end - start, start));
        self.bytes -= end - start;
        Some(start..end)
    }
}

const fn pack(Range { start, end }: Range<u32>) -> u64 {
    (end as u64) << 32 | start as u64
}

fn unpack(word: u64) -> Range<u32> {
    word as u32..(word >> 32) as u32
}

impl Space {
    pub const fn new(size: u32) -> Space {
        let holes = Mutex::new(Holes { ends_by_start: BTreeMap::new(), by_length: BTreeSet::new(), bytes: 0 });
        Space { size, unused: AtomicU64::new(pack(0..size)), restored: AtomicU32::new(0), holes }
    }

    pub fn unused(&self) -> Range<u32> {
        unpack(self.unused.load(Relaxed))
    }

    /// Returns the unused part as it was.
    fn change_unused(&self, change: impl Fn(Range<u32>) -> Option<Range<u32>>) -> Option<Range<u32>> {
        let change = |word| change(unpack(word)).filter(|unused| unused.start <= unused.end).map(pack);
        self.unused.fetch_update(Relaxed, Relaxed, change).ok().map(unpack)
    }

    pub fn take_for_good(&self, bytes: u32) -> Option<u32> {
        self.change_unused(|unused| Some(unused.start.checked_add(bytes)?..unused.end)).map(|before| before.start)
    }

    /// Takes from the smallest hole that is large enough, or else from the unused part.
    pub fn lend(&self, bytes: u32) -> Option<u32> {
        let holes = &mut *self.holes.lock();
        let best = holes.by_length.range((bytes, 0)..).next().map(|&(_, start)| start);
        let Some(hole) = best.and_then(|start| holes.remove(start)) else {
            let before = self.change_unused(|unused| Some(unused.start..unused.end.checked_sub(bytes)?))?;
            return Some(before.end - bytes);
        };
        holes.insert(hole.start..hole.end - bytes);
        Some(hole.end - bytes)
    }

    pub fn take_back(&self, lent: Range<u32>) {
        let holes = &mut *self.holes.lock();
        let before = holes.ends_by_start.range(..lent.start).next_back().filter(|&(_, &end)| end == lent.start);
        let start = before.map_or(lent.start, |(&start, _)| start);
        holes.remove(start);
        let end = holes.remove(lent.end).map_or(lent.end, |after| after.end);
        if self.change_unused(|unused| (unused.end == start).then_some(unused.start..end)).is_none() {
            holes.insert(start..end);
        }
    }

    pub fn largest_hole(&self) -> u32 {
        self.holes.lock().by_length.last().map_or(0, |&(length, _)| length)
    }

    pub fn bytes_in_use(&self) -> u32 {
        let holes = self.holes.lock();
        self.size - self.unused().len() as u32 - holes.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_ends_meet_and_never_cross() {
        let space = Space::new(100);
        assert_eq!((space.take_for_good(30), space.lend(60)), (Some(0), Some(40)));
        assert_eq!((space.take_for_good(11), space.lend(11)), (None, None));
        assert_eq!((space.lend(10), space.bytes_in_use()), (Some(30), 100));
    }

    #[test]
    fn holes_are_reused_best_fit_first_and_join_their_neighbours() {
        let space = Space::new(100);
        assert_eq!([10, 20, 10, 5, 10].map(|bytes| space.lend(bytes).unwrap()), [90, 70, 60, 55, 45]);
        space.take_back(70..90);
        space.take_back(55..60);
        assert_eq!((space.lend(5), space.lend(15), space.bytes_in_use()), (Some(55), Some(75), 50));
        [55..60, 75..90, 60..70].into_iter().for_each(|lent| space.take_back(lent));
        assert_eq!(space.largest_hole(), 35);
        [45..55, 90..100].into_iter().for_each(|lent| space.take_back(lent));
        assert_eq!((space.unused(), space.largest_hole(), space.bytes_in_use()), (0..100, 0, 0));
    }
}
