//! Makes a thread known to the collector, for as long as it runs.

use std::sync::atomic::Ordering::Relaxed;

use super::identity::Identity;
use super::registry::{Registered, THREADS};
use super::sampling;
use super::stacks::{Areas, StackSize};
use super::suspended::IS_IN_VM;
use crate::{Env, Thread, vm};

/// A thread that is blocked, and not yet or no longer on a native stack.
pub struct Registration {
    thread: *mut Thread,
    identity: Identity,
}

// SAFETY: the block belongs to whoever has the registration.
unsafe impl Send for Registration {}

impl Registration {
    /// The caller must not be a running thread.
    ///
    /// # Safety
    /// The areas must be the registration's own until it is dropped.
    pub unsafe fn new(identity: Identity, areas: Areas) -> Registration {
        // SAFETY: the caller's promise.
        let thread = unsafe { Thread::place(&identity, areas) };
        THREADS.lock().insert(Registered(thread));
        Registration { thread, identity }
    }

    pub fn thread(&self) -> &Thread {
        // SAFETY: the block lives until the registration is dropped.
        unsafe { &*self.thread }
    }

    /// Runs `body` on the caller's native stack, which must be of [that size](StackSize::native).
    pub fn run<T>(self, size: StackSize, body: impl FnOnce(&mut Env) -> T) -> T {
        self.settle(Thread::limit_for(size));
        IS_IN_VM.set(true);
        // SAFETY: the thread is running now, and has no other `Env`.
        body(&mut unsafe { Env::new(self.thread()) })
    }

    /// [`Thread::settle`], for a platform thread.
    pub(super) fn settle(&self, stack_limit: usize) {
        self.thread().settle(stack_limit);
        // SAFETY: other threads read the field only while this one is stopped.
        unsafe { (*self.thread).native_id = os::threads::current_id() };
    }
}

impl Thread {
    /// Lets the thread run on the caller's native stack, down to `stack_limit`.
    pub(super) fn settle(&self, stack_limit: usize) {
        self.stack_limit.set(stack_limit);
        self.unblock();
        // SAFETY: it has not run yet. It is unmounted when its fiber pauses, and when the registration is dropped.
        unsafe { sampling::begin(self) };
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        sampling::end(self.thread());
        self.thread().block();
        let mut threads = THREADS.lock();
        threads.remove(self.identity.id);
        vm().threads.allocated_by_ended.fetch_add(self.thread().mutator.allocated_bytes(), Relaxed);
        vm().heap.retire(&self.thread().mutator);
        drop(threads);
        // SAFETY: the block is in no list any more.
        unsafe { self.thread.drop_in_place() };
    }
}
