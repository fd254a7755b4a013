//! `--wall`: counts the time of Java threads whether they run or wait.
//!
//! A signal would break into a wait, and a safepoint would misplace a running thread. So in each round the stack of a
//! blocked thread is read from outside, while a running thread is only *owed* the round's time. That is shared among
//! the samples that its processor time has brought.

use std::io;
use std::time::{Duration, Instant};

use runtime::Env;
use runtime::threads::sampling::Mark;
use runtime::threads::{StoppedThread, lifecycle, thread_states};
use rustc_hash::FxHashMap;

use super::Measure;
use super::recorder::{OWN_THREAD, Recorder, thread_name};
use super::tree::{Tier, Tree};

const PERIOD: Duration = Duration::from_millis(10);
/// With more threads they take turns, and each turn counts for more.
const THREADS_PER_ROUND: usize = 32;
const STACK_SIZE: usize = 256 << 10;
/// The JDK's threads that run these classes wait for a whole run, and would fill its profile.
const HOUSEKEEPERS: [&str; 4] = [
    "java/lang/ref/Reference$ReferenceHandler",
    "java/lang/ref/Finalizer$FinalizerThread",
    "jdk/internal/ref/CleanerImpl",
    "sun/nio/ch/Poller",
];

/// By the id of the thread.
#[derive(Default)]
pub struct Debts(FxHashMap<u32, Debt>);

#[derive(Default)]
struct Debt {
    microseconds: u64,
    /// The stacks since the debt was last settled, and the last one before them.
    fresh: Vec<usize>,
    earlier: Option<usize>,
    /// The kernel's id of the thread on which it was last seen in native code.
    carrier: Option<i32>,
}

impl Debts {
    pub fn note_sample(&mut self, thread: u32, node: usize) {
        self.0.entry(thread).or_default().fresh.push(node);
    }

    pub fn note_carrier(&mut self, thread: u32, native_id: i32) {
        self.0.entry(thread).or_default().carrier = Some(native_id);
    }

    fn owe(&mut self, thread: u32, microseconds: u64, tree: &mut Tree) {
        let debt = self.0.entry(thread).or_default();
        debt.microseconds += microseconds;
        debt.settle(tree);
    }

    pub fn settle_all(self, tree: &mut Tree) {
        for mut debt in self.0.into_values() {
            debt.settle(tree);
            debt.fresh.extend(debt.earlier);
            debt.settle(tree);
        }
    }
}

impl Debt {
    fn settle(&mut self, tree: &mut Tree) {
        if let Some(share) = self.microseconds.checked_div(self.fresh.len() as u64) {
            (self.microseconds, self.earlier) = (0, self.fresh.last().copied());
            self.fresh.drain(..).for_each(|node| tree.nodes[node].own += share);
        }
    }
}

pub fn start(env: &mut Env, recorder: &'static Recorder) -> io::Result<()> {
    env.blocking(|| lifecycle::spawn(OWN_THREAD, STACK_SIZE, |env| go_round(env, recorder)).map(drop))
}

fn go_round(env: &mut Env, recorder: &Recorder) {
    let (mut first, mut last_round, mut marks) = (0, Instant::now(), Vec::new());
    loop {
        let (count, chosen) = env.blocking(|| {
            std::thread::sleep(PERIOD);
            thread_states(first, THREADS_PER_ROUND)
        });
        let since = std::mem::replace(&mut last_round, Instant::now());
        let weight = (last_round - since).as_micros() as u64 * count as u64 / chosen.len() as u64;
        if recorder.with(|state| state.drain(Measure::Wall)).is_none() {
            return;
        }
        for (id, is_blocked) in chosen {
            first = id + 1;
            if !is_blocked {
                recorder.with(|state| state.debts.owe(id, weight, &mut state.tree));
            } else if let Some((name, may_compute)) = look_at(&mut env.scope(), id, &mut marks) {
                recorder.with(|state| {
                    // Native code counts as blocked even while it computes.
                    let carrier = state.debts.0.get(&id).and_then(|debt| debt.carrier).filter(|_| may_compute);
                    let waits = !carrier.is_some_and(os::sampling::is_runnable);
                    let waiting = waits.then(|| state.tree.label("[waiting]", Tier::Waiting));
                    state.count(&name, waiting, &marks, weight);
                });
            }
        }
    }
}

/// Reads a blocked thread's stack, if it is the program's. Returns its name, and whether it may be in native code.
fn look_at(env: &mut Env, id: u32, marks: &mut Vec<Mark>) -> Option<(String, bool)> {
    let stopped = StoppedThread::stop(env, id);
    let thread = stopped.thread()?;
    thread.marks(marks);
    let is_housekeeper = marks.iter().rev().take(8).any(|mark| match *mark {
        Mark::Interpreted(method, _) | Mark::Compiled(runtime::threads::JavaFrame { method, .. }, _) => {
            HOUSEKEEPERS.contains(&method.holder().name()) && matches!(method.name(), "run" | "pollLoop" | "pollerLoop")
        }
        _ => false,
    });
    (!marks.is_empty() && !is_housekeeper).then(|| (thread_name(env, thread), thread.native_context().is_some()))
}
