//! The beans for memory, which has one pool: the heap.

use runtime::native::Native;
use runtime::{Env, KnownClass, Obj, Result, arena, natives, vm};

use super::collectors;
use super::machine::keep_option;

pub static NATIVES: &[Native] = natives![
    "getMemoryPools0" => pools,
    "getMemoryManagers0" => collectors::beans,
    "getMemoryUsage0" => total_usage,
    "setVerboseGC" => |_: &mut Env, _: Obj, on: bool| keep_option("-verbose:gc", vm().config.verbose_gc, on),
];

pub static POOL: &[Native] = natives![
    "getMemoryManagers0" => collectors::beans,
    "getUsage0" => present_usage,
    "getPeakUsage0" => peak_usage,
    "getCollectionUsage0" => usage_after_collection,
    "resetPeakUsage0" => reset_peak,
];

pub static USAGE: KnownClass = KnownClass::new("java/lang/management/MemoryUsage");

const UNDEFINED: i64 = -1;

fn pools<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static BEAN: KnownClass = KnownClass::new("java/lang/management/MemoryPoolMXBean");
    static POOL: KnownClass = KnownClass::new("sun/management/MemoryPoolImpl");
    env.new_array_of(BEAN.get(), &["Heap"], |env, name| {
        let (name, is_heap, threshold) = (env.new_string(name)?.into(), true.into(), UNDEFINED.into());
        env.construct_by(POOL.get(), "(Ljava/lang/String;ZJJ)V", &[name, is_heap, threshold, threshold]).map(Some)
    })
}

fn usage<'s>(env: &mut Env<'s>, used: usize, committed: usize, max: i64) -> Result<Obj<'s>> {
    env.construct_by(USAGE.get(), "(JJJJ)V", &[UNDEFINED, used as i64, committed as i64, max].map(Into::into))
}

/// The constructor insists that what is used is committed, and that both lie within the maximum.
pub fn heap_usage<'s>(env: &mut Env<'s>, used: usize, committed: usize) -> Result<Obj<'s>> {
    let max = vm().heap.totals().max;
    usage(env, used.min(max), committed.max(used).min(max), max as i64)
}

fn total_usage<'s>(env: &mut Env<'s>, _: Obj, of_heap: bool) -> Result<Obj<'s>> {
    let metadata = arena::allocated_bytes();
    if of_heap { present_usage(env) } else { usage(env, metadata, metadata, UNDEFINED) }
}

fn present_usage<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let totals = vm().heap.totals();
    heap_usage(env, totals.used, totals.committed)
}

fn peak_usage<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let totals = vm().heap.totals();
    heap_usage(env, vm().gc_history.peak().max(totals.used), totals.committed)
}

fn usage_after_collection<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    heap_usage(env, vm().gc_history.used_after(), vm().heap.totals().committed)
}

fn reset_peak(_: &mut Env) -> Result<()> {
    vm().gc_history.reset_peak();
    Ok(())
}
