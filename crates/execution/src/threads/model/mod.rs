//! Runs the real locks, safepoints and scheduler under shuttle, which tries many orders of their atomic accesses.
//!
//! Each order is sequentially consistent, so a missing fence goes unnoticed. The threads run no Java code.

mod scenarios;
pub mod world;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use heap::{CollectionKind, ObjRef};
use meta::{Method, Result};
use regcode::Reg;
use shuttle::scheduler::{PctScheduler, RandomScheduler};
use shuttle::{FailurePersistence, MaxSteps, Runner};

use super::fiber::Fiber;
use super::identity::Identity;
use super::registration::Registration;
use super::scheduler::SCHEDULER;
use super::stack_pool::POOL;
use super::stacks::{StackSize, Stacks};
use super::sync::{self, AtomicU32};
use super::task::Task;
use super::{StoppedWorld, monitors};
use crate::binding::{CFunction, Libraries};
use crate::tiers::{Interpreter, ResumedFrame};
use crate::{Config, Env, Slot, Vm, vm};

/// For each of two strategies: switching at random, and switching at a few random points.
const EXECUTIONS: usize = 300;
const PREEMPTIONS: usize = 4;

/// The orders are the same in every run, unless `STACKLIFT_TEST_SEED` is set.
fn check(scenario: fn()) {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().expect("an earlier failure has left the threads' state behind");
    let config = Config { stack_size: 256 << 10, ..Config::default() };
    _ = Vm::start(config, heap::Config::new(64 << 20), &NoJava, |_| &[], &NoJava, |_, _| unreachable!());
    let seed = std::env::var("STACKLIFT_TEST_SEED").map_or(0, |seed| seed.parse().expect("a number"));
    let mut limits = shuttle::Config::new();
    (limits.stack_size, limits.max_steps) = (1 << 20, MaxSteps::FailAfter(300_000));
    limits.failure_persistence = FailurePersistence::None;
    let execute = move || world::execute(scenario);
    Runner::new(RandomScheduler::new_from_seed(seed, EXECUTIONS), limits.clone()).run(execute);
    Runner::new(PctScheduler::new_from_seed(seed, PREEMPTIONS, EXECUTIONS), limits).run(execute);
}

/// Counts threads down to zero.
#[derive(Clone, Default)]
struct Latch(Arc<AtomicU32>);

impl Latch {
    fn raise(&self) {
        self.0.fetch_add(1, SeqCst);
    }

    fn lower(&self) {
        self.0.fetch_sub(1, SeqCst);
        sync::wake_all(&self.0);
    }

    fn wait(&self) {
        while let count @ 1.. = self.0.load(SeqCst) {
            sync::sleep_on(&self.0, count, None);
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Platform,
    Virtual,
}

/// The threads of a scenario.
struct Threads(Latch);

impl Threads {
    fn new(processors: usize) -> Threads {
        SCHEDULER.reset();
        SCHEDULER.start(|| processors).unwrap();
        Threads(Latch::default())
    }

    fn start(&self, kind: Kind, body: impl FnOnce(&mut Env) + Send + 'static) {
        let running = self.0.clone();
        running.raise();
        let body = move |env: &mut Env| {
            body(env);
            running.lower();
        };
        match kind {
            Kind::Platform => sync::spawn_detached("", 0, || on_own_thread(body)).unwrap(),
            Kind::Virtual => {
                let (identity, stacks) = (Identity::new().unwrap(), POOL.promise().unwrap());
                let signals = identity.signals.clone();
                signals.task.get_or_init(|| Task::new(Fiber::new(identity, stacks, Box::new(body)))).unpark();
            }
        }
    }

    /// Leaves no monitor in use.
    fn join(self) {
        self.0.wait();
        on_own_thread(|env| (0..2).for_each(|_| sweep_monitors(env)));
    }
}

fn on_own_thread(body: impl FnOnce(&mut Env)) {
    let stacks = Stacks::for_platform_thread(StackSize::usual()).unwrap();
    // SAFETY: the stacks outlast the registration.
    unsafe { Registration::new(Identity::new().unwrap(), stacks.areas()) }.run(StackSize::usual(), body);
}

fn sweep_monitors(env: &mut Env) {
    monitors::deflate_idle(&StoppedWorld::stop(env), CollectionKind::Full);
}

/// It has a lock word and no class, and nothing ever collects it.
fn new_object() -> ObjRef {
    vm().heap.allocate(&vm().heap.new_mutator(), 8).expect("the heap has room for all executions")
}

struct NoJava;

impl Interpreter for NoJava {
    unsafe fn call(&self, _: &mut Env, _: Method, _: *mut Slot) -> Result<Slot> {
        unreachable!()
    }

    unsafe fn resume(&self, _: &mut Env, _: &[ResumedFrame], _: bool) -> Result<Slot> {
        unreachable!()
    }

    fn offset_at(&self, _: Method, _: u32) -> u16 {
        unreachable!()
    }

    fn references_at(&self, _: Method, _: u32) -> &'static [Reg] {
        unreachable!()
    }

    fn forget_dead(&self) {}
}

impl Libraries for NoJava {
    fn jni_functions(&self) -> Result<&'static [usize]> {
        unreachable!()
    }

    fn find(&self, _: &mut Env, _: Method) -> Result<Option<&'static CFunction>> {
        unreachable!()
    }

    unsafe fn call(&self, _: &mut Env, _: Method, _: &'static CFunction, _: *const Slot) -> Result<Slot> {
        unreachable!()
    }
}
