//! The lock word, which holds a thin lock, an identity hash, or the number of a monitor.
//!
//! ```text
//! unlocked   | hash (30 bits, 0 if none yet)      | 00 |
//! thin       | owner (22) | further entries (8)   | 01 |
//! inflated   | monitor number (30)                | 10 |
//! ```
//!
//! As in Bacon et al., "Thin Locks", only its owner writes a thin word, so unlocking is a plain store. A thread that
//! needs another's thin lock inflated stops the owner to do it, once spinning and napping have not helped.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::time::Duration;

use heap::ObjRef;
use meta::{Result, Throw, exception};

use super::identity::ID_BITS;
use super::monitors::{self, Monitor};
use super::sync::{lock_word, spin_loop};
use super::{StoppedThread, ThreadStatus};
use crate::{Env, Obj, Thread};

pub const TAG_BITS: u32 = 2;
pub const TAG_MASK: u32 = (1 << TAG_BITS) - 1;
const THIN: u32 = 1;
pub const INFLATED: u32 = 2;
pub const ONE_ENTRY: u32 = 1 << TAG_BITS;
const OWNER_SHIFT: u32 = u32::BITS - ID_BITS;
pub const MAX_REENTRIES: u32 = (1 << (OWNER_SHIFT - TAG_BITS)) - 1;

#[derive(Clone, Copy)]
enum State {
    Unlocked { hash: u32 },
    Thin { owner: u32, reentries: u32 },
    Inflated(&'static Monitor),
}

#[inline]
fn decode(word: u32) -> State {
    match word & TAG_MASK {
        THIN => State::Thin { owner: owner_of(word), reentries: word >> TAG_BITS & MAX_REENTRIES },
        INFLATED => State::Inflated(Monitor::numbered(word >> TAG_BITS)),
        _ => State::Unlocked { hash: word >> TAG_BITS },
    }
}

#[inline]
fn word_of(object: Obj) -> u32 {
    // SAFETY: it is used at once.
    lock_word(&unsafe { object.raw() }).load(Acquire)
}

fn replace_word(object: Obj, before: u32, after: u32) -> bool {
    // SAFETY: it is used at once.
    lock_word(&unsafe { object.raw() }).compare_exchange(before, after, AcqRel, Acquire).is_ok()
}

pub(super) fn token(thread_id: u32) -> u32 {
    thread_id << OWNER_SHIFT | THIN
}

pub(super) fn owner_of(token: u32) -> u32 {
    token >> OWNER_SHIFT
}

/// Tries for about as long as sleeping and waking would take. The pauses are long from the start: a busy lock then
/// stays with one processor for many turns, which is far quicker than passing its cache line back and forth.
pub(super) fn spin_until(mut has_succeeded: impl FnMut() -> bool) -> bool {
    has_succeeded()
        || [32, 64, 128, 256, 512].into_iter().any(|pauses| {
            (0..pauses).for_each(|_| spin_loop());
            has_succeeded()
        })
}

pub(super) fn unlocked_word(hash: u32) -> u32 {
    hash << TAG_BITS
}

/// The word of a copy of `object` that has its hash and is not locked.
pub fn word_without_lock(object: ObjRef) -> u32 {
    unlocked_word(match decode(lock_word(&object).load(Acquire)) {
        State::Unlocked { hash } => hash,
        State::Inflated(monitor) => monitor.hash(|| 0),
        State::Thin { .. } => 0,
    })
}

/// If so, whoever locks the object next sees what the caller has written so far.
pub(super) fn is_free_of_waiters(object: Obj) -> bool {
    let word = word_of(object);
    word & TAG_MASK == 0 && replace_word(object, word, word)
}

pub(super) fn not_owner() -> Throw {
    exception!(IllegalMonitorStateException, "current thread is not owner")
}

/// The parts of locking that never wait, collect or throw. Each says if it did not get the job done.
impl Thread {
    #[inline(always)]
    pub fn try_lock_thin(&self, object: ObjRef) -> bool {
        lock_word(&object).compare_exchange(0, self.lock_token, Acquire, Relaxed).is_ok()
    }

    #[inline(always)]
    pub fn try_unlock_thin(&self, object: ObjRef) -> bool {
        let held_once = lock_word(&object).load(Relaxed) == self.lock_token;
        if held_once {
            lock_word(&object).store(0, Release);
        }
        held_once
    }

    pub fn try_lock(&self, object: ObjRef) -> bool {
        let word = lock_word(&object).load(Acquire);
        match decode(word) {
            State::Unlocked { hash: 0 } => self.try_lock_thin(object),
            State::Thin { owner, reentries: ..MAX_REENTRIES } if owner == self.id() => {
                lock_word(&object).store(word + ONE_ENTRY, Relaxed);
                true
            }
            State::Inflated(monitor) => monitor.try_enter(self.id()),
            _ => false,
        }
    }

    fn try_lock_held(&self, object: Obj) -> bool {
        // SAFETY: it is used at once.
        self.try_lock(unsafe { object.raw() })
    }

