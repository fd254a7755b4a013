//! The heap as the runtime sees it: the slow path of allocation, collections, and images.

use std::fs::File;

use parking_lot::Mutex;

use crate::collection::{Report, Request, Roots, Totals};
use crate::collector::Collector;
use crate::config::{Config, HeapError};
use crate::image::{self, Image};
use crate::layout::{MAX_HEAP_SIZE, MIN_HEAP_SIZE, OBJECT_ALIGNMENT, YOUNG_OBJECT_LIMIT};
use crate::mutator::Mutator;
use crate::object::ObjRef;
use crate::outside::Outside;
use crate::remembered::RememberedSet;
use crate::spaces::Claim;
use crate::window::Window;

/// A buffer with more than this left is kept when an object does not fit in it.
const MAX_BUFFER_WASTE: usize = 512;

/// The Java heap, shared by all threads.
pub struct Heap {
    base: usize,
    young_boundary: u32,
    remembered: RememberedSet,
    is_unbuffered: bool,
    window: Window,
    outside: Outside,
    collector: Mutex<Collector>,
}

impl Heap {
    /// Reserves a heap, whose memory is not touched unless `config` says so.
    pub fn new(config: Config) -> Result<Heap, HeapError> {
        if !(MIN_HEAP_SIZE..=MAX_HEAP_SIZE).contains(&config.max_size) {
            return Err(HeapError::MaxSize { size: config.max_size });
        }
        let is_unbuffered = config.unbuffered;
        let collector = Collector::new(config)?;
        Ok(Heap {
            base: collector.spaces.old.start,
            young_boundary: collector.spaces.young_boundary(),
            remembered: collector.remembered,
            is_unbuffered,
            window: Window::default(),
            outside: Outside::default(),
            collector: Mutex::new(collector),
        })
    }

    /// Takes the lock and closes the window, so that `work` sees the true size of every space and may change it.
    fn exclusively<T>(&self, work: impl FnOnce(&mut Collector) -> T) -> T {
        let collector = &mut *self.collector.lock();
        self.window.close(collector.policy.nursery(&mut collector.spaces));
        let result = work(collector);
        let room = collector.policy.nursery_room(&collector.spaces);
        self.window.open(collector.policy.nursery(&mut collector.spaces), room);
        result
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
            self.collector.lock().cards.append(&mut cards);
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
        let buffer = mutator.buffer();
        let keeps_buffer = self.is_unbuffered || (buffer.len() > MAX_BUFFER_WASTE && buffer.end != self.window.top());
        if bytes <= YOUNG_OBJECT_LIMIT {
            let wanted = if keeps_buffer { bytes } else { mutator.next_buffer_size().max(bytes) };
            match self.window.claim(bytes, wanted) {
                Some(claim) if keeps_buffer => return Some(unbuffered(mutator, claim)),
                Some(claim) => {
                    let fresh = claim.zeroed();
                    mutator.replace_buffer(if buffer.end == fresh.start { buffer.start..fresh.end } else { fresh });
                    return mutator.try_allocate(bytes);
                }
                None => {}
            }
        }
        let claim = self.exclusively(|Collector { spaces, policy, .. }| {
            let fits = policy.fits(spaces, bytes);
            fits.then(|| if policy.is_large(bytes) { &mut spaces.old } else { policy.nursery(spaces) }.claim(bytes))
        });
        Some(unbuffered(mutator, claim?))
    }

    /// Like [`Heap::allocate_slow`], for a small object that is needed although the last collection has failed to
    /// make room. It is born old, and may take the heap past its maximum size.
    pub fn allocate_overdrawn(&self, mutator: &Mutator, bytes: usize) -> Option<ObjRef> {
        let claim = self.exclusively(|Collector { spaces, policy, .. }| {
            (policy.is_exhausted && spaces.used() + bytes <= policy.capacity()).then(|| spaces.old.claim(bytes))
        });
        Some(unbuffered(mutator, claim?))
    }

    /// Makes more room for a thread that must not collect, and says whether there was any.
    pub fn enlarge_eden(&self) -> bool {
        self.exclusively(|Collector { policy, .. }| policy.young.enlarge(policy.max_size))
    }

    /// Counts a block of memory outside the heap, which may be freed when some object dies. Returns whether the caller
    /// should stop the world and make the collection that [`Heap::request_for_outside`] names.
    pub fn add_outside(&self, bytes: usize) -> bool {
        self.outside.grow(bytes)
    }

    /// Counts such a block as freed.
    pub fn remove_outside(&self, bytes: usize) {
        self.outside.shrink(bytes);
    }

    /// The collection that memory outside the heap calls for, if another has not come first.
    pub fn request_for_outside(&self) -> Option<Request> {
        self.outside.request()
    }

    /// Collects as much as `request` asks, and more if its allocation still would not fit.
    ///
    /// # Safety
    /// No other thread may touch the heap meanwhile, every object must have been initialized, and `roots` must be
    /// complete and hold only good references. Any other [`ObjRef`] is stale afterwards.
    pub unsafe fn collect(&self, request: Request, roots: &mut impl Roots) -> Report {
        let report = self.exclusively(|collector| collector.collect(request, roots));
        self.outside.after_collection(&report);
        report
    }

    /// The present size of the heap, and its collections so far.
    pub fn totals(&self) -> Totals {
        self.exclusively(|Collector { spaces, policy, totals, .. }| {
            let used = spaces.used().min(policy.max_size);
            Totals { used, committed: policy.committed(spaces), max: policy.max_size, ..*totals }
        })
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
        if base != self.base {
            return Err(HeapError::ImageMisplaced { image: base, heap: self.base });
        }
        self.exclusively(|Collector { spaces, policy, .. }| {
            if spaces.used() != 0 || len > policy.max_size || !len.is_multiple_of(OBJECT_ALIGNMENT) {
                return Err(HeapError::ImageDoesNotFit { bytes: len });
            }
            if len == 0 { Ok(()) } else { spaces.map_image(file, offset, len).map_err(HeapError::ImageUnreadable) }
        })
    }
}

fn unbuffered(mutator: &Mutator, claim: Claim) -> ObjRef {
    let memory = claim.zeroed();
    mutator.count_unbuffered(memory.len());
    // SAFETY: the memory is in the heap.
    unsafe { ObjRef::at(memory.start) }
}
