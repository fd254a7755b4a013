//! Critical regions, in which native code works on arrays where they lie. Collections wait for their end.

use parking_lot::lock_api::RawRwLock as _;

use super::StoppedWorld;
use super::sync::RawRwLock;
use crate::{Env, Thread};

/// Shared by the threads that are in a region, and held alone for a collection. Only a blocked thread may wait for it.
static PLACES: RawRwLock = RawRwLock::INIT;

impl Env<'_> {
    /// No object moves until the matching [`Thread::release_objects`]. Regions nest.
    pub fn hold_objects(&mut self) {
        if self.thread().critical_depth.get() == 0 && !PLACES.try_lock_shared() {
            self.thread().while_blocked(|| PLACES.lock_shared());
        }
        self.thread().critical_depth.update(|depth| depth + 1);
    }
}

impl Thread {
    /// Does nothing outside a region.
    pub fn release_objects(&self) {
        match self.critical_depth.get() {
            0 | 1 => self.release_all_objects(),
            depth => self.critical_depth.set(depth - 1),
        }
    }

    pub(super) fn release_all_objects(&self) {
        if self.critical_depth.replace(0) > 0 {
            // SAFETY: a thread that is in a region has its share.
            unsafe { PLACES.unlock_shared() };
        }
    }

    fn while_blocked(&self, wait: impl FnOnce()) {
        self.block();
        wait();
        self.unblock();
    }
}

/// A stopped world whose objects may be moved.
pub struct MovableWorld {
    world: StoppedWorld,
    _alone: Alone,
}

struct Alone;

impl Drop for Alone {
    fn drop(&mut self) {
        // SAFETY: the value is made only once the lock has been taken.
        unsafe { PLACES.unlock_exclusive() };
    }
}

impl MovableWorld {
    /// `None` if the calling thread is itself in a critical region.
    pub fn stop(env: &mut Env) -> Option<MovableWorld> {
        (env.thread().critical_depth.get() == 0).then(|| {
            env.thread().while_blocked(|| PLACES.lock_exclusive());
            let mut movable = MovableWorld { _alone: Alone, world: StoppedWorld::stop(env) };
            movable.world.find_dormant();
            movable
        })
    }
}

impl std::ops::Deref for MovableWorld {
    type Target = StoppedWorld;

    fn deref(&self) -> &StoppedWorld {
        &self.world
    }
}
