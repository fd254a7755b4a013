//! `wait`, `notify`, `sleep`, `park` and interrupts.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use heap::ObjRef;
use meta::known::THREAD;
use meta::{KnownField, Result, throw};

use super::identity;
use super::lifecycle::{STATUS, id_of};
use super::locks::not_owner;
use super::signals::{Signal, Waker};
use super::sync;
use crate::{Env, Obj, Thread};

static INTERRUPTED: KnownField<bool> = THREAD.field("interrupted");

/// The values of `Thread.threadStatus`, which are those of JVMTI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadStatus {
    New = 0,
    Terminated = 0x2,
    Runnable = 0x5,
    Sleeping = 0xe1,
    Waiting = 0x191,
    TimedWaiting = 0x1a1,
    Parked = 0x291,
    TimedParked = 0x2a1,
    Blocked = 0x401,
}

/// A timeout too long to express never ends.
fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    sync::now().checked_add(timeout?)
}

fn signal(thread: Obj, signal: Signal) {
    identity::signal(|| id_of(thread), signal);
}

impl Thread {
    pub fn waker(&self) -> Waker {
        Waker(self.signals.clone())
    }

    /// Waits for a [`Waker`] of this thread, which is blocked.
    pub(super) fn sleep_until_woken(&self) {
        self.wait_for_signal(Signal::WAKE, None);
        self.signals.take(Signal::WAKE);
    }

    fn wait_for_signal(&self, wanted: Signal, deadline: Option<Instant>) {
        // SAFETY: other threads reach a block only while the world is stopped or its thread waits, and never wait on it.
        unsafe { self.signals.wait(wanted, deadline) };
    }
}

fn replace_status(env: &Env, thread: Option<Obj>, status: i32) -> i32 {
    let Some(object) = thread else { return status };
    let before = STATUS.get(env, object);
    STATUS.set(env, object, status);
    before
}

impl Env<'_> {
    pub fn sleep_until_woken(&mut self) {
        let thread = self.thread();
        self.pausing(|| thread.sleep_until_woken());
    }

    /// Sleeps whatever happens meanwhile.
    pub(super) fn nap(&mut self, duration: Duration) {
        let thread = self.thread();
        self.pausing(|| thread.wait_for_signal(Signal::empty(), deadline_after(Some(duration))));
    }

    pub fn yield_now(&mut self) {
        match self.thread().signals.movable_task() {
            // SAFETY: an `Env` belongs to the calling thread.
            Some(task) => self.pausing(|| unsafe { task.yield_now() }),
            None => self.pausing(sync::yield_now),
        }
    }

    /// Shows `status` to `Thread.getState` while `body` runs.
    pub(super) fn showing<T>(&mut self, status: ThreadStatus, body: impl FnOnce(&mut Env) -> T) -> T {
        let env = &mut self.scope();
        let object = env.thread().object(env);
        let before = replace_status(env, object, status as i32);
        let result = body(env);
        replace_status(env, object, before);
        result
    }

    fn is_interrupted(&mut self) -> bool {
        // The hint is lowered first, so an interrupt that this look misses raises it again.
        self.thread().signals.take(Signal::INTERRUPT);
        self.scope().current_thread().get(&INTERRUPTED)
    }

    fn take_interrupt(&mut self) -> bool {
        self.is_interrupted() && {
            self.scope().current_thread().set(&INTERRUPTED, false);
            true
        }
    }

    /// Waits for `wanted`, an interrupt or the deadline, and says whether it was `wanted`, which it lowers.
    fn wait_for(&mut self, wanted: Signal, deadline: Option<Instant>) -> bool {
        let thread = self.thread();
        loop {
            if thread.signals.take(wanted) {
                return true;
            }
            if self.is_interrupted() || deadline.is_some_and(|deadline| sync::now() >= deadline) {
                return false;
            }
            self.pausing(|| thread.wait_for_signal(wanted | Signal::INTERRUPT, deadline));
        }
    }

    pub fn sleep(&mut self, duration: Duration) -> Result<()> {
        if duration.is_zero() {
            self.yield_now();
        }
        self.showing(ThreadStatus::Sleeping, |env| env.wait_for(Signal::empty(), deadline_after(Some(duration))));
        match self.take_interrupt() {
            true if self.thread().is_virtual() => throw!(InterruptedException),
            true => throw!(InterruptedException, "sleep interrupted"),
            false => Ok(()),
        }
    }

    pub fn park(&mut self, timeout: Option<Duration>) {
        let status = if timeout.is_some() { ThreadStatus::TimedParked } else { ThreadStatus::Parked };
        self.showing(status, |env| env.wait_for(Signal::UNPARK, deadline_after(timeout)));
    }

    pub fn unpark(&self, thread: Obj) {
        signal(thread, Signal::UNPARK);
    }

    /// Wakes a thread whose `interrupted` field has been set.
    pub fn interrupt(&self, thread: Obj) {
        signal(thread, Signal::INTERRUPT | Signal::UNPARK);
    }

    /// What `Object.wait` does.
    pub fn wait(&mut self, object: Obj, timeout: Option<Duration>) -> Result<()> {
        if !self.thread().holds_lock(object) {
            return Err(not_owner());
        }
        let (monitor, thread) = (self.inflate(object), self.thread());
        let _in_use = monitor.keep();
        let status = if timeout.is_some() { ThreadStatus::TimedWaiting } else { ThreadStatus::Waiting };
        thread.awaited.set(object.bits());
        thread.signals.waiter.store(thread.object.get(), Relaxed);
        let woken = self.showing(status, |env| {
            monitor.queues().waiters.push_back(thread.signals.clone());
            let reentries = monitor.exit_fully();
            let woken = env.wait_for(Signal::NOTIFY, deadline_after(timeout));
            env.showing(ThreadStatus::Blocked, |env| env.pausing(|| monitor.enter(thread, reentries)));
            woken
        });
        thread.signals.waiter.store(0, Relaxed);
        thread.awaited.set(0);
        // A notification that came after a timeout or an interrupt must not be lost.
        if !woken && !thread.signals.take(Signal::NOTIFY) {
            monitor.queues().waiters.retain(|waiter| !Arc::ptr_eq(waiter, &thread.signals));
            if self.take_interrupt() {
                throw!(InterruptedException);
            }
        }
        Ok(())
    }

    /// Wakes up to `count` of the threads that wait on `object`, the longest waiting first.
    pub fn notify(&mut self, object: Obj, count: usize) -> Result<()> {
        if !self.thread().holds_lock(object) {
            return Err(not_owner());
        }
        if let Some(monitor) = self.monitor_of(object) {
            let waiters = &mut monitor.queues().waiters;
            for waiter in std::iter::from_fn(|| waiters.pop_front()).take(count) {
                // SAFETY: the collector keeps the bits up to date, since the waiter cannot leave `wait` yet.
                let object = unsafe { ObjRef::from_bits(waiter.waiter.load(Relaxed)) };
                let env = &self.scope();
                replace_status(env, object.map(|object| env.handle(object)), ThreadStatus::Blocked as i32);
                waiter.raise(Signal::NOTIFY);
            }
        }
        Ok(())
    }
}
