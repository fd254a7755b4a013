//! Runs the fibers of virtual threads on a few native threads, the carriers.
//!
//! A task that another has woken waits in that one's carrier, and the rest in a shared queue. As in Go's scheduler, an
//! idle carrier searches all queues for a while before it sleeps, and no other is woken meanwhile. It takes only tasks
//! that are overdue, since a move to another processor costs more than a short task. A supervisor ends timed waits,
//! shares the tasks of a carrier that does not get to them, and adds carriers when tasks wait while those that there
//! are block in the system or compute without a pause.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::time::{Duration, Instant};

use super::run_queue::RunQueue;
use super::stacks::StackSize;
use super::suspended::IS_IN_VM;
use super::sync::{self, AtomicBool, AtomicUsize, Condvar, Mutex, MutexGuard};
use super::task::Task;

const TICK: Duration = Duration::from_millis(1);
/// After this long without a task being taken from the queue, one more may run at once.
const STALL: Duration = Duration::from_millis(100);
const CARRIER_PATIENCE: Duration = Duration::from_secs(10);
const NATIVE_STACK: usize = 256 << 10;
/// A searcher looks only so often, since each look takes cache lines from the others, and less often if it has slept.
const SEARCH_INTERVAL: Duration = Duration::from_micros(4);
const SLOW_SEARCH_INTERVAL: Duration = Duration::from_micros(15);
const SEARCHES: u32 = 16;
/// The most tasks that a carrier takes from the shared queue at once.
const SHARE: usize = 64;
/// How many of its own tasks a carrier runs before one from the shared queue.
const STREAK: usize = 32;

/// The deadline, and the task's address.
pub type Timer = (Instant, usize);

/// Aligned so that no two carriers write to one pair of cache lines.
#[repr(align(128))]
struct OwnQueue(Mutex<RunQueue<Arc<Task>>>);

pub struct Scheduler {
    state: Mutex<State>,
    carrier_wakes: Condvar,
    supervisor_wakes: Condvar,
    /// Zero until the supervisor has started.
    processors: AtomicUsize,
    /// The awake carriers that are in [`blocking`].
    blocked: AtomicUsize,
    /// Whether [`State::staff`] would do nothing for one more task. It is lowered before the queues are looked at.
    is_staffed: AtomicBool,
}

struct State {
    ready: RunQueue<Arc<Task>>,
    /// Those of the awake carriers. Their locks are taken after this one.
    queues: Vec<Arc<OwnQueue>>,
    timers: BTreeMap<Timer, Arc<Task>>,
    /// How many more carriers than processors may compute, because the queue has stalled.
    extra: usize,
    awake: usize,
    asleep: usize,
    /// The awake carriers that will look at the queue soon.
    searching: usize,
    /// The sleeping carriers that have been told to wake, and count as searching already.
    wakeups: usize,
    /// Whether a task has been taken since the last tick.
    has_moved: bool,
    /// Whether the supervisor looks at the queue at every tick, and when it wakes next.
    is_watched: bool,
    alarm: Option<Instant>,
}

pub static SCHEDULER: Scheduler = Scheduler {
    state: Mutex::new(State::NEW),
    carrier_wakes: Condvar::new(),
    supervisor_wakes: Condvar::new(),
    processors: AtomicUsize::new(0),
    blocked: AtomicUsize::new(0),
    is_staffed: AtomicBool::new(false),
};
sync::thread_local!(static OWN_QUEUE: OnceCell<Arc<OwnQueue>> = const { OnceCell::new() });

impl Scheduler {
    /// Must succeed before a task is unparked.
    pub fn start(&self, processors: impl FnOnce() -> usize) -> io::Result<()> {
        if self.processors.load(Acquire) == 0 {
            let _state = self.state.lock();
            if self.processors.load(Relaxed) == 0 {
                sync::spawn_detached("Scheduler", NATIVE_STACK, supervise)?;
                self.processors.store(processors(), Release);
            }
        }
        Ok(())
    }

