//! A thread's share of the heap: its allocation buffer and its write barrier.

use std::cell::{Cell, UnsafeCell};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, Release};

use crate::layout::{OBJECT_ALIGNMENT, REFERENCE_SIZE, compress};
use crate::object::{Field, ObjRef};
use crate::remembered::{CARD_SIZE, Card, RememberedSet};

/// Buffers start small, so that idle threads waste little, and double with each refill.
const MIN_BUFFER: usize = 1 << 10;
/// A buffer is zeroed just before use, and one of this size is still in the cache when its objects are written.
const MAX_BUFFER: usize = 32 << 10;
const BATCH: usize = 32;

/// The allocation and barrier state of one thread, made by [`Heap::new_mutator`](crate::Heap::new_mutator).
/// It may be moved, and must not be used once its heap is gone.
#[repr(C)]
pub struct Mutator {
    /// The memory from `top` to `end` is zeroed and this thread's own.
    top: Cell<usize>,
    end: Cell<usize>,
    young_boundary: u32,
    buffer_size: Cell<u32>,
    remembered: RememberedSet,
    log: UnsafeCell<Vec<Card>>,
    /// Slots on their way to the remembered set. An atomic update waits for all earlier stores, so they go in batches.
    pending: [Cell<usize>; BATCH],
    pending_count: Cell<usize>,
    /// The bytes allocated so far, counting all of the present buffer.
    claimed: Cell<u64>,
}

impl Mutator {
    /// Where the 64-bit address of the next object lies.
    pub const TOP_OFFSET: usize = offset_of!(Mutator, top);
    /// Where the 64-bit limit lies. An object fits if `top + size <= end`.
    pub const END_OFFSET: usize = offset_of!(Mutator, end);

    /// Where the [`Mutator::BATCH`] 64-bit addresses lie that [`remember`] collects, and where their 64-bit number.
    /// Compiled code may add one itself, unless that would fill the batch.
    pub const PENDING_OFFSET: usize = offset_of!(Mutator, pending);
    pub const PENDING_COUNT_OFFSET: usize = offset_of!(Mutator, pending_count);
    pub const BATCH: usize = BATCH;

    pub(crate) fn new(young_boundary: u32, remembered: RememberedSet) -> Mutator {
        Mutator {
            top: Cell::new(0),
            end: Cell::new(0),
            young_boundary,
            buffer_size: Cell::new(MIN_BUFFER as u32),
            remembered,
            log: UnsafeCell::default(),
            pending: [const { Cell::new(0) }; BATCH],
            pending_count: Cell::new(0),
            claimed: Cell::new(0),
        }
    }

    /// Takes `bytes`, a multiple of 8, of zeroed memory from the buffer, for the caller to
    /// [initialize](ObjRef::initialize). On `None`, go on to [`Heap::allocate_slow`](crate::Heap::allocate_slow).
    #[inline]
    pub fn try_allocate(&self, bytes: usize) -> Option<ObjRef> {
        debug_assert!(bytes != 0 && bytes.is_multiple_of(OBJECT_ALIGNMENT));
        let top = self.top.get();
        if bytes > self.end.get() - top {
            return None;
        }
        self.top.set(top + bytes);
        // SAFETY: the buffer is in the heap.
        Some(unsafe { ObjRef::at(top) })
    }

    /// The bytes that this thread has allocated in all.
    pub fn allocated_bytes(&self) -> u64 {
        self.claimed.get() - self.buffer().len() as u64
    }

    /// Gives up what the buffer has beyond `bytes`, so that the object which passes that mark takes the slow path.
    pub fn shorten_buffer(&self, bytes: usize) {
        let buffer = self.buffer();
        if bytes < buffer.len() {
            self.replace_buffer(buffer.start..buffer.start + bytes / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT);
            self.buffer_size.set(MIN_BUFFER as u32);
        }
    }

    /// Writes a plain reference field or element, with its barrier.
    ///
    /// # Safety
    /// `holder` must have a reference at `offset`.
    #[inline]
    pub unsafe fn store_reference(&self, holder: ObjRef, offset: usize, value: Option<ObjRef>) {
        // SAFETY: the caller's promise.
        unsafe {
            // Releasing publishes the object's header and final fields along with the reference.
            value.store(holder.address() + offset, Release);
            self.write_barrier(holder, offset, value);
        }
    }

    /// Reports a store of `value`, before or after it is made, with no safepoint in between.
    ///
    /// # Safety
    /// `holder` must have a reference at `offset`.
    #[inline]
    pub unsafe fn write_barrier(&self, holder: ObjRef, offset: usize, value: Option<ObjRef>) {
        if holder.bits() < self.young_boundary && ObjRef::bits_of(value) >= self.young_boundary {
            // SAFETY: the holder is old, and the caller vouches for the offset.
            unsafe { remember(self, holder.address() + offset) }
        }
    }

