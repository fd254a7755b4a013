//! Inflated locks. A sweep takes back those that have lain idle since the one before. Each collection is one, and so
//! is each doubling of the monitors in use, since locking allocates nothing and may never bring on a collection.
//! A minor collection leaves out those in which threads have long been waiting.
//!
//! The lock is the third mutex of Drepper, "Futexes Are Tricky", with the owner in its word. Compiled code takes and
//! releases it by itself while nobody sleeps on it, so monitors lie in one table and export their layout.

use std::collections::VecDeque;
use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, LazyLock};

use heap::{CollectionKind, ObjRef};
use os::memory::Region;

use super::signals::{Signals, Waker};
use super::sync::{AtomicBool, AtomicU32, MappedMutexGuard, Mutex, MutexGuard, lock_word};
use super::{Env, StoppedWorld, Thread, locks};
use crate::Obj;

/// The full table reserves about a gigabyte of addresses, which `ulimit -v` would take from the heap and the stacks.
static CAPACITY: LazyLock<usize> =
    LazyLock::new(|| if os::limits::address_space().is_some() { 1 << 20 } else { 1 << 24 });

/// How many monitors may be taken between two sweeps, at least.
const SWEEP_INTERVAL: usize = 1 << 16;

/// Each has a cache line to itself.
#[derive(Default)]
#[repr(align(64))]
pub struct Monitor {
    /// Zero, or the owner's [token](crate::Thread::lock_token), perhaps with [`Monitor::HAS_SLEEPERS`].
    state: AtomicU32,
    /// How often the owner has entered after the first time. Only the owner uses it.
    reentries: AtomicU32,
    hash: AtomicU32,
    /// The bits of the object, held weakly; zero if the monitor is free.
    object: AtomicU32,
    /// Threads that are blocked on the monitor or waiting in it.
    keepers: AtomicU32,
    used_lately: AtomicBool,
    /// Whether it is in [`Pool::recent`].
    is_recent: AtomicBool,
    queues: Mutex<Option<Box<Queues>>>,
}

#[derive(Default)]
pub(super) struct Queues {
    /// In `Object.wait`.
    pub waiters: VecDeque<Arc<Signals>>,
    /// Blocked on the lock.
    sleepers: VecDeque<Waker>,
}

static TABLE: LazyLock<Region> = LazyLock::new(|| {
    let table = Region::reserve(*CAPACITY * size_of::<Monitor>());
    table.unwrap_or_else(|error| meta::fatal(format_args!("could not reserve memory for monitors: {error}")))
});

struct Pool {
    /// How many entries of the table have been written.
    count: u32,
    free: Vec<u32>,
    /// Among them are all whose objects are young, and all that were in use lately.
    recent: Vec<&'static Monitor>,
    /// With this many in use, it is time for a sweep.
    sweep_at: usize,
}

impl Pool {
    fn in_use(&self) -> usize {
        self.count as usize - self.free.len()
    }
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { count: 0, free: Vec::new(), recent: Vec::new(), sweep_at: SWEEP_INTERVAL });

