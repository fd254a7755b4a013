//! What has happened to compiled code in this run. It is kept only once a tool has asked for it.

use std::time::Duration;

use codegen::{Failure, Unit};
use parking_lot::Mutex;
use regcode::Position;
use runtime::{Method, vm};

#[derive(Clone, Debug)]
pub struct Entry {
    /// Since the VM started.
    pub time: Duration,
    pub method: Method,
    /// The loop at which the code takes over an interpreted frame.
    pub osr: Option<Position>,
    pub event: Event,
}

#[derive(Clone, Debug)]
pub enum Event {
    Compiled {
        bytes: usize,
        took: Duration,
    },
    /// From the code cache.
    Reused {
        bytes: usize,
    },
    Refused(String),
    /// The code has been retired for it.
    GuardFailed(Failure),
}

static JOURNAL: Mutex<Option<Vec<Entry>>> = Mutex::new(None);

pub fn start() {
    JOURNAL.lock().get_or_insert_default();
}

/// Oldest first.
pub fn entries() -> Vec<Entry> {
    JOURNAL.lock().clone().unwrap_or_default()
}

pub(super) fn note(unit: &Unit, event: impl FnOnce() -> Event) {
    if let Some(entries) = &mut *JOURNAL.lock() {
        entries.push(Entry { time: vm().started.elapsed(), method: unit.method, osr: unit.osr, event: event() });
    }
}
