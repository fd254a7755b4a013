//! Memory at fixed addresses below 2 GiB, so that a pointer to metadata is a 32-bit constant.
//!
//! The *shareable* arenas hold only what follows from class files, with no host pointer, so a snapshot can map
//! them back in. Whatever belongs to one run lies in the *per-run* arenas, which start as zeros: a snapshot
//! records only how much of them is spoken for.
//!
//! What an arena hands out is permanent, unless it is [asked for an owner](Arena::of).

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use os::memory::Region;

use crate::Owner;
pub(crate) use crate::pointers::handle;
pub use crate::pointers::{Id, Link, Ptr, Slice, Text};
use crate::space::Space;

const MB: u32 = 1 << 20;
pub(crate) const START: u32 = 256 * MB;
const _: () = assert!(START as i64 >= regcode::LEAST_STATIC_OFFSET);

/// Per-run: the counters and entry points of methods.
pub const METHOD_STATES: Arena = Arena::new(0, START, 64 * MB, 32);
/// Per-run: primitive static fields, initialisation states and counters.
pub const CELLS: Arena = Arena::new(1, START + 64 * MB, 160 * MB, 8);
/// Per-run: references from outside the heap.
pub const ROOTS: Arena = Arena::new(2, START + 224 * MB, 32 * MB, 4);
/// Shareable: the descriptions of methods. Nothing is allocated here: its entries go with those of [`METHOD_STATES`].
pub const METHODS: Arena = Arena { scale: 2, ..Arena::new(0, START + 256 * MB, 128 * MB, 64) };
/// Shareable: classes, fields, dispatch tables and resolved constants.
pub const METADATA: Arena = Arena::new(3, START + 384 * MB, 192 * MB, 8);
/// Shareable: the interpreter's instructions.
pub const INSTRUCTIONS: Arena = Arena::new(4, START + 576 * MB, 192 * MB, 16);
/// Shareable, and seldom read once a class is linked: class files.
pub const CLASS_FILES: Arena = Arena::new(5, START + 768 * MB, 384 * MB, 4);
/// Per-run: the classes that each site has seen. The entries are alike, so dead classes are found by one pass over
/// them.
pub const TYPE_PROFILES: Arena = Arena::new(6, START + 1152 * MB, 96 * MB, 48);

pub const ALL: [Arena; 8] = [METHOD_STATES, CELLS, ROOTS, METHODS, METADATA, INSTRUCTIONS, CLASS_FILES, TYPE_PROFILES];

pub(crate) const SPACE_COUNT: usize = 7;

struct Memory {
    region: OnceLock<Region>,
    spaces: [Space; SPACE_COUNT],
}

static MEMORY: Memory = Memory {
    region: OnceLock::new(),
    spaces: [
        Space::new(METHOD_STATES.size),
        Space::new(CELLS.size),
        Space::new(ROOTS.size),
        Space::new(METADATA.size),
        Space::new(INSTRUCTIONS.size),
        Space::new(CLASS_FILES.size),
        Space::new(TYPE_PROFILES.size),
    ],
};

/// The size of all metadata.
pub fn allocated_bytes() -> usize {
    ALL.iter().map(|arena| arena.bytes_in_use()).sum()
}

/// Must come before anything is allocated.
pub fn reserve() -> io::Result<()> {
    if MEMORY.region.get().is_none() {
        let region = Region::reserve_at(START as usize, (TYPE_PROFILES.addresses().end - START) as usize)?;
        MEMORY.region.get_or_init(|| region);
    }
    Ok(())
}

pub(crate) fn region() -> &'static Region {
    MEMORY.region.get().expect("the arenas have been reserved")
}

/// The per-run arenas that code writes even while nothing is profiled.
const STATE: [Arena; 3] = [METHOD_STATES, CELLS, ROOTS];

/// How much of them was permanent at some moment.
#[derive(Clone, Copy)]
pub struct Extent([u32; STATE.len()]);

impl Extent {
    pub fn now() -> Extent {
        Extent(STATE.map(|arena| arena.permanent().end))
    }

