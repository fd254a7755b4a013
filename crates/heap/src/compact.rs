//! The second half of a full collection: slides the marked objects of every space to the start of the old one.
//!
//! The *dense prefix* is the first chunks of the old space, as long as they hold little that is dead. It stays in place.
//! Each later chunk is one task: wait until the chunks at its destination have moved out, move its live words, and update
//! the references in them while they are in the cache. Tasks start in order, so the first unfinished one never waits.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::bit_instructions::with_bit_instructions;
use crate::collection::{CollectionKind, Roots};
use crate::layout::{ARRAY_ELEMENTS_OFFSET, REFERENCE_SIZE, compress, expand};
use crate::live_map::{CHUNK_SIZE, LiveMap};
use crate::object::{ObjRef, Slot};
use crate::prefetch::prefetch;
use crate::shape::{PlainLayout, Shape};
use crate::spaces::{Spaces, leave_gap, poison};
use crate::team::Team;

/// At most one part in this many of the dense prefix is dead.
const DENSITY: usize = 16;
/// Counting is quick, so a task counts this many chunks.
const CHUNKS_IN_COUNT: usize = 32;
/// How many bytes ahead to fetch. The processor does not foresee a walk that skips dead objects.
const PREFETCH_DISTANCE: usize = 2 << 10;

pub(crate) struct Compaction<'a> {
    pub live: &'a LiveMap<'a>,
    pub spaces: &'a mut Spaces,
    /// How many dead bytes may stay, given the live ones.
    pub allowed_waste: &'a dyn Fn(usize) -> usize,
    pub poison: bool,
}

impl Compaction<'_> {
    /// Compacts the heap, and updates `roots` and `cleared`.
    pub fn run(self, team: &mut Team, roots: &mut dyn Roots, cleared: &mut [ObjRef]) {
        let Compaction { live, spaces, .. } = self;
        let mut chunks = live.chunks_of(&spaces.occupied());
        team.for_each(chunks.chunks(CHUNKS_IN_COUNT), |chunks| {
            chunks.iter().for_each(|&chunk| {
                with_bit_instructions(
                    #[inline(always)]
                    || live.count(chunk),
                )
            });
        });

        let waste = (self.allowed_waste)(chunks.iter().map(|&chunk| live_bytes(live, chunk)).sum());
        let prefix = dense_prefix(live, spaces.old.used() / CHUNK_SIZE, waste);
        chunks.retain(|&chunk| chunk < prefix || live_bytes(live, chunk) > 0);
        let prefix_end = live.addresses_of(prefix).start;
        let top = chunks[prefix..].iter().fold(prefix_end, |destination, &chunk| {
            live.chunks[chunk].destination.store(compress(destination), Relaxed);
            live.chunks[chunk].is_occupied.store(true, Relaxed);
            destination + live_bytes(live, chunk)
        });
        let settled_below = compress(live.find(prefix_end..spaces.old.top, false));
        let compactor = Compactor { live: *live, prefix, settled_below, poison: self.poison };
        team.end_phase("Plan");

        team.for_each(roots.strong_parts(CollectionKind::Full).into_iter(), |part| {
            part(&mut |root| {
                // SAFETY: a root is a reference or null.
                *root = ObjRef::bits_of(unsafe { ObjRef::from_bits(*root) }.map(|object| compactor.relocate(object)));
            });
        });
        roots.update_weak(CollectionKind::Full, &mut |object| {
            live.is_marked(object.address()).then(|| compactor.relocate(object))
        });
        cleared.iter_mut().for_each(|reference| *reference = compactor.relocate(*reference));
        team.end_phase("Roots");

        team.for_each(chunks.into_iter(), |chunk| {
            if chunk < prefix { compactor.keep(chunk) } else { compactor.slide(chunk, chunk + team.size()) }
        });
        spaces.old.compacted(top, self.poison);
        spaces.survivors.evacuated(self.poison);
        spaces.eden.evacuated(self.poison);
    }
}

fn live_bytes(live: &LiveMap, chunk: usize) -> usize {
    expand(live.chunks[chunk].live_words.load(Relaxed))
}

/// How many of the first `chunks` stay in place, with at most `waste` dead bytes among them.
fn dense_prefix(live: &LiveMap, chunks: usize, waste: usize) -> usize {
    let dead_up_to = (0..chunks).scan(0, |dead, chunk| {
        *dead += CHUNK_SIZE - live_bytes(live, chunk);
        (*dead <= waste).then_some((chunk + 1, *dead))
    });
    let is_dense = |&(end, dead): &(usize, usize)| {
        dead <= end * CHUNK_SIZE / DENSITY && live_bytes(live, end - 1) > CHUNK_SIZE / 2
    };
    dead_up_to.filter(is_dense).last().map_or(0, |(end, _)| end)
}

#[derive(Clone, Copy)]
struct Compactor<'a> {
    live: LiveMap<'a>,
    /// The number of chunks in the dense prefix.
    prefix: usize,
    /// References below this stay as they are: null, the prefix, and the objects before the first dead one after it.
    settled_below: u32,
    poison: bool,
}