    pub fn set_timer(&self, deadline: Instant, task: &Arc<Task>) -> Timer {
        let (timer, state) = ((deadline, Arc::as_ptr(task) as usize), &mut *self.state.lock());
        state.timers.insert(timer, task.clone());
        if state.alarm.is_none_or(|alarm| deadline < alarm) {
            state.alarm = Some(deadline);
            self.supervisor_wakes.notify_one();
        }
        timer
    }

    pub fn cancel_timer(&self, timer: &Timer) {
        self.state.lock().timers.remove(timer);
    }

    /// For when its threads are gone.
    #[cfg(test)]
    pub fn reset(&self) {
        *self.state.lock() = State::NEW;
        self.processors.store(0, Relaxed);
        self.is_staffed.store(false, Relaxed);
    }
}

/// For a task that may keep its carrier waiting, in a system call or on a lock of the VM's.
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    SCHEDULER.blocked.fetch_add(1, Relaxed);
    let result = wait();
    SCHEDULER.blocked.fetch_sub(1, Relaxed);
    result
}

/// Not inlined, so that a fiber that has changed carriers finds the thread-local queue anew.
#[inline(never)]
pub fn enqueue(task: Arc<Task>) {
    let mut task = Some(task);
    // An attached thread may detach after its thread-local variables have ended.
    _ = OWN_QUEUE.try_with(|own| own.get().map(|own| own.0.lock().extend(task.take())));
    if task.is_some() || !SCHEDULER.is_staffed.load(SeqCst) {
        let mut state = SCHEDULER.state.lock();
        state.ready.extend(task);
        state.staff();
    }
}

impl State {
    const NEW: State = State {
        ready: RunQueue::new(),
        queues: Vec::new(),
        timers: BTreeMap::new(),
        extra: 0,
        awake: 0,
        asleep: 0,
        searching: 0,
        wakeups: 0,
        has_moved: false,
        is_watched: false,
        alarm: None,
    };

    fn allowed_carriers(&self) -> usize {
        SCHEDULER.processors.load(Relaxed) + self.extra + SCHEDULER.blocked.load(Relaxed)
    }

    fn has_tasks(&self) -> bool {
        !self.ready.is_empty() || self.queues.iter().any(|queue| !queue.0.lock().is_empty())
    }

    fn has_enough_carriers(&self) -> bool {
        self.searching > 0 || self.awake >= self.allowed_carriers()
    }

    /// A carrier that has not run a task lately leaves the shared queue to the others, unless they fall behind.
    fn take_task(&mut self, own: &OwnQueue, is_warm: bool) -> Option<Arc<Task>> {
        let now = std::cell::LazyCell::new(sync::now);
        if is_warm || self.awake == 1 || self.ready.is_overdue(*now) {
            let own = &mut *own.0.lock();
            let most = if own.is_empty() { SHARE } else { 1 };
            own.extend(self.ready.take(self.ready.len().div_ceil(self.awake).min(most)));
        }
        let next = || own.0.lock().pop();
        next().or_else(|| {
            let stolen = self.queues.iter().find_map(|queue| {
                let queue = &mut *queue.0.lock();
                queue.is_overdue(*now).then(|| queue.take(queue.len().div_ceil(2)).collect::<Vec<_>>())
            })?;
            own.0.lock().extend(stolen);
            next()
        })
    }

    /// Sees to it that the queues are served.
    fn staff(&mut self) {
        let is_staffed = self.is_watched && self.has_enough_carriers();
        if SCHEDULER.is_staffed.load(Relaxed) != is_staffed {
            SCHEDULER.is_staffed.store(is_staffed, SeqCst);
        }
        if is_staffed || !self.has_tasks() {
            return;
        }
        if !std::mem::replace(&mut self.is_watched, true) {
            SCHEDULER.supervisor_wakes.notify_one();
        }
        if self.has_enough_carriers() {
            return;
        }
        if self.asleep > 0 {
            self.asleep -= 1;
            self.wakeups += 1;
            SCHEDULER.carrier_wakes.notify_one();
        } else if sync::spawn_detached("Carrier", StackSize::usual().native(), carry).is_err() {
            // The supervisor tries again at each tick.
            return;
        }
        self.awake += 1;
        self.searching += 1;
    }
}

