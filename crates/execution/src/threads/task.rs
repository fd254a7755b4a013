//! A fiber as the scheduler sees it: parked, or else running or queued.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use super::fiber::{Fiber, Pause};
use super::packer::PACKER;
use super::scheduler::{SCHEDULER, enqueue};
use super::sync::AtomicU8;

const AWAKE: u8 = 0;
const WOKEN: u8 = 1;
const PARKED: u8 = 2;

pub struct Task {
    pub fiber: Fiber,
    state: AtomicU8,
}

impl Task {
    /// A task that is parked at its start.
    pub fn new(fiber: Fiber) -> Arc<Task> {
        Arc::new(Task { fiber, state: PARKED.into() })
    }

    /// Ends the present or the next [`Task::park`].
    pub fn unpark(self: &Arc<Task>) {
        if self.state.swap(WOKEN, SeqCst) == PARKED {
            enqueue(self.clone());
        }
    }

    /// Gives up the carrier until the task is unparked or the deadline passes, or for no reason.
    ///
    /// # Safety
    /// The caller must be running on this task.
    pub unsafe fn park(self: &Arc<Task>, deadline: Option<Instant>) {
        let timer = deadline.map(|deadline| SCHEDULER.set_timer(deadline, self));
        // SAFETY: the caller's promise.
        unsafe { self.fiber.pause(Pause::Park) };
        timer.inspect(|timer| SCHEDULER.cancel_timer(timer));
    }

    /// Goes to the back of the queue.
    ///
    /// # Safety
    /// The caller must be running on this task.
    pub unsafe fn yield_now(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.fiber.pause(Pause::Yield) };
    }

    /// # Safety
    /// The caller must be running on this task, and `work` must neither park nor yield it.
    pub unsafe fn on_carrier_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.fiber.on_parent_stack(work) }
    }

    /// Runs a task that was taken from the queue, and says whether it belongs there again.
    pub(super) fn run(&self) -> bool {
        self.state.swap(AWAKE, SeqCst);
        // SAFETY: a task is queued once each time that it has stopped, and its `Arc` keeps it in place.
        match unsafe { self.fiber.run(|| PACKER.make_room()) } {
            Some(Pause::Park) => self.state.compare_exchange(AWAKE, PARKED, SeqCst, SeqCst).is_err(),
            Some(Pause::Yield) => true,
            None => false,
        }
    }
}
