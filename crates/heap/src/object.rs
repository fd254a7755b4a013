//! Compressed references, and access to the objects behind them.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use crate::layout::{
    ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET, CLASS_ID_OFFSET, LOCK_WORD_OFFSET, REFERENCE_SIZE, compress, expand,
};
use crate::shape::Shape;

/// A reference to an object. `Option<ObjRef>` has the layout of a reference field, with `None` for null.
///
/// It is good until the next collection and no longer. The methods here rely on that, and the runtime's handles
/// enforce it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ObjRef(NonZeroU32);

impl ObjRef {
    /// The reference with these compressed bits, or `None` for zero.
    ///
    /// # Safety
    /// Bits other than zero must be those of an object that has not moved since.
    #[inline]
    pub const unsafe fn from_bits(bits: u32) -> Option<ObjRef> {
        match NonZeroU32::new(bits) {
            Some(bits) => Some(ObjRef(bits)),
            None => None,
        }
    }

    /// # Safety
    /// `address` must be that of an object.
    #[inline]
    pub(crate) unsafe fn at(address: usize) -> ObjRef {
        // SAFETY: objects lie between `HEAP_BASE` and `ADDRESS_LIMIT`.
        ObjRef(unsafe { NonZeroU32::new_unchecked(compress(address)) })
    }

    /// The compressed form.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0.get()
    }

    /// The compressed form of a reference that may be null.
    #[inline]
    pub fn bits_of(reference: Option<ObjRef>) -> u32 {
        reference.map_or(0, ObjRef::bits)
    }

    /// The address of the header.
    #[inline]
    pub const fn address(self) -> usize {
        expand(self.bits())
    }

    /// Turns newly allocated memory into an instance. This must happen before the next safepoint.
    ///
    /// # Safety
    /// `class_id` must be the address of a permanent [`Shape`] that calls for the size that was allocated.
    #[inline]
    pub unsafe fn initialize(self, class_id: u32) {
        // SAFETY: every object has a header.
        unsafe { self.set(CLASS_ID_OFFSET, class_id) }
    }

    /// Turns newly allocated memory into an array. This must happen before the next safepoint.
    ///
    /// # Safety
    /// As for [`ObjRef::initialize`].
    #[inline]
    pub unsafe fn initialize_array(self, class_id: u32, length: i32) {
        // SAFETY: the caller allocated an array.
        unsafe {
            self.initialize(class_id);
            self.set(ARRAY_LENGTH_OFFSET, length);
        }
    }

    /// The address of the object's [`Shape`].
    #[inline]
    pub fn class_id(self) -> u32 {
        // SAFETY: every object has a header, and its class id never changes.
        unsafe { *((self.address() + CLASS_ID_OFFSET) as *const u32) }
    }

    /// The layout of the object's class.
    #[inline]
    pub fn shape(self) -> &'static Shape {
        // SAFETY: `initialize` demands a permanent shape.
        unsafe { Shape::at(self.class_id()) }
    }

    /// The half of the header that belongs to the runtime. It starts as zero.
    #[inline]
    pub fn lock_word(&self) -> &AtomicU32 {
        // SAFETY: every object has a header.
        unsafe { AtomicU32::from_ptr((self.address() + LOCK_WORD_OFFSET) as *mut u32) }
    }

    /// The length of an array. For an instance the answer means nothing.
    #[inline]
    pub fn array_length(self) -> i32 {
        // SAFETY: the word after a header is mapped even for the last object of a space.
        unsafe { self.get(ARRAY_LENGTH_OFFSET) }
    }

    /// The address of an array's first element.
    #[inline]
    pub fn elements<T>(self) -> *mut T {
        (self.address() + ARRAY_ELEMENTS_OFFSET) as *mut T
    }

    /// The bytes that the object occupies.
    #[inline]
    pub fn size(self) -> usize {
        self.size_with(self.shape())
    }

    /// The same, without reading the header.
    #[inline]
    pub(crate) fn size_with(self, shape: &Shape) -> usize {
        if shape.is_array() { shape.array_size(self.array_length() as u32) } else { shape.instance_size() }
    }

    /// Reads a plain field or element.
    ///
    /// # Safety
    /// The object must hold an aligned `T` at `offset`.
    #[inline]
    pub unsafe fn get<T: Field>(self, offset: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { T::load(self.address() + offset, Relaxed) }
    }

    /// Writes a plain field or element.
    ///
    /// # Safety
    /// As for [`ObjRef::get`]. A reference also needs [`Mutator::write_barrier`](crate::Mutator::write_barrier).
    #[inline]
    pub unsafe fn set<T: Field>(self, offset: usize, value: T) {
        // SAFETY: the caller's promise.
        unsafe { value.store(self.address() + offset, Relaxed) }
    }

    /// The field at `offset`, which the object's shape lists as a reference.
    #[inline]
    pub(crate) fn slot(self, offset: usize) -> Slot {
        Slot(self.address() + offset)
    }

    /// The elements of a reference array.
    #[inline]
    pub(crate) fn element_slots(self) -> Slots {
        let start = self.address() + ARRAY_ELEMENTS_OFFSET;
        Slots(start..start + self.array_length() as usize * REFERENCE_SIZE)
    }

    /// Calls `visit` with every slot of the object, a referent's too.
    #[inline(always)]
    pub(crate) fn for_each_slot(self, mut visit: impl FnMut(Slot)) {
        let shape = self.shape();
        if shape.is_reference_array() {
            for slot in self.element_slots().iter() {
                visit(slot);
            }
        } else {
            shape.for_each_field(
                #[inline(always)]
                |offset| visit(self.slot(offset)),
            );
        }
    }

    /// Calls `visit` with every object that this one refers to, a referent too.
    pub fn for_each_reference(self, mut visit: impl FnMut(ObjRef)) {
        self.for_each_slot(|slot| slot.get().into_iter().for_each(&mut visit));
    }

    /// The referent field, if the object is a `Reference`.
    #[inline]
    pub(crate) fn referent_slot(self) -> Option<Slot> {
        self.shape().referent().map(|(_, offset)| self.slot(offset))
    }
}

