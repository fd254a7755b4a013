//! The constants that the collector, the runtime and compiled code agree on.
//!
//! ```text
//! instance   | class id | lock word | fields ...
//! array      | class id | lock word | length | unused | elements ...
//! offset     0          4           8        12       16
//! ```

/// A reference is an address shifted right by this much. Null is zero.
pub const REFERENCE_SHIFT: u32 = 3;
/// The size of a field or element that holds a reference.
pub const REFERENCE_SIZE: usize = 4;
/// Every object's address and size is a multiple of this.
pub const OBJECT_ALIGNMENT: usize = 1 << REFERENCE_SHIFT;

/// The `u32` address of the object's [`Shape`](crate::Shape).
pub const CLASS_ID_OFFSET: usize = 0;
/// The `u32` that belongs to the runtime, for locking and the identity hash.
pub const LOCK_WORD_OFFSET: usize = 4;
/// Where the fields of an instance start.
pub const HEADER_SIZE: usize = 8;
/// The `i32` length of an array.
pub const ARRAY_LENGTH_OFFSET: usize = 8;
/// The first element of an array.
pub const ARRAY_ELEMENTS_OFFSET: usize = 16;

/// Stores into a new object of at most this many bytes need no barrier until the next safepoint: it is young, or else
/// nothing is.
pub const YOUNG_OBJECT_LIMIT: usize = 64 << 10;

/// An object is old once it has survived this many minor collections.
pub const PROMOTION_AGE: u8 = 2;

/// Where the heap starts unless that address is taken. Lower addresses are left for class metadata.
pub const HEAP_BASE: usize = 4 << 30;
/// The first address that a reference cannot express.
pub const ADDRESS_LIMIT: usize = 1 << (u32::BITS + REFERENCE_SHIFT);
/// The least maximum size that a heap may be given.
pub const MIN_HEAP_SIZE: usize = 2 << 20;
/// The greatest value of [`Config::max_size`](crate::Config::max_size).
pub const MAX_HEAP_SIZE: usize = 27 << 30;

/// The size of an array whose elements take `1 << element_shift` bytes each.
#[inline]
pub const fn array_size(element_shift: u32, length: u32) -> usize {
    (ARRAY_ELEMENTS_OFFSET + ((length as usize) << element_shift) + OBJECT_ALIGNMENT - 1) & !(OBJECT_ALIGNMENT - 1)
}

pub(crate) const fn align_down(size: usize) -> usize {
    size / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT
}

#[inline]
pub(crate) const fn compress(address: usize) -> u32 {
    (address >> REFERENCE_SHIFT) as u32
}

#[inline]
pub(crate) const fn expand(bits: u32) -> usize {
    (bits as usize) << REFERENCE_SHIFT
}
