//! The threads that share a collection, and the two ways in which they divide a phase of it.
//!
//! A team of one is the collecting thread itself. A larger one is a Rayon pool, whose idle threads steal tasks while the
//! collecting thread waits. Handing over a task, and the end of a phase, order all memory accesses before and after.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

use os::clocks::own_thread_time;
use parking_lot::Mutex;
use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::collection::Phase;
use crate::config::{Config, MAX_WORKERS};
use crate::work_list::WorkList;

/// A worker looks whether others lack work after tracing this many objects.
const STINT: usize = 2048;
const EAGER_STINT: usize = 3;
/// Visiting a frame for the first time analyses its method.
const STACK_SIZE: usize = 2 << 20;

/// One thread's state in a trace of the heap.
pub(crate) trait Worker: Send {
    type Item: Send;

    /// Traces about `stint` objects at most, and returns whether nothing is left.
    fn work(&mut self, stint: usize) -> bool;

    /// What is left to do, in a form that any worker can take over.
    fn backlog(&mut self) -> &mut WorkList<Self::Item>;
}

/// The collector's threads, which start when they are first needed.
#[derive(Default)]
pub(crate) struct Pool(Option<Option<ThreadPool>>);

impl Pool {
    /// All threads if the collection `is_large`, and otherwise the caller alone.
    pub fn team<'a>(&'a mut self, config: &Config, is_large: bool, phases: &'a mut Vec<Phase>) -> Team<'a> {
        let is_wanted = is_large || config.eager_workers;
        let pool = is_wanted.then(|| self.0.get_or_insert_with(|| start(config)).as_ref()).flatten();
        Team {
            pool,
            stint: if config.eager_workers { EAGER_STINT } else { STINT },
            loads: (0..pool.map_or(0, ThreadPool::current_num_threads)).map(|_| AtomicU64::new(0)).collect(),
            shared: AtomicU64::new(0),
            phase_start: Instant::now(),
            phases,
        }
    }
}

/// A process that may have no more threads goes on collecting with one.
fn start(config: &Config) -> Option<ThreadPool> {
    let count = config.workers.unwrap_or_else(config.count_processors).min(MAX_WORKERS);
    let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
        os::threads::spawn_detached(&format!("stacklift gc {}", thread.index()), STACK_SIZE, || thread.run())
    });
    (count > 1).then(|| builder.build().ok())?
}

pub(crate) struct Team<'a> {
    pool: Option<&'a ThreadPool>,
    stint: usize,
    /// The nanoseconds of this phase that each thread has worked, and that the collecting thread has waited.
    loads: Vec<AtomicU64>,
    shared: AtomicU64,
    phase_start: Instant,
    phases: &'a mut Vec<Phase>,
}

impl Team<'_> {
    pub fn size(&self) -> usize {
        self.loads.len().max(1)
    }

    /// Whether workers race, and so need atomic updates.
    pub fn is_parallel(&self) -> bool {
        self.pool.is_some()
    }

    /// Records all since the last call as a phase.
    pub fn end_phase(&mut self, name: &'static str) {
        let take = |nanoseconds: &AtomicU64| Duration::from_nanos(nanoseconds.swap(0, Relaxed));
        let start = std::mem::replace(&mut self.phase_start, Instant::now());
        let (elapsed, loads) = (self.phase_start - start, self.loads.iter().map(take).collect());
        self.phases.push(Phase { name, elapsed, serial: elapsed.saturating_sub(take(&self.shared)), loads });
    }

    /// Does every task. They start in order, so one may wait for an earlier one.
    pub fn for_each<T>(&self, tasks: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        let Some(pool) = self.pool else { return tasks.for_each(work) };
        let tasks = Mutex::new(tasks);
        let work_all = || self.as_load(|_| std::iter::from_fn(|| tasks.lock().next()).for_each(&work));
        self.scope(pool, |scope| (0..self.size()).for_each(|_| scope.spawn(|_| work_all())));
    }

    /// Has some worker `sow` each seed, and traces until all are out of work. There is a worker for each thread.
    pub fn trace<W: Worker, S: Send>(&self, workers: &[Mutex<W>], seeds: Vec<S>, sow: impl Fn(&mut W, S) + Sync) {
        let Some(pool) = self.pool else {
            let worker = &mut *workers[0].lock();
            return seeds.into_iter().for_each(|seed| {
                sow(worker, seed);
                worker.work(usize::MAX);
            });
        };
        let sow = &sow;
        self.scope(pool, |scope| {
            for seed in seeds {
                scope.spawn(move |scope| {
                    self.as_load(|index| {
                        let worker = &mut *workers[index].lock();
                        sow(worker, seed);
                        self.finish(scope, workers, worker);
                    });
                });
            }
        });
    }

    /// Like [`Team::trace`] with one seed, but wakes no thread for a little work.
    pub fn trace_from<W: Worker>(&self, workers: &[Mutex<W>], sow: impl FnOnce(&mut W)) {
        let mut first = workers[0].lock();
        sow(&mut first);
        if !first.work(self.stint) {
            let rest = std::mem::take(first.backlog());
            drop(first);
            self.trace(workers, vec![rest], |worker, rest| *worker.backlog() = rest);
        }
    }

    /// Works until nothing is left, and offers half of the backlog whenever the last offer has been taken.
    fn finish<'s, W: Worker>(&'s self, scope: &Scope<'s>, workers: &'s [Mutex<W>], worker: &mut W) {
        while !worker.work(self.stint) {
            if self.pool.and_then(ThreadPool::current_thread_has_pending_tasks) == Some(false)
                && let Some(half) = worker.backlog().split()
            {
                scope.spawn(move |scope| {
                    self.as_load(|index| {
                        let worker = &mut *workers[index].lock();
                        *worker.backlog() = half;
                        self.finish(scope, workers, worker);
                    });
                });
            }
        }
    }

    fn scope<'s>(&self, pool: &ThreadPool, spawn: impl FnOnce(&Scope<'s>) + Send) {
        let start = Instant::now();
        pool.scope(spawn);
        // The end of the scope has ordered this already, but through a lock that ThreadSanitizer cannot see.
        self.loads.iter().for_each(|load| _ = load.load(Acquire));
        self.shared.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }

    /// Runs `work` with the index of this thread of the pool, and counts its processor time.
    fn as_load(&self, work: impl FnOnce(usize)) {
        let (index, start) = (rayon_core::current_thread_index().expect("tasks run in the pool"), own_thread_time());
        work(index);
        self.loads[index].fetch_add((own_thread_time() - start) as u64, Release);
    }
}
