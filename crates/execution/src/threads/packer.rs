//! Chooses the virtual threads to [pack](super::packing): any, while too many stacks are open, and all that are idle.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use super::fiber::{Choice, Fiber};
use super::registry::THREADS;
use super::stack_pool::POOL;
use super::stacks::NATIVE_STACK_RESERVE;
use super::sync::{self, AtomicBool, AtomicU32};
use super::task::Task;
use crate::vm;

/// Stacks are closed this many at a time.
const BATCH: usize = 64;
/// So few open stacks are not worth a look.
const NEGLIGIBLE: usize = 16;
const INTERVAL: Duration = Duration::from_secs(1);

pub struct Packer {
    /// The id at which the search for threads goes on.
    hand: AtomicU32,
    is_watching: AtomicBool,
}

pub static PACKER: Packer = Packer { hand: AtomicU32::new(0), is_watching: AtomicBool::new(false) };

impl Packer {
    /// For a carrier that has opened stacks. It does the work itself, so that no flood of threads can outrun it.
    pub fn make_room(&self) {
        if let count @ 1.. = if vm().config.stress_gc { BATCH } else { POOL.close_excess(BATCH) } {
            self.hand.store(pack_from(self.hand.load(Relaxed), count, Choice::Any).unwrap_or(0), Relaxed);
        }
        if !self.is_watching.load(SeqCst) && POOL.open_count() > NEGLIGIBLE && !self.is_watching.swap(true, SeqCst) {
            let started = sync::spawn_detached("Packer", NATIVE_STACK_RESERVE, || PACKER.watch());
            _ = started.inspect_err(|_| self.is_watching.store(false, SeqCst));
        }
    }

    fn watch(&self) {
        loop {
            std::iter::successors(Some(0), |&first| pack_from(first, BATCH, Choice::Idle)).for_each(drop);
            POOL.close_unused(BATCH);
            if POOL.open_count() <= NEGLIGIBLE {
                self.is_watching.store(false, SeqCst);
                // A carrier that has opened stacks meanwhile may have counted on this thread.
                if POOL.open_count() <= NEGLIGIBLE || self.is_watching.swap(true, SeqCst) {
                    return;
                }
            }
            sync::sleep(INTERVAL);
        }
    }
}

/// Looks at `count` resident virtual threads from the id `first` on. Returns the id of the next, if there is one.
pub fn pack_from(first: u32, count: usize, choice: Choice) -> Option<u32> {
    let registry = THREADS.lock();
    let mut all = registry.resident(first..=u32::MAX).filter_map(|it| Some((it.id(), it.signals.task.get()?)));
    let tasks: Vec<Arc<Task>> = all.by_ref().take(count).map(|(_, task)| task.clone()).collect();
    let next = all.map(|(id, _)| id).next();
    drop(registry);
    Fiber::pack(tasks.iter().map(|task| &task.fiber), choice);
    next
}
