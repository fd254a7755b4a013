//! Permanent memory at fixed addresses below 2 GiB, so that a pointer to metadata is a 32-bit constant.
//!
//! The *shareable* arenas hold only what follows from class files, with no host pointer, so a snapshot can map
//! them back in. Whatever belongs to one run lies in the *per-run* arenas, which start as zeros: a snapshot
//! records only how much of them is spoken for.

use std::io;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Deref, Range};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use os::memory::Region;

const MB: u32 = 1 << 20;
const START: u32 = 256 * MB;
const _: () = assert!(START as i64 >= regcode::LEAST_STATIC_OFFSET);

/// Per-run: the counters and entry points of methods. Its entries and those of [`METHODS`] correspond.
pub static METHOD_STATES: Arena = Arena::new(START, 64 * MB, 32);
/// Per-run: primitive static fields, initialisation states and profiles.
pub static CELLS: Arena = Arena::new(START + 64 * MB, 160 * MB, 8);
/// Per-run: references from outside the heap.
pub static ROOTS: Arena = Arena::new(START + 224 * MB, 32 * MB, 4);
/// Shareable: the descriptions of methods.
pub static METHODS: Arena = Arena::new(START + 256 * MB, 128 * MB, 64);
/// Shareable: classes, fields, dispatch tables and resolved constants.
pub static METADATA: Arena = Arena::new(START + 384 * MB, 192 * MB, 8);
/// Shareable: the interpreter's instructions.
pub static INSTRUCTIONS: Arena = Arena::new(START + 576 * MB, 192 * MB, 16);
/// Shareable, and seldom read once a class is linked: class files.
pub static CLASS_FILES: Arena = Arena::new(START + 768 * MB, 384 * MB, 4);

pub static ALL: [&Arena; 7] = [&METHOD_STATES, &CELLS, &ROOTS, &METHODS, &METADATA, &INSTRUCTIONS, &CLASS_FILES];

/// The size of all metadata.
pub fn allocated_bytes() -> usize {
    ALL.iter().map(|arena| arena.allocated().len()).sum()
}

pub fn reserve() -> io::Result<Region> {
    Region::reserve_at(START as usize, (CLASS_FILES.start + CLASS_FILES.size - START) as usize)
}

/// Whether there is room for any one class, so that defining it cannot fail half way.
pub fn has_room_for_class(file_size: usize) -> bool {
    let has_room = |arena: &Arena, bytes| (arena.size - arena.used.load(Relaxed)) as usize > bytes + 16 * MB as usize;
    // Texts that are not plain UTF-8 are kept a second time, and names among those a third.
    has_room(&CLASS_FILES, file_size * 3) && ALL.iter().all(|arena| has_room(arena, 0))
}

/// Whether the address has the same meaning in every run that starts from this run's snapshot.
pub fn is_from_snapshot(address: u32) -> bool {
    ALL.iter().any(|arena| address.wrapping_sub(arena.start) < arena.restored.load(Relaxed))
}

/// Whether this run has handed out the address.
pub fn is_of_this_run(address: u32) -> bool {
    address >= START && ALL.iter().any(|arena| arena.allocated().contains(&address)) && !is_from_snapshot(address)
}

pub struct Arena {
    start: u32,
    size: u32,
    alignment: u32,
    used: AtomicU32,
    /// How much of that the snapshot has spoken for.
    restored: AtomicU32,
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
    const fn new(start: u32, size: u32, alignment: u32) -> Self {
        Arena { start, size, alignment, used: AtomicU32::new(0), restored: AtomicU32::new(0) }
    }

    #[inline]
    pub const fn start(&self) -> u32 {
        self.start
    }

    pub fn is_shareable(&self) -> bool {
        self.start >= METHODS.start
    }

    /// Leaves the first `used` bytes to a snapshot.
    pub fn skip_to(&self, used: usize) {
        assert_eq!(self.used.swap(used as u32, Relaxed), 0, "a snapshot is restored before anything is loaded");
        self.restored.store(used as u32, Relaxed);
    }

    /// The addresses that have been handed out.
    pub fn allocated(&self) -> Range<u32> {
        self.start..self.start + self.used.load(Relaxed)
    }

    /// Takes zeroed memory for good, and returns its address.
    pub fn allocate(&self, bytes: usize) -> u32 {
        let bytes = bytes.next_multiple_of(self.alignment as usize);
        let grow = |used: u32| u32::try_from(used as usize + bytes).ok().filter(|&end| end <= self.size);
        let used = self.used.fetch_update(Relaxed, Relaxed, grow);
        self.start + used.unwrap_or_else(|_| crate::fatal("there is no room left for class metadata"))
    }

    pub fn zeroed<T: Zeroed>(&self, count: usize) -> Slice<T> {
        assert!(align_of::<T>() <= self.alignment as usize);
        Slice { address: self.allocate(count * size_of::<T>()), len: count as u32, element: PhantomData }
    }

    pub fn add<T>(&self, value: T) -> Ptr<T> {
        self.collect([value].into_iter()).pointer(0)
    }

    /// Moves `items` here, leaving `trailing` zeroed bytes after them.
    pub fn collect_with_room<T>(&self, items: impl ExactSizeIterator<Item = T>, trailing: usize) -> Slice<T> {
        self.fill(items.len(), trailing, |_| items)
    }

    fn fill<T, I: Iterator<Item = T>>(&self, room: usize, trailing: usize, items: impl FnOnce(u32) -> I) -> Slice<T> {
        assert!(align_of::<T>() <= self.alignment as usize);
        let address = self.allocate(room * size_of::<T>() + trailing);
        // SAFETY: the memory is new, aligned, and large enough for `room` items.
        let write = |(index, item)| unsafe { (address as usize as *mut T).add(index).write(item) };
        Slice { address, len: items(address).take(room).enumerate().map(write).count() as u32, element: PhantomData }
    }