    /// Reports that `count` references from `offset` on have been written, with no safepoint since.
    ///
    /// # Safety
    /// `holder` must have that many references there.
    #[inline]
    pub unsafe fn write_barrier_range(&self, holder: ObjRef, offset: usize, count: usize) {
        if holder.bits() < self.young_boundary {
            // SAFETY: the caller's promise.
            unsafe { remember_range(self, holder.address() + offset, count) }
        }
    }

    /// Reports that every field or element of `holder` has been written, as by `clone`.
    #[inline]
    pub fn write_barrier_object(&self, holder: ObjRef) {
        if holder.bits() < self.young_boundary {
            // SAFETY: the shape lists the slot.
            holder.for_each_slot(|slot| unsafe { remember_range(self, slot.address(), 1) });
        }
    }

    #[inline]
    fn insert(&self, card: Card, slots: u64) {
        if self.remembered.insert(card, slots) {
            // SAFETY: a mutator is not `Sync`, and no borrow of the log outlives a method.
            unsafe { (*self.log.get()).push(card) }
        }
    }

    #[inline(never)]
    fn insert_pending(&self) {
        for slot in &self.pending[..self.pending_count.take()] {
            let (card, bit) = RememberedSet::locate(slot.get());
            self.insert(card, bit);
        }
    }

    /// What is left of the buffer.
    pub(crate) fn buffer(&self) -> Range<usize> {
        self.top.get()..self.end.get()
    }

    pub(crate) fn replace_buffer(&self, buffer: Range<usize>) {
        self.claimed.set(self.allocated_bytes() + buffer.len() as u64);
        self.top.set(buffer.start);
        self.end.set(buffer.end);
    }

    pub(crate) fn count_unbuffered(&self, bytes: usize) {
        self.claimed.set(self.claimed.get() + bytes as u64);
    }

    pub(crate) fn next_buffer_size(&self) -> usize {
        self.buffer_size.replace((self.buffer_size.get() * 2).min(MAX_BUFFER as u32)) as usize
    }

    /// Gives up the buffer and moves the logged cards to `cards`. Returns whether there was a buffer.
    pub(crate) fn flush(&self, cards: &mut Vec<Card>) -> bool {
        let had_buffer = self.end.get() != 0;
        self.replace_buffer(0..0);
        self.buffer_size.set((self.buffer_size.get() / 4).max(MIN_BUFFER as u32));
        self.insert_pending();
        // SAFETY: as in `insert`.
        cards.append(unsafe { &mut *self.log.get() });
        had_buffer
    }
}

/// The out-of-line half of the write barrier, for a young value stored into an old object. It never collects.
///
/// # Safety
/// `slot` must be the address of a reference in an old object of the mutator's heap.
#[inline(never)]
pub unsafe extern "C" fn remember(mutator: &Mutator, slot: usize) {
    let count = mutator.pending_count.get();
    mutator.pending[count % BATCH].set(slot);
    mutator.pending_count.set(count + 1);
    if count + 1 == BATCH {
        mutator.insert_pending();
    }
}

/// The whole write barrier for `count` references that have been written from the address `first_slot` on.
///
/// # Safety
/// They must be references in one object, young or old, of the mutator's heap.
pub unsafe extern "C" fn remember_range(mutator: &Mutator, first_slot: usize, count: usize) {
    if compress(first_slot) >= mutator.young_boundary {
        return;
    }
    let end = first_slot + count * REFERENCE_SIZE;
    let mut slot = first_slot;
    while slot < end {
        let (card, mut bit) = RememberedSet::locate(slot);
        let card_end = end.min((card as usize + 1) * CARD_SIZE);
        let mut young = 0;
        while slot < card_end {
            // SAFETY: the caller's promise.
            let value = unsafe { u32::load(slot, Relaxed) };
            young |= if value >= mutator.young_boundary { bit } else { 0 };
            bit <<= 1;
            slot += REFERENCE_SIZE;
        }
        if young != 0 {
            mutator.insert(card, young);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::layout::ARRAY_ELEMENTS_OFFSET;
    use crate::{Config, Heap};

    #[test]
    fn stores_to_the_same_slots_are_logged_once() {
        let heap = Heap::new(Config::new(16 << 20)).unwrap();
        let mutator = heap.new_mutator();
        let (old, young) = (heap.allocate(&mutator, 2 << 20).unwrap(), heap.allocate(&mutator, 8));
        for round in 0..100_000 {
            // SAFETY: the offset is within the allocation, and no collection reads it.
            unsafe { mutator.store_reference(old, ARRAY_ELEMENTS_OFFSET + round % 2 * 4096, young) };
        }
        let mut cards = Vec::new();
        mutator.flush(&mut cards);
        assert_eq!(cards.len(), 2);
    }
}
