//! The minor collection: copies the live young objects depth first, so that each lands beside its first child.
//!
//! An object's age is its space: from eden it goes to the empty survivor space while that has room, and otherwise it is
//! promoted. The header it leaves behind becomes the new reference and a tag, in one word that a compare-and-swap could
//! claim. A unit of work is a slot or a slice of an array, and all the tracing state is in one [`Scavenger`].

use std::ops::Range;

use os::memory::Region;

use crate::collection::{CollectionKind, Roots};
use crate::layout::{REFERENCE_SIZE, compress, expand};
use crate::object::{ObjRef, Slot, Slots};
use crate::policy::Survival;
use crate::prefetch::{prefetch, prefetch_neighbours};
use crate::references::{self, Trace};
use crate::remembered::{Card, RememberedSet};
use crate::shape::{Kind, Strength};
use crate::spaces::{COPY_OVERRUN, Spaces};

/// Set in a header that has been replaced by a forwarding reference. Class ids are even.
const FORWARDED: u64 = 1;
/// Larger objects are copied by `memcpy`.
const INLINE_COPY_LIMIT: usize = 256;
/// Remembered slots are pushed about this many at a time, so that their cache misses overlap.
const BATCH: usize = 16;
/// The part of the work stack that stays committed between collections.
const RESIDENT_STACK: usize = 256 << 10;

/// The size of a work stack that cannot overflow: a young slot is pushed at most once, and old ones only in batches.
pub(crate) fn stack_size(young_size: usize) -> usize {
    young_size / REFERENCE_SIZE * size_of::<Slot>() + RESIDENT_STACK
}

/// What a minor collection works on.
pub(crate) struct Scavenge<'a> {
    pub spaces: &'a mut Spaces,
    pub remembered: RememberedSet,
    /// The cards that have remembered slots, before and after.
    pub cards: &'a mut Vec<Card>,
    pub stack: &'a Region,
    pub survivor_size: usize,
    pub poison: bool,
}

impl Scavenge<'_> {
    /// Empties eden, and adds the `Reference`s that it clears to `cleared`.
    pub fn run(self, roots: &mut dyn Roots, cleared: &mut Vec<ObjRef>) -> Survival {
        let Scavenge { spaces, stack, .. } = self;
        let mut scavenger = Scavenger {
            cursors: Cursors { stack: stack.as_ptr().cast(), survivor: spaces.reserve.start, old: spaces.old.top },
            stack_base: stack.as_ptr().cast(),
            young_boundary: spaces.young_boundary(),
            eden_boundary: compress(spaces.eden.start),
            to_space: spaces.reserve.start..spaces.reserve.start + self.survivor_size,
            from_survivors: 0,
            remembered: self.remembered,
            cards: Vec::with_capacity(self.cards.len()),
            arrays: Vec::new(),
            discovered: Vec::new(),
        };
        scavenger.trace_remembered(self.cards);
        for part in roots.strong_parts(CollectionKind::Minor) {
            part(&mut |root| scavenger.trace_root(root));
        }
        let holds = |reference, strength| strength == Strength::Final && roots.was_reported(reference);
        references::settle(&mut scavenger, holds, cleared);
        roots.update_weak(CollectionKind::Minor, &mut |object| scavenger.survivor_of(object));

        let Scavenger { cursors, from_survivors, cards, .. } = scavenger;
        let promoted = cursors.old - spaces.old.top;
        let copied = (cursors.survivor - spaces.reserve.start) + promoted;
        let (eden, survivors) = (spaces.eden.used(), spaces.survivors.used());
        *self.cards = cards;
        spaces.old.set_top(cursors.old);
        spaces.reserve.set_top(cursors.survivor);
        spaces.eden.evacuated(self.poison);
        spaces.survivors.evacuated(self.poison);
        std::mem::swap(&mut spaces.survivors, &mut spaces.reserve);
        if copied > RESIDENT_STACK {
            stack.release(stack.start() + RESIDENT_STACK..stack.end());
        }
        Survival { eden, from_eden: copied - from_survivors, survivors, from_survivors, promoted }
    }
}

