//! One worker of a minor collection. It copies depth first, so that each object lands beside its first child.
//!
//! An object's age is its space: from eden it goes to the empty survivor space while that has room, and otherwise it is
//! promoted. A worker claims an object by swapping its header for the new reference and a tag, and copies it only
//! then. The losers of that race need the reference and never read the copy, so the swap orders nothing.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::bit_instructions::with_bit_instructions;
use crate::copy_buffer::{CopyBuffer, MAX_BUFFERED, Room};
use crate::layout::{HEADER_SIZE, compress, expand};
use crate::object::{ObjRef, Slot, Slots};
use crate::prefetch::{STREAM_DISTANCE, prefetch, prefetch_neighbours};
use crate::remembered::{Card, RememberedSet};
use crate::shape::{PlainLayout, Shape, Strength};
use crate::team::Worker;
use crate::work_list::WorkList;

/// Set in a header that has been replaced by a forwarding reference. Class ids are even.
const FORWARDED: u64 = 1;
/// Larger objects are copied by `memcpy`.
const INLINE_COPY_LIMIT: usize = 256;
/// Remembered slots are pushed about this many at a time, so that their cache misses overlap.
const BATCH: usize = 16;

/// The indexes of the spaces that receive copies.
const SURVIVOR: usize = 0;
const OLD: usize = 1;

/// What the workers share.
pub(crate) struct Destinations {
    pub young_boundary: u32,
    pub eden_boundary: u32,
    pub to_space: Range<usize>,
    pub rooms: Mutex<[Room; 2]>,
    pub remembered: RememberedSet,
    pub is_shared: bool,
}

#[repr(align(128))]
pub(crate) struct Scavenger<'a> {
    shared: &'a Destinations,
    /// Slots whose objects are still to be evacuated.
    list: WorkList<Slot>,
    buffers: [CopyBuffer; 2],
    /// Objects from here on stay young: those of eden, until the survivor space is full.
    stays_young_from: u32,
    from_survivors: usize,
    unread_cards: &'a [Card],
    /// The cards that have remembered slots after the collection.
    cards: Vec<Card>,
    /// The copied `Reference`s whose young referents have not been traced.
    pub discovered: Vec<ObjRef>,
}

