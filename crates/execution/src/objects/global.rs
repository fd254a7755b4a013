//! References from outside the heap that can be given up again.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use heap::ObjRef;
use parking_lot::Mutex;

use crate::vm;
use crate::{Env, Obj};

const CHUNK: usize = 256;

/// Slots never move, and hold zero while they are free.
#[derive(Default)]
pub(super) struct Table {
    chunks: Vec<&'static [AtomicU32; CHUNK]>,
    free: Vec<&'static AtomicU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Strong,
    /// Keeps nothing alive, and is null once its object has died.
    Weak,
}

impl Strength {
    /// Never held across a safepoint.
    fn table(self) -> &'static Mutex<Table> {
        &vm().objects.globals[self as usize]
    }

    /// Replaces each reference by what `update` makes of its bits. The world must be stopped.
    pub(crate) fn update_all(self, mut update: impl FnMut(&mut u32)) {
        for slot in self.table().lock().chunks.iter().copied().flatten() {
            if let mut bits @ 1.. = slot.load(Relaxed) {
                update(&mut bits);
                slot.store(bits, Relaxed);
            }
        }
    }
}

/// A reference that lasts until it is dropped, which any thread may do.
#[derive(Debug)]
pub struct Global {
    slot: &'static AtomicU32,
    strength: Strength,
}

impl Global {
    pub fn new(object: Obj, strength: Strength) -> Global {
        let table = &mut *strength.table().lock();
        if table.free.is_empty() {
            let chunk = Box::leak(Box::new([const { AtomicU32::new(0) }; CHUNK]));
            table.free.extend(chunk.iter().rev());
            table.chunks.push(chunk);
        }
        let slot = table.free.pop().expect("a chunk has been added");
        slot.store(object.bits(), Relaxed);
        Global { slot, strength }
    }

    pub fn get<'s>(&self, env: &Env<'s>) -> Option<Obj<'s>> {
        // SAFETY: the collector keeps the slot up to date, and does not run while `env` is borrowed.
        unsafe { ObjRef::from_bits(self.slot.load(Relaxed)) }.map(|object| env.handle(object))
    }

    /// The slot that holds the bits of the reference, until [`Self::from_slot`] takes it back.
    pub fn into_slot(self) -> &'static AtomicU32 {
        std::mem::ManuallyDrop::new(self).slot
    }

    /// # Safety
    /// The slot must come from [`Self::into_slot`] of a reference of this strength, and be taken back only once.
    pub unsafe fn from_slot(slot: &'static AtomicU32, strength: Strength) -> Global {
        Global { slot, strength }
    }
}

impl Drop for Global {
    fn drop(&mut self) {
        let table = &mut *self.strength.table().lock();
        self.slot.store(0, Relaxed);
        table.free.push(self.slot);
    }
}
