//! The heap as the runtime sees it: the slow path of allocation, and the choice of collections that make room.

use std::fs::File;
use std::time::Instant;

use os::memory::Region;
use parking_lot::Mutex;

use crate::collection::{CollectionKind, Report, Request, Roots, Totals};
use crate::compact::compact;
use crate::config::{Config, HeapError};
use crate::image::{self, Image};
use crate::layout::{MAX_HEAP_SIZE, MIN_HEAP_SIZE, OBJECT_ALIGNMENT};
use crate::live_map::LiveMap;
use crate::mark::mark;
use crate::mutator::Mutator;
use crate::object::ObjRef;
use crate::policy::{Policy, Timing};
use crate::remembered::{Card, RememberedSet};
use crate::scavenge::{self, Scavenge};
use crate::spaces::Spaces;
use crate::verify::verify;

/// A buffer with more than this left is kept when an object does not fit in it.
const MAX_BUFFER_WASTE: usize = 512;

/// The Java heap, shared by all threads.
pub struct Heap {
    base: usize,
    young_boundary: u32,
    remembered: RememberedSet,
    state: Mutex<State>,
}

struct State {
    config: Config,
    spaces: Spaces,
    policy: Policy,
    /// The cards with remembered slots that are in no mutator's log.
    cards: Vec<Card>,
    remembered_table: Region,
    live_table: Region,
    scavenge_stack: Region,
    totals: Totals,
    last_collection: Instant,
    last_full_collection: Instant,
}

impl Heap {
    /// Reserves a heap, without touching any of its memory.
    pub fn new(config: Config) -> Result<Heap, HeapError> {
        if !(MIN_HEAP_SIZE..=MAX_HEAP_SIZE).contains(&config.max_size) {
            return Err(HeapError::MaxSize { size: config.max_size });
        }
        let policy = Policy::new(&config);
        let spaces = Spaces::reserve(policy.capacity(), policy.max_survivors(), policy.max_eden)?;
        let reserve = |bytes| Region::reserve(bytes).map_err(|source| HeapError::Reserve { bytes, source });
        let remembered_table = reserve(RememberedSet::table_size(spaces.young_start() - spaces.old.start))?;
        let now = Instant::now();
        Ok(Heap {
            base: spaces.old.start,
            young_boundary: spaces.young_boundary(),
            // SAFETY: the table is fresh, and lasts as long as the heap.
            remembered: unsafe { RememberedSet::new(remembered_table.start(), spaces.old.start) },
            state: Mutex::new(State {
                remembered_table,
                live_table: reserve(LiveMap::table_size(spaces.addresses().len()))?,
                scavenge_stack: reserve(scavenge::stack_size(policy.max_eden + policy.max_survivors()))?,
                config,
                spaces,
                policy,
                cards: Vec::new(),
                totals: Totals::default(),
                last_collection: now,
                last_full_collection: now,
            }),
        })
    }

    /// The address where the old space starts.
    pub fn base(&self) -> usize {
        self.base
    }

    /// A reference is young if its bits are at least this. It never changes.
    #[inline]
    pub fn young_boundary(&self) -> u32 {
        self.young_boundary
    }

    /// Whether a minor collection may move or free `object`.
    #[inline]
    pub fn is_young(&self, object: ObjRef) -> bool {
        object.bits() >= self.young_boundary
    }

    /// The state for a new thread. [`Roots`] must visit it from its first use until it is retired.
    pub fn new_mutator(&self) -> Mutator {
        Mutator::new(self.young_boundary, self.remembered)
    }

    /// Takes over what the mutator of an ending thread has remembered.
    pub fn retire(&self, mutator: &Mutator) {
        let mut cards = Vec::new();
        mutator.flush(&mut cards);
        if !cards.is_empty() {
            self.state.lock().cards.append(&mut cards);
        }
    }

    /// [`Mutator::try_allocate`], and then [`Heap::allocate_slow`].
    #[inline]
    pub fn allocate(&self, mutator: &Mutator, bytes: usize) -> Option<ObjRef> {
        mutator.try_allocate(bytes).or_else(|| self.allocate_slow(mutator, bytes))
    }