    /// Fails only if the thread does not own the lock.
    pub fn try_unlock(&self, object: ObjRef) -> bool {
        let word = lock_word(&object).load(Acquire);
        match decode(word) {
            State::Thin { owner, reentries } if owner == self.id() => {
                lock_word(&object).store(if reentries == 0 { 0 } else { word - ONE_ENTRY }, Release);
                true
            }
            State::Inflated(monitor) => monitor.exit(self.id()),
            _ => false,
        }
    }

    pub fn holds_lock(&self, object: Obj) -> bool {
        lock_owner(object) == Some(self.id())
    }

    /// Fails only if the object is thinly locked.
    #[inline]
    pub fn try_identity_hash(&self, object: ObjRef) -> Option<i32> {
        let new_hash = || (self.next_random() >> TAG_BITS).max(1);
        loop {
            match decode(lock_word(&object).load(Acquire)) {
                State::Unlocked { hash: 0 } => {
                    _ = lock_word(&object).compare_exchange(0, unlocked_word(new_hash()), Relaxed, Relaxed)
                }
                State::Unlocked { hash } => return Some(hash as i32),
                State::Inflated(monitor) => return Some(monitor.hash(new_hash) as i32),
                State::Thin { .. } => return None,
            }
        }
    }
}

/// The id of the thread that holds an object's lock.
pub fn lock_owner(object: Obj) -> Option<u32> {
    match decode(word_of(object)) {
        State::Unlocked { .. } => None,
        State::Thin { owner, .. } => Some(owner),
        State::Inflated(monitor) => monitor.owner(),
    }
}

impl<'s> Env<'s> {
    pub fn lock(&mut self, object: Obj) {
        let (thread, id) = (self.thread(), self.thread().id());
        let has_hash = matches!(decode(word_of(object)), State::Unlocked { hash: 1.. });
        if (!has_hash && spin_until(|| thread.try_lock_held(object)))
            || (!self.is_thin_and_foreign(object) && self.inflate(object).try_enter(id))
        {
            return;
        }
        thread.awaited.set(object.bits());
        self.showing(ThreadStatus::Blocked, |env| {
            if !env.nap_for_thin_lock(object) {
                let monitor = env.inflate(object);
                let _in_use = monitor.keep();
                env.pausing(|| monitor.enter(thread, 0));
            }
        });
        thread.awaited.set(0);
    }

    fn is_thin_and_foreign(&self, object: Obj) -> bool {
        matches!(decode(word_of(object)), State::Thin { owner, .. } if owner != self.thread().id())
    }

    /// The owner of a lock that is seldom contended has most likely lost its processor, and a few naps let it finish
    /// with the lock still thin. A lock that makes a thread nap twice in a row is worth a monitor.
    fn nap_for_thin_lock(&mut self, object: Obj) -> bool {
        let is_habit = self.thread().last_contended.replace(object.bits()) == object.bits();
        [30, 100, 300, 1000, 3000].into_iter().any(|microseconds| {
            if !is_habit && self.is_thin_and_foreign(object) {
                self.nap(Duration::from_micros(microseconds));
            }
            self.thread().try_lock_held(object)
        })
    }

    /// Never collects.
    pub fn unlock(&self, object: Obj) -> Result<()> {
        // SAFETY: it is used at once.
        if self.thread().try_unlock(unsafe { object.raw() }) { Ok(()) } else { Err(not_owner()) }
    }

    pub fn synchronized<T>(&mut self, object: Obj, body: impl FnOnce(&mut Env<'s>) -> Result<T>) -> Result<T> {
        self.lock(object);
        let result = body(self);
        self.unlock(object).and(result)
    }

    pub fn identity_hash(&mut self, object: Obj) -> i32 {
        loop {
            // SAFETY: it is used at once.
            match self.thread().try_identity_hash(unsafe { object.raw() }) {
                Some(hash) => return hash,
                None => _ = self.inflate(object),
            }
        }
    }

    /// The monitor, if the object has one.
    pub(super) fn monitor_of(&self, object: Obj) -> Option<&'static Monitor> {
        if let State::Inflated(monitor) = decode(word_of(object)) { Some(monitor) } else { None }
    }

    /// The object's monitor, which stays its own until the next safepoint at least.
    pub(super) fn inflate(&mut self, object: Obj) -> &'static Monitor {
        if self.monitor_of(object).is_none() {
            monitors::make_room(self);
        }
        let mut stopped: Option<StoppedThread> = None;
        loop {
            let word = word_of(object);
            let monitor = match decode(word) {
                State::Inflated(monitor) => return monitor,
                State::Unlocked { hash } => Monitor::take(object, hash, None),
                State::Thin { owner, reentries }
                    if owner == self.thread().id() || stopped.as_ref().is_some_and(|it| it.id() == owner) =>
                {
                    Monitor::take(object, 0, Some((owner, reentries)))
                }
                State::Thin { owner, .. } => {
                    drop(stopped.take());
                    stopped = Some(StoppedThread::stop(self, owner));
                    continue;
                }
            };
            if !replace_word(object, word, monitor.number() << TAG_BITS | INFLATED) {
                monitor.release();
            }
        }
    }
}
