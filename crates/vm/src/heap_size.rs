//! The size of the heap where `-Xmx` and `-Xms` leave it open, by HotSpot's rules.

use heap::layout::{MAX_HEAP_SIZE, MIN_HEAP_SIZE};
use os::limits;

use crate::Options;

/// A heap of up to this size may take the larger share of a small machine.
const SMALL_HEAP: u64 = 130_862_280;
const GRANULE: u64 = 2 << 20;

/// How the heap's size follows from the memory that there is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeapShare {
    /// The bytes to count on, in place of the machine's or the container's.
    pub memory: Option<usize>,
    pub max_percentage: f64,
    /// Takes the place of `max_percentage` on a small machine.
    pub small_percentage: f64,
    pub initial_percentage: f64,
    /// The most bytes that the percentages may come to.
    pub limit: Option<usize>,
}

impl Default for HeapShare {
    fn default() -> Self {
        HeapShare { memory: None, max_percentage: 25.0, small_percentage: 50.0, initial_percentage: 0.0, limit: None }
    }
}

impl HeapShare {
    fn max_of(&self, memory: u64) -> u64 {
        let size = match percent(memory, self.small_percentage) {
            small @ ..SMALL_HEAP => small,
            _ => percent(memory, self.max_percentage).max(SMALL_HEAP),
        };
        self.limit.map_or(size, |limit| size.min(limit as u64))
    }
}

fn percent(bytes: u64, percentage: f64) -> u64 {
    (bytes as f64 * percentage / 100.0) as u64
}

/// The initial size and the maximum.
pub fn choose(options: &Options) -> (usize, usize) {
    let share = &options.heap_share;
    let memory = || share.memory.map_or_else(|| limits::memory(options.container_support), |bytes| bytes as u64);
    let max = options.max_heap_size.unwrap_or_else(|| {
        let size = share.max_of(memory()).min(address_space()).clamp(MIN_HEAP_SIZE as u64, MAX_HEAP_SIZE as u64);
        (size.next_multiple_of(GRANULE) as usize).max(options.initial_heap_size.unwrap_or(0))
    });
    let initial = || (percent(memory(), share.initial_percentage) as usize).min(max);
    (options.initial_heap_size.or_else(|| (share.initial_percentage > 0.0).then(initial)).unwrap_or(0), max)
}

/// The largest heap that `ulimit -v` leaves room for.
fn address_space() -> u64 {
    /// What the address space must hold besides the heap: metadata, code, stacks and the JDK's image.
    const OTHER: u64 = 2 << 30;
    const SMALLEST: u64 = 16 << 20;
    // The heap reserves more than it may fill, for its young spaces and side tables.
    limits::address_space().map_or(u64::MAX, |limit| (limit.saturating_sub(OTHER) / 2).max(SMALLEST))
}
