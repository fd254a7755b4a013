//! Queues of tasks. Each carrier has one for those that it has woken, which it runs itself, with a warm cache.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A task is overdue when it has waited so long behind short ones, or behind a single one.
const LONGEST_WAIT: Duration = Duration::from_micros(200);
const LONGEST_STANDSTILL: Duration = Duration::from_micros(15);

pub struct RunQueue<T> {
    tasks: VecDeque<T>,
    has_moved: bool,
    /// When an idle carrier noticed tasks here, and how many of those are left.
    noticed: Option<(Instant, usize)>,
    /// When one first looked after the last task was taken.
    still_since: Option<Instant>,
}

impl<T> RunQueue<T> {
    pub const fn new() -> Self {
        RunQueue { tasks: VecDeque::new(), has_moved: false, noticed: None, still_since: None }
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn extend(&mut self, tasks: impl IntoIterator<Item = T>) {
        self.tasks.extend(tasks);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.has_moved |= !self.is_empty();
        self.count_taken(1);
        self.tasks.pop_front()
    }

    /// The oldest, of which there must be so many.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = T> {
        self.count_taken(count);
        self.tasks.drain(..count)
    }

    pub fn empty_into(&mut self, other: &mut Self) {
        other.extend(self.take(self.len()));
    }

    fn count_taken(&mut self, count: usize) {
        if count > 0 {
            self.noticed = self.noticed.filter(|&(_, left)| left > count).map(|(since, left)| (since, left - count));
            self.still_since = None;
        }
    }

    /// For an idle carrier, which asks again and again: whether tasks wait here that had better move to it.
    pub fn is_overdue(&mut self, now: Instant) -> bool {
        !self.is_empty()
            && (now - self.noticed.get_or_insert((now, self.tasks.len())).0 >= LONGEST_WAIT
                || now - *self.still_since.get_or_insert(now) >= LONGEST_STANDSTILL)
    }

    /// Whether a task has been popped since the last call.
    pub fn take_has_moved(&mut self) -> bool {
        std::mem::take(&mut self.has_moved)
    }
}