    /// Takes the page faults of its per-run state. Left to itself each page takes two, since it is read before it is written.
    pub fn populate(self) {
        self.0.into_iter().zip(STATE).for_each(|(end, arena)| region().populate(arena.start as usize..end as usize));
    }
}

/// Whether there is room for any one class, so that defining it cannot fail half way.
pub fn has_room_for_class(file_size: usize, can_die: bool) -> bool {
    // Only owners can use the holes, so they leave more for the permanent classes.
    let has_room = |arena: Arena, bytes: usize| {
        let (space, margin) = (arena.space(), if can_die { 16 * MB } else { 12 * MB } as usize);
        let shortfall = (bytes + margin).saturating_sub(space.unused().len());
        shortfall == 0 || can_die && space.largest_hole() as usize >= shortfall
    };
    // Texts that are not plain UTF-8 are kept a second time, and names among those a third.
    has_room(CLASS_FILES, file_size * 3) && ALL.iter().all(|&arena| has_room(arena, 0))
}

/// Whether the address has the same meaning in every run that starts from this run's snapshot.
pub fn is_from_snapshot(address: u32) -> bool {
    ALL.iter().any(|arena| address.wrapping_sub(arena.start) < arena.space().restored.load(Relaxed) * arena.scale)
}

/// Whether this run may have handed out the address.
pub fn is_of_this_run(address: u32) -> bool {
    let is_in = |arena: &Arena| arena.permanent().contains(&address) || arena.owned().contains(&address);
    address >= START && ALL.iter().any(is_in) && !is_from_snapshot(address)
}

#[derive(Clone, Copy)]
pub struct Arena {
    space: u8,
    start: u32,
    size: u32,
    /// Each allocation is a multiple of this.
    alignment: u32,
    /// How many bytes it has for each of its space.
    scale: u32,
    owner: Owner,
}

/// A type for which all bits zero is a value.
///
/// # Safety
/// That must be so.
pub unsafe trait Zeroed {}
// SAFETY: these are integers.
unsafe impl Zeroed for AtomicU8 {}
// SAFETY: as above.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroed for AtomicU64 {}
// SAFETY: zero is an empty link.
unsafe impl<T> Zeroed for Link<T> {}

impl Arena {
    const fn new(space: u8, start: u32, size: u32, alignment: u32) -> Self {
        Arena { space, start, size, alignment, scale: 1, owner: Owner::PERMANENT }
    }

    /// The same arena, handing out memory that is freed with `owner`.
    #[inline]
    pub fn of(self, owner: Owner) -> Arena {
        Arena { owner, ..self }
    }

    #[inline]
    pub const fn start(self) -> u32 {
        self.start
    }

    #[inline]
    pub(crate) const fn addresses(self) -> Range<u32> {
        self.start..self.start + self.size
    }

    pub const fn entry_size(self) -> usize {
        self.alignment as usize
    }

    pub(crate) fn space_number(self) -> usize {
        self.space.into()
    }

