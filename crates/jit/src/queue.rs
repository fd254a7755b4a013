//! The requests that wait for the compiler, and its threads.
//!
//! The interpreter goes on counting while a method waits, so the queue serves whichever has cost it most so far.

use std::time::Duration;

use regcode::Position;
use runtime::Method;

use super::Jit;
use super::policy::State;
use crate::ExecutionMode;

/// Inlining recurses.
const STACK_SIZE: usize = 16 << 20;
pub(super) const COMPILER_THREAD: &str = "stacklift compiler";
/// Another thread is started when this many requests wait for each, while there are processors to spare.
const REQUESTS_PER_THREAD: usize = 8;
const MAX_THREADS: usize = 4;
/// A report of a loop counts as this many calls.
const LOOP_REPORT_WEIGHT: u64 = 512;
/// Starting up warms a few of the JDK's methods. A tiny program ends within this time, and never pages the compiler in.
const START_UP_GRACE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Task {
    pub method: Method,
    pub osr: Option<Position>,
}

#[derive(Default)]
pub struct Queue {
    waiting: Vec<Task>,
    running: Vec<Task>,
    threads: usize,
}

impl Queue {
    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.waiting.iter().chain(&self.running)
    }

    pub fn withdraw(&mut self, task: Task) {
        self.waiting.retain(|&other| other != task);
    }

    pub fn is_running(&self, task: Task) -> bool {
        self.running.contains(&task)
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Task) -> bool) {
        self.waiting.retain(&is_kept);
        self.running.retain(is_kept);
    }

    pub fn has(&self, method: Method) -> bool {
        self.tasks().any(|task| task.method == method)
    }
}

impl State {
    fn only_the_jdk_is_warm(&self) -> bool {
        let is_jdk_call = |task: &Task| task.osr.is_none() && task.method.holder().loader().is_trusted();
        self.compilations == 0 && self.queue.waiting.iter().all(is_jdk_call)
    }

    fn take_hottest(&mut self) -> Option<Task> {
        let heat = |task: &Task| {
            let reports = self.methods.get(&task.method).map_or(0, |history| history.loop_reports);
            u64::from(task.method.calls()) + u64::from(reports) * LOOP_REPORT_WEIGHT + u64::from(task.osr.is_some())
        };
        let (index, _) = self.queue.waiting.iter().enumerate().max_by_key(|(_, task)| heat(task))?;
        let task = self.queue.waiting.swap_remove(index);
        self.queue.running.push(task);
        Some(task)
    }
}

impl Jit {
    pub(super) fn waits_for_code(&self) -> bool {
        self.options.batch || self.options.mode == ExecutionMode::Compile
    }

    /// Queues a task, and if `waits` returns only when it has been served.
    pub(super) fn submit(&'static self, task: Task, waits: bool) {
        let mut state = self.state.lock();
        // The code for one loop usually covers the method's others.
        let is_like = |other: &Task| other.method == task.method && other.osr.is_some() == task.osr.is_some();
        let is_done = task.osr.is_some_and(|header| {
            state.methods.get(&task.method).is_some_and(|history| history.loop_entry(header).is_some())
        });
        if let Some(earlier) = state.queue.waiting.iter_mut().find(|other| is_like(other)) {
            *earlier = task;
        } else if !is_done && !state.queue.running.iter().any(is_like) {
            state.queue.waiting.push(task);
            self.start_thread_if_needed(&mut state.queue);
            self.queued.notify_one();
        }
        while waits && state.queue.threads > 0 && state.queue.tasks().any(is_like) {
            self.served.wait(&mut state);
        }
    }

    fn start_thread_if_needed(&'static self, queue: &mut Queue) {
        let spare_processors = || runtime::vm().config.available_processors() - 1;
        let is_behind = queue.waiting.len() == queue.threads * REQUESTS_PER_THREAD + 1 && queue.threads < MAX_THREADS;
        if queue.threads == 0 || is_behind && queue.threads < spare_processors() {
            let thread = std::thread::Builder::new().name(COMPILER_THREAD.into()).stack_size(STACK_SIZE);
            // Without a thread everything stays interpreted, which is slow but right.
            queue.threads += usize::from(thread.spawn(|| self.serve()).is_ok());
        }
    }

    fn serve(&'static self) {
        let mut state = self.state.lock();
        if !self.waits_for_code() {
            self.queued.wait_while_for(&mut state, |state| state.only_the_jdk_is_warm(), START_UP_GRACE);
        }
        loop {
            self.queued.wait_while(&mut state, |state| state.queue.waiting.is_empty());
            parking_lot::MutexGuard::unlocked(&mut state, || self.install_cached_code());
            let _at_work = parking_lot::MutexGuard::unlocked(&mut state, || self.at_work.read());
            let Some(task) = state.take_hottest() else { continue };
            state.compilations += 1;
            let (id, effort) = (state.compilations, state.methods.entry(task.method).or_default().effort(task));
            let compile = || self.hold_task(task).map(|(roots, hold)| (self.compile(task, id, effort, roots), hold));
            let Some((code, _hold)) = parking_lot::MutexGuard::unlocked(&mut state, compile) else { continue };
            if !self.publish(&mut state, task, code) {
                state.queue.waiting.push(task);
            }
            state.queue.running.retain(|&other| other != task);
            self.served.notify_all();
        }
    }
}