impl<'a> Scavenger<'a> {
    pub fn new(shared: &'a Destinations) -> Scavenger<'a> {
        Scavenger {
            shared,
            list: WorkList::default(),
            buffers: Default::default(),
            stays_young_from: shared.eden_boundary,
            from_survivors: 0,
            unread_cards: &[],
            cards: Vec::new(),
            discovered: Vec::new(),
        }
    }

    /// Every remembered slot is strong, so an old `Reference` keeps its referent until a full collection.
    pub fn add_cards(&mut self, cards: &'a mut [Card]) {
        // In order of address, the slots are read in sequence and their objects are copied in the same order.
        cards.sort_unstable();
        self.unread_cards = cards;
    }

    pub fn add_slot(&mut self, slot: Slot) {
        self.push_if_young(slot, slot.bits(), self.shared.young_boundary);
    }

    pub fn add_root(&mut self, root: &mut u32) {
        if *root >= self.shared.young_boundary && !self.shared.to_space.contains(&expand(*root)) {
            // SAFETY: a root is a reference, and this one is not null.
            let object = unsafe { ObjRef::at(expand(*root)) };
            *root = self
                .evacuate(object, &mut PlainLayout::default(), self.shared.young_boundary, self.shared.is_shared)
                .bits();
        }
    }

    /// Makes `slot` refer to a copy.
    #[inline(always)]
    pub fn update(&mut self, slot: Slot, copy: ObjRef) {
        let Destinations { young_boundary, remembered, is_shared, .. } = *self.shared;
        slot.set(Some(copy));
        if copy.bits() >= young_boundary && compress(slot.address()) < young_boundary {
            let (card, bit) = RememberedSet::locate(slot.address());
            if if is_shared { remembered.insert(card, bit) } else { remembered.insert_exclusively(card, bit) } {
                self.cards.push(card);
            }
        }
    }

    /// Hands over the cards, and returns the bytes that were copied from the survivor space.
    pub fn retire(mut self, cards: &mut Vec<Card>) -> usize {
        cards.append(&mut self.cards);
        self.buffers.iter_mut().zip(&mut *self.shared.rooms.lock()).for_each(|(buffer, room)| buffer.retire(room));
        self.from_survivors
    }

    /// Queues `slot`, which holds `bits`, if that is young.
    #[inline(always)]
    fn push_if_young(&mut self, slot: Slot, bits: u32, young_boundary: u32) {
        if bits >= young_boundary {
            prefetch(expand(bits));
            self.list.items.push(slot);
        }
    }

    #[inline(always)]
    fn push_elements(&mut self, elements: Slots, young_boundary: u32) {
        elements.iter().rev().for_each(|slot| self.push_if_young(slot, slot.bits(), young_boundary));
    }

    /// Finds more slots, and returns whether there may be any.
    fn refill(&mut self) -> bool {
        let Destinations { young_boundary, remembered, .. } = *self.shared;
        if let Some(elements) = self.list.next_slice() {
            self.push_elements(elements, young_boundary);
            return true;
        }
        while self.list.items.len() < BATCH
            && let Some(&card) = self.unread_cards.split_off_first()
        {
            for slot in remembered.take(card).filter(|slot| slot.bits() >= young_boundary) {
                self.push_if_young(slot, slot.bits(), young_boundary);
                // An object's children were mostly allocated just before or after it.
                prefetch_neighbours(expand(slot.bits()));
            }
        }
        !self.list.items.is_empty()
    }

    /// Returns the copy of a condemned object, making it and queueing its slots if there is none yet.
    #[inline(always)]
    fn evacuate(&mut self, object: ObjRef, plain: &mut PlainLayout, young_boundary: u32, is_shared: bool) -> ObjRef {
        let header = header_of(object).load(Relaxed);
        if let Some(copy) = copy_in(header) {
            return copy;
        }
        // SAFETY: a header that is not forwarded starts with a class id.
        let (is_plain, shape) = unsafe { (plain.adopt_class(header as u32), Shape::at(header as u32)) };
        let size = if is_plain { plain.size() } else { object.size_with(shape) };
        let free = &mut self.buffers[if object.bits() >= self.stays_young_from { SURVIVOR } else { OLD }].free;
        let claimed = if size <= free.end - free.start {
            claim(object, header, free.start, is_shared).inspect(|_| free.start += size)
        } else {
            self.claim_outside_buffer(object, header, size)
        };
        let copy = match claimed {
            Ok(copy) => copy,
            Err(copy_of_another) => return copy_of_another,
        };
        prefetch(copy.address() + STREAM_DISTANCE);
        prefetch(object.address() + STREAM_DISTANCE);
        prefetch(object.address() - STREAM_DISTANCE);
        // SAFETY: the destination is free memory in another space, and only this worker has claimed the object.
        unsafe { copy_object(object.address(), copy.address(), size, header) };
        if object.bits() < self.shared.eden_boundary {
            self.from_survivors += size;
        }
        if is_plain {
            for offset in plain.fields() {
                self.push_if_young(copy.slot(offset), object.slot(offset).bits(), young_boundary);
            }
        } else if shape.is_reference_array() {
            let elements = self.list.first_slice(copy.element_slots());
            self.push_elements(elements, young_boundary);
        } else if !shape.is_array() {
            self.push_irregular(copy, shape);
        }
        copy
    }

    #[inline(never)]
    fn push_irregular(&mut self, copy: ObjRef, shape: &Shape) {
        match shape.referent() {
            Some((Strength::Soft, offset)) => self.add_slot(copy.slot(offset)),
            Some((_, offset)) if copy.slot(offset).bits() >= self.shared.young_boundary => self.discovered.push(copy),
            _ => {}
        }
        shape.for_each_strong_field(|offset| self.add_slot(copy.slot(offset)));
    }

    #[inline(always)]
    fn work_for(&mut self, stint: usize) -> bool {
        let Destinations { young_boundary, is_shared, .. } = *self.shared;
        let mut plain = PlainLayout::default();
        for _ in 0..stint {
            if let Some(slot) = self.list.items.pop() {
                // SAFETY: only slots that refer to objects are pushed.
                let copy =
                    self.evacuate(unsafe { slot.get().unwrap_unchecked() }, &mut plain, young_boundary, is_shared);
                self.update(slot, copy);
            } else if !self.refill() {
                return true;
            }
        }
        false
    }

    #[cold]
    fn claim_outside_buffer(&mut self, object: ObjRef, header: u64, size: usize) -> Result<ObjRef, ObjRef> {
        let rooms = &mut *self.shared.rooms.lock();
        if object.bits() >= self.stays_young_from {
            if let Some(address) = self.buffers[SURVIVOR].make_room(&mut rooms[SURVIVOR], size) {
                let claimed = claim(object, header, address, self.shared.is_shared);
                return claimed.inspect(|_| self.buffers[SURVIVOR].take_room(&mut rooms[SURVIVOR], size));
            }
            if size <= MAX_BUFFERED {
                self.stays_young_from = u32::MAX;
            }
        }
        let address = self.buffers[OLD].make_room(&mut rooms[OLD], size).expect("the old space can hold everything");
        claim(object, header, address, self.shared.is_shared)
            .inspect(|_| self.buffers[OLD].take_room(&mut rooms[OLD], size))
    }
}

impl Worker for Scavenger<'_> {
    type Item = Slot;

