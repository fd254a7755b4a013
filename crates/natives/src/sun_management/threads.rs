//! `ThreadImpl`. Threads are named by their Java ids, and zero is the current one.

use os::clocks::{CpuTime, thread_time};
use parking_lot::Mutex;
use runtime::native::Native;
use runtime::objects::known::{OBJECT, THREAD};
use runtime::threads::lifecycle;
use runtime::{Env, KnownClass, Obj, Result, natives};

use crate::java_lang::{stack_trace, thread};
use crate::thread_dump::{Snapshot, deadlocked};

pub static NATIVES: &[Native] = natives![
    "getThreads" => thread::all_threads,
    "getThreadInfo1" => fill_in_infos,
    "dumpThreads0" => infos,
    "findMonitorDeadlockedThreads0" => deadlocked_on_monitors,
    "findDeadlockedThreads0" => deadlocked_on_any_lock,
    "getThreadTotalCpuTime0" => |env: &mut Env, id: i64| Ok(measure(env, &[id], total_time)[0]),
    "getThreadUserCpuTime0" => |env: &mut Env, id: i64| Ok(measure(env, &[id], user_time)[0]),
    "getThreadAllocatedMemory0" => |env: &mut Env, id: i64| Ok(measure(env, &[id], allocation)[0]),
    "getThreadTotalCpuTime1" => |env: &mut Env, ids: Obj, into: Obj| measure_each(env, ids, into, total_time),
    "getThreadUserCpuTime1" => |env: &mut Env, ids: Obj, into: Obj| measure_each(env, ids, into, user_time),
    "getThreadAllocatedMemory1" => |env: &mut Env, ids: Obj, into: Obj| measure_each(env, ids, into, allocation),
    "getTotalThreadAllocatedMemory" => total_allocation,
    "setThreadCpuTimeEnabled0" => |_: &mut Env, on: bool| switch(&MEASURES_TIME, on),
    "setThreadAllocatedMemoryEnabled0" => |_: &mut Env, on: bool| switch(&MEASURES_ALLOCATION, on),
    "resetPeakThreadCount0" => reset_peak,
];

// Measuring costs nothing, so these only remember what was asked for.
pub static MEASURES_TIME: Mutex<bool> = Mutex::new(true);
pub static MEASURES_ALLOCATION: Mutex<bool> = Mutex::new(true);

static INFO: KnownClass = KnownClass::new("java/lang/management/ThreadInfo");

const UNKNOWN: i64 = -1;

fn switch(setting: &Mutex<bool>, on: bool) -> Result<()> {
    *setting.lock() = on;
    Ok(())
}

fn reset_peak(_: &mut Env) -> Result<()> {
    let counts = &mut *lifecycle::counts();
    counts.peak = counts.live;
    Ok(())
}

/// Takes the kernel's id of a thread, and the bytes that it has allocated.
type Measure = fn(i32, u64) -> Option<i64>;

fn total_time(thread: i32, _: u64) -> Option<i64> {
    thread_time(thread, CpuTime::Total)
}

fn user_time(thread: i32, _: u64) -> Option<i64> {
    thread_time(thread, CpuTime::User)
}

fn allocation(_: i32, allocated: u64) -> Option<i64> {
    Some(allocated as i64)
}

fn measure(env: &mut Env, ids: &[i64], measure: Measure) -> Vec<i64> {
    if ids == [0] {
        return vec![measure(env.thread().native_id(), env.thread().mutator.allocated_bytes()).unwrap_or(UNKNOWN)];
    }
    let threads = Snapshot::of_all(env, 0);
    let measure = |&id| threads.iter().find(|it| it.id == id).and_then(|it| measure(it.native_id, it.allocated));
    ids.iter().map(|id| measure(id).unwrap_or(UNKNOWN)).collect()
}

fn measure_each(env: &mut Env, ids: Obj, into: Obj, how: Measure) -> Result<()> {
    let ids = ids.elements(env).to_vec();
    let results = measure(env, &ids, how);
    into.elements(env).write(0, &results);
    Ok(())
}

