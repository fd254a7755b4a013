//! What the JIT has done so far, in numbers.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Durations are in microseconds.
#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub const fn new() -> Counter {
        Counter(AtomicU64::new(0))
    }

    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn add_time(&self, time: Duration) {
        self.add(time.as_micros() as u64);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn time(&self) -> Duration {
        Duration::from_micros(self.get())
    }
}

pub static OPTIMIZER: Counter = Counter::new();
pub static BACKEND: Counter = Counter::new();
pub static COMPILATIONS: Counter = Counter::new();
pub static CODE_BYTES: Counter = Counter::new();
pub static REUSES: Counter = Counter::new();
pub static REFUSALS: Counter = Counter::new();
pub static RETIREMENTS: Counter = Counter::new();
pub static FREED_BYTES: Counter = Counter::new();
