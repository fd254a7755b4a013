//! `--alloc`: picks objects with a chance that is in proportion to their size.
//!
//! Points lie at random among the bytes that a thread allocates, and the object that covers one counts for the mean gap
//! between them. The thread's buffer is cut off at the next point, so that no other object leaves the fast path.

use runtime::Thread;
use rustc_hash::FxHashMap;

/// The gap grows with all that has been allocated, so that a small program gets enough points and a large one few.
const GAPS: [u64; 2] = [1 << 10, 1 << 20];
const POINTS_SO_FAR: u64 = 4096;

pub struct Allocations {
    /// By the id of the thread.
    next: FxHashMap<u32, Point>,
    total: u64,
    random: fastrand::Rng,
}

#[derive(Clone, Copy)]
struct Point {
    /// Among all the thread's bytes.
    at: u64,
    weight: u64,
}

impl Default for Allocations {
    fn default() -> Allocations {
        Allocations { next: FxHashMap::default(), total: 0, random: fastrand::Rng::with_seed(1) }
    }
}

impl Allocations {
    /// A new thread has got this id.
    pub fn forget(&mut self, thread: u32) {
        self.next.remove(&thread);
    }

    /// How many bytes the object counts for that the calling thread has just allocated. Mostly it is none.
    pub fn weigh(&mut self, thread: &Thread, bytes: usize) -> u64 {
        let (allocated, before) = (thread.mutator.allocated_bytes(), self.total);
        let known = self.next.get(&thread.id()).copied();
        let mut point = known.unwrap_or_else(|| self.point_after(allocated - bytes as u64));
        while point.at < allocated {
            self.total += point.weight;
            point = self.point_after(point.at);
        }
        self.next.insert(thread.id(), point);
        thread.mutator.shorten_buffer((point.at - allocated) as usize);
        self.total - before
    }

    /// With gaps of an exponential distribution, no pattern of allocation can keep in step with the points.
    fn point_after(&mut self, start: u64) -> Point {
        let weight = (self.total / POINTS_SO_FAR).clamp(GAPS[0], GAPS[1]);
        Point { at: start + (-(1.0 - self.random.f64()).ln() * weight as f64) as u64, weight }
    }
}
