//! The heap's address range, divided into bump-allocated spaces.
//!
//! ```text
//! | old | survivor | survivor | eden |
//!       ^ the young boundary
//! ```
//!
//! The old space alone can hold as much as all spaces together ever do. So every collection has room for whatever
//! survives.
//!
//! A *gap* is unused memory between objects. Its first word has the class id zero, and in its other half the number of
//! further words. So zeroed memory is a row of gaps.

use std::fs::File;
use std::io;
use std::ops::Range;

use os::memory::{Region, page_size};

use crate::config::HeapError;
use crate::layout::{ADDRESS_LIMIT, HEAP_BASE, OBJECT_ALIGNMENT, compress, expand};
use crate::object::ObjRef;

/// Spaces start at multiples of the usual size of a huge page.
const HUGE_PAGE: usize = 2 << 20;
/// The distance between the addresses tried for a heap.
const PLACEMENT_STEP: usize = 64 << 20;
/// Asking an instance for its length reads the word after it. Every space has that much to spare.
const OVERRUN: usize = OBJECT_ALIGNMENT;
/// As a class id this is an address in the unmapped first pages; as a reference, one below the heap.
const POISON: u64 = 0x0000_0bad_0000_0bad;

/// A space holds objects from `start` to `top`.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    pub start: usize,
    pub top: usize,
    /// Memory above both this and `top` is zero.
    pub dirty_end: usize,
}

impl Space {
    fn empty_at(start: usize) -> Space {
        Space { start, top: start, dirty_end: start }
    }

    pub fn used(&self) -> usize {
        self.top - self.start
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.top
    }

    /// Claims `bytes`, for which the caller has checked that there is room.
    pub fn claim(&mut self, bytes: usize) -> Claim {
        let start = self.top;
        self.top += bytes;
        Claim::new(start..self.top, self.dirty_end)
    }

    /// Moves `top` to where a collector stopped copying.
    pub fn set_top(&mut self, top: usize) {
        self.dirty_end = self.dirty_end.max(self.top.max(top));
        self.top = top;
    }

    /// Discards the objects, all of which have died or moved.
    pub fn evacuated(&mut self, poison: bool) {
        self.compacted(self.start, poison);
    }

    /// Discards whatever lies above `top`.
    pub fn compacted(&mut self, top: usize, poison: bool) {
        if poison {
            // SAFETY: the space is mapped, and nothing refers to this part of it any more.
            unsafe { self::poison(top..self.top) };
        }
        self.set_top(top);
    }

    /// Gives back the pages that lie above both `top` and `floor`.
    fn trim(&mut self, region: &Region, floor: usize) {
        let keep = self.top.max(floor).next_multiple_of(page_size());
        if keep < self.dirty_end {
            region.release(keep..self.dirty_end.next_multiple_of(HUGE_PAGE));
            self.dirty_end = keep;
        }
    }

    /// Has the pages of the first `size` bytes made ready.
    fn touch(&mut self, region: &Region, size: usize) {
        region.populate(self.dirty_end.max(self.top)..self.start + size);
        self.dirty_end = self.dirty_end.max(self.start + size);
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjRef> {
        let mut rest = self.range();
        std::iter::from_fn(move || {
            while !rest.is_empty() {
                // SAFETY: each object or gap starts where the last one ends.
                let (header, object) = unsafe { (*(rest.start as *const u64), ObjRef::at(rest.start)) };
                if header as u32 != 0 {
                    rest.start += object.size();
                    return Some(object);
                }
                rest.start += OBJECT_ALIGNMENT + expand((header >> 32) as u32);
            }
            None
        })
    }
}

/// # Safety
/// `addresses` must be whole words of the heap that nothing uses.
pub(crate) unsafe fn leave_gap(addresses: Range<usize>) {
    if !addresses.is_empty() {
        // SAFETY: the caller's promise.
        unsafe { *(addresses.start as *mut u64) = u64::from(compress(addresses.len()) - 1) << 32 };
    }
}

/// # Safety
/// As for [`leave_gap`].
pub(crate) unsafe fn poison(addresses: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(addresses.start as *mut u64, addresses.len() / size_of::<u64>()) }
        .fill(POISON);
}

/// Memory that one thread has claimed, and can zero without holding the heap's lock.
pub(crate) struct Claim {
    addresses: Range<usize>,
    dirty_end: usize,
}

impl Claim {
    /// `dirty_end` is that of the space.
    pub fn new(addresses: Range<usize>, dirty_end: usize) -> Claim {
        Claim { dirty_end: dirty_end.clamp(addresses.start, addresses.end), addresses }
    }