    fn work(&mut self, stint: usize) -> bool {
        with_bit_instructions(
            #[inline(always)]
            || self.work_for(stint),
        )
    }

    fn backlog(&mut self) -> &mut WorkList<Slot> {
        &mut self.list
    }
}

#[inline(always)]
fn header_of<'a>(object: ObjRef) -> &'a AtomicU64 {
    // SAFETY: every object has a header, and workers touch that of a condemned one only through here until it is theirs.
    unsafe { AtomicU64::from_ptr(object.address() as *mut u64) }
}

#[inline(always)]
fn copy_in(header: u64) -> Option<ObjRef> {
    // SAFETY: a tagged header holds the reference to the copy.
    (header & FORWARDED != 0).then(|| unsafe { ObjRef::at(expand((header >> 32) as u32)) })
}

/// The copy of a condemned object, if there is one.
pub(crate) fn forwarded(object: ObjRef) -> Option<ObjRef> {
    copy_in(header_of(object).load(Relaxed))
}

/// Forwards `object` to `address` and returns the copy that is to be made there, unless another worker has been first.
#[inline(always)]
fn claim(object: ObjRef, header: u64, address: usize, is_shared: bool) -> Result<ObjRef, ObjRef> {
    let forwarding = u64::from(compress(address)) << 32 | FORWARDED;
    if !is_shared {
        header_of(object).store(forwarding, Relaxed);
    } else if let Err(other) = header_of(object).compare_exchange(header, forwarding, Relaxed, Relaxed) {
        return Err(copy_in(other).expect("a header changes only by being forwarded"));
    }
    // SAFETY: the copy is there before anything reads it.
    Ok(unsafe { ObjRef::at(address) })
}

/// Moves may overlap, which saves branches on the size. They leave out the header, which other workers may still try to
/// claim, and never leave the object: its neighbours are not this worker's.
///
/// # Safety
/// Both ranges must be mapped and apart.
#[inline(always)]
unsafe fn copy_object(from: usize, to: usize, size: usize, header: u64) {
    const WORD: usize = size_of::<u64>();
    // SAFETY: the caller's promise, and every offset lies within the size.
    unsafe {
        let copy = |offset: usize, bytes| {
            std::ptr::copy_nonoverlapping((from + offset) as *const u8, (to + offset) as _, bytes)
        };
        if (2 * WORD..=4 * WORD).contains(&size) {
            let last = size - WORD;
            [last.min(WORD), last.min(2 * WORD), last].into_iter().for_each(|offset| copy(offset, WORD));
        } else if (4 * WORD..=INLINE_COPY_LIMIT).contains(&size) {
            let (mut offset, last) = (HEADER_SIZE, size - 4 * WORD);
            while offset < last {
                copy(offset, 4 * WORD);
                offset += 4 * WORD;
            }
            copy(last, 4 * WORD);
        } else {
            copy(HEADER_SIZE, size - HEADER_SIZE);
        }
        *(to as *mut u64) = header;
    }
}
