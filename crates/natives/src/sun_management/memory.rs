//! The beans for memory: one pool, the heap, which has a minor and a full collector.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use runtime::native::{Native, nothing};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, arena, gc, loading, natives, vm};

use super::machine::keep_option;

pub static NATIVES: &[Native] = natives![
    "getMemoryPools0" => pools,
    "getMemoryManagers0" => collectors,
    "getMemoryUsage0" => total_usage,
    "getCollectionCount" => |env: &mut Env, this: Obj| Ok(work_of(env, this).0 as i64),
    "getCollectionTime" => |env: &mut Env, this: Obj| Ok(work_of(env, this).1.as_millis() as i64),
    "getNumGcExtAttributes" => |_: &mut Env| Ok(0),
    // A listener may be added, but hears nothing.
    "fillGcAttributeInfo" | "setNotificationEnabled" => nothing,
    "setVerboseGC" => |_: &mut Env, _: Obj, on: bool| keep_option("-verbose:gc", vm().config.verbose_gc, on),
    "getLastGcInfo0" => |_: &mut Env| Ok(None::<Obj>),
];

pub static POOL: &[Native] = natives![
    "getMemoryManagers0" => collectors,
    "getUsage0" => present_usage,
    "getPeakUsage0" => peak_usage,
    "getCollectionUsage0" => usage_after_collection,
    "resetPeakUsage0" => reset_peak,
];

const MINOR: &str = "Minor";
const FULL: &str = "Full";
const UNDEFINED: i64 = -1;

fn pools<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static BEAN: KnownClass = KnownClass::new("java/lang/management/MemoryPoolMXBean");
    static POOL: KnownClass = KnownClass::new("sun/management/MemoryPoolImpl");
    env.new_array_of(BEAN.get(), &["Heap"], |env, name| {
        let (name, is_heap, threshold) = (env.new_string(name)?.into(), true.into(), UNDEFINED.into());
        env.construct_by(POOL.get(), "(Ljava/lang/String;ZJJ)V", &[name, is_heap, threshold, threshold]).map(Some)
    })
}

fn collectors<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static BEAN: KnownClass = KnownClass::new("java/lang/management/MemoryManagerMXBean");
    static COLLECTOR: KnownClass = KnownClass::new("sun/management/GarbageCollectorImpl");
    let extended = loading::boot_class("com/sun/management/internal/GarbageCollectorExtImpl")?;
    env.new_array_of(BEAN.get(), &[MINOR, FULL], |env, name| {
        let name = env.new_string(name)?;
        env.construct_by(extended.unwrap_or(COLLECTOR.get()), "(Ljava/lang/String;)V", &[name.into()]).map(Some)
    })
}

/// How often a collector has run, and for how long.
fn work_of(env: &Env, collector: Obj) -> (u64, Duration) {
    static MANAGER: KnownClass = KnownClass::new("sun/management/MemoryManagerImpl");
    static NAME: KnownField<Reference> = MANAGER.field("name");
    let totals = vm().heap.totals();
    match collector.get_object(env, &NAME).is_some_and(|name| name.to_rust_string() == FULL) {
        true => (totals.full_collections, totals.full_time),
        false => (totals.minor_collections, totals.minor_time),
    }
}

fn usage<'s>(env: &mut Env<'s>, used: usize, committed: usize, max: i64) -> Result<Obj<'s>> {
    static USAGE: KnownClass = KnownClass::new("java/lang/management/MemoryUsage");
    env.construct_by(USAGE.get(), "(JJJJ)V", &[UNDEFINED, used as i64, committed as i64, max].map(Into::into))
}

/// The constructor insists that what is used is committed, and that both lie within the maximum.
fn heap_usage<'s>(env: &mut Env<'s>, used: usize) -> Result<Obj<'s>> {
    let totals = vm().heap.totals();
    usage(env, used.min(totals.max), totals.committed.max(used).min(totals.max), totals.max as i64)
}

fn total_usage<'s>(env: &mut Env<'s>, _: Obj, of_heap: bool) -> Result<Obj<'s>> {
    let metadata = arena::allocated_bytes();
    if of_heap { present_usage(env) } else { usage(env, metadata, metadata, UNDEFINED) }
}

fn present_usage<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    heap_usage(env, vm().heap.totals().used)
}

fn peak_usage<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    heap_usage(env, gc::MOST_USED_BEFORE.load(Relaxed).max(vm().heap.totals().used))
}

fn usage_after_collection<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    heap_usage(env, gc::USED_AFTER.load(Relaxed))
}

fn reset_peak(_: &mut Env) -> Result<()> {
    gc::MOST_USED_BEFORE.store(0, Relaxed);
    Ok(())
}