/// Keeps a monitor from being deflated.
pub(super) struct Kept(&'static Monitor);

impl Drop for Kept {
    fn drop(&mut self) {
        self.0.keepers.fetch_sub(1, Relaxed);
    }
}

impl Monitor {
    pub const STATE_OFFSET: usize = offset_of!(Monitor, state);
    pub const REENTRIES_OFFSET: usize = offset_of!(Monitor, reentries);
    /// Where a byte lies that each entry sets to one.
    pub const USED_OFFSET: usize = offset_of!(Monitor, used_lately);
    /// Whoever releases the lock must wake a thread.
    pub const HAS_SLEEPERS: u32 = 2;

    /// The address of monitor zero.
    pub fn table() -> usize {
        TABLE.start()
    }

    /// The number must be from a lock word, or below the pool's count.
    #[inline]
    pub(super) fn numbered(number: u32) -> &'static Monitor {
        // SAFETY: such an entry has been written, and the table is never unmapped.
        unsafe { &*TABLE.as_ptr().cast::<Monitor>().add(number as usize) }
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    pub(super) fn number(&self) -> u32 {
        ((self.address() - TABLE.start()) / size_of::<Monitor>()) as u32
    }

    /// A monitor for `object`, perhaps held already by an owner who has entered so many more times.
    pub(super) fn take(object: Obj, hash: u32, held: Option<(u32, u32)>) -> &'static Monitor {
        let pool = &mut *POOL.lock();
        let monitor = Monitor::numbered(pool.free.pop().unwrap_or_else(|| {
            if pool.count as usize >= *CAPACITY {
                meta::fatal(format_args!("more than {} objects need a monitor at once", pool.count));
            }
            // SAFETY: the entry is within the table, and nothing refers to it yet.
            unsafe { TABLE.as_ptr().cast::<Monitor>().add(pool.count as usize).write(Monitor::default()) };
            pool.count += 1;
            pool.count - 1
        }));
        if !monitor.is_recent.load(Relaxed) {
            monitor.is_recent.store(true, Relaxed);
            pool.recent.push(monitor);
        }
        monitor.object.store(object.bits(), Relaxed);
        monitor.hash.store(hash, Relaxed);
        if let Some((owner, reentries)) = held {
            monitor.try_take(locks::token(owner));
            monitor.reentries.store(reentries, Relaxed);
        }
        monitor
    }

    /// Frees a monitor that no object points to any more.
    pub(super) fn release(&self) {
        self.exit_fully();
        self.object.store(0, Relaxed);
        POOL.lock().free.push(self.number());
    }

    pub(super) fn keep(&'static self) -> Kept {
        self.keepers.fetch_add(1, Relaxed);
        Kept(self)
    }

    pub(super) fn queues(&self) -> MappedMutexGuard<'_, Queues> {
        MutexGuard::map(self.queues.lock(), |queues| &mut **queues.get_or_insert_default())
    }

    pub(super) fn owner(&self) -> Option<u32> {
        Some(self.state.load(Relaxed)).filter(|&state| state != 0).map(locks::owner_of)
    }

    pub(super) fn hash(&self, new_hash: impl FnOnce() -> u32) -> u32 {
        if self.hash.load(Relaxed) == 0 {
            _ = self.hash.compare_exchange(0, new_hash(), Relaxed, Relaxed);
        }
        self.hash.load(Relaxed)
    }

    #[inline]
    fn try_take(&self, state: u32) -> bool {
        let is_taken = self.state.load(Relaxed) == 0 && self.state.compare_exchange(0, state, Acquire, Relaxed).is_ok();
        if is_taken {
            self.used_lately.store(true, Relaxed);
        }
        is_taken
    }

    #[inline]
    pub(super) fn try_enter(&self, thread: u32) -> bool {
        let is_owner = self.owner() == Some(thread);
        if is_owner {
            self.reentries.store(self.reentries.load(Relaxed) + 1, Relaxed);
        }
        is_owner || self.try_take(locks::token(thread))
    }

    /// Blocks until the monitor is free.
    pub(super) fn enter(&self, thread: &Thread, reentries: u32) {
        let mut state = thread.lock_token;
        while !locks::spin_until(|| self.try_take(state)) {
            let mark = |state| (state != 0).then_some(state | Monitor::HAS_SLEEPERS);
            let mut queues = self.queues();
            if self.state.fetch_update(Relaxed, Relaxed, mark).is_ok() {
                queues.sleepers.push_back(thread.waker());
                drop(queues);
                thread.sleep_until_woken();
            }
            // The release that woke this thread has forgotten any others.
            state |= Monitor::HAS_SLEEPERS;
        }
        self.reentries.store(reentries, Relaxed);
    }

    /// Fails if the thread is not the owner.
    #[inline]
    pub(super) fn exit(&self, thread: u32) -> bool {
        let is_owner = self.owner() == Some(thread);
        match self.reentries.load(Relaxed) {
            _ if !is_owner => {}
            0 => _ = self.exit_fully(),
            reentries => self.reentries.store(reentries - 1, Relaxed),
        }
        is_owner
    }

    /// For the owner. Returns how often it had entered after the first time.
    #[inline]
    pub(super) fn exit_fully(&self) -> u32 {
        let reentries = self.reentries.load(Relaxed);
        self.reentries.store(0, Relaxed);
        if self.state.swap(0, Release) & Monitor::HAS_SLEEPERS != 0 {
            self.wake_sleeper();
        }
        reentries
    }

    #[cold]
    fn wake_sleeper(&self) {
        let sleeper = self.queues().sleepers.pop_front();
        sleeper.into_iter().for_each(Waker::wake);
    }
}

/// For a minor collection, only the recent ones.
fn in_use(kind: CollectionKind) -> impl Iterator<Item = (&'static Monitor, ObjRef)> {
    let pool = POOL.lock();
    let (count, recent) =
        if kind == CollectionKind::Full { (pool.count, Vec::new()) } else { (0, pool.recent.clone()) };
    let monitors = (0..count).map(Monitor::numbered).chain(recent);
    // SAFETY: `update_objects` keeps the bits up to date.
    monitors.filter_map(|monitor| Some((monitor, unsafe { ObjRef::from_bits(monitor.object.load(Relaxed)) }?)))
}

pub(crate) fn deflate_idle(_: &StoppedWorld, kind: CollectionKind) {
    let mut recent = Vec::new();
    for (monitor, object) in in_use(kind) {
        let was_used = monitor.used_lately.swap(false, Relaxed);
        if !was_used && monitor.owner().is_none() && monitor.keepers.load(Relaxed) == 0 {
            lock_word(&object).store(locks::unlocked_word(monitor.hash.load(Relaxed)), Release);
            monitor.release();
        } else if was_used || crate::vm().heap.is_young(object) {
            recent.push(monitor);
        }
    }
    let pool = &mut *POOL.lock();
    pool.recent.iter().for_each(|monitor| monitor.is_recent.store(false, Relaxed));
    recent.iter().for_each(|monitor| monitor.is_recent.store(true, Relaxed));
    pool.recent = recent;
    let in_use = pool.in_use();
    pool.sweep_at = in_use + in_use.max(SWEEP_INTERVAL).min((*CAPACITY - in_use) / 2);
}

/// Comes before [`Monitor::take`], and is a safepoint.
pub(super) fn make_room(env: &mut Env) {
    let is_due = || {
        let pool = POOL.lock();
        pool.in_use() >= pool.sweep_at
    };
    if is_due() {
        let world = StoppedWorld::stop(env);
        // Another thread may have swept meanwhile.
        is_due().then(|| deflate_idle(&world, CollectionKind::Full));
    }
}

/// A thread that uses a monitor holds its object, so that of a dead object is free to take back.
pub(crate) fn update_objects(kind: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
    for (monitor, object) in in_use(kind) {
        match relocate(object) {
            Some(moved) => monitor.object.store(moved.bits(), Relaxed),
            None => monitor.release(),
        }
    }
}
