//! Memory outside the heap that objects hold, as direct buffers do. Only a collection can find out that it is dead.
//!
//! Cleaners free it some time after the collection, so growth is measured from the lowest level since then.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::collection::{CollectionKind, Report, Request};

/// Growth by this much, and an eighth of what was held, calls for a minor collection.
const MINOR_STEP: isize = 32 << 20;
/// What minor collections fail to free may grow by this much at least, before a full one.
const FULL_STEP: isize = 64 << 20;
/// A smaller block is not counted: the objects that hold it are nearly as large, and fill eden.
const MIN_COUNTED: usize = 1 << 10;

/// The counts are signed, since native code may free what it has not reported.
#[derive(Default)]
pub(crate) struct Outside {
    held: AtomicIsize,
    low_since_minor: AtomicIsize,
    low_since_full: AtomicIsize,
    /// What the last collection left in the heap.
    heap_used: AtomicIsize,
}

impl Outside {
    /// Returns whether a collection is due.
    pub fn grow(&self, bytes: usize) -> bool {
        bytes >= MIN_COUNTED && {
            self.held.fetch_add(bytes as isize, Relaxed);
            self.request().is_some()
        }
    }

    pub fn shrink(&self, bytes: usize) {
        if bytes >= MIN_COUNTED {
            let held = self.held.fetch_sub(bytes as isize, Relaxed) - bytes as isize;
            for low in [&self.low_since_minor, &self.low_since_full].into_iter().filter(|low| held < low.load(Relaxed))
            {
                low.fetch_min(held, Relaxed);
            }
        }
    }

    /// The collection that is due, if any. A full one costs in proportion to the heap, so its steps do too.
    pub fn request(&self) -> Option<Request> {
        let (low, live) = (self.low_since_minor.load(Relaxed), self.low_since_full.load(Relaxed));
        if low - live > FULL_STEP.max((live + self.heap_used.load(Relaxed)) / 2) {
            return Some(Request::FULL);
        }
        (self.held.load(Relaxed) - low > MINOR_STEP + low.max(0) / 8).then_some(Request::MINOR)
    }

    pub fn after_collection(&self, report: &Report) {
        self.heap_used.store(report.used_after as isize, Relaxed);
        self.low_since_minor.store(self.held.load(Relaxed), Relaxed);
        if report.kind == CollectionKind::Full {
            self.low_since_full.store(self.held.load(Relaxed), Relaxed);
        }
    }
}