/// The state that changes with each object. The main loop works on a copy, which stays in registers.
#[derive(Clone, Copy)]
struct Cursors {
    /// The top of a stack of slots whose objects are still to be evacuated.
    stack: *mut Slot,
    survivor: usize,
    old: usize,
}

impl Cursors {
    /// Queues `slot`, which holds `bits`, if that is young.
    #[inline(always)]
    fn push_if_young(&mut self, slot: Slot, bits: u32, young_boundary: u32) {
        if bits >= young_boundary {
            prefetch(expand(bits));
            // SAFETY: the stack has `stack_size` bytes.
            unsafe {
                self.stack.write(slot);
                self.stack = self.stack.add(1);
            }
        }
    }
}

struct Scavenger {
    cursors: Cursors,
    stack_base: *mut Slot,
    young_boundary: u32,
    eden_boundary: u32,
    to_space: Range<usize>,
    from_survivors: usize,
    remembered: RememberedSet,
    cards: Vec<Card>,
    /// The elements of copied arrays that are still to be scanned.
    arrays: Vec<Slots>,
    /// The copied `Reference`s whose young referents have not been traced.
    discovered: Vec<ObjRef>,
}

impl Scavenger {
    /// Whether `bits` is a reference into a space that is being emptied.
    #[inline]
    fn is_condemned(&self, bits: u32) -> bool {
        bits >= self.young_boundary && !self.to_space.contains(&expand(bits))
    }

    /// Every remembered slot is strong, so an old `Reference` keeps its referent until a full collection.
    fn trace_remembered(&mut self, cards: &mut [Card]) {
        // In order of address, the slots are read in sequence and their objects are copied in the same order.
        cards.sort_unstable();
        for &card in &*cards {
            for slot in self.remembered.take(card) {
                if self.is_condemned(slot.bits()) {
                    self.cursors.push_if_young(slot, slot.bits(), self.young_boundary);
                    // An object's children were mostly allocated just before or after it.
                    prefetch_neighbours(expand(slot.bits()));
                } else {
                    // This collection may have promoted an object into the card, and updated it already.
                    self.remember_if_needed(slot, slot.bits(), self.young_boundary);
                }
            }
            if self.cursors.stack >= self.stack_base.wrapping_add(BATCH) {
                self.drain();
            }
        }
        self.drain();
    }

    fn trace_root(&mut self, root: &mut u32) {
        if self.is_condemned(*root) {
            let mut cursors = self.cursors;
            // SAFETY: a root is a reference, and this one is not null.
            *root = self.evacuate(unsafe { ObjRef::at(expand(*root)) }, &mut cursors, self.young_boundary).bits();
            self.cursors = cursors;
            self.drain();
        }
    }

    #[inline(never)]
    fn drain(&mut self) {
        let (mut cursors, stack_base, young_boundary) = (self.cursors, self.stack_base, self.young_boundary);
        loop {
            while cursors.stack != stack_base {
                // SAFETY: the stack is not empty, and holds only slots that refer to objects.
                let (slot, object) = unsafe {
                    cursors.stack = cursors.stack.sub(1);
                    let slot = cursors.stack.read();
                    (slot, slot.get().unwrap_unchecked())
                };
                let copy = self.evacuate(object, &mut cursors, young_boundary);
                slot.set(Some(copy));
                self.remember_if_needed(slot, copy.bits(), young_boundary);
            }
            let Some(elements) = self.arrays.pop() else { break };
            self.push_elements(elements, &mut cursors, young_boundary);
        }
        self.cursors = cursors;
    }

    #[inline(always)]
    fn remember_if_needed(&mut self, slot: Slot, bits: u32, young_boundary: u32) {
        if compress(slot.address()) < young_boundary && bits >= young_boundary {
            self.remembered.insert_exclusively(slot, &mut self.cards);
        }
    }

