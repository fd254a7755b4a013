//! Inflated locks. A collection takes back those that have lain idle since the one before.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use heap::ObjRef;
use parking_lot::lock_api::RawMutex as _;
use parking_lot::{Mutex, RawMutex};

use super::safepoint::Registered;
use super::{StoppedWorld, locks};

pub struct Monitor {
    number: u32,
    mutex: RawMutex,
    /// A thread id, or zero.
    owner: AtomicU32,
    /// How often the owner has entered. Only the owner uses it.
    entries: AtomicU32,
    hash: AtomicU32,
    /// The bits of the object, held weakly; zero if the monitor is free.
    object: AtomicU32,
    /// Threads that are blocked on the monitor or waiting in it.
    keepers: AtomicU32,
    used_lately: AtomicBool,
    pub(super) waiters: Mutex<VecDeque<Registered>>,
}

static MONITORS: boxcar::Vec<Monitor> = boxcar::Vec::new();
static FREE: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Keeps a monitor from being deflated.
pub(super) struct Kept(&'static Monitor);

impl Drop for Kept {
    fn drop(&mut self) {
        self.0.keepers.fetch_sub(1, Relaxed);
    }
}

impl Monitor {
    fn new(number: usize) -> Monitor {
        let [owner, entries, hash, object, keepers] = Default::default();
        let (mutex, used_lately, waiters) = (RawMutex::INIT, false.into(), Mutex::default());
        Monitor { number: number as u32, mutex, owner, entries, hash, object, keepers, used_lately, waiters }
    }

    #[inline]
    pub(super) fn numbered(number: u32) -> &'static Monitor {
        &MONITORS[number as usize]
    }

    pub(super) fn number(&self) -> u32 {
        self.number
    }

    /// A monitor for `object`, perhaps held already by an owner who has entered so many times.
    pub(super) fn take(object: ObjRef, hash: u32, held: Option<(u32, u32)>) -> &'static Monitor {
        let free = FREE.lock().pop();
        let monitor = Monitor::numbered(free.unwrap_or_else(|| MONITORS.push_with(Monitor::new) as u32));
        monitor.object.store(object.bits(), Relaxed);
        monitor.hash.store(hash, Relaxed);
        held.inspect(|&(owner, entries)| monitor.enter(owner, entries));
        monitor
    }

    /// Frees a monitor that no object points to any more.
    pub(super) fn release(&self) {
        self.owner().inspect(|&owner| _ = self.exit_fully(owner));
        self.object.store(0, Relaxed);
        FREE.lock().push(self.number);
    }

    pub(super) fn keep(&'static self) -> Kept {
        self.keepers.fetch_add(1, Relaxed);
        Kept(self)
    }

    pub(super) fn owner(&self) -> Option<u32> {
        Some(self.owner.load(Relaxed)).filter(|&owner| owner != 0)
    }

    pub(super) fn hash(&self, new_hash: impl FnOnce() -> u32) -> u32 {
        if self.hash.load(Relaxed) == 0 {
            _ = self.hash.compare_exchange(0, new_hash(), Relaxed, Relaxed);
        }
        self.hash.load(Relaxed)
    }

    #[inline]
    fn own(&self, thread: u32, entries: u32) {
        self.owner.store(thread, Relaxed);
        self.entries.store(entries, Relaxed);
        self.used_lately.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn try_enter(&self, thread: u32) -> bool {
        let entries = match self.owner.load(Relaxed) {
            owner if owner == thread => self.entries.load(Relaxed) + 1,
            0 if self.mutex.try_lock() => 1,
            _ => return false,
        };
        self.own(thread, entries);
        true
    }

    /// Blocks until the monitor is free.
    pub(super) fn enter(&self, thread: u32, entries: u32) {
        self.mutex.lock();
        self.own(thread, entries);
    }

    /// Fails if the thread is not the owner.
    #[inline]
    pub(super) fn exit(&self, thread: u32) -> bool {
        let is_owner = self.owner.load(Relaxed) == thread;
        match self.entries.load(Relaxed) {
            _ if !is_owner => {}
            1 => _ = self.exit_fully(thread),
            entries => self.entries.store(entries - 1, Relaxed),
        }
        is_owner
    }

    /// Returns how often the owner had entered.
    #[inline]
    pub(super) fn exit_fully(&self, owner: u32) -> u32 {
        assert_eq!(self.owner.load(Relaxed), owner);
        let entries = self.entries.load(Relaxed);
        self.owner.store(0, Relaxed);
        // SAFETY: a monitor has an owner only while its mutex is locked.
        unsafe { self.mutex.unlock() };
        entries
    }
}

fn in_use() -> impl Iterator<Item = (&'static Monitor, ObjRef)> {
    // SAFETY: `update_objects` keeps the bits up to date.
    MONITORS
        .iter()
        .filter_map(|(_, monitor)| Some((monitor, unsafe { ObjRef::from_bits(monitor.object.load(Relaxed)) }?)))
}

pub(crate) fn deflate_idle(_: &StoppedWorld) {
    for (monitor, object) in in_use() {
        if !monitor.used_lately.swap(false, Relaxed) && monitor.owner().is_none() && monitor.keepers.load(Relaxed) == 0
        {
            object.lock_word().store(locks::unlocked_word(monitor.hash.load(Relaxed)), Release);
            monitor.release();
        }
    }
}

/// A thread that uses a monitor holds its object, so that of a dead object is free to take back.
pub(crate) fn update_objects(relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
    for (monitor, object) in in_use() {
        match relocate(object) {
            Some(moved) => monitor.object.store(moved.bits(), Relaxed),
            None => monitor.release(),
        }
    }
}