    /// Finds `bytes`, a multiple of 8, of zeroed memory for the caller to [initialize](ObjRef::initialize).
    /// It never collects: `None` asks the caller to stop the world and do so.
    #[inline(never)]
    pub fn allocate_slow(&self, mutator: &Mutator, bytes: usize) -> Option<ObjRef> {
        let mut state = self.state.lock();
        let State { config, spaces, policy, .. } = &mut *state;
        if !policy.fits(spaces, bytes) {
            return None;
        }
        let buffer = mutator.buffer();
        let extends_buffer = buffer.end == spaces.eden.top;
        let is_large = policy.is_large(bytes);
        if is_large || config.unbuffered || (!extends_buffer && buffer.len() > MAX_BUFFER_WASTE) {
            let claim = if is_large { &mut spaces.old } else { &mut spaces.eden }.claim(bytes);
            drop(state);
            mutator.count_unbuffered(bytes);
            // SAFETY: the memory is in the heap.
            return Some(unsafe { ObjRef::at(claim.zeroed().start) });
        }
        let claim = spaces.eden.claim(mutator.next_buffer_size().max(bytes).min(policy.eden_room(spaces)));
        drop(state);
        let fresh = claim.zeroed();
        mutator.replace_buffer(if extends_buffer { buffer.start..fresh.end } else { fresh });
        mutator.try_allocate(bytes)
    }

    /// Like [`Heap::allocate_slow`], for a small object that is needed although the last collection has failed to
    /// make room. It is born old, and may take the heap past its maximum size.
    pub fn allocate_overdrawn(&self, mutator: &Mutator, bytes: usize) -> Option<ObjRef> {
        let State { spaces, policy, .. } = &mut *self.state.lock();
        let may_overdraw = policy.is_exhausted && spaces.used() + bytes <= policy.capacity();
        let claim = may_overdraw.then(|| spaces.old.claim(bytes))?;
        mutator.count_unbuffered(bytes);
        // SAFETY: the memory is in the heap.
        Some(unsafe { ObjRef::at(claim.zeroed().start) })
    }

    /// Makes more room for a thread that must not collect, and says whether there was any.
    pub fn enlarge_eden(&self) -> bool {
        let policy = &mut self.state.lock().policy;
        let larger = policy.max_eden.min(2 * policy.eden_size);
        std::mem::replace(&mut policy.eden_size, larger) < larger
    }

    /// Collects as much as `request` asks, and more if its allocation still would not fit.
    ///
    /// # Safety
    /// No other thread may touch the heap meanwhile, every object must have been initialized, and `roots` must be
    /// complete and hold only good references. Any other [`ObjRef`] is stale afterwards.
    pub unsafe fn collect(&self, request: Request, roots: &mut impl Roots) -> Report {
        self.state.lock().collect(request, self.remembered, roots)
    }

    /// The present size of the heap, and its collections so far.
    pub fn totals(&self) -> Totals {
        let State { spaces, policy, totals, .. } = &*self.state.lock();
        let used = spaces.used().min(policy.max_size);
        Totals { used, committed: policy.committed(spaces), max: policy.max_size, ..*totals }
    }

    /// Copies all that `roots` reach, through referents too, into an image for a heap at the same address.
    /// `lock_word` gives the lock word of each copy, so that the runtime can keep hashes and drop locks.
    ///
    /// # Safety
    /// No other thread may write those objects, or collect, meanwhile.
    pub unsafe fn export_graph(&self, roots: &[ObjRef], mut lock_word: impl FnMut(ObjRef) -> u32) -> Image {
        image::export(self.base, roots, &mut lock_word)
    }

