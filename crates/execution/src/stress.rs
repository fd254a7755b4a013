//! `-XX:+StressGC`: collections at safepoints of every kind, as often as the program can bear.
//!
//! Every thread's poll flag stays raised and no thread has an allocation buffer, so each poll, stack check, allocation
//! and blocking call of both tiers comes here. After a collection a thread lets a random number of them pass, in
//! proportion to what that collection cost. So the slowdown is bounded however deep the stack or large the heap.

use std::cell::Cell;

use heap::Request;
use os::clocks::own_thread_time;

use crate::threads::MovableWorld;
use crate::{Env, gc};

/// Roughly what it costs to pass a safepoint here without collecting.
const NANOSECONDS_PER_SAFEPOINT: u64 = 100;
/// One collection in this many is a full one, which moves old objects too.
const FULL_INTERVAL: u32 = 128;

thread_local! {
    static SAFEPOINTS_TO_PASS: Cell<u64> = const { Cell::new(0) };
}

#[cold]
pub(crate) fn at_safepoint(env: &mut Env) {
    if let Some(left) = SAFEPOINTS_TO_PASS.get().checked_sub(1) {
        return SAFEPOINTS_TO_PASS.set(left);
    }
    // Unlike the time of day, this does not grow while the thread waits for a processor.
    let (thread, started) = (env.thread(), own_thread_time());
    let request = if thread.next_random().is_multiple_of(FULL_INTERVAL) { Request::FULL } else { Request::MINOR };
    let Some(world) = MovableWorld::stop(env) else { return };
    gc::collect_in(&world, env, request, "Stress");
    let fair_share = (own_thread_time() - started) as u64 / NANOSECONDS_PER_SAFEPOINT;
    SAFEPOINTS_TO_PASS.set(u64::from(thread.next_random()) % (2 * fair_share + 1));
}
