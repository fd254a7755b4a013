//! Stopping the world.
//!
//! A thread is either running, and polls, or blocked, and touches no object. To stop the others, a thread takes
//! the registry, raises every poll flag and waits until all are blocked. A thread that wants to run again
//! says so first and then looks at its flag, so one of the two always sees the other.

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::fence;
use std::time::Duration;

use heap::CollectionKind;

use super::registry::{Registry, THREADS};
use super::scheduler;
use super::sync::{self, MutexGuard};
use crate::{Env, Thread, stress, vm};

/// The bits of a poll flag.
const STOP: u32 = 1;
const STRESS: u32 = 2;

const ALL: RangeInclusive<u32> = 0..=u32::MAX;

impl Thread {
    /// A poll flag while no thread is stopping the world.
    pub(super) fn resting_poll() -> u32 {
        if vm().config.stress_gc { STRESS } else { 0 }
    }

    #[inline]
    pub(super) fn block(&self) {
        self.roots_age.store(0, Relaxed);
        self.blocked.store(true, Release);
    }

    /// Lets compiled methods be entered again, unless the thread has been asked to stop once more.
    pub fn reset_entry_limit(&self) {
        self.entry_limit.store(self.stack_limit.get(), SeqCst);
        if self.poll.load(SeqCst) != 0 {
            self.entry_limit.store(usize::MAX, SeqCst);
        }
    }

    #[inline]
    pub(super) fn unblock(&self) {
        loop {
            self.blocked.store(false, SeqCst);
            if self.poll.load(SeqCst) & STOP == 0 {
                return;
            }
            self.block();
            drop(THREADS.lock());
        }
    }
}

impl Env<'_> {
    /// Runs something that may take long, letting collections go on meanwhile. `Send` keeps handles out of it.
    pub fn blocking<T>(&mut self, wait: impl FnOnce() -> T + Send) -> T {
        let is_virtual = self.thread().is_virtual();
        self.pausing(|| if is_virtual { scheduler::blocking(wait) } else { wait() })
    }

    /// Like [`Env::blocking`], for waits in which a virtual thread gives up its carrier. They must touch no object.
    pub(super) fn pausing<T>(&mut self, wait: impl FnOnce() -> T) -> T {
        if self.thread().poll.load(Relaxed) & STRESS != 0 {
            stress::at_safepoint(self);
        }
        self.thread().block();
        let result = wait();
        self.thread().unblock();
        result
    }

    /// Stops here if another thread has asked for that.
    #[inline]
    pub fn safepoint(&mut self) {
        if self.thread().must_poll() {
            self.pausing(|| ());
        }
    }
}

/// Runs `read` while no object moves, for a thread that is blocked or is not a Java thread at all.
pub fn without_collection<T>(read: impl FnOnce() -> T) -> T {
    let _threads = THREADS.lock();
    read()
}

/// How many threads are running, and where.
pub struct Census {
    pub in_compiled_code: u32,
    pub elsewhere: u32,
}

/// For a thread that is blocked or is not a Java thread at all.
pub fn census() -> Census {
    let mut census = Census { in_compiled_code: 0, elsewhere: 0 };
    let threads = THREADS.lock();
    for thread in threads.resident(ALL).filter(|thread| !thread.blocked.load(Relaxed)) {
        *if thread.in_compiled_code.load(Relaxed) { &mut census.in_compiled_code } else { &mut census.elsewhere } += 1;
    }
    census
}

/// How many threads there are, and for up to `most` of them, going round from the id `first`, the id and whether the
/// thread is blocked. For a thread that is blocked, or is not a Java thread at all.
pub fn thread_states(first: u32, most: usize) -> (usize, Vec<(u32, bool)>) {
    let threads = THREADS.lock();
    let state = |thread: &Thread| (thread.id(), thread.blocked.load(Relaxed));
    (threads.count(), threads.round_from(first, most).into_iter().map(state).collect())
}

/// The threads with these ids are stopped, and no other thread can stop any.
struct Stop {
    all: MutexGuard<'static, Registry>,
    ids: RangeInclusive<u32>,
}

impl Stop {
    fn new(env: &mut Env, ids: RangeInclusive<u32>) -> Stop {
        let current = env.thread();
        current.block();
        let stop = Stop { all: THREADS.lock(), ids };
        current.unblock();
        let others = || stop.resident().filter(|thread| !std::ptr::eq(*thread, current));
        others().for_each(|thread| thread.poll.store(STOP, Relaxed));
        fence(SeqCst);
        super::barrier::order_all_threads();
        let running: Vec<&Thread> = others().filter(|thread| !thread.blocked.load(SeqCst)).collect();
        running.iter().for_each(|thread| thread.entry_limit.store(usize::MAX, SeqCst));
        for thread in running {
            for round in (0..).take_while(|_| !thread.blocked.load(SeqCst)) {
                match round {
                    ..200u32 => sync::spin_loop(),
                    200..400 => sync::yield_now(),
                    _ => sync::sleep(Duration::from_micros(50)),
                }
            }
        }
        stop
    }

    fn resident(&self) -> impl Iterator<Item = &Thread> {
        self.all.resident(self.ids.clone())
    }
}

impl Drop for Stop {
    fn drop(&mut self) {
        self.resident().for_each(|thread| thread.poll.store(Thread::resting_poll(), Release));
    }
}

/// While this lives, no other thread runs Java code or touches an object. Its holder must not block or allocate.
pub struct StoppedWorld(Stop);

impl StoppedWorld {
    pub fn stop(env: &mut Env) -> StoppedWorld {
        StoppedWorld(Stop::new(env, ALL))
    }

    /// The caller's own thread too. There may be millions.
    pub fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.threads_with_roots(CollectionKind::Full)
    }

    /// Those that may hold an object which such a collection moves.
    pub fn threads_with_roots(&self, kind: CollectionKind) -> impl Iterator<Item = &Thread> {
        self.0.all.all(kind == CollectionKind::Full)
    }

    /// All but the idle virtual threads that have been packed, which have no allocation buffer.
    pub fn resident_threads(&self) -> impl Iterator<Item = &Thread> {
        self.0.resident()
    }

    pub(super) fn find_dormant(&mut self) {
        self.0.all.find_dormant();
    }

    /// In the order of their start.
    pub fn platform_threads(&self) -> Vec<&Thread> {
        let mut threads: Vec<&Thread> = self.resident_threads().filter(|thread| !thread.is_virtual()).collect();
        threads.sort_unstable_by_key(|thread| thread.serial);
        threads
    }

    pub fn thread(&self, id: u32) -> Option<&Thread> {
        self.0.all.get(id)
    }
}

/// Like [`StoppedWorld`], for one thread, which may have ended or not yet begun.
pub struct StoppedThread(Stop);

impl StoppedThread {
    pub fn stop(env: &mut Env, id: u32) -> StoppedThread {
        StoppedThread(Stop::new(env, id..=id))
    }

    pub fn id(&self) -> u32 {
        *self.0.ids.start()
    }

    pub fn thread(&self) -> Option<&Thread> {
        self.0.all.get(self.id())
    }
}
