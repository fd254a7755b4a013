//! One worker of a full collection's marking.
//!
//! Allocation and copying both leave an object near those that it refers to. A *near* reference is followed at once,
//! depth first, which reads memory in nearly the order that it lies in. A *far* one would miss the cache twice, so it
//! waits in one queue while its bit is fetched and, once claimed, in another while the object is.
//!
//! Near objects are marked through a [`Pen`], whose bits others see late. So two workers may scan the same object,
//! which does no harm.

use std::sync::atomic::Ordering::Relaxed;

use crate::bit_instructions::with_bit_instructions;
use crate::collection::Tracer;
use crate::layout::{REFERENCE_SHIFT, compress};
use crate::live_map::{CHUNK_SIZE, Pen};
use crate::object::{ObjRef, Slot, Slots};
use crate::prefetch::{CACHE_LINE, Queue, STREAM_DISTANCE, prefetch};
use crate::shape::{Kind, PlainLayout, Shape};
use crate::team::Worker;
use crate::work_list::WorkList;

/// The most that a near object lies from the slot, in words. It is in the same chunk or the next.
const NEAR: u32 = (CHUNK_SIZE / 4) as u32 >> REFERENCE_SHIFT;
/// While this many near objects wait, any other counts as far. They are not yet marked, so they may repeat.
const MAX_NEAR: usize = 256;

#[repr(align(128))]
pub(crate) struct Marker<'a> {
    pen: Pen<'a>,
    tracer: Tracer,
    near: [Option<ObjRef>; MAX_NEAR],
    near_count: usize,
    awaiting_bit: Queue,
    /// The objects that this worker has claimed, and must scan.
    list: WorkList<ObjRef>,
    awaiting_header: Queue,
    /// The `Reference`s whose referents have not been traced. Another worker may have found the same.
    pub discovered: Vec<ObjRef>,
}

impl<'a> Marker<'a> {
    pub fn new(pen: Pen<'a>, tracer: Tracer) -> Marker<'a> {
        let (awaiting_bit, list, awaiting_header, discovered) = Default::default();
        Marker { pen, tracer, near: [None; MAX_NEAR], near_count: 0, awaiting_bit, list, awaiting_header, discovered }
    }

    /// Has an object from anywhere marked.
    #[inline(always)]
    pub fn reach(&mut self, object: ObjRef) {
        prefetch(self.pen.map.bit_address(object));
        if let Some(oldest) = self.awaiting_bit.push(object) {
            self.claim(oldest);
        }
    }

    #[inline(always)]
    fn claim(&mut self, object: ObjRef) {
        if self.pen.claim(object) {
            self.list.items.push(object);
        }
    }

    #[inline(never)]
    fn follow_far(&mut self, slot: Slot, target: ObjRef) {
        self.note_target(slot, target);
        self.reach(target);
    }

    /// `near_count` stands in for the field, so that it can stay in a register.
    #[inline(always)]
    fn follow(&mut self, slot: Slot, near_count: &mut usize) {
        let Some(target) = slot.get() else { return };
        let is_near = target.bits().wrapping_sub(compress(slot.address())).wrapping_add(NEAR) < 2 * NEAR;
        if is_near && *near_count < MAX_NEAR {
            prefetch(target.address());
            self.near[*near_count] = Some(target);
            *near_count += 1;
        } else {
            self.follow_far(slot, target);
        }
    }

    /// Tells compaction that the chunk of `slot` depends on where `target` goes.
    #[inline(always)]
    fn note_target(&self, slot: Slot, target: ObjRef) {
        let map = &self.pen.map;
        let highest = &map.chunks[map.chunk_of(slot.address())].highest_target;
        let chunk = map.chunk_of(target.address()) as u32;
        if chunk > highest.load(Relaxed) {
            highest.fetch_max(chunk, Relaxed);
        }
    }

    /// Scans `object`, and then the near objects that are not marked. Returns what is left of `stint`.
    #[inline(always)]
    fn stream(&mut self, mut object: ObjRef, mut stint: usize) -> usize {
        let (mut pen, mut near_count) = (self.pen, self.near_count);
        let mut plain = PlainLayout::default();
        'objects: loop {
            if plain.adopt(object) {
                pen.mark(object, plain.size());
                for offset in plain.fields() {
                    self.follow(object.slot(offset), &mut near_count);
                }
            } else {
                let shape = object.shape();
                pen.mark(object, object.size_with(shape));
                if shape.kind != Kind::PrimitiveArray || shape.is_watched() {
                    self.near_count = near_count;
                    self.scan_irregular(object, shape);
                    near_count = self.near_count;
                }
            }
            stint -= 1;
            while stint > 0
                && let Some(top) = near_count.checked_sub(1)
                && let Some(next) = self.near[top % MAX_NEAR]
            {
                near_count = top;
                if !pen.is_marked(next) {
                    object = next;
                    prefetch(object.address() + STREAM_DISTANCE);
                    prefetch(object.address() - STREAM_DISTANCE);
                    continue 'objects;
                }
            }
            (self.pen, self.near_count) = (pen, near_count);
            return stint;
        }
    }

