//! How one thread wakes another from `park`, `sleep` or `wait`.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, RwLock};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Signal: u8 {
        const UNPARK = 1;
        const NOTIFY = 2;
        /// Only a hint to look at the `interrupted` field of the Java object.
        const INTERRUPT = 4;
        /// A spare thread has been given a `java.lang.Thread` to run.
        const WORK = 8;
    }
}

#[derive(Default)]
pub struct Signals {
    raised: Mutex<Signal>,
    changed: Condvar,
}

impl Signals {
    pub fn raise(&self, signal: Signal) {
        self.raised.lock().insert(signal);
        self.changed.notify_one();
    }

    /// Lowers `wanted`, and says whether any of it was raised.
    pub fn take(&self, wanted: Signal) -> bool {
        let mut raised = self.raised.lock();
        let found = raised.intersects(wanted);
        raised.remove(wanted);
        found
    }

    /// Waits for any of `wanted`, or until the deadline. Lowers nothing.
    pub fn wait(&self, wanted: Signal, deadline: Option<Instant>) {
        let (raised, is_quiet) = (&mut self.raised.lock(), |raised: &mut Signal| !raised.intersects(wanted));
        match deadline {
            Some(deadline) => _ = self.changed.wait_while_until(raised, is_quiet, deadline),
            None => self.changed.wait_while(raised, is_quiet),
        }
    }
}

/// The signals of each living thread, by its id. An id is used again once its thread has ended.
pub static BY_ID: RwLock<Vec<Option<Arc<Signals>>>> = RwLock::new(Vec::new());