    #[inline]
    fn space(self) -> &'static Space {
        &MEMORY.spaces[self.space_number()]
    }

    pub fn is_shareable(self) -> bool {
        (METHODS.start..=CLASS_FILES.start).contains(&self.start)
    }

    /// Leaves the first `used` bytes to a snapshot. Their contents are zeros, or what lies at an offset of a file.
    pub fn restore(self, used: u32, contents: Option<(&File, u64)>) -> io::Result<()> {
        // An arena that follows another has been spoken for along with that.
        if self.scale == 1 {
            assert_eq!(self.space().take_for_good(used), Some(0), "a snapshot is restored before anything is loaded");
            self.space().restored.store(used, Relaxed);
        }
        let bytes = self.permanent().len();
        assert!(bytes == used as usize && is_from_snapshot(self.start) == (used > 0), "the snapshot's sizes agree");
        contents.map_or(Ok(()), |(file, offset)| region().map_file(self.start as usize, file, offset, bytes))
    }

    /// The addresses that have been handed out for good.
    pub fn permanent(self) -> Range<u32> {
        self.start..self.start + self.space().unused().start * self.scale
    }

    /// The addresses that owners may have. Those that none has hold zeros.
    pub fn owned(self) -> Range<u32> {
        self.start + self.space().unused().end * self.scale..self.start + self.size
    }

    pub fn bytes_in_use(self) -> usize {
        (self.space().bytes_in_use() * self.scale) as usize
    }

    pub(crate) fn aligned(self, bytes: usize) -> Option<u32> {
        u32::try_from(bytes.next_multiple_of(self.alignment as usize)).ok()
    }

    pub(crate) fn lend(self, bytes: u32) -> Option<Range<u32>> {
        self.space().lend(bytes).map(|offset| self.start + offset..self.start + offset + bytes)
    }

    /// # Safety
    /// The chunk must have come from [`Self::lend`], and nothing may use it again.
    pub(crate) unsafe fn take_back(self, chunk: Range<u32>) {
        // SAFETY: the caller's promise.
        unsafe { (chunk.start as usize as *mut u8).write_bytes(0, chunk.len()) };
        self.space().take_back(chunk.start - self.start..chunk.end - self.start);
    }

    /// Takes zeroed memory, and returns its address.
    pub fn allocate(self, bytes: usize) -> u32 {
        assert!(self.scale == 1 || bytes == 0);
        let take = |bytes| match self.owner {
            owner if owner.is_permanent() || bytes == 0 => Some(self.start + self.space().take_for_good(bytes)?),
            owner => owner.allocate(self, bytes),
        };
        self.aligned(bytes).and_then(take).unwrap_or_else(|| crate::fatal("there is no room left for class metadata"))
    }

    pub fn zeroed<T: Zeroed>(self, count: usize) -> Slice<T> {
        assert!((self.alignment as usize).is_multiple_of(align_of::<T>()));
        // SAFETY: the memory is new, and zeros are a `T`.
        unsafe { Slice::from_parts(self.allocate(count * size_of::<T>()), count) }
    }

    pub fn add<T>(&self, value: T) -> Ptr<T> {
        self.collect([value].into_iter()).pointer(0)
    }

    /// Moves `items` here, leaving `trailing` zeroed bytes after them.
    pub fn collect_with_room<T>(self, items: impl ExactSizeIterator<Item = T>, trailing: usize) -> Slice<T> {
        self.fill(items.len(), trailing, |_| items)
    }

    fn fill<T, I: Iterator<Item = T>>(self, room: usize, trailing: usize, items: impl FnOnce(u32) -> I) -> Slice<T> {
        assert!((self.alignment as usize).is_multiple_of(align_of::<T>()));
        let address = self.allocate(room * size_of::<T>() + trailing);
        // SAFETY: the memory is new, aligned, and large enough for `room` items.
        let write = |(index, item)| unsafe { (address as usize as *mut T).add(index).write(item) };
        let count = items(address).take(room).enumerate().map(write).count();
        // SAFETY: that many have been written.
        unsafe { Slice::from_parts(address, count) }
    }

    pub fn collect<T>(self, items: impl ExactSizeIterator<Item = T>) -> Slice<T> {
        self.collect_with_room(items, 0)
    }

    /// Makes `count` items in place. `make` is given the address of the first, and an index.
    pub fn place<T>(self, count: usize, mut make: impl FnMut(u32, usize) -> T) -> Slice<T> {
        self.fill(count, 0, |first| (0..count).map(move |index| make(first, index)))
    }

    pub fn copy<T: Copy>(self, items: &[T]) -> Slice<T> {
        assert!((self.alignment as usize).is_multiple_of(align_of::<T>()));
        let address = self.allocate(size_of_val(items));
        // SAFETY: the memory is new, aligned and large enough.
        unsafe {
            std::ptr::copy_nonoverlapping(items.as_ptr(), address as usize as *mut T, items.len());
            Slice::from_parts(address, items.len())
        }
    }
}
