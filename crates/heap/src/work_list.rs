//! What one worker has yet to trace. It is private, so it needs no atomics, and is shared by splitting it.

use crate::object::Slots;

pub(crate) struct WorkList<T> {
    pub items: Vec<T>,
    /// The elements of arrays that are still to be scanned.
    arrays: Vec<Slots>,
}

impl<T> Default for WorkList<T> {
    fn default() -> Self {
        WorkList { items: Vec::new(), arrays: Vec::new() }
    }
}

impl<T> WorkList<T> {
    /// Returns the first few of `elements`, and keeps the rest for later. That keeps the list of items short.
    #[inline]
    pub fn first_slice(&mut self, mut elements: Slots) -> Slots {
        self.arrays.extend(elements.split_off(Slots::SLICE));
        elements
    }

    #[inline]
    pub fn next_slice(&mut self) -> Option<Slots> {
        self.arrays.pop().map(|elements| self.first_slice(elements))
    }

    /// Takes about half of the work, if it can be divided. That is the older half, which is nearer to the roots.
    pub fn split(&mut self) -> Option<WorkList<T>> {
        let arrays = match &mut self.arrays[..] {
            [] => Vec::new(),
            [only] => only.split_off(Slots::SLICE.max(only.len() / 2)).into_iter().collect(),
            _ => older_half(&mut self.arrays),
        };
        let items = if arrays.is_empty() { older_half(&mut self.items) } else { Vec::new() };
        (!items.is_empty() || !arrays.is_empty()).then_some(WorkList { items, arrays })
    }
}

fn older_half<T>(stack: &mut Vec<T>) -> Vec<T> {
    stack.drain(..stack.len() / 2).collect()
}
