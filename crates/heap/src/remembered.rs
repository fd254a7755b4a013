//! The remembered set: the slots of old objects that may refer to young ones.
//!
//! A shared bitmap has a bit for each slot of the old space, so a slot is remembered once however often it is written.
//! Whoever sets the first bit of a bitmap word notes the word in a private log, so a minor collection finds the bits
//! without searching for them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::layout::REFERENCE_SIZE;
use crate::object::Slot;

/// The stretch of heap that one word of the bitmap covers.
pub(crate) const CARD_SIZE: usize = u64::BITS as usize * REFERENCE_SIZE;

/// An address divided by [`CARD_SIZE`].
pub(crate) type Card = u32;

/// A view of the bitmap. Every address given to it must lie in the old space.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct RememberedSet {
    /// Where the word for address zero would be.
    origin: usize,
}

impl RememberedSet {
    pub fn table_size(old_size: usize) -> usize {
        old_size / CARD_SIZE * size_of::<u64>()
    }

    /// # Safety
    /// `table` must be [`RememberedSet::table_size`] zeroed bytes that outlast every use of the set.
    pub unsafe fn new(table: usize, old_start: usize) -> RememberedSet {
        RememberedSet { origin: table.wrapping_sub(RememberedSet::table_size(old_start)) }
    }

    #[inline]
    fn word(&self, card: Card) -> &AtomicU64 {
        // SAFETY: the table covers the old space.
        unsafe { AtomicU64::from_ptr(self.origin.wrapping_add(card as usize * size_of::<u64>()) as *mut u64) }
    }

    /// The card of the slot at `address`, and the slot's bit in it.
    #[inline]
    pub fn locate(address: usize) -> (Card, u64) {
        ((address / CARD_SIZE) as Card, 1 << (address % CARD_SIZE / REFERENCE_SIZE))
    }

    /// Adds some slots of a card, racing with other threads. Returns whether the caller must log the card.
    #[inline]
    pub fn insert(self, card: Card, slots: u64) -> bool {
        let word = self.word(card);
        word.load(Relaxed) & slots != slots && word.fetch_or(slots, Relaxed) == 0
    }

    /// The same, for the only thread that is running.
    #[inline]
    pub fn insert_exclusively(self, card: Card, slots: u64) -> bool {
        let before = self.word(card).load(Relaxed);
        self.word(card).store(before | slots, Relaxed);
        before == 0
    }

    pub fn contains(self, slot: Slot) -> bool {
        let (card, bit) = RememberedSet::locate(slot.address());
        self.word(card).load(Relaxed) & bit != 0
    }

    /// Forgets the slots of a card and returns them. No other thread may add to the card meanwhile.
    #[inline]
    pub fn take(self, card: Card) -> impl Iterator<Item = Slot> {
        let mut slots = self.word(card).load(Relaxed);
        self.word(card).store(0, Relaxed);
        std::iter::from_fn(move || {
            let index = slots.checked_ilog2()?;
            slots ^= 1 << index;
            // SAFETY: only slots are inserted, and the set is emptied whenever old objects move.
            Some(unsafe { Slot::at(card as usize * CARD_SIZE + index as usize * REFERENCE_SIZE) })
        })
    }
}
