//! `wait`, `notify`, `sleep`, `park` and interrupts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::lifecycle::{ID, STATUS};
use super::locks::not_owner;
use super::signals::{BY_ID, Signal};
use crate::objects::known::THREAD;
use crate::{Env, KnownField, Obj, Result, throw};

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
    Instant::now().checked_add(timeout?)
}

fn signal(thread: Obj, signal: Signal) {
    let ids = BY_ID.read();
    ids.get(thread.get(&ID) as usize).and_then(Option::as_ref).inspect(|signals| signals.raise(signal));
}

impl Env<'_> {
    /// Like [`Env::blocking`], showing `status` to `Thread.getState` meanwhile.
    pub fn waiting<T>(&mut self, status: ThreadStatus, wait: impl FnOnce() -> T + Send) -> T {
        let env = &mut self.scope();
        let object = env.thread().raw_object().map(|object| env.handle(object));
        let before = object.map(|object| (object, STATUS.get(env, object)));
        object.inspect(|&object| STATUS.set(env, object, status as i32));
        let result = env.blocking(wait);
        before.inspect(|&(object, before)| STATUS.set(env, object, before));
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
    fn wait_for(&mut self, wanted: Signal, deadline: Option<Instant>, status: ThreadStatus) -> bool {
        let signals = &*self.thread().signals;
        loop {
            if signals.take(wanted) {
                return true;
            }
            if self.is_interrupted() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return false;
            }
            self.waiting(status, || signals.wait(wanted | Signal::INTERRUPT, deadline));
        }
    }

    pub fn sleep(&mut self, duration: Duration) -> Result<()> {
        self.wait_for(Signal::empty(), deadline_after(Some(duration)), ThreadStatus::Sleeping);
        if self.take_interrupt() {
            throw!(InterruptedException, "sleep interrupted");
        }
        Ok(())
    }

    pub fn park(&mut self, timeout: Option<Duration>) {
        let status = if timeout.is_some() { ThreadStatus::TimedParked } else { ThreadStatus::Parked };
        self.wait_for(Signal::UNPARK, deadline_after(timeout), status);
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
        if !self.thread().holds_lock(object.raw()) {
            return Err(not_owner());
        }
        let (monitor, id, signals) = (self.inflate(object), self.thread().id(), &self.thread().signals);
        let _in_use = monitor.keep();
        monitor.waiters.lock().push_back(signals.clone());
        let entries = monitor.exit_fully(id);
        let status = if timeout.is_some() { ThreadStatus::TimedWaiting } else { ThreadStatus::Waiting };
        self.thread().awaited.set(object.raw().bits());
        let woken = self.wait_for(Signal::NOTIFY, deadline_after(timeout), status);
        self.waiting(ThreadStatus::Blocked, || monitor.enter(id, entries));
        self.thread().awaited.set(0);
        // A notification that came after a timeout or an interrupt must not be lost.
        if !woken && !signals.take(Signal::NOTIFY) {
            monitor.waiters.lock().retain(|waiter| !Arc::ptr_eq(waiter, signals));
            if self.take_interrupt() {
                throw!(InterruptedException);
            }
        }
        Ok(())
    }

    /// Wakes up to `count` of the threads that wait on `object`, the longest waiting first.
    pub fn notify(&self, object: Obj, count: usize) -> Result<()> {
        if !self.thread().holds_lock(object.raw()) {
            return Err(not_owner());
        }
        if let Some(monitor) = self.monitor_of(object) {
            let mut waiters = monitor.waiters.lock();
            std::iter::from_fn(|| waiters.pop_front()).take(count).for_each(|waiter| waiter.raise(Signal::NOTIFY));
        }
        Ok(())
    }
}
