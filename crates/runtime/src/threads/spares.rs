//! Threads that have finished a virtual thread and wait a moment for the next.
//!
//! Programs start virtual threads by the thousand, and a new native thread costs far more than most of them do.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::safepoint::Registered;
use super::signals::Signal;
use crate::{Env, Thread};

const MAX_SPARES: usize = 64;
const PATIENCE: Duration = Duration::from_secs(1);

/// Never held across a safepoint.
static SPARES: Mutex<Vec<Registered>> = Mutex::new(Vec::new());

/// Offers the current thread, which gives up its `java.lang.Thread`, and says whether it was given another.
pub fn wait_for_work(env: &mut Env) -> bool {
    let thread = env.thread();
    thread.object.set(0);
    match &mut *SPARES.lock() {
        spares if spares.len() < MAX_SPARES => spares.push(Registered(thread)),
        _ => return false,
    }
    let signals = &*thread.signals;
    env.blocking(|| signals.wait(Signal::WORK, Some(Instant::now() + PATIENCE)));
    SPARES.lock().retain(|spare| !std::ptr::eq(spare.0, thread));
    signals.take(Signal::WORK)
}

/// Wakes a spare thread, if there is one, once `bind` has given it its `java.lang.Thread`.
pub fn employ(bind: impl FnOnce(&Thread)) -> bool {
    let mut spares = SPARES.lock();
    // SAFETY: a spare thread takes this lock before it does anything else, or ends.
    let Some(thread) = spares.pop().map(|spare| unsafe { &*spare.0 }) else { return false };
    bind(thread);
    thread.signals.raise(Signal::WORK);
    true
}