    pub fn zeroed(self) -> Range<usize> {
        // SAFETY: the memory is mapped and belongs to this claim.
        unsafe { (self.addresses.start as *mut u8).write_bytes(0, self.dirty_end - self.addresses.start) };
        self.addresses
    }
}

pub(crate) struct Spaces {
    region: Region,
    pub old: Space,
    /// The objects that have survived one collection.
    pub survivors: Space,
    /// The other survivor space, empty between collections.
    pub reserve: Space,
    pub eden: Space,
    /// Pages of the old space below this are backed by a file, so releasing them would not zero them.
    image_end: usize,
}

impl Spaces {
    pub fn reserve(capacity: usize, max_survivors: usize, max_eden: usize) -> Result<Spaces, HeapError> {
        let [old, survivors, eden] =
            [capacity, max_survivors, max_eden].map(|size| (size + OVERRUN).next_multiple_of(HUGE_PAGE));
        let bytes = old + 2 * survivors + eden;
        let region = reserve_low(bytes).map_err(|source| HeapError::Reserve { bytes, source })?;
        let young_start = region.start() + old;
        let eden_start = young_start + 2 * survivors;
        // A short program stays within the first, small pages of each space.
        for (start, size) in
            [(region.start(), old), (young_start, survivors), (young_start + survivors, survivors), (eden_start, eden)]
        {
            region.prefer_huge_pages(start + HUGE_PAGE..start + size);
        }
        Ok(Spaces {
            old: Space::empty_at(region.start()),
            survivors: Space::empty_at(young_start),
            reserve: Space::empty_at(young_start + survivors),
            eden: Space::empty_at(eden_start),
            image_end: region.start(),
            region,
        })
    }

    pub fn addresses(&self) -> Range<usize> {
        self.region.start()..self.region.end()
    }

    pub fn young_start(&self) -> usize {
        self.survivors.start.min(self.reserve.start)
    }

    pub fn young_boundary(&self) -> u32 {
        compress(self.young_start())
    }

    pub fn used(&self) -> usize {
        self.old.used() + self.survivors.used() + self.eden.used()
    }

    /// Where there are objects, in order of address.
    pub fn occupied(&self) -> [Range<usize>; 3] {
        [self.old.range(), self.survivors.range(), self.eden.range()]
    }

    /// Gets the next `bytes` of the old space ready on another processor: the system takes as long to zero a new page
    /// as it takes to fill it.
    pub fn expect_old_growth(&mut self, bytes: usize) {
        let fresh = self.old.dirty_end.max(self.old.top + HUGE_PAGE)..self.old.top + bytes;
        if fresh.len() >= 2 * HUGE_PAGE {
            self.old.dirty_end = fresh.end;
            self.region.populate_in_background(fresh);
        }
    }

    /// Has the first pages of each space made ready, up to the given sizes.
    pub fn touch(&mut self, old_size: usize, eden_size: usize, survivor_size: usize) {
        self.old.touch(&self.region, old_size);
        self.eden.touch(&self.region, eden_size);
        self.survivors.touch(&self.region, survivor_size);
        self.reserve.touch(&self.region, survivor_size);
    }

    /// Gives back the free pages of the old space beyond the given size.
    pub fn trim_old(&mut self, size: usize) {
        self.old.trim(&self.region, self.image_end.max(self.old.start + size));
    }

    /// Gives back the free young pages beyond the given sizes.
    pub fn trim_young(&mut self, eden_size: usize, survivor_size: usize) {
        for (space, size) in
            [(&mut self.eden, eden_size), (&mut self.survivors, survivor_size), (&mut self.reserve, survivor_size)]
        {
            space.trim(&self.region, space.start + size);
        }
    }

    /// Makes `len` bytes of `file` the contents of the old space, which is empty.
    pub fn map_image(&mut self, file: &File, offset: u64, len: usize) -> io::Result<()> {
        self.region.map_file(self.old.start, file, offset, len)?;
        self.old.top = self.old.start + len;
        self.image_end = self.old.top.next_multiple_of(page_size());
        self.old.dirty_end = self.old.dirty_end.max(self.image_end);
        Ok(())
    }
}

/// Reserves `bytes` at the lowest free place that references can reach.
fn reserve_low(bytes: usize) -> io::Result<Region> {
    (HEAP_BASE..=ADDRESS_LIMIT.saturating_sub(bytes))
        .step_by(PLACEMENT_STEP)
        .map(|address| Region::reserve_at(address, bytes))
        .find(|attempt| !attempt.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists))
        .unwrap_or_else(|| Err(io::Error::other("no range that large is free below 32 GB")))
}
