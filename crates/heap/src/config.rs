//! The settings of a heap, and the ways in which making one can fail.

use std::io;

use crate::layout::{MAX_HEAP_SIZE, MIN_HEAP_SIZE};

/// The most threads that share a collection.
pub const MAX_WORKERS: usize = 256;

/// The settings of a [`Heap`](crate::Heap).
#[derive(Clone, Debug)]
pub struct Config {
    /// `-Xmx`: the most bytes that objects may occupy.
    pub max_size: usize,
    /// `-Xms`: the old space may grow to this size, at least, before a full collection.
    pub initial_size: usize,
    /// `-Xmn`: a fixed size for eden, in place of one that adapts.
    pub eden_size: Option<usize>,
    /// `-XX:+AlwaysPreTouch`: take the page faults of the heap when it is made or grows, and not as it fills.
    pub pre_touch: bool,
    /// `-XX:ParallelGCThreads`: how many threads share a large collection.
    pub workers: Option<usize>,
    /// Gives that number where it is not set. It is called by the first large collection.
    pub count_processors: fn() -> usize,
    /// Share every collection however small, and divide its work as finely as possible.
    pub eager_workers: bool,
    /// Give threads no allocation buffers, so that every allocation takes the slow path.
    pub unbuffered: bool,
    /// Overwrite evacuated memory, so that a stale reference fails at once.
    pub poison: bool,
    /// Check the whole heap after each collection, and panic if it is damaged.
    pub verify: bool,
}

impl Config {
    /// The default settings for a heap of at most `max_size` bytes.
    pub fn new(max_size: usize) -> Config {
        Config {
            max_size,
            initial_size: 0,
            eden_size: None,
            pre_touch: false,
            workers: None,
            count_processors: || os::limits::processors(true),
            eager_workers: false,
            unbuffered: false,
            poison: false,
            verify: false,
        }
    }
}

/// Why a heap could not be made, or could not adopt an image.
#[derive(Debug, thiserror::Error)]
pub enum HeapError {
    #[error(
        "the maximum heap size must be from {} MB to {} GB, not {size} bytes",
        MIN_HEAP_SIZE >> 20,
        MAX_HEAP_SIZE >> 30
    )]
    MaxSize { size: usize },
    #[error("could not reserve {} MB of address space for the heap: {source}", bytes >> 20)]
    Reserve { bytes: usize, source: io::Error },
    #[error("the heap image was made for address {image:#x}, but the heap is at {heap:#x}")]
    ImageMisplaced { image: usize, heap: usize },
    #[error("a heap image of {bytes} bytes needs an empty heap with room for it")]
    ImageDoesNotFit { bytes: usize },
    #[error("could not map the heap image: {0}")]
    ImageUnreadable(#[source] io::Error),
}
