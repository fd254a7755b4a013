//! The tasks that one carrier has woken. It runs them itself, with a warm cache, unless others come for them.

use std::collections::VecDeque;

use parking_lot::Mutex;

/// Aligned so that no two carriers write to one pair of cache lines.
#[repr(align(128))]
pub struct RunQueue<T>(Mutex<State<T>>);

struct State<T> {
    tasks: VecDeque<T>,
    has_moved: bool,
}

impl<T> RunQueue<T> {
    pub fn new() -> Self {
        RunQueue(Mutex::new(State { tasks: VecDeque::new(), has_moved: false }))
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().tasks.is_empty()
    }

    pub fn extend(&self, tasks: impl IntoIterator<Item = T>) {
        self.0.lock().tasks.extend(tasks);
    }

    pub fn pop(&self) -> Option<T> {
        let mut state = self.0.lock();
        state.has_moved |= !state.tasks.is_empty();
        state.tasks.pop_front()
    }

    /// The older half, rounded up. `None` if there is nothing.
    pub fn steal(&self) -> Option<Vec<T>> {
        let tasks = &mut self.0.lock().tasks;
        (!tasks.is_empty()).then(|| tasks.drain(..tasks.len().div_ceil(2)).collect())
    }

    pub fn empty_into(&self, other: &mut VecDeque<T>) {
        other.append(&mut self.0.lock().tasks);
    }

    /// Whether a task has been popped since the last call.
    pub fn take_has_moved(&self) -> bool {
        std::mem::take(&mut self.0.lock().has_moved)
    }
}
