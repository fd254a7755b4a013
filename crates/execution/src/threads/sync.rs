//! All that locks, safepoints and the scheduler synchronize with. The tests put a model in this module's place.

pub use std::hint::spin_loop;
pub use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};
pub use std::thread::{sleep, yield_now};
pub(super) use std::thread_local;
use std::time::{Duration, Instant};

pub use os::threads::{sleep_on, spawn_detached, wake_one};
pub use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard, RawRwLock, RwLock};

#[inline(always)]
pub fn lock_word(object: &heap::ObjRef) -> &AtomicU32 {
    object.lock_word()
}

#[inline]
pub fn now() -> Instant {
    Instant::now()
}

pub fn spin_for(duration: Duration) {
    let start = now();
    // A thread that has work to do may be waiting for this processor.
    yield_now();
    while start.elapsed() < duration {
        spin_loop();
    }
}
