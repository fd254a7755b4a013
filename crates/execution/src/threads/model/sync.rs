//! Stands in for `sync` in the tests. Every atomic access is a point at which shuttle may switch threads, and all
//! waiting is on a model of the futex, with a clock of its own.

use std::ops::Deref;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::time::{Duration, Instant};

use parking_lot::lock_api::{self, GuardSend, RawRwLock as _};
pub(super) use shuttle::thread_local;

use super::model::world::{self, switch};
pub use super::model::world::{now, spawn_detached, yield_now};

macro_rules! atomics {
    ($($name:ident($value:ty)),*) => {$(
        #[derive(Default)]
        #[repr(transparent)]
        pub struct $name(std::sync::atomic::$name);

        impl $name {
            pub const fn new(value: $value) -> Self {
                $name(std::sync::atomic::$name::new(value))
            }

            /// Unlike `deref`, this switches after the value has been computed.
            pub fn store(&self, value: $value, order: Ordering) {
                (**self).store(value, order);
            }
        }

        impl From<$value> for $name {
            fn from(value: $value) -> Self {
                $name::new(value)
            }
        }

        impl Deref for $name {
            type Target = std::sync::atomic::$name;

            fn deref(&self) -> &Self::Target {
                switch();
                &self.0
            }
        }
    )*};
}

atomics!(AtomicBool(bool), AtomicU8(u8), AtomicU32(u32), AtomicUsize(usize));

pub fn lock_word(object: &heap::ObjRef) -> &AtomicU32 {
    // SAFETY: the wrapper is transparent.
    unsafe { &*std::ptr::from_ref(object.lock_word()).cast() }
}

pub fn spin_loop() {}

pub fn spin_for(duration: Duration) {
    world::pass(duration);
}

pub fn sleep(duration: Duration) {
    sleep_on(&AtomicU32::new(0), 0, Some(duration));
}

pub fn sleep_on(word: &AtomicU32, value: u32, timeout: Option<Duration>) {
    if word.load(Relaxed) == value {
        world::wait(word.0.as_ptr() as usize, timeout);
    }
}

pub fn wake_one(word: &AtomicU32) {
    switch();
    world::wake(word.0.as_ptr() as usize, 1);
}

pub fn wake_all(word: &AtomicU32) {
    world::wake(word.0.as_ptr() as usize, usize::MAX);
}

/// The number of readers, or all ones.
pub struct RawRwLock(AtomicU32);

impl RawRwLock {
    fn try_change(&self, change: fn(u32) -> Option<u32>) -> Result<u32, u32> {
        self.0.fetch_update(Relaxed, Relaxed, change)
    }

    fn change(&self, change: fn(u32) -> Option<u32>) {
        while let Err(seen) = self.try_change(change) {
            sleep_on(&self.0, seen, None);
        }
    }

    fn release(&self, change: fn(u32) -> Option<u32>) {
        self.change(change);
        wake_all(&self.0);
    }
}

const SHARE: fn(u32) -> Option<u32> = |readers| readers.checked_add(1);
const OWN: fn(u32) -> Option<u32> = |readers| (readers == 0).then_some(u32::MAX);

// SAFETY: the word admits either readers or one writer.
unsafe impl lock_api::RawRwLock for RawRwLock {
    const INIT: Self = RawRwLock(AtomicU32::new(0));
    type GuardMarker = GuardSend;

    fn lock_shared(&self) {
        self.change(SHARE);
    }

    fn try_lock_shared(&self) -> bool {
        self.try_change(SHARE).is_ok()
    }

    unsafe fn unlock_shared(&self) {
        self.release(|readers| Some(readers - 1));
    }

    fn lock_exclusive(&self) {
        self.change(OWN);
    }

    fn try_lock_exclusive(&self) -> bool {
        self.try_change(OWN).is_ok()
    }

    unsafe fn unlock_exclusive(&self) {
        self.release(|_| Some(0));
    }
}

pub struct RawMutex(RawRwLock);

// SAFETY: it is a lock without readers.
unsafe impl lock_api::RawMutex for RawMutex {
    const INIT: Self = RawMutex(RawRwLock::INIT);
    type GuardMarker = GuardSend;

    fn lock(&self) {
        self.0.lock_exclusive();
    }

    fn try_lock(&self) -> bool {
        self.0.try_lock_exclusive()
    }

    unsafe fn unlock(&self) {
        self.0.release(|_| Some(0));
    }
}

pub type Mutex<T> = lock_api::Mutex<RawMutex, T>;
pub type MutexGuard<'a, T> = lock_api::MutexGuard<'a, RawMutex, T>;
pub type MappedMutexGuard<'a, T> = lock_api::MappedMutexGuard<'a, RawMutex, T>;
pub type RwLock<T> = lock_api::RwLock<RawRwLock, T>;

/// Counts the notifications.
pub struct Condvar(AtomicU32);

impl Condvar {
    pub const fn new() -> Condvar {
        Condvar(AtomicU32::new(0))
    }

    pub fn notify_one(&self) {
        self.0.fetch_add(1, Relaxed);
        wake_one(&self.0);
    }

    pub fn wait<T>(&self, guard: &mut MutexGuard<T>) {
        self.wait_for(guard, None);
    }

    /// Says whether the time is up.
    pub fn wait_until<T>(&self, guard: &mut MutexGuard<T>, deadline: Instant) -> bool {
        self.wait_for(guard, Some(deadline - now()));
        now() >= deadline
    }

    pub fn wait_while_for<T>(&self, guard: &mut MutexGuard<T>, waits: impl Fn(&mut T) -> bool, timeout: Duration) {
        let deadline = now() + timeout;
        while waits(guard) && now() < deadline {
            self.wait_until(guard, deadline);
        }
    }

    fn wait_for<T>(&self, guard: &mut MutexGuard<T>, timeout: Option<Duration>) {
        let seen = self.0.load(Relaxed);
        MutexGuard::unlocked(guard, || sleep_on(&self.0, seen, timeout));
    }
}
