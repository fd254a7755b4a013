//! Tables that mention classes without keeping them alive.

use std::sync::Once;

use parking_lot::{Mutex, MutexGuard};

use super::OWNERS;

/// A value behind a lock. Before dead owners are freed, a function removes from it all that is theirs.
///
/// That happens while the world is stopped, so whoever holds the lock must not wait for a collection.
pub struct Swept<T> {
    value: Mutex<T>,
    sweep: fn(&mut T),
    listing: Once,
}

pub(super) trait Table: Sync {
    fn sweep(&self);
}

impl<T: Send> Table for Swept<T> {
    fn sweep(&self) {
        (self.sweep)(&mut self.value.lock());
    }
}

impl<T: Send> Swept<T> {
    pub const fn new(value: T, sweep: fn(&mut T)) -> Swept<T> {
        Swept { value: Mutex::new(value), sweep, listing: Once::new() }
    }

    pub fn lock(&'static self) -> MutexGuard<'static, T> {
        self.listing.call_once(|| _ = OWNERS.tables.push(self));
        self.value.lock()
    }
}
