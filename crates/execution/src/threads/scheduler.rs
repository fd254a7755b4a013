//! Runs the fibers of virtual threads on a few native threads, the carriers.
//!
//! A task that another has woken waits in that one's carrier, and the rest in a shared queue. As in Go's scheduler, one
//! idle carrier searches all queues for a while before it sleeps, and no other is woken meanwhile. A supervisor ends
//! timed waits, shares the tasks of a carrier that does not get to them, and adds carriers when tasks wait while those
//! that there are block in the system or compute without a pause.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::fiber::{Fiber, Pause};
use super::run_queue::RunQueue;
use super::suspended::IS_IN_VM;

const TICK: Duration = Duration::from_millis(1);
/// After this long without a task being taken from the queue, one more may run at once.
const STALL: Duration = Duration::from_millis(100);
const CARRIER_PATIENCE: Duration = Duration::from_secs(10);
const NATIVE_STACK: usize = 256 << 10;
/// A searcher looks only so often, since whoever wakes a task mostly parks soon and runs it with a warm cache.
const SEARCH_INTERVAL: Duration = Duration::from_micros(4);
const SEARCHES: u32 = 16;
/// How many of its own tasks a carrier runs before one from the shared queue.
const STREAK: usize = 32;

const AWAKE: u8 = 0;
const WOKEN: u8 = 1;
const PARKED: u8 = 2;

pub struct Task {
    fiber: Fiber,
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
        let timer = deadline.map(|deadline| (deadline, Arc::as_ptr(self) as usize));
        timer.inspect(|&timer| SCHEDULER.lock().set_timer(timer, self.clone()));
        // SAFETY: the caller's promise.
        unsafe { self.fiber.pause(Pause::Park) };
        timer.inspect(|timer| _ = SCHEDULER.lock().timers.remove(timer));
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
    fn run(&self) -> bool {
        self.state.swap(AWAKE, SeqCst);
        // SAFETY: a task is queued once each time that it has stopped, and its `Arc` keeps it in place.
        match unsafe { self.fiber.run() } {
            Some(Pause::Park) => self.state.compare_exchange(AWAKE, PARKED, SeqCst, SeqCst).is_err(),
            Some(Pause::Yield) => true,
            None => false,
        }
    }
}

/// The deadline, and the task's address.
type Timer = (Instant, usize);

type Queue = Arc<RunQueue<Arc<Task>>>;

struct Scheduler {
    ready: VecDeque<Arc<Task>>,
    /// Those of the awake carriers. Their locks are taken after this one.
    queues: Vec<Queue>,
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

static SCHEDULER: Mutex<Scheduler> = Mutex::new(Scheduler {
    ready: VecDeque::new(),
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
});
/// Set once the supervisor has started.
static PROCESSORS: OnceLock<usize> = OnceLock::new();
static CARRIER_WAKES: Condvar = Condvar::new();
static SUPERVISOR_WAKES: Condvar = Condvar::new();
/// The awake carriers that are in [`blocking`].
static BLOCKED: AtomicUsize = AtomicUsize::new(0);
/// Whether [`Scheduler::staff`] would do nothing for one more task. It is lowered before the queues are looked at.
static IS_STAFFED: AtomicBool = AtomicBool::new(false);
thread_local!(static OWN_QUEUE: OnceCell<Queue> = const { OnceCell::new() });

/// Must succeed before a task is unparked.
pub fn start(processors: impl FnOnce() -> usize) -> io::Result<()> {
    if PROCESSORS.get().is_none() {
        let _scheduler = SCHEDULER.lock();
        if PROCESSORS.get().is_none() {
            os::threads::spawn_detached("Scheduler", NATIVE_STACK, supervise)?;
            PROCESSORS.get_or_init(processors);
        }
    }
    Ok(())
}

/// For a task that may keep its carrier waiting, in a system call or on a lock of the VM's.
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    BLOCKED.fetch_add(1, Relaxed);
    let result = wait();
    BLOCKED.fetch_sub(1, Relaxed);
    result
}

/// Not inlined, so that a fiber that has changed carriers finds the thread-local queue anew.
#[inline(never)]
fn enqueue(task: Arc<Task>) {
    let mut task = Some(task);
    // An attached thread may detach after its thread-local variables have ended.
    _ = OWN_QUEUE.try_with(|own| own.get().map(|own| own.extend(task.take())));
    if task.is_some() || !IS_STAFFED.load(SeqCst) {
        let mut scheduler = SCHEDULER.lock();
        scheduler.ready.extend(task);
        scheduler.staff();
    }
}

impl Scheduler {
    fn allowed_carriers(&self) -> usize {
        PROCESSORS.wait() + self.extra + BLOCKED.load(Relaxed)
    }

    fn has_tasks(&self) -> bool {
        !self.ready.is_empty() || self.queues.iter().any(|queue| !queue.is_empty())
    }

    fn has_enough_carriers(&self) -> bool {
        self.searching > 0 || self.awake >= self.allowed_carriers()
    }

    fn take_task(&mut self, own: &Queue) -> Option<Arc<Task>> {
        self.ready.pop_front().or_else(|| own.pop()).or_else(|| {
            own.extend(self.queues.iter().find_map(|queue| queue.steal())?);
            own.pop()
        })
    }

