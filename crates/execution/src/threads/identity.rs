//! The id and the signals that a thread has from its start to its end, even while it waits for its first turn.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::signals::{Signal, Signals};
use super::sync::RwLock;
use crate::Obj;

/// As many as a thin lock can name.
pub const ID_BITS: u32 = 22;

struct Table {
    /// By id, less one.
    entries: Vec<Option<Arc<Signals>>>,
    free: Vec<u32>,
    started: u64,
    /// A bit for each entry that may have an object in [`Signals::unstarted`], so that collections skip the others.
    unstarted: Vec<u64>,
}

/// Never held across a safepoint.
static TABLE: RwLock<Table> =
    RwLock::new(Table { entries: Vec::new(), free: Vec::new(), started: 0, unstarted: Vec::new() });

pub struct Identity {
    /// Never zero, and used again once the thread has ended.
    pub id: u32,
    /// Never used again.
    pub serial: u64,
    pub signals: Arc<Signals>,
}

impl Identity {
    pub fn new() -> io::Result<Identity> {
        Identity::holding(None)
    }

    /// For a virtual thread, whose `java.lang.Thread` it keeps until the first turn.
    pub fn holding(unstarted: Option<Obj>) -> io::Result<Identity> {
        let (signals, table) = (Arc::<Signals>::default(), &mut *TABLE.write());
        let id = table.free.pop().unwrap_or(table.entries.len() as u32 + 1);
        if id >> ID_BITS != 0 {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        table.entries.resize_with(table.entries.len().max(id as usize), || None);
        table.entries[id as usize - 1] = Some(signals.clone());
        table.unstarted.resize(table.entries.len().div_ceil(64), 0);
        table.unstarted[(id as usize - 1) / 64] |= u64::from(unstarted.is_some()) << ((id - 1) % 64);
        signals.unstarted.store(unstarted.map_or(0, Obj::bits), Relaxed);
        table.started += 1;
        Ok(Identity { id, serial: table.started, signals })
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        let table = &mut *TABLE.write();
        table.entries[self.id as usize - 1] = None;
        table.free.push(self.id);
    }
}

/// `id` is asked for under the lock, so the signal cannot reach a later thread with the same id. Zero is no thread.
pub fn signal(id: impl FnOnce() -> u32, signal: Signal) {
    let table = TABLE.read();
    let entry = (id() as usize).checked_sub(1).and_then(|index| table.entries.get(index)?.as_ref());
    entry.inspect(|signals| signals.raise(signal));
}

pub fn visit_roots(visit: &mut dyn FnMut(&mut u32)) {
    let Table { entries, unstarted, .. } = &mut *TABLE.write();
    for (word, entries) in unstarted.iter_mut().zip(entries.chunks(64)).filter(|(word, _)| **word != 0) {
        *word = 0;
        for (index, signals) in entries.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?))) {
            if let mut bits @ 1.. = signals.unstarted.load(Relaxed) {
                visit(&mut bits);
                signals.unstarted.store(bits, Relaxed);
                *word |= 1 << index;
            }
        }
    }
}
