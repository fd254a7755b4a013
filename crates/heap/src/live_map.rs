//! The side tables of a full collection: a bit for each live word of the heap, and running counts of those.
//!
//! A *block* is the 64 words that one word of bits covers. A *chunk* is 512 blocks, and one worker's task in compaction.
//! Sliding keeps objects in order, so an object's new address follows from the live words below it: those before its
//! chunk, those before its block in the chunk, and a population count (Kermany and Petrank, "The Compressor").
//!
//! Workers race on the bits only to set them, and read nothing because a bit is set, so all accesses are relaxed.

use std::hint::assert_unchecked;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};

use os::memory::{Region, page_size};

use crate::layout::{OBJECT_ALIGNMENT, compress, expand};
use crate::object::ObjRef;
use crate::prefetch::{CACHE_LINE, prefetch};

const BLOCK_WORDS: usize = u64::BITS as usize;
const BLOCK_SIZE: usize = BLOCK_WORDS * OBJECT_ALIGNMENT;
const CHUNK_BLOCKS: usize = 512;
pub(crate) const CHUNK_SIZE: usize = CHUNK_BLOCKS * BLOCK_SIZE;
/// The tables for this much of the old space stay in small pages, so that a small heap has small tables.
const SMALL_HEAP: usize = 128 << 20;

/// What is known of a chunk. All zeros is its first state.
#[repr(C, align(32))]
pub(crate) struct Chunk {
    pub live_words: AtomicU32,
    /// The new reference of its first live word.
    pub destination: AtomicU32,
    /// The highest chunk that it refers to from afar.
    pub highest_target: AtomicU32,
    /// The live object that begins in an earlier chunk and reaches into this one, or zero. Its class id and length are
    /// kept here too, since its header is another worker's to move.
    pub straddler: [AtomicU32; 3],
    /// Whether it holds live words that have yet to move.
    pub is_occupied: AtomicBool,
}

/// A view of the tables, which are zero between collections. The hot loops keep a copy in registers.
#[derive(Clone, Copy)]
pub(crate) struct LiveMap<'a> {
    region: &'a Region,
    heap_start: usize,
    bits: &'a [AtomicU64],
    /// For each block, the live words before it in its chunk.
    counts: &'a [AtomicU16],
    pub chunks: &'a [Chunk],
}

impl<'a> LiveMap<'a> {
    pub fn table_size(heap_size: usize) -> usize {
        let chunk_bytes = CHUNK_BLOCKS * (size_of::<u64>() + size_of::<u16>()) + size_of::<Chunk>();
        (heap_size / CHUNK_SIZE * chunk_bytes).next_multiple_of(page_size())
    }