    /// Sees to it that the queues are served.
    fn staff(&mut self) {
        let is_staffed = self.is_watched && self.has_enough_carriers();
        if IS_STAFFED.load(Relaxed) != is_staffed {
            IS_STAFFED.store(is_staffed, SeqCst);
        }
        if is_staffed || !self.has_tasks() {
            return;
        }
        if !std::mem::replace(&mut self.is_watched, true) {
            SUPERVISOR_WAKES.notify_one();
        }
        if self.has_enough_carriers() {
            return;
        }
        if self.asleep > 0 {
            self.asleep -= 1;
            self.wakeups += 1;
            CARRIER_WAKES.notify_one();
        } else if os::threads::spawn_detached("Carrier", carrier_stack_size(), carry).is_err() {
            // The supervisor tries again at each tick.
            return;
        }
        self.awake += 1;
        self.searching += 1;
    }

    fn set_timer(&mut self, timer: Timer, task: Arc<Task>) {
        self.timers.insert(timer, task);
        if self.alarm.is_none_or(|alarm| timer.0 < alarm) {
            self.alarm = Some(timer.0);
            SUPERVISOR_WAKES.notify_one();
        }
    }
}

/// A pinned thread runs on it.
fn carrier_stack_size() -> usize {
    super::stacks::StackSize::new(crate::vm().config.stack_size).native()
}

fn carry() {
    IS_IN_VM.set(true);
    let own = OWN_QUEUE.with(|own| own.get_or_init(|| Arc::new(RunQueue::new())).clone());
    let mut scheduler = SCHEDULER.lock();
    scheduler.searching -= 1;
    scheduler.queues.push(own.clone());
    while let Some(first) = next_task(&mut scheduler, &own) {
        let mut streak = std::iter::once(first).chain(std::iter::from_fn(|| own.pop()).take(STREAK));
        let again = MutexGuard::unlocked(&mut scheduler, || streak.find(|task| task.run()));
        if let Some(task) = again {
            own.empty_into(&mut scheduler.ready);
            scheduler.ready.push_back(task);
        }
    }
}

/// `None` if the carrier has not been needed for a long time.
fn next_task(scheduler: &mut MutexGuard<Scheduler>, own: &Queue) -> Option<Arc<Task>> {
    let mut searches = 0;
    loop {
        let is_allowed = scheduler.awake <= scheduler.allowed_carriers();
        if is_allowed && let Some(task) = scheduler.take_task(own) {
            scheduler.has_moved = true;
            scheduler.staff();
            return Some(task);
        }
        if is_allowed && scheduler.searching == 0 && searches < SEARCHES {
            searches += 1;
            scheduler.searching += 1;
            MutexGuard::unlocked(scheduler, || spin_for(SEARCH_INTERVAL));
        } else {
            searches = 0;
            own.empty_into(&mut scheduler.ready);
            scheduler.queues.retain(|queue| !Arc::ptr_eq(queue, own));
            sleep(scheduler)?;
            scheduler.queues.push(own.clone());
        }
        scheduler.searching -= 1;
    }
}

fn spin_for(duration: Duration) {
    let start = Instant::now();
    // A platform thread that would make the next task may be waiting for this processor.
    std::thread::yield_now();
    while start.elapsed() < duration {
        std::hint::spin_loop();
    }
}

fn sleep(scheduler: &mut MutexGuard<Scheduler>) -> Option<()> {
    scheduler.awake -= 1;
    scheduler.asleep += 1;
    if scheduler.awake + scheduler.extra < scheduler.allowed_carriers() {
        scheduler.extra = 0;
    }
    // A task that this carrier has put back needs another to run it.
    scheduler.staff();
    CARRIER_WAKES.wait_while_for(scheduler, |scheduler| scheduler.wakeups == 0, CARRIER_PATIENCE);
    let wakeups = scheduler.wakeups.checked_sub(1);
    match wakeups {
        Some(left) => scheduler.wakeups = left,
        None => scheduler.asleep -= 1,
    }
    wakeups.map(drop)
}

fn supervise() {
    let mut scheduler = SCHEDULER.lock();
    let mut stalled_since = None;
    loop {
        let now = Instant::now();
        while let Some(timer) = scheduler.timers.first_entry().filter(|timer| timer.key().0 <= now) {
            let task = timer.remove();
            MutexGuard::unlocked(&mut scheduler, || task.unpark());
        }
        let Scheduler { ready, queues, has_moved, .. } = &mut *scheduler;
        queues.iter().filter(|queue| !queue.take_has_moved()).for_each(|queue| queue.empty_into(ready));
        let has_progressed = std::mem::take(has_moved);
        if has_progressed || scheduler.ready.is_empty() {
            stalled_since = None;
        } else if now - *stalled_since.get_or_insert(now) > STALL {
            scheduler.extra += 1;
            stalled_since = None;
        }
        scheduler.is_watched = has_progressed || scheduler.has_tasks();
        scheduler.staff();
        let first_timer = scheduler.timers.first_key_value().map(|(timer, _)| timer.0);
        scheduler.alarm = first_timer.into_iter().chain(scheduler.is_watched.then(|| now + TICK)).min();
        match scheduler.alarm {
            Some(alarm) => _ = SUPERVISOR_WAKES.wait_until(&mut scheduler, alarm),
            None => SUPERVISOR_WAKES.wait(&mut scheduler),
        }
    }
}