    /// Maps the `len` bytes of an [`Image`] from a page-aligned `offset` of `file`, copy-on-write, as the first old
    /// objects of an unused heap. They move and die like any others.
    ///
    /// # Safety
    /// The bytes must be those of an image for `base` whose shapes are in place, and must not change while mapped.
    pub unsafe fn adopt_image(&self, base: usize, file: &File, offset: u64, len: usize) -> Result<(), HeapError> {
        let State { spaces, policy, .. } = &mut *self.state.lock();
        if base != self.base {
            return Err(HeapError::ImageMisplaced { image: base, heap: self.base });
        }
        if spaces.used() != 0 || len > policy.max_size || !len.is_multiple_of(OBJECT_ALIGNMENT) {
            return Err(HeapError::ImageDoesNotFit { bytes: len });
        }
        if len == 0 { Ok(()) } else { spaces.map_image(file, offset, len).map_err(HeapError::ImageUnreadable) }
    }
}

impl State {
    fn collect(&mut self, request: Request, remembered: RememberedSet, roots: &mut dyn Roots) -> Report {
        let Request { mut kind, bytes, clear_soft_references } = request;
        let (start, used_before) = (Instant::now(), self.spaces.used());
        let mut cleared = Vec::new();
        self.policy.is_exhausted = false;
        roots.visit_mutators(&mut |mutator| mutator.flush(&mut self.cards));

        if clear_soft_references || self.policy.full_is_due(&self.spaces, bytes) {
            kind = CollectionKind::Full;
        }
        if kind == CollectionKind::Minor {
            self.collect_young(remembered, roots, &mut cleared);
            if self.policy.is_cramped(&self.spaces, bytes) {
                kind = CollectionKind::Full;
            }
        }
        let mut satisfied = true;
        if kind == CollectionKind::Full {
            let kept_soft = self.collect_all(bytes, clear_soft_references, roots, &mut cleared);
            if kept_soft && !self.policy.fits(&self.spaces, bytes) {
                self.collect_all(bytes, true, roots, &mut cleared);
            }
            satisfied = self.policy.fits(&self.spaces, bytes);
        }
        self.policy.is_exhausted = !satisfied;
        self.policy.trim_to_maximum(&mut self.spaces);

        let elapsed = start.elapsed();
        let (count, time) = match kind {
            CollectionKind::Minor => (&mut self.totals.minor_collections, &mut self.totals.minor_time),
            CollectionKind::Full => (&mut self.totals.full_collections, &mut self.totals.full_time),
        };
        *count += 1;
        *time += elapsed;
        if self.config.verify {
            verify(&self.spaces, LiveMap::new(&mut self.live_table, self.spaces.addresses()), remembered, roots);
        }
        self.last_collection = Instant::now();
        let (used_after, capacity) = (self.spaces.used(), self.policy.committed(&self.spaces));
        Report { kind, satisfied, cleared_references: cleared, used_before, used_after, capacity, elapsed }
    }

    fn collect_young(&mut self, remembered: RememberedSet, roots: &mut dyn Roots, cleared: &mut Vec<ObjRef>) {
        let start = Instant::now();
        self.spaces.expect_promotion(self.policy.expected_promotion(&self.spaces));
        let scavenge = Scavenge {
            spaces: &mut self.spaces,
            remembered,
            cards: &mut self.cards,
            stack: &self.scavenge_stack,
            survivor_size: self.policy.survivor_size(),
            poison: self.config.poison,
        };
        let survival = scavenge.run(roots, cleared);
        self.policy.after_minor(&survival, Timing { pause: start.elapsed(), interval: start - self.last_collection });
    }

    /// Returns whether clearing soft references might free more.
    fn collect_all(
        &mut self,
        bytes: usize,
        clear_soft: bool,
        roots: &mut dyn Roots,
        cleared: &mut Vec<ObjRef>,
    ) -> bool {
        let start = Instant::now();
        // Nothing will be young afterwards.
        self.cards = Vec::new();
        self.remembered_table.release(self.remembered_table.start()..self.remembered_table.end());

        let mut live = LiveMap::new(&mut self.live_table, self.spaces.addresses());
        let kept_soft = mark(&mut live, roots, clear_soft, cleared);
        compact(&mut live, &mut self.spaces, roots, cleared, self.config.poison);

        let timing = Timing { pause: start.elapsed(), interval: start - self.last_full_collection };
        self.policy.after_full(&self.spaces, bytes, timing);
        self.policy.trim_after_full(&mut self.spaces, bytes);
        self.last_full_collection = Instant::now();
        kept_soft
    }
}