    /// Lays the tables for `heap`, which is whole chunks, over a region of [`LiveMap::table_size`] bytes.
    pub fn new(region: &'a mut Region, heap: Range<usize>) -> LiveMap<'a> {
        assert!(region.end() - region.start() >= LiveMap::table_size(heap.len()));
        assert!(heap.start.is_multiple_of(CHUNK_SIZE) && heap.end.is_multiple_of(CHUNK_SIZE));
        let blocks = heap.len() / BLOCK_SIZE;
        // SAFETY: the region is large enough for all three, and is borrowed for as long as they are.
        let (bits, counts, chunks) = unsafe {
            let bits = std::slice::from_raw_parts(region.as_ptr().cast::<AtomicU64>(), blocks);
            let counts = std::slice::from_raw_parts(bits.as_ptr_range().end.cast::<AtomicU16>(), blocks);
            (bits, counts, std::slice::from_raw_parts(counts.as_ptr_range().end.cast(), blocks / CHUNK_BLOCKS))
        };
        LiveMap { region, heap_start: heap.start, bits, counts, chunks }
    }

    /// Saves page faults and misses of the TLB in the tables of a large old space.
    pub fn expect(&self, old_size: usize) {
        if old_size > SMALL_HEAP {
            let blocks = SMALL_HEAP / BLOCK_SIZE..old_size / BLOCK_SIZE;
            let (bits, counts) = (self.bits[blocks.clone()].as_ptr_range(), self.counts[blocks].as_ptr_range());
            self.region.prefer_huge_pages(bits.start as usize..bits.end as usize);
            self.region.prefer_huge_pages(counts.start as usize..counts.end as usize);
        }
    }

    /// The block of an address, and the index of its word there.
    #[inline(always)]
    fn locate(&self, address: usize) -> (usize, usize) {
        (address.wrapping_sub(self.heap_start) / BLOCK_SIZE, address / OBJECT_ALIGNMENT % BLOCK_WORDS)
    }

    #[inline(always)]
    pub fn chunk_of(&self, address: usize) -> usize {
        address.wrapping_sub(self.heap_start) / CHUNK_SIZE
    }

    /// The chunks that hold any of `spaces`.
    pub fn chunks_of(&self, spaces: &[Range<usize>]) -> Vec<usize> {
        spaces.iter().flat_map(|space| self.chunk_of(space.start)..self.chunk_of(space.end + CHUNK_SIZE - 1)).collect()
    }

    pub fn addresses_of(&self, chunk: usize) -> Range<usize> {
        self.heap_start + chunk * CHUNK_SIZE..self.heap_start + (chunk + 1) * CHUNK_SIZE
    }

    /// The block of an object, which needs no bounds check, and the index of its first word there.
    #[inline(always)]
    fn locate_object(&self, object: ObjRef) -> (usize, usize) {
        let (block, word) = self.locate(object.address());
        // SAFETY: every object lies in the heap, which the tables cover.
        unsafe {
            assert_unchecked(block < self.bits.len());
            assert_unchecked(block < self.counts.len());
            assert_unchecked(block / CHUNK_BLOCKS < self.chunks.len());
        }
        (block, word)
    }

    /// Where the bit of an object lies, for prefetching.
    #[inline(always)]
    pub fn bit_address(&self, object: ObjRef) -> usize {
        self.bits.as_ptr().wrapping_add(self.locate(object.address()).0) as usize
    }

    #[inline(always)]
    pub fn is_marked(&self, address: usize) -> bool {
        let (block, word) = self.locate(address);
        self.bits[block].load(Relaxed) >> word & 1 != 0
    }

    /// The first address of `range` that is live, or dead, or else the end of the range.
    #[inline(always)]
    pub fn find(&self, range: Range<usize>, live: bool) -> usize {
        let flip = if live { 0 } else { u64::MAX };
        let mut address = range.start;
        while address < range.end {
            let (block, word) = self.locate(address);
            let candidates = (self.bits[block].load(Relaxed) ^ flip) >> word;
            if candidates != 0 {
                return range.end.min(address + candidates.trailing_zeros() as usize * OBJECT_ALIGNMENT);
            }
            address += (BLOCK_WORDS - word) * OBJECT_ALIGNMENT;
        }
        range.end
    }

    /// The stretches of a chunk that are all live, in order.
    #[inline]
    pub fn runs(&self, chunk: usize) -> impl Iterator<Item = Range<usize>> {
        let mut rest = self.addresses_of(chunk);
        std::iter::from_fn(move || {
            let start = self.find(rest.clone(), true);
            rest.start = self.find(start..rest.end, false);
            (start < rest.end).then_some(start..rest.start)
        })
    }

    /// Fills in the counts of a chunk, once marking is over.
    #[inline(always)]
    pub fn count(&self, chunk: usize) {
        let blocks = chunk * CHUNK_BLOCKS..(chunk + 1) * CHUNK_BLOCKS;
        let mut live_words = 0;
        for (bits, count) in self.bits[blocks.clone()].iter().zip(&self.counts[blocks]) {
            if let bits @ 1.. = bits.load(Relaxed) {
                count.store(live_words as u16, Relaxed);
                live_words += bits.count_ones();
            }
        }
        self.chunks[chunk].live_words.store(live_words, Relaxed);
    }

    /// Where a marked object will be, if its chunk is compacted.
    #[inline(always)]
    pub fn destination(&self, object: ObjRef) -> ObjRef {
        let (block, word) = self.locate_object(object);
        let in_block = (self.bits[block].load(Relaxed) & !(u64::MAX << word)).count_ones();
        let in_chunk = u32::from(self.counts[block].load(Relaxed)) + in_block;
        // SAFETY: the object is there by the end of the collection, and nothing reads it sooner.
        unsafe { ObjRef::at(expand(self.chunks[block / CHUNK_BLOCKS].destination.load(Relaxed) + in_chunk)) }
    }

    /// Zeroes the tables of a chunk.
    pub fn wipe(&self, chunk: usize) {
        let blocks = chunk * CHUNK_BLOCKS..(chunk + 1) * CHUNK_BLOCKS;
        self.bits[blocks.clone()].iter().for_each(|bits| bits.store(0, Relaxed));
        self.counts[blocks].iter().for_each(|count| count.store(0, Relaxed));
        let Chunk { live_words, destination, highest_target, straddler, is_occupied: _ } = &self.chunks[chunk];
        [live_words, destination, highest_target].into_iter().chain(straddler).for_each(|it| it.store(0, Relaxed));
    }

    /// Zeroes all tables by giving back their pages.
    pub fn release(self) {
        self.region.release(self.region.start()..self.region.end());
    }
}

/// One worker's access to the bits. It gathers those of the block that it is in, and writes them when it moves on.
/// Neighbours mostly refer to each other, so that takes far fewer atomic updates than there are objects.
#[derive(Clone, Copy)]
pub(crate) struct Pen<'a> {
    pub map: LiveMap<'a>,
    is_shared: bool,
    block: usize,
    bits: u64,
}

