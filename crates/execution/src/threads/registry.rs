//! The threads that have begun to run and have not ended.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use heap::layout::PROMOTION_AGE;

use super::sync::Mutex;
use crate::Thread;

/// Whoever holds this may stop the world, so only a blocked thread may wait for it.
pub(super) static THREADS: Mutex<Registry> =
    Mutex::new(Registry { resident: BTreeMap::new(), packed: BTreeMap::new(), dormant: BTreeMap::new() });

pub(super) struct Registered(pub *const Thread);

// SAFETY: through this pointer other threads use only atomic fields, unless they have stopped the world.
unsafe impl Send for Registered {}

impl Registered {
    fn get(&self) -> &Thread {
        // SAFETY: a block leaves the registry before it moves or is freed.
        unsafe { &*self.0 }
    }
}

/// Each thread is in one of the maps, by its id.
pub(super) struct Registry {
    /// In their own stacks. Only these can run without taking the registry first, so only these need stopping.
    resident: BTreeMap<u32, Registered>,
    /// [Packed](super::packing), and perhaps holding young objects.
    packed: BTreeMap<u32, Registered>,
    /// Packed, and holding only old objects.
    dormant: BTreeMap<u32, Registered>,
}

impl Registry {
    /// For a thread that begins, or has been unpacked.
    pub fn insert(&mut self, thread: Registered) {
        let id = thread.get().id();
        self.packed.remove(&id).or_else(|| self.dormant.remove(&id));
        self.resident.insert(id, thread);
    }

    pub fn remove(&mut self, id: u32) {
        self.resident.remove(&id);
    }

    pub fn mark_packed(&mut self, copy: Registered) {
        self.resident.remove(&copy.get().id());
        self.packed.insert(copy.get().id(), copy);
    }

    /// Spares later minor collections the packed threads that earlier ones have finished with.
    pub fn find_dormant(&mut self) {
        let has_aged = |_: &u32, thread: &mut Registered| thread.get().roots_age.load(Relaxed) >= PROMOTION_AGE;
        self.dormant.extend(self.packed.extract_if(.., has_aged));
    }

    pub fn get(&self, id: u32) -> Option<&Thread> {
        self.maps().find_map(|map| map.get(&id)).map(Registered::get)
    }

    fn maps(&self) -> impl Iterator<Item = &BTreeMap<u32, Registered>> {
        [&self.resident, &self.packed, &self.dormant].into_iter()
    }

    pub fn count(&self) -> usize {
        self.maps().map(BTreeMap::len).sum()
    }

    /// Up to `most` threads in the order of their ids, going round from `first`.
    pub fn round_from(&self, first: u32, most: usize) -> Vec<&Thread> {
        let candidates = self.maps().flat_map(|map| map.range(first..).chain(map.range(..first)).take(most));
        let mut threads: Vec<&Thread> = candidates.map(|(_, thread)| thread.get()).collect();
        threads.sort_unstable_by_key(|thread| thread.id().wrapping_sub(first));
        threads.truncate(most);
        threads
    }

    pub fn resident(&self, ids: RangeInclusive<u32>) -> impl Iterator<Item = &Thread> {
        self.resident.range(ids).map(|(_, thread)| thread.get())
    }

    pub fn all(&self, with_dormant: bool) -> impl Iterator<Item = &Thread> {
        let dormant = with_dormant.then_some(&self.dormant);
        [&self.resident, &self.packed].into_iter().chain(dormant).flat_map(BTreeMap::values).map(Registered::get)
    }
}