fn total_allocation(env: &mut Env) -> Result<i64> {
    let by_living: u64 = Snapshot::of_all(env, 0).iter().map(|thread| thread.allocated).sum();
    Ok((by_living + runtime::vm().threads.allocated_by_ended.load(std::sync::atomic::Ordering::Relaxed)) as i64)
}

fn fill_in_infos(env: &mut Env, ids: Obj, depth: i32, into: Obj) -> Result<()> {
    let infos = infos(env, Some(ids), false, false, depth)?;
    (0..infos.length()).for_each(|index| into.set_element(env, index, infos.element(env, index)));
    Ok(())
}

/// Without ids, of all threads. A negative depth is no limit.
fn infos<'s>(env: &mut Env<'s>, ids: Option<Obj>, monitors: bool, locks: bool, depth: i32) -> Result<Obj<'s>> {
    let threads = Snapshot::of_all(env, usize::try_from(depth).unwrap_or(usize::MAX));
    let ids = ids.map_or_else(|| threads.iter().map(|thread| thread.id).collect(), |ids| ids.elements(env).to_vec());
    env.new_array_of(INFO.get(), &ids, |env, &id| {
        let Some(thread) = threads.iter().find(|thread| thread.id == id) else { return Ok(None) };
        let held = |wanted, are_monitors| if wanted { contended(&threads, thread, are_monitors) } else { Vec::new() };
        info(env, thread, [held(monitors, true), held(locks, false)]).map(Some)
    })
}

/// `held` has the monitors, and the other locks.
fn info<'s>(env: &mut Env<'s>, thread: &Snapshot, held: [Vec<Obj>; 2]) -> Result<Obj<'s>> {
    const CONSTRUCTOR: &str = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ\
                               [Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
    let (trace, count, time) = (stack_trace::elements(env, &thread.frames)?.into(), 0i64.into(), UNKNOWN.into());
    let (object, status) = (thread.object.into(), thread.status.into());
    let (lock, owner) = (thread.lock.into(), thread.lock_owner.into());
    let depths = env.new_array_from(&vec![UNKNOWN as i32; held[0].len()])?.into();
    let [monitors, locks] =
        held.map(|held| env.new_array_of(OBJECT.get(), &held, |env, lock| Ok(Some(env.keep(*lock)))));
    let (monitors, locks) = (monitors?.into(), locks?.into());
    let arguments = [object, status, lock, owner, count, time, count, time, trace, monitors, depths, locks];
    env.construct_by(INFO.get(), CONSTRUCTOR, &arguments)
}

/// The locks of `owner` that other threads wait for. The VM keeps no list of the rest.
fn contended<'s>(threads: &[Snapshot<'s>], owner: &Snapshot, are_monitors: bool) -> Vec<Obj<'s>> {
    let waits = |thread: &&Snapshot| thread.wants_lock() && thread.is_blocked() == are_monitors;
    let waiting = threads.iter().filter(waits).filter(|thread| thread.lock_owner.is_some_and(|it| it == owner.object));
    let mut locks: Vec<Obj> = waiting.filter_map(|thread| thread.lock).collect();
    locks.sort_by_key(|lock| lock.bits());
    locks.dedup();
    locks
}

fn deadlocked_on_monitors<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    find_deadlocked(env, Snapshot::is_blocked)
}

fn deadlocked_on_any_lock<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    find_deadlocked(env, Snapshot::wants_lock)
}

fn find_deadlocked<'s>(env: &mut Env<'s>, is_stuck: fn(&Snapshot<'s>) -> bool) -> Result<Option<Obj<'s>>> {
    let threads = Snapshot::of_all(env, 0);
    let found = deadlocked(&threads, is_stuck);
    let array = || env.new_array_of(THREAD.get(), &found, |env, thread| Ok(Some(env.keep(thread.object))));
    (!found.is_empty()).then(array).transpose()
}