    #[inline(never)]
    fn scan_irregular(&mut self, object: ObjRef, shape: &Shape) {
        if shape.is_watched() {
            (self.tracer)(object, &mut |implied| self.reach(implied));
        }
        if shape.is_reference_array() {
            let elements = self.list.first_slice(object.element_slots());
            return self.scan_elements(elements);
        }
        let mut near_count = self.near_count;
        shape.for_each_strong_field(|offset| self.follow(object.slot(offset), &mut near_count));
        self.near_count = near_count;
        if let Some((_, offset)) = shape.referent()
            && let Some(referent) = object.slot(offset).get()
        {
            self.note_target(object.slot(offset), referent);
            self.discovered.push(object);
        }
    }

    #[inline(always)]
    fn scan_elements(&mut self, elements: Slots) {
        let mut near_count = self.near_count;
        for slot in elements.iter().rev() {
            self.follow(slot, &mut near_count);
        }
        self.near_count = near_count;
    }

    fn pop_near(&mut self) -> Option<ObjRef> {
        self.near_count = self.near_count.checked_sub(1)?;
        self.near[self.near_count % MAX_NEAR]
    }

    #[inline(always)]
    fn work_for(&mut self, mut stint: usize) -> bool {
        while stint > 0 {
            let object = if let Some(object) = self.pop_near() {
                if self.pen.is_marked(object) {
                    continue;
                }
                object
            } else if !self.refill() {
                stint = stint.saturating_sub(Slots::SLICE);
                continue;
            } else if let Some(object) = self.awaiting_header.pop() {
                object
            } else {
                self.pen.lift();
                return true;
            };
            stint = self.stream(object, stint);
        }
        false
    }

    /// Fills the queue of headers as far as it can. Stops early for a slice of an array, which may have near objects.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        while !self.awaiting_header.is_full() {
            if let Some(object) = self.list.items.pop() {
                prefetch(object.address());
                prefetch(object.address() + CACHE_LINE / 2);
                prefetch(self.pen.map.bit_address(object));
                self.awaiting_header.push(object);
            } else if let Some(elements) = self.list.next_slice() {
                self.scan_elements(elements);
                return false;
            } else if let Some(object) = self.awaiting_bit.pop() {
                self.claim(object);
            } else {
                break;
            }
        }
        true
    }
}

impl Worker for Marker<'_> {
    type Item = ObjRef;

    fn work(&mut self, stint: usize) -> bool {
        with_bit_instructions(
            #[inline(always)]
            || self.work_for(stint),
        )
    }

    fn backlog(&mut self) -> &mut WorkList<ObjRef> {
        self.pen.lift();
        self.list.items.extend(std::iter::from_fn(|| self.awaiting_header.pop()));
        while let Some(object) = self.awaiting_bit.pop() {
            self.claim(object);
        }
        for index in 0..std::mem::take(&mut self.near_count) {
            self.near[index].inspect(|&object| self.claim(object));
        }
        &mut self.list
    }
}