impl fmt::Debug for ObjRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{:#x}", self.address())
    }
}

/// The address of a reference in the heap, as the collector uses it while the world is stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(usize);

impl Slot {
    /// # Safety
    /// `address` must be that of a reference field or element.
    #[inline]
    pub unsafe fn at(address: usize) -> Slot {
        Slot(address)
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline]
    pub fn bits(self) -> u32 {
        // SAFETY: a slot is a field of an object, and one worker at a time has it.
        unsafe { *(self.0 as *const u32) }
    }

    #[inline]
    pub fn get(self) -> Option<ObjRef> {
        NonZeroU32::new(self.bits()).map(ObjRef)
    }

    #[inline]
    pub fn set(self, value: Option<ObjRef>) {
        // SAFETY: as in `bits`.
        unsafe { *(self.0 as *mut Option<ObjRef>) = value }
    }
}

/// A run of array elements. Long runs are traced a slice at a time, which keeps work lists short.
pub(crate) struct Slots(Range<usize>);

impl Slots {
    pub const SLICE: usize = 64;

    pub fn len(&self) -> usize {
        self.0.len() / REFERENCE_SIZE
    }

    /// Keeps the first `count` elements, and returns the rest if there are any.
    #[inline]
    pub fn split_off(&mut self, count: usize) -> Option<Slots> {
        let cut = self.0.start + count * REFERENCE_SIZE;
        (cut < self.0.end).then(|| Slots(cut..std::mem::replace(&mut self.0.end, cut)))
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Slot> + use<> {
        let Range { start, end } = self.0;
        (0..(end - start) / REFERENCE_SIZE).map(move |index| Slot(start + index * REFERENCE_SIZE))
    }
}

/// A type that a field or element can have. Every access is atomic, because Java programs may race.
pub trait Field: Copy {
    /// # Safety
    /// `address` must hold an aligned value of this type.
    unsafe fn load(address: usize, order: Ordering) -> Self;

    /// # Safety
    /// As for [`Field::load`].
    unsafe fn store(self, address: usize, order: Ordering);
}

macro_rules! fields {
    ($($field:ty: $atomic:ty, $from_raw:expr, $to_raw:expr;)*) => {$(
        impl Field for $field {
            #[inline]
            unsafe fn load(address: usize, order: Ordering) -> Self {
                // SAFETY: the caller's promise.
                $from_raw(unsafe { <$atomic>::from_ptr(address as *mut _) }.load(order))
            }

            #[inline]
            unsafe fn store(self, address: usize, order: Ordering) {
                // SAFETY: the caller's promise.
                unsafe { <$atomic>::from_ptr(address as *mut _) }.store($to_raw(self), order)
            }
        }
    )*};
}

fields! {
    u8: AtomicU8, u8::from, u8::from;
    u16: AtomicU16, u16::from, u16::from;
    u32: AtomicU32, u32::from, u32::from;
    u64: AtomicU64, u64::from, u64::from;
    i8: AtomicU8, u8::cast_signed, i8::cast_unsigned;
    i16: AtomicU16, u16::cast_signed, i16::cast_unsigned;
    i32: AtomicU32, u32::cast_signed, i32::cast_unsigned;
    i64: AtomicU64, u64::cast_signed, i64::cast_unsigned;
    f32: AtomicU32, f32::from_bits, f32::to_bits;
    f64: AtomicU64, f64::from_bits, f64::to_bits;
    Option<ObjRef>: AtomicU32, |bits| NonZeroU32::new(bits).map(ObjRef), ObjRef::bits_of;
}
