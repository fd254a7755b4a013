//! How one thread wakes another from `park`, `sleep`, `wait` or a lock.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::scheduler;
use super::sync::{self, AtomicBool, AtomicU32};
use super::task::Task;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Signal: u8 {
        const UNPARK = 1;
        const NOTIFY = 2;
        /// Only a hint to look at the `interrupted` field of the Java object.
        const INTERRUPT = 4;
        /// From the thread's [`Waker`].
        const WAKE = 8;
    }
}

/// Set beside the signals while their thread may be asleep.
const SLEEPING: u32 = 1 << u8::BITS;
/// Set with it if the thread is a virtual one that has kept its carrier.
const PINNED: u32 = SLEEPING << 1;

#[derive(Default)]
pub struct Signals {
    /// One word, so that a woken thread needs no lock from the thread that it has just preempted.
    word: AtomicU32,
    /// A virtual thread has one from before it starts.
    pub task: OnceLock<Arc<Task>>,
    /// The bits of the `java.lang.Thread` of a virtual thread that has no block to hold them yet, or zero.
    pub unstarted: AtomicU32,
    /// The same of a thread that is in `Object.wait`, for the one that notifies it: the block may move meanwhile.
    pub waiter: AtomicU32,
    /// Only the thread itself uses it.
    is_pinned: AtomicBool,
}

impl Signals {
    pub fn raise(&self, signal: Signal) {
        let bits = u32::from(signal.bits());
        let before = self.word.fetch_or(bits, SeqCst);
        if before & SLEEPING != 0 && before & bits != bits {
            match self.task.get().filter(|_| before & PINNED == 0) {
                Some(task) => task.unpark(),
                None => sync::wake_one(&self.word),
            }
        }
    }

    /// The task, if the thread is a virtual one that may give up its carrier.
    pub fn movable_task(&self) -> Option<&Arc<Task>> {
        self.task.get().filter(|_| !self.is_pinned.load(Relaxed))
    }

    /// Keeps the calling thread, whose signals these are, on its carrier during `work`.
    pub fn pinned<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_pinned.store(true, Relaxed);
        let result = work();
        self.is_pinned.store(false, Relaxed);
        result
    }

    /// Lowers `wanted`, and says whether any of it was raised.
    pub fn take(&self, wanted: Signal) -> bool {
        let bits = u32::from(wanted.bits());
        self.word.load(SeqCst) & bits != 0 && self.word.fetch_and(!bits, SeqCst) & bits != 0
    }

    /// Waits for any of `wanted`, or until the deadline. Lowers nothing.
    ///
    /// # Safety
    /// The signals must be the calling thread's own.
    pub unsafe fn wait(&self, wanted: Signal, deadline: Option<Instant>) {
        let state = if self.is_pinned.load(Relaxed) { SLEEPING | PINNED } else { SLEEPING };
        loop {
            let word = self.word.fetch_or(state, SeqCst) | state;
            let left = deadline.map(|deadline| deadline.saturating_duration_since(sync::now()));
            if word & u32::from(wanted.bits()) != 0 || left.is_some_and(|left| left.is_zero()) {
                break;
            }
            match self.task.get() {
                Some(_) if state & PINNED != 0 => scheduler::blocking(|| sync::sleep_on(&self.word, word, left)),
                // SAFETY: the caller's promise.
                Some(task) => unsafe { task.park(deadline) },
                None => sync::sleep_on(&self.word, word, left),
            }
        }
        self.word.fetch_and(!state, SeqCst);
    }
}

/// What a thread leaves in a queue before it sleeps.
pub struct Waker(pub(super) Arc<Signals>);

impl Waker {
    pub fn wake(self) {
        self.0.raise(Signal::WAKE);
    }
}
