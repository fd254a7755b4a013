//! The side tables of a full collection: a bit for each live word of the heap, and a running count for each 64 words.
//!
//! Sliding keeps objects in order, so an object's new address is the start of the heap plus the live words below it.
//! That is one count and one population count, and needs no room in the header (Kermany and Petrank, "The Compressor").

use std::ops::Range;

use os::memory::{Region, page_size};

use crate::layout::{OBJECT_ALIGNMENT, compress, expand};
use crate::object::ObjRef;

const BLOCK_WORDS: usize = u64::BITS as usize;
const BLOCK_SIZE: usize = BLOCK_WORDS * OBJECT_ALIGNMENT;

/// The tables, which are zero when made and given back when dropped.
pub(crate) struct LiveMap<'a> {
    region: &'a Region,
    heap_start: usize,
    bits: &'a mut [u64],
    /// For each block, the new reference of its first live word.
    destinations: &'a mut [u32],
}

impl<'a> LiveMap<'a> {
    pub fn table_size(heap_size: usize) -> usize {
        (heap_size / BLOCK_SIZE * (size_of::<u64>() + size_of::<u32>())).next_multiple_of(page_size())
    }

    /// Lays the tables for `heap` over a region of [`LiveMap::table_size`] bytes that has no other use.
    pub fn new(region: &'a mut Region, heap: Range<usize>) -> LiveMap<'a> {
        assert!(region.end() - region.start() >= LiveMap::table_size(heap.len()));
        let blocks = heap.len() / BLOCK_SIZE;
        let bits = region.as_ptr().cast::<u64>();
        // SAFETY: the region is large enough for both, and is borrowed for as long as they are.
        let (bits, destinations) = unsafe {
            (
                std::slice::from_raw_parts_mut(bits, blocks),
                std::slice::from_raw_parts_mut(bits.add(blocks).cast(), blocks),
            )
        };
        LiveMap { region, heap_start: heap.start, bits, destinations }
    }

    /// The block of an address, and the index of its word there.
    #[inline(always)]
    fn locate(&self, address: usize) -> (usize, usize) {
        (address.wrapping_sub(self.heap_start) / BLOCK_SIZE, address / OBJECT_ALIGNMENT % BLOCK_WORDS)
    }

    #[inline(always)]
    pub fn is_marked(&self, address: usize) -> bool {
        let (block, word) = self.locate(address);
        self.bits[block] >> word & 1 != 0
    }

    /// Marks the first word of an object, and returns whether that is news.
    #[inline(always)]
    pub fn mark(&mut self, object: ObjRef) -> bool {
        let (block, word) = self.locate(object.address());
        let before = self.bits[block];
        self.bits[block] = before | 1 << word;
        before >> word & 1 == 0
    }

    /// Marks every word of an object.
    #[inline(always)]
    pub fn mark_extent(&mut self, object: ObjRef, size: usize) {
        let (first_block, first_word) = self.locate(object.address());
        let (last_block, last_word) = self.locate(object.address() + size - OBJECT_ALIGNMENT);
        let (head, tail) = (u64::MAX << first_word, u64::MAX >> (BLOCK_WORDS - 1 - last_word));
        if first_block == last_block {
            self.bits[first_block] |= head & tail;
        } else {
            self.bits[first_block] |= head;
            self.bits[first_block + 1..last_block].fill(u64::MAX);
            self.bits[last_block] |= tail;
        }
    }

    /// The first address of `range` that is live, or dead, or else the end of the range.
    #[inline]
    pub fn find(&self, range: Range<usize>, live: bool) -> usize {
        let flip = if live { 0 } else { u64::MAX };
        let mut address = range.start;
        while address < range.end {
            let (block, word) = self.locate(address);
            let candidates = (self.bits[block] ^ flip) >> word;
            if candidates != 0 {
                return range.end.min(address + candidates.trailing_zeros() as usize * OBJECT_ALIGNMENT);
            }
            address += (BLOCK_WORDS - word) * OBJECT_ALIGNMENT;
        }
        range.end
    }

    /// Gives each live word of `spaces`, which are in order, its place. Returns the end of the last.
    pub fn assign_destinations(&mut self, spaces: &[Range<usize>]) -> usize {
        let mut next = compress(self.heap_start);
        for space in spaces {
            for block in self.locate(space.start).0..self.locate(space.end.next_multiple_of(BLOCK_SIZE)).0 {
                if self.bits[block] != 0 {
                    self.destinations[block] = next;
                    next += self.bits[block].count_ones();
                }
            }
        }
        expand(next)
    }

    /// Where a marked object will be.
    #[inline(always)]
    pub fn destination(&self, object: ObjRef) -> ObjRef {
        let (block, word) = self.locate(object.address());
        let live_below = (self.bits[block] & !(u64::MAX << word)).count_ones();
        // SAFETY: the object is there by the end of the collection, and nothing reads it sooner.
        unsafe { ObjRef::at(expand(self.destinations[block] + live_below)) }
    }
}

impl Drop for LiveMap<'_> {
    fn drop(&mut self) {
        self.region.release(self.region.start()..self.region.end());
    }
}