impl Compactor<'_> {
    fn relocate(&self, object: ObjRef) -> ObjRef {
        if object.bits() < self.settled_below { object } else { self.live.destination(object) }
    }

    /// Turns the dead objects of a chunk in the prefix into gaps. The live ones are not even read, unless some may refer
    /// beyond the prefix.
    fn keep(&self, chunk: usize) {
        let highest_target = self.live.chunks[chunk].highest_target.load(Relaxed) as usize;
        let needs_update = highest_target.max(chunk + 1) >= self.prefix;
        let Range { start: mut gap_start, end } = self.live.addresses_of(chunk);
        for run in self.live.runs(chunk).chain(std::iter::once(end..end)) {
            // SAFETY: nothing in the gap is live, and only this task touches the chunk.
            unsafe {
                if self.poison {
                    poison(gap_start..run.start);
                }
                leave_gap(gap_start..run.start);
            }
            gap_start = run.end;
            if needs_update {
                self.update(chunk, run, [PREFETCH_DISTANCE; 2]);
            }
        }
    }

    /// `next` is the chunk that this worker is likely to take next.
    fn slide(&self, chunk: usize, next: usize) {
        let (live, start) = (&self.live, expand(self.live.chunks[chunk].destination.load(Relaxed)));
        let destination = start..start + live_bytes(live, chunk);
        for occupant in live.chunk_of(destination.start)..chunk.min(live.chunk_of(destination.end - 1) + 1) {
            // Acquiring keeps this task's writes behind the occupant's reads.
            while live.chunks[occupant].is_occupied.load(Acquire) {
                std::thread::yield_now();
            }
        }
        let mut to = start;
        for run in live.runs(chunk) {
            prefetch(run.start + PREFETCH_DISTANCE);
            if to != run.start {
                // SAFETY: words move down in order, so all that they overwrite has died or moved.
                unsafe { std::ptr::copy(run.start as *const u8, to as *mut u8, run.len()) };
            }
            to += run.len();
        }
        live.chunks[chunk].is_occupied.store(false, Release);
        // Moving only waits for memory and updating only computes, so the next move's memory is fetched meanwhile.
        let next = if live.chunks.get(next).is_some_and(|it| it.live_words.load(Relaxed) > 0) { next } else { chunk };
        let upcoming = [live.addresses_of(next).start, expand(live.chunks[next].destination.load(Relaxed))];
        self.update(chunk, destination, upcoming.map(|address| address - start));
    }

    /// Updates the references in `words`, which are live, were in `chunk` and have reached their place.
    /// Memory is prefetched at two distances `ahead`.
    #[inline]
    fn update(&self, chunk: usize, words: Range<usize>, ahead: [usize; 2]) {
        let mut whole_objects = words.clone();
        let (first, last) = (self.straddler(chunk), self.straddler(chunk + 1));
        for (object, shape, length) in first.into_iter().chain(last.filter(|_| last != first)) {
            let size = if shape.is_array() { shape.array_size(length) } else { shape.instance_size() };
            let part = object.address().max(words.start)..words.end.min(object.address() + size);
            if part.is_empty() {
                continue;
            } else if object.address() < words.start {
                whole_objects.start = part.end;
            } else {
                whole_objects.end = part.start;
            }
            self.update_part(object, shape, length, part);
        }
        with_bit_instructions(
            #[inline(always)]
            || self.update_objects(whole_objects, ahead),
        );
    }

    #[inline(always)]
    fn update_objects(self, objects: Range<usize>, ahead: [usize; 2]) {
        let (mut address, mut plain) = (objects.start, PlainLayout::default());
        while address < objects.end {
            // SAFETY: between the straddlers, live words are a sequence of whole objects.
            let object = unsafe { ObjRef::at(address) };
            prefetch(address + ahead[0]);
            prefetch(address + ahead[1]);
            if plain.adopt(object) {
                address += plain.size();
                for offset in plain.fields() {
                    self.update_slot(object.slot(offset));
                }
            } else {
                address += object.size();
                object.for_each_slot(
                    #[inline(always)]
                    |slot| self.update_slot(slot),
                );
            }
        }
    }

    /// The object that reaches into `chunk`, at its new address, with its shape and length.
    fn straddler(&self, chunk: usize) -> Option<(ObjRef, &'static Shape, u32)> {
        let [bits, class_id, length] = self.live.chunks.get(chunk)?.straddler.each_ref().map(|fact| fact.load(Relaxed));
        // SAFETY: marking has copied these from a live object, or left zeros.
        unsafe { ObjRef::from_bits(bits).map(|object| (self.relocate(object), Shape::at(class_id), length)) }
    }

    /// Updates those slots of `object` that lie in `part`, without reading its header.
    fn update_part(&self, object: ObjRef, shape: &Shape, length: u32, part: Range<usize>) {
        let offsets = part.start - object.address()..part.end - object.address();
        let update = |offset| self.update_slot(object.slot(offset));
        if shape.is_reference_array() {
            let end = ARRAY_ELEMENTS_OFFSET + length as usize * REFERENCE_SIZE;
            (offsets.start.max(ARRAY_ELEMENTS_OFFSET)..offsets.end.min(end)).step_by(REFERENCE_SIZE).for_each(update);
        } else {
            shape.for_each_field(|offset| Some(offset).filter(|it| offsets.contains(it)).into_iter().for_each(update));
        }
    }

    #[inline(always)]
    fn update_slot(&self, slot: Slot) {
        // Not writing what stays the same also keeps the pages of an image shared.
        if slot.bits() >= self.settled_below {
            // SAFETY: null is below that.
            let target = unsafe { slot.get().unwrap_unchecked() };
            slot.set(Some(self.live.destination(target)));
        }
    }
}