    pub fn collect<T>(&self, items: impl ExactSizeIterator<Item = T>) -> Slice<T> {
        self.collect_with_room(items, 0)
    }

    /// Makes `count` items in place. `make` is given the address of the first, and an index.
    pub fn place<T>(&self, count: usize, mut make: impl FnMut(u32, usize) -> T) -> Slice<T> {
        self.fill(count, 0, |first| (0..count).map(move |index| make(first, index)))
    }

    pub fn copy<T: Copy>(&self, items: &[T]) -> Slice<T> {
        assert!(align_of::<T>() <= self.alignment as usize);
        let address = self.allocate(size_of_val(items));
        // SAFETY: the memory is new, aligned and large enough.
        unsafe { std::ptr::copy_nonoverlapping(items.as_ptr(), address as usize as *mut T, items.len()) };
        Slice { address, len: items.len() as u32, element: PhantomData }
    }
}

/// A handle that is a non-zero 32-bit address.
pub trait Id: Copy {
    fn bits(self) -> u32;

    /// # Safety
    /// `bits` must have come from [`Id::bits`] of this type.
    unsafe fn from_bits(bits: u32) -> Self;

    /// # Safety
    /// As for [`Id::from_bits`], unless `bits` is zero.
    #[inline(always)]
    unsafe fn from_optional_bits(bits: u32) -> Option<Self> {
        // SAFETY: the caller's promise.
        (bits != 0).then(|| unsafe { Self::from_bits(bits) })
    }
}

#[repr(transparent)]
pub struct Ptr<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Id for Ptr<T> {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    unsafe fn from_bits(bits: u32) -> Self {
        // SAFETY: the bits of a pointer are not zero.
        Ptr(unsafe { NonZeroU32::new_unchecked(bits) }, PhantomData)
    }
}

impl<T: 'static> Ptr<T> {
    #[inline(always)]
    pub fn get(self) -> &'static T {
        // SAFETY: an arena put a `T` here, and never frees it.
        unsafe { &*(self.bits() as usize as *const T) }
    }
}

/// Defines a public handle that is a [`Ptr`] to `$target`, and compares by identity.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($target:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(pub(crate) $crate::arena::Ptr<$target>);

        impl $crate::Id for $name {
            #[inline(always)]
            fn bits(self) -> u32 {
                self.0.bits()
            }

            #[inline(always)]
            unsafe fn from_bits(bits: u32) -> Self {
                // SAFETY: the caller's promise.
                $name(unsafe { $crate::Id::from_bits(bits) })
            }
        }

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                $crate::Id::bits(*self) == $crate::Id::bits(*other)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                $crate::Id::bits(*self).hash(hasher)
            }
        }
    };
}
pub(crate) use handle;

#[repr(C)]
pub struct Slice<T> {
    address: u32,
    len: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

impl<T> Default for Slice<T> {
    fn default() -> Self {
        Slice { address: START, len: 0, element: PhantomData }
    }
}

impl<T> Slice<T> {
    pub fn address(self) -> u32 {
        self.address
    }

    pub fn pointer(self, index: usize) -> Ptr<T> {
        assert!(index < self.len as usize);
        // SAFETY: that is the address of an element.
        unsafe { Ptr::from_bits(self.address + (index * size_of::<T>()) as u32) }
    }

    #[inline(always)]
    pub fn get<'a>(self) -> &'a [T] {
        // SAFETY: an arena put these elements here, and never frees them.
        unsafe { std::slice::from_raw_parts(self.address as usize as *const T, self.len as usize) }
    }
}

impl Slice<u8> {
    /// Refers to `bytes` where they are if that is within a stored class file, and to a copy otherwise.
    pub fn keep(bytes: &[u8]) -> Self {
        match u32::try_from(bytes.as_ptr() as usize) {
            Ok(address) if CLASS_FILES.allocated().contains(&address) => {
                Slice { address, len: bytes.len() as u32, element: PhantomData }
            }
            _ => CLASS_FILES.copy(bytes),
        }
    }
}

impl<T> Deref for Slice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.get()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Text(Slice<u8>);

impl Text {
    pub fn keep(text: &str) -> Self {
        Text(Slice::keep(text.as_bytes()))
    }

    #[inline]
    pub fn get(self) -> &'static str {
        // SAFETY: the bytes were those of a `str`.
        unsafe { std::str::from_utf8_unchecked(self.0.get()) }
    }
}

/// A handle that is filled in later, by whichever thread gets there first.
#[repr(transparent)]
pub struct Link<T>(AtomicU32, PhantomData<fn() -> T>);

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<T> Link<T> {
    pub const fn empty() -> Self {
        Link(AtomicU32::new(0), PhantomData)
    }
}

impl<T: Id> Link<T> {
    #[inline(always)]
    pub fn get(&self) -> Option<T> {
        // SAFETY: only the bits of a `T` are ever stored.
        unsafe { T::from_optional_bits(self.0.load(Acquire)) }
    }

    pub fn set(&self, value: T) {
        self.0.store(value.bits(), Release);
    }

    /// Sets the link unless another thread has, and returns what it holds.
    pub fn settle(&self, value: T) -> T {
        _ = self.0.compare_exchange(0, value.bits(), AcqRel, Acquire);
        self.get().unwrap_or(value)
    }

    #[inline]
    pub fn get_or_settle(&self, make: impl FnOnce() -> T) -> T {
        self.get().unwrap_or_else(|| self.settle(make()))
    }
}
