//! `java.lang.Thread`. The JDK is told that there are no continuations, so it starts virtual threads here too.

use std::sync::LazyLock;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use runtime::backtrace::MAX_DEPTH;
use runtime::native::{Native, nothing};
use runtime::objects::known::{SCOPED_VALUE_CACHE, THREAD};
use runtime::threads::{StoppedThread, StoppedWorld, lifecycle};
use runtime::{Env, Obj, Result, Thread, exception, natives, throw, vm};

use super::stack_trace;
use crate::thread_dump::{Trace, visible_frames};

pub static NATIVES: &[Native] = natives![
    "currentCarrierThread" => current_thread,
    "start0" => lifecycle::start,
    "yield" | "yield0" => yield_now,
    "sleep" => |env: &mut Env, milliseconds: i64| sleep(env, milliseconds, Duration::from_millis),
    "sleep0" | "sleepNanos0" => |env: &mut Env, nanoseconds: i64| sleep(env, nanoseconds, Duration::from_nanos),
    "interrupt0" => interrupt,
    "holdsLock" => |env: &mut Env, object: Obj| Ok(env.thread().holds_lock(object)),
    "getThreads" | "getAllThreads" => all_threads,
    "dumpThreads" => dump_threads,
    "getStackTrace0" => stack_trace_of,
    "getNextThreadIdOffset" => next_id_address,
    "setScopedValueCache" => set_scoped_value_cache,
    // The JDK searches the stack only for bindings that the VM has wiped from the thread, which this one never does.
    "findScopedValueBindings" => |_: &mut Env| Ok(None::<Obj>),
    // As on HotSpot for Linux, priorities have no effect.
    "setPriority0" | "setNativeName" | "clearInterruptEvent" | "ensureMaterializedForStackWalk" => nothing,
    "takeVirtualThreadListToUnblock" => wait_forever,
    "stop0" | "suspend0" | "resume0" => unsupported,
];

fn current_thread<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    Ok(env.thread().object(env))
}

fn yield_now(env: &mut Env) -> Result<()> {
    env.yield_now();
    Ok(())
}

fn sleep(env: &mut Env, amount: i64, unit: fn(u64) -> Duration) -> Result<()> {
    env.sleep(unit(
        u64::try_from(amount).map_err(|_| exception!(IllegalArgumentException, "timeout value is negative"))?,
    ))
}

fn interrupt(env: &mut Env, this: Obj) -> Result<()> {
    env.interrupt(this);
    Ok(())
}

/// A stack walk initialises the JDK's own kind of virtual thread, whose helper then has nothing to do.
fn wait_forever<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    loop {
        env.blocking(std::thread::park);
    }
}

fn unsupported(_: &mut Env) -> Result<()> {
    throw!(UnsupportedOperationException, "Stacklift does not support Thread.stop, suspend and resume")
}

/// The platform threads that are alive.
pub fn all_threads<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let world = StoppedWorld::stop(env);
    let platform = world.platform_threads().into_iter();
    let mut threads: Vec<Obj> = platform.filter_map(|thread| thread.object(env)).collect();
    drop(world);
    threads.retain(|&thread| lifecycle::is_alive(thread));
    env.new_array_of(THREAD.get(), &threads, |env, thread| Ok(Some(env.keep(*thread))))
}

/// The visible frames of a stopped thread, if it still is that object's.
fn frames_of(thread: Option<&Thread>, object: Obj) -> Option<Trace> {
    thread
        .filter(|thread| thread.object_slot().0 == object.bits().into())
        .map(|thread| visible_frames(thread, MAX_DEPTH))
}

fn dump_threads<'s>(env: &mut Env<'s>, threads: Obj) -> Result<Obj<'s>> {
    let threads: Vec<Obj> = (0..threads.length()).filter_map(|index| threads.element(env, index)).collect();
    let world = StoppedWorld::stop(env);
    let traces: Vec<_> = threads.iter().map(|&it| frames_of(world.thread(lifecycle::id_of(it)), it)).collect();
    drop(world);
    env.new_array_of(stack_trace::ELEMENT.get().array_class(), &traces, |env, frames| {
        frames.as_ref().map(|frames| stack_trace::elements(env, frames)).transpose()
    })
}

pub fn stack_trace_of<'s>(env: &mut Env<'s>, this: Obj) -> Result<Option<Obj<'s>>> {
    let frames = frames_of(StoppedThread::stop(env, lifecycle::id_of(this)).thread(), this);
    frames.map(|frames| stack_trace::elements(env, &frames)).transpose()
}

/// The JDK draws ids from this counter with `Unsafe`. It gives the main thread a lower one by itself.
fn next_id_address(_: &mut Env) -> Result<i64> {
    static NEXT_ID: LazyLock<AtomicI64> =
        LazyLock::new(|| AtomicI64::new(if vm().config.java_release < 24 { 3 } else { 4 }));
    Ok(NEXT_ID.as_ptr() as i64)
}

fn set_scoped_value_cache(env: &mut Env, cache: Option<Obj>) -> Result<()> {
    env.current_thread().set_object(env, &SCOPED_VALUE_CACHE, cache);
    Ok(())
}