    /// Returns the copy of a condemned object, making it and queueing its slots if there is none yet.
    #[inline(always)]
    fn evacuate(&mut self, object: ObjRef, cursors: &mut Cursors, young_boundary: u32) -> ObjRef {
        if let Some(copy) = forwarded(object) {
            return copy;
        }
        let (shape, size) = (object.shape(), object.size());
        let in_eden = object.bits() >= self.eden_boundary;
        let address;
        if in_eden && cursors.survivor + size <= self.to_space.end {
            address = cursors.survivor;
            cursors.survivor += size;
        } else {
            address = cursors.old;
            cursors.old += size;
            if !in_eden {
                self.from_survivors += size;
            }
        }
        // SAFETY: the old space has room for every young object, and the destination is free memory in another space.
        let copy = unsafe {
            copy_object(object.address(), address, size);
            let copy = ObjRef::at(address);
            *(object.address() as *mut u64) = u64::from(copy.bits()) << 32 | FORWARDED;
            copy
        };
        if shape.kind != Kind::Plain {
            if shape.is_reference_array() {
                self.push_elements(copy.element_slots(), cursors, young_boundary);
                return copy;
            }
            match shape.referent() {
                Some((Strength::Soft, offset)) => {
                    cursors.push_if_young(copy.slot(offset), object.slot(offset).bits(), young_boundary);
                }
                Some((_, offset)) if object.slot(offset).bits() >= young_boundary => self.discovered.push(copy),
                _ => {}
            }
        }
        shape.for_each_strong_field(|offset| {
            cursors.push_if_young(copy.slot(offset), object.slot(offset).bits(), young_boundary);
        });
        copy
    }

    #[inline(always)]
    fn push_elements(&mut self, elements: Slots, cursors: &mut Cursors, young_boundary: u32) {
        for slot in elements.first_slice(&mut self.arrays).iter().rev() {
            cursors.push_if_young(slot, slot.bits(), young_boundary);
        }
    }

    /// Where an object is once tracing is over, or `None` if it has died.
    fn survivor_of(&self, object: ObjRef) -> Option<ObjRef> {
        if self.is_condemned(object.bits()) { forwarded(object) } else { Some(object) }
    }
}

impl Trace for Scavenger {
    fn take_discovered(&mut self) -> Vec<ObjRef> {
        std::mem::take(&mut self.discovered)
    }

    fn revive(&mut self, referents: Vec<Slot>) {
        for slot in referents {
            self.cursors.push_if_young(slot, slot.bits(), self.young_boundary);
            self.drain();
        }
    }

    fn retain(&mut self, referent: Slot) -> bool {
        let Some(survivor) = referent.get().and_then(|object| self.survivor_of(object)) else { return false };
        referent.set(Some(survivor));
        self.remember_if_needed(referent, survivor.bits(), self.young_boundary);
        true
    }
}

#[inline(always)]
fn forwarded(object: ObjRef) -> Option<ObjRef> {
    // SAFETY: every object has a header, and a tagged one holds the reference to the copy.
    unsafe {
        let header = *(object.address() as *const u64);
        (header & FORWARDED != 0).then(|| ObjRef::at(expand((header >> 32) as u32)))
    }
}

/// # Safety
/// Both ranges must be mapped and apart, with [`COPY_OVERRUN`] bytes to spare.
#[inline(always)]
unsafe fn copy_object(from: usize, to: usize, size: usize) {
    type Chunk = [u64; COPY_OVERRUN / size_of::<u64>()];
    // SAFETY: the caller's promise.
    let copy_chunk = |offset: usize| unsafe { *((to + offset) as *mut Chunk) = *((from + offset) as *const Chunk) };
    copy_chunk(0);
    if size > INLINE_COPY_LIMIT {
        // SAFETY: the caller's promise.
        unsafe { std::ptr::copy_nonoverlapping(from as *const u8, to as *mut u8, size) };
    } else {
        let mut offset = size_of::<Chunk>();
        while offset < size {
            copy_chunk(offset);
            offset += size_of::<Chunk>();
        }
    }
}
