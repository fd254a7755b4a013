//! What all threads are doing at one moment, for `ThreadMXBean` and for the dump that SIGQUIT asks for.

use std::fmt::{self, Write};
use std::ops::{ControlFlow, Deref};

use runtime::backtrace::MAX_DEPTH;
use runtime::objects::known::THREAD;
use runtime::owner::Hold;
use runtime::threads::lifecycle::{self, DAEMON, PRIORITY, STATUS};
use runtime::threads::{JavaFrame, StoppedWorld, ThreadStatus, locks};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Thread};

pub struct Snapshot<'s> {
    pub object: Obj<'s>,
    pub id: i64,
    pub native_id: i32,
    pub allocated: u64,
    /// A [`ThreadStatus`].
    pub status: i32,
    pub frames: Trace,
    /// The monitor that the thread is entering or waiting in, or what it is parked for.
    pub lock: Option<Obj<'s>>,
    pub lock_owner: Option<Obj<'s>>,
}

impl<'s> Snapshot<'s> {
    /// Every platform thread that is alive, with at most `depth` frames each.
    pub fn of_all(env: &mut Env<'s>, depth: usize) -> Vec<Self> {
        static ID: KnownField<i64> = THREAD.field("tid");
        static PARK_BLOCKER: KnownField<Reference> = THREAD.field("parkBlocker");
        static OWNABLE: KnownClass = KnownClass::new("java/util/concurrent/locks/AbstractOwnableSynchronizer");
        static OWNER: KnownField<Reference> = OWNABLE.field("exclusiveOwnerThread");
        // Loading a class takes locks, which a stopped thread may hold.
        let ownable = OWNER.get().holder();
        let (world, env) = (StoppedWorld::stop(env), &*env);
        let object_of = |thread: &Thread| thread.object(env);
        let snapshot = |thread: &Thread| {
            let object = object_of(thread).filter(|&object| lifecycle::is_alive(object))?;
            let (lock, lock_owner) = match thread.awaited_monitor(env) {
                Some(monitor) => {
                    let owner =
                        locks::lock_owner(monitor).and_then(|id| world.thread(id)).filter(|it| !it.is_virtual());
                    (Some(monitor), owner.and_then(object_of))
                }
                None => {
                    let blocker = object.get_object(env, &PARK_BLOCKER);
                    (blocker, blocker.filter(|it| it.is_instance(ownable)).and_then(|it| it.get_object(env, &OWNER)))
                }
            };
            let (id, native_id, allocated) = (object.get(&ID), thread.native_id(), thread.mutator.allocated_bytes());
            let (status, frames) = (STATUS.get(env, object), visible_frames(thread, depth));
            Some(Snapshot { object, id, native_id, allocated, status, frames, lock, lock_owner })
        };
        world.platform_threads().into_iter().filter_map(snapshot).collect()
    }

    pub fn is_blocked(&self) -> bool {
        self.status == ThreadStatus::Blocked as i32
    }

    /// Whether it waits for a monitor, or for a lock of `java.util.concurrent`.
    pub fn wants_lock(&self) -> bool {
        self.is_blocked()
            || [ThreadStatus::Parked, ThreadStatus::TimedParked].map(|it| it as i32).contains(&self.status)
    }
}

/// Frames whose classes stay loaded although their thread goes on.
pub struct Trace {
    frames: Vec<JavaFrame>,
    _holds: Vec<Hold>,
}

impl Deref for Trace {
    type Target = [JavaFrame];

    fn deref(&self) -> &[JavaFrame] {
        &self.frames
    }
}

/// The thread must be the caller's own, or stopped.
pub fn visible_frames(thread: &Thread, depth: usize) -> Trace {
    let mut frames = Vec::new();
    thread.walk(|frame| {
        if frames.len() == depth {
            return ControlFlow::Break(());
        }
        frames.extend((!frame.method.is_hidden()).then_some(frame));
        ControlFlow::Continue(())
    });
    Trace { _holds: Hold::each(frames.iter().map(|frame| frame.method.owner())), frames }
}

/// The threads that wait, through a chain of locks and their owners, for themselves.
pub fn deadlocked<'a, 's>(threads: &'a [Snapshot<'s>], is_stuck: fn(&Snapshot<'s>) -> bool) -> Vec<&'a Snapshot<'s>> {
    let awaited_by = |thread: &&Snapshot<'s>| {
        let owner = thread.lock_owner.filter(|_| is_stuck(thread))?;
        threads.iter().find(|other| other.object == owner)
    };
    let is_in_cycle = |thread: &&Snapshot<'s>| {
        std::iter::successors(awaited_by(thread), awaited_by).take(threads.len()).any(|other| other.id == thread.id)
    };
    threads.iter().filter(is_in_cycle).collect()
}

/// Prints every thread's state and stack on standard output, in the manner of HotSpot.
pub fn print_thread_dump(env: &mut Env) {
    let (threads, mut text) = (Snapshot::of_all(env, MAX_DEPTH), String::new());
    _ = threads.iter().try_for_each(|thread| describe(&mut text, env, thread));
    let stuck = deadlocked(&threads, Snapshot::wants_lock);
    if !stuck.is_empty() {
        let names: Vec<_> =
            stuck.iter().map(|thread| format!("\"{}\"", lifecycle::name_of(env, thread.object))).collect();
        text += &format!("\nFound a Java-level deadlock between {}\n", names.join(", "));
    }
    env.blocking(|| runtime::log!("Full thread dump Stacklift ({}):\n{text}", env!("CARGO_PKG_VERSION")));
}

fn describe(out: &mut String, env: &Env, thread: &Snapshot) -> fmt::Result {
    const STATES: [(ThreadStatus, &str, &str); 6] = [
        (ThreadStatus::Sleeping, "TIMED_WAITING (sleeping)", ""),
        (ThreadStatus::Waiting, "WAITING (on object monitor)", "waiting on"),
        (ThreadStatus::TimedWaiting, "TIMED_WAITING (on object monitor)", "waiting on"),
        (ThreadStatus::Parked, "WAITING (parking)", "parking to wait for"),
        (ThreadStatus::TimedParked, "TIMED_WAITING (parking)", "parking to wait for"),
        (ThreadStatus::Blocked, "BLOCKED (on object monitor)", "waiting to lock"),
    ];
    let state = STATES.into_iter().find(|&(status, ..)| status as i32 == thread.status);
    let (state, action) = state.map_or(("RUNNABLE", "about to park for"), |(_, state, action)| (state, action));
    let (name, priority) = (lifecycle::name_of(env, thread.object), PRIORITY.get(env, thread.object));
    let daemon = if DAEMON.get(env, thread.object) { " daemon" } else { "" };
    writeln!(out, "\n\"{name}\" #{}{daemon} prio={priority} nid={}", thread.id, thread.native_id)?;
    writeln!(out, "   java.lang.Thread.State: {state}")?;
    for (index, frame) in thread.frames.iter().enumerate() {
        writeln!(out, "\tat {frame}")?;
        if let Some(lock) = thread.lock.filter(|_| index == 0) {
            let owner = thread.lock_owner.map(|owner| format!(" held by \"{}\"", lifecycle::name_of(env, owner)));
            writeln!(out, "\t- {action} <{:#018x}> (a {}){}", lock.address(), lock.class(), owner.unwrap_or_default())?;
        }
    }
    Ok(())
}