/// Its stack is of the usual size, since a pinned thread runs on it.
fn carry() {
    IS_IN_VM.set(true);
    let own = OWN_QUEUE.with(|own| own.get_or_init(|| Arc::new(OwnQueue(Mutex::new(RunQueue::new())))).clone());
    let mut state = SCHEDULER.state.lock();
    state.searching -= 1;
    state.queues.push(own.clone());
    while let Some(first) = next_task(&mut state, &own) {
        let mut streak = std::iter::once(first).chain(std::iter::from_fn(|| own.0.lock().pop()).take(STREAK));
        let again = MutexGuard::unlocked(&mut state, || streak.find(|task| task.run()));
        state.ready.extend(again);
    }
}

/// `None` if the carrier has not been needed for a long time.
fn next_task(state: &mut MutexGuard<State>, own: &Arc<OwnQueue>) -> Option<Arc<Task>> {
    let (mut searches, mut is_warm) = (0, true);
    loop {
        let is_allowed = state.awake <= state.allowed_carriers();
        if is_allowed && let Some(task) = state.take_task(own, is_warm) {
            state.has_moved = true;
            state.staff();
            return Some(task);
        }
        if is_allowed && state.searching == 0 && (searches < SEARCHES || state.has_tasks()) {
            searches = u32::saturating_add(searches, 1);
            state.searching += 1;
            is_warm &= searches <= SEARCHES;
            let interval = if is_warm { SEARCH_INTERVAL } else { SLOW_SEARCH_INTERVAL };
            MutexGuard::unlocked(state, || sync::spin_for(interval));
        } else {
            (searches, is_warm) = (0, false);
            own.0.lock().empty_into(&mut state.ready);
            state.queues.retain(|queue| !Arc::ptr_eq(queue, own));
            sleep(state)?;
            state.queues.push(own.clone());
        }
        state.searching -= 1;
    }
}

fn sleep(state: &mut MutexGuard<State>) -> Option<()> {
    state.awake -= 1;
    state.asleep += 1;
    if state.awake + state.extra < state.allowed_carriers() {
        state.extra = 0;
    }
    // A task that this carrier has put back needs another to run it.
    state.staff();
    SCHEDULER.carrier_wakes.wait_while_for(state, |state| state.wakeups == 0, CARRIER_PATIENCE);
    let wakeups = state.wakeups.checked_sub(1);
    match wakeups {
        Some(left) => state.wakeups = left,
        None => state.asleep -= 1,
    }
    wakeups.map(drop)
}

fn supervise() {
    let mut state = SCHEDULER.state.lock();
    let mut stalled_since = None;
    loop {
        let now = sync::now();
        while let Some(timer) = state.timers.first_entry().filter(|timer| timer.key().0 <= now) {
            let task = timer.remove();
            MutexGuard::unlocked(&mut state, || task.unpark());
        }
        let State { ready, queues, has_moved, .. } = &mut *state;
        for queue in queues {
            let queue = &mut *queue.0.lock();
            (!queue.take_has_moved()).then(|| queue.empty_into(ready));
        }
        let has_progressed = std::mem::take(has_moved);
        if has_progressed || state.ready.is_empty() {
            stalled_since = None;
        } else if now - *stalled_since.get_or_insert(now) > STALL {
            state.extra += 1;
            stalled_since = None;
        }
        state.is_watched = has_progressed || state.has_tasks();
        state.staff();
        let first_timer = state.timers.first_key_value().map(|(timer, _)| timer.0);
        state.alarm = first_timer.into_iter().chain(state.is_watched.then(|| now + TICK)).min();
        match state.alarm {
            Some(alarm) => _ = SCHEDULER.supervisor_wakes.wait_until(&mut state, alarm),
            None => SCHEDULER.supervisor_wakes.wait(&mut state),
        }
    }
}
