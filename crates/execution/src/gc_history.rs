//! What collections leave behind for the logs and for the beans of `java.lang.management`.

use std::collections::VecDeque;
use std::time::Duration;

use heap::{CollectionKind, Report};
use parking_lot::{Condvar, Mutex};

use crate::gc_log::{GcLog, LogError, OpenLog};
use crate::vm;

/// A listener that is stuck misses collections beyond this many.
const MAX_UNHEARD: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Collection {
    pub kind: CollectionKind,
    /// Counts those of its kind, from one.
    pub number: u64,
    pub cause: &'static str,
    /// Since the VM started.
    pub start: Duration,
    pub end: Duration,
    pub used_before: usize,
    pub used_after: usize,
    pub capacity: usize,
}

#[derive(Default)]
pub struct GcHistory {
    state: Mutex<State>,
    has_news: Condvar,
}

#[derive(Default)]
struct State {
    logs: Vec<OpenLog>,
    /// The last collection of each kind.
    last: [Option<Collection>; 2],
    peak: usize,
    /// The collections that have yet to be announced, once anything listens.
    unheard: Option<VecDeque<Collection>>,
}

impl GcHistory {
    pub(crate) fn new(logs: &[GcLog]) -> Result<GcHistory, LogError> {
        let logs = logs.iter().cloned().map(OpenLog::open).collect::<Result<_, _>>()?;
        Ok(GcHistory { state: Mutex::new(State { logs, ..State::default() }), ..GcHistory::default() })
    }

    pub(crate) fn record(&self, report: &Report, cause: &'static str) {
        let state = &mut *self.state.lock();
        let &Report { kind, used_before, used_after, capacity, elapsed, .. } = report;
        let counts = state.last.map(|last| last.map_or(0, |it| it.number));
        let (number, end) = (counts[kind as usize] + 1, vm().started.elapsed());
        let start = end.saturating_sub(elapsed);
        let collection = Collection { kind, number, cause, start, end, used_before, used_after, capacity };
        state.last[kind as usize] = Some(collection);
        state.peak = state.peak.max(used_before);
        state.logs.iter_mut().for_each(|log| log.write(counts.iter().sum(), &collection, report));
        if vm().config.verbose_gc {
            let kind = if kind == CollectionKind::Full { "Full GC" } else { "GC" };
            let [before, after, capacity] = [used_before, used_after, capacity].map(|bytes| bytes >> 10);
            let (uptime, seconds) = (end.as_secs_f64(), elapsed.as_secs_f64());
            crate::log!("{uptime:.3}: [{kind} ({cause}) {before}K->{after}K({capacity}K), {seconds:.7} secs]");
        }
        if let Some(unheard) = state.unheard.as_mut().filter(|unheard| unheard.len() < MAX_UNHEARD) {
            unheard.push_back(collection);
            self.has_news.notify_one();
        }
    }

    pub fn last(&self, kind: CollectionKind) -> Option<Collection> {
        self.state.lock().last[kind as usize]
    }

    /// The bytes that the last collection of either kind left.
    pub fn used_after(&self) -> usize {
        self.state.lock().last.iter().flatten().max_by_key(|it| it.end).map_or(0, |it| it.used_after)
    }

    /// The most bytes that any collection has found in use.
    pub fn peak(&self) -> usize {
        self.state.lock().peak
    }

    pub fn reset_peak(&self) {
        self.state.lock().peak = 0;
    }

    /// Starts to keep collections for [`GcHistory::await_next`]. Returns whether this was the first call.
    pub fn start_listening(&self) -> bool {
        let unheard = &mut self.state.lock().unheard;
        let is_first = unheard.is_none();
        unheard.get_or_insert_default();
        is_first
    }

    pub fn await_next(&self) -> Collection {
        let mut state = self.state.lock();
        loop {
            match state.unheard.as_mut().and_then(VecDeque::pop_front) {
                Some(collection) => return collection,
                None => self.has_news.wait(&mut state),
            }
        }
    }
}