impl<'a> Pen<'a> {
    const LIFTED: usize = usize::MAX;

    pub fn new(map: LiveMap<'a>, is_shared: bool) -> Pen<'a> {
        Pen { map, is_shared, block: Pen::LIFTED, bits: 0 }
    }

    /// It may miss what other workers have just marked.
    #[inline(always)]
    pub fn is_marked(&self, object: ObjRef) -> bool {
        let (block, word) = self.map.locate_object(object);
        let gathered = if block == self.block { self.bits } else { 0 };
        (self.map.bits[block].load(Relaxed) | gathered) >> word & 1 != 0
    }

    /// Marks the first word of an object at once, and returns whether that is news.
    #[inline(always)]
    pub fn claim(&self, object: ObjRef) -> bool {
        let (block, word) = self.map.locate_object(object);
        !self.is_marked(object) && self.write(block, 1 << word) & 1 << word == 0
    }

    /// Marks every word of an object.
    #[inline(always)]
    pub fn mark(&mut self, object: ObjRef, size: usize) {
        let (block, word) = self.map.locate_object(object);
        if block != self.block {
            self.lift();
            self.block = block;
        }
        let end = word + size / OBJECT_ALIGNMENT;
        if end <= BLOCK_WORDS {
            self.bits |= (u64::MAX << word) & (u64::MAX >> (BLOCK_WORDS - end));
            return;
        }
        let last = block + (end - 1) / BLOCK_WORDS;
        self.write(block, self.bits | u64::MAX << word);
        prefetch(self.map.bit_address(object) + 2 * CACHE_LINE);
        (self.block, self.bits) = (last, u64::MAX >> (end.wrapping_neg() % BLOCK_WORDS));
        if last > block + 1 || last.is_multiple_of(CHUNK_BLOCKS) {
            Pen::mark_middle(self.map, object, block..last);
        }
    }

    #[inline(never)]
    fn mark_middle(map: LiveMap, object: ObjRef, blocks: Range<usize>) {
        map.bits[blocks.start + 1..blocks.end].iter().for_each(|bits| bits.store(u64::MAX, Relaxed));
        let length = if object.shape().is_array() { object.array_length() as u32 } else { 0 };
        for chunk in &map.chunks[blocks.start / CHUNK_BLOCKS + 1..blocks.end / CHUNK_BLOCKS + 1] {
            let facts = [compress(object.address()), object.class_id(), length];
            chunk.straddler.iter().zip(facts).for_each(|(field, fact)| field.store(fact, Relaxed));
        }
    }

    /// Writes the bits that have been gathered.
    #[inline(always)]
    pub fn lift(&mut self) {
        if self.block != Pen::LIFTED {
            self.write(self.block, self.bits);
            (self.block, self.bits) = (Pen::LIFTED, 0);
        }
    }

    /// Returns the earlier bits.
    #[inline(always)]
    fn write(&self, block: usize, bits: u64) -> u64 {
        let word = &self.map.bits[block];
        if self.is_shared {
            return word.fetch_or(bits, Relaxed);
        }
        let before = word.load(Relaxed);
        word.store(before | bits, Relaxed);
        before
    }
}
