//! The threads and the time of one execution under shuttle.
//!
//! A timeout passes at once by chance, or else when all threads wait. An execution fails if they wait for ever.

use std::cell::RefCell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use shuttle::rand::{Rng, thread_rng};
use shuttle::sync::mpsc::{Sender, channel};

/// With more timeouts than this while all threads wait, they are getting nowhere.
const MOST_IDLE_TIMEOUTS: usize = 1000;

struct World {
    now: Instant,
    runnable: usize,
    waiters: Vec<Waiter>,
    idle_timeouts: usize,
    /// The scenario has returned. Once the threads that never end all wait, it is over, and they are unwound.
    is_ending: bool,
    is_over: bool,
}

struct Waiter {
    address: usize,
    deadline: Option<Instant>,
    alarm: Sender<()>,
}

/// What those threads are unwound with.
struct Over;

// Shuttle runs all its threads on the test's.
thread_local!(static WORLD: RefCell<Option<World>> = const { RefCell::new(None) });

fn with<T>(work: impl FnOnce(&mut World) -> T) -> T {
    WORLD.with_borrow_mut(|world| work(world.as_mut().expect("an execution is under way")))
}

pub fn execute(scenario: fn()) {
    let (now, waiters) = (Instant::now(), Vec::new());
    WORLD.set(Some(World { now, runnable: 1, waiters, idle_timeouts: 0, is_ending: false, is_over: false }));
    scenario();
    with(|world| world.is_ending = true);
    while with(|world| world.runnable > 1) {
        yield_now();
    }
    with(|world| world.is_over = true);
    rouse(with(|world| std::mem::take(&mut world.waiters)));
}

pub fn switch() {
    if !std::thread::panicking() && with(|world| !world.is_over) {
        shuttle::thread::sleep(Duration::ZERO);
    }
}

pub fn yield_now() {
    shuttle::thread::yield_now();
}

pub fn now() -> Instant {
    with(|world| world.now)
}

pub fn pass(duration: Duration) {
    with(|world| world.now += duration);
    yield_now();
}

pub fn spawn_detached(_name: &str, _stack_size: usize, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    with(|world| world.runnable += 1);
    shuttle::thread::spawn(|| match catch_unwind(AssertUnwindSafe(body)) {
        Ok(()) => stop_running(),
        Err(panic) if panic.is::<Over>() => {}
        Err(panic) => resume_unwind(panic),
    });
    Ok(())
}

/// The thread is among the waiters before any other runs.
pub fn wait(address: usize, timeout: Option<Duration>) {
    if let Some(timeout) = timeout.filter(|_| with(|world| !world.is_ending) && thread_rng().gen_ratio(1, 4)) {
        return pass(timeout);
    }
    let (alarm, woken) = channel();
    with(|world| world.waiters.push(Waiter { address, deadline: timeout.map(|it| world.now + it), alarm }));
    stop_running();
    _ = woken.recv();
    if with(|world| world.is_over) {
        resume_unwind(Box::new(Over));
    }
}

pub fn wake(address: usize, count: usize) {
    rouse(with(|world| world.waiters.extract_if(.., |waiter| waiter.address == address).take(count).collect()));
}

fn rouse(waiters: Vec<Waiter>) {
    with(|world| world.runnable += waiters.len());
    waiters.into_iter().for_each(|waiter| _ = waiter.alarm.send(()));
}

fn stop_running() {
    let next = with(|world| {
        world.runnable -= 1;
        (world.runnable == 0).then(|| {
            let deadlines = world.waiters.iter().enumerate().filter_map(|(index, it)| Some((it.deadline?, index)));
            let first = deadlines.min().filter(|_| world.idle_timeouts < MOST_IDLE_TIMEOUTS);
            let (deadline, index) = first.expect("all threads wait for ever");
            (world.now, world.idle_timeouts) = (world.now.max(deadline), world.idle_timeouts + 1);
            world.waiters.remove(index)
        })
    });
    rouse(next.into_iter().collect());
}
