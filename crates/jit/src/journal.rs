//! What has happened to compiled code in this run. It is kept only once a tool has asked for it.

use std::sync::OnceLock;
use std::time::Duration;

use codegen::{Code, Failure, Unit};
use optimizer::{Graph, Settings};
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
    /// Something that the code assumed has changed, such as `Circle is initialised`.
    Invalidated(String),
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

/// All that went into one piece of installed code.
pub struct Compilation {
    pub method: Method,
    pub osr: Option<Position>,
    pub settings: Settings,
    /// The graph after `"build"` and after each pass. The code was made from the last.
    pub graphs: Vec<(&'static str, Graph)>,
    pub code: Code,
}

/// A tool that wants to see the code of some methods.
pub trait Watcher: Send + Sync + 'static {
    fn watches(&self, method: Method) -> bool;

    /// The compiler's thread calls it, before the code can run.
    fn installed(&self, compilation: Compilation);
}

static WATCHER: OnceLock<Box<dyn Watcher>> = OnceLock::new();

/// Only the first call has an effect.
pub fn watch(watcher: impl Watcher) {
    WATCHER.get_or_init(|| Box::new(watcher));
}

pub(super) fn is_watched() -> bool {
    WATCHER.get().is_some()
}

pub(super) fn watcher_of(method: Method) -> Option<&'static dyn Watcher> {
    WATCHER.get().map(Box::as_ref).filter(|watcher| watcher.watches(method))
}
