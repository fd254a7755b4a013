//! What the collector knows about a class: the size of its objects and where their references are.

use std::num::NonZeroU64;

use crate::layout::{ARRAY_ELEMENTS_OFFSET, HEADER_SIZE, OBJECT_ALIGNMENT, REFERENCE_SIZE, array_size};
use crate::object::ObjRef;

/// References at offsets below this are in a shape's bitmap, and the rest in its overflow list.
const MAPPED_BYTES: u32 = u64::BITS * REFERENCE_SIZE as u32;

/// How firmly a `java.lang.ref.Reference` holds its referent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Strength {
    /// Cleared only on request, or when memory would otherwise run out.
    Soft = 1,
    /// Cleared when nothing stronger holds the referent.
    Weak,
    /// Never cleared. When nothing stronger holds the referent, it is kept for its finalizer and reported.
    Final,
    /// Cleared when not even a finalizer can reach the referent.
    Phantom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    /// An instance whose references are all strong and all in the bitmap.
    Plain,
    /// An instance with an overflow list or a referent.
    Irregular,
    PrimitiveArray,
    ReferenceArray,
}

/// The start of a class's metadata. Its address, below 4 GiB, is the class id in the header of each object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Shape {
    base_size: u32,
    pub(crate) kind: Kind,
    element_shift: u8,
    strength: Option<Strength>,
    referent_offset: u8,
    /// Bit `n`, counting from the highest, is set if there is a strong reference at offset `4 * n`.
    reference_map: u64,
    /// The address of a count and that many further offsets, or zero.
    overflow_address: u32,
    is_watched: bool,
}

impl Shape {
    const EMPTY: Shape = Shape {
        base_size: ARRAY_ELEMENTS_OFFSET as u32,
        kind: Kind::Plain,
        element_shift: 0,
        strength: None,
        referent_offset: 0,
        reference_map: 0,
        overflow_address: 0,
        is_watched: false,
    };

    /// # Safety
    /// `class_id` must be that of an object.
    #[inline]
    pub(crate) unsafe fn at(class_id: u32) -> &'static Shape {
        // SAFETY: a class id is the address of a shape that outlasts its objects.
        unsafe { &*(class_id as usize as *const Shape) }
    }

    /// Instances whose fields end at offset `size`, with references at `reference_offsets` (inherited ones too).
    ///
    /// If some lie far into the object, `store_overflow` is called to copy a list of them to permanent memory below
    /// 4 GiB and return the address.
    pub fn instance(size: u32, reference_offsets: &[u32], store_overflow: impl FnOnce(&[u32]) -> u32) -> Shape {
        let base_size = size.max(HEADER_SIZE as u32).next_multiple_of(OBJECT_ALIGNMENT as u32);
        let mut shape = Shape { base_size, ..Shape::EMPTY };
        let mut overflow = Vec::new();
        for &offset in reference_offsets {
            let aligned = offset.is_multiple_of(REFERENCE_SIZE as u32);
            assert!(aligned && (HEADER_SIZE as u32..base_size).contains(&offset), "no field can be at {offset}");
            if offset < MAPPED_BYTES {
                shape.reference_map |= map_bit(offset);
            } else {
                overflow.push(offset);
            }
        }
        if !overflow.is_empty() {
            shape.kind = Kind::Irregular;
            overflow.insert(0, overflow.len() as u32);
            shape.overflow_address = store_overflow(&overflow);
        }
        shape
    }

    /// Makes the field at `offset` the referent of a `java.lang.ref.Reference`, whether or not it was listed as strong.
    pub fn with_referent(self, strength: Strength, offset: u32) -> Shape {
        assert!(!self.is_array() && offset < MAPPED_BYTES.min(self.base_size), "no referent can be at {offset}");
        Shape {
            kind: Kind::Irregular,
            strength: Some(strength),
            referent_offset: offset as u8,
            reference_map: self.reference_map & !map_bit(offset),
            ..self
        }
    }

    /// Makes a full collection show each live object of this shape to the [`Tracer`](crate::Tracer).
    pub const fn watched(self) -> Shape {
        Shape { is_watched: true, ..self }
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// Arrays whose elements take 1, 2, 4 or 8 bytes.
    pub const fn primitive_array(element_size: u32) -> Shape {
        assert!(matches!(element_size, 1 | 2 | 4 | 8));
        Shape { kind: Kind::PrimitiveArray, element_shift: element_size.ilog2() as u8, ..Shape::EMPTY }
    }

    /// Arrays of references.
    pub const fn reference_array() -> Shape {
        Shape { kind: Kind::ReferenceArray, ..Shape::primitive_array(REFERENCE_SIZE as u32) }
    }

    /// Whether the objects are arrays.
    #[inline]
    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::PrimitiveArray | Kind::ReferenceArray)
    }

    /// Whether the objects are arrays of references.
    #[inline]
    pub fn is_reference_array(&self) -> bool {
        self.kind == Kind::ReferenceArray
    }

    /// The aligned size of an instance, header included.
    #[inline]
    pub fn instance_size(&self) -> usize {
        self.base_size as usize
    }

    /// The logarithm of the size of an array's element.
    #[inline]
    pub fn element_shift(&self) -> u32 {
        self.element_shift.into()
    }

    /// The aligned size of an array of `length` elements, header included.
    #[inline]
    pub fn array_size(&self, length: u32) -> usize {
        array_size(self.element_shift(), length)
    }

    /// The strength and offset of the referent, if the objects are `Reference`s.
    #[inline]
    pub fn referent(&self) -> Option<(Strength, usize)> {
        self.strength.map(|strength| (strength, self.referent_offset.into()))
    }

    /// Calls `visit` with the offset of each reference field, a referent's too.
    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "the attribute needs one")]
    pub(crate) fn for_each_field(&self, mut visit: impl FnMut(usize)) {
        self.for_each_strong_field(
            #[inline(always)]
            |offset| visit(offset),
        );
        if let Some((_, offset)) = self.referent() {
            visit(offset);
        }
    }

    /// Calls `visit` with the offset of each strong reference field, the last first: a stack then yields them in order.
    #[inline(always)]
    pub(crate) fn for_each_strong_field(&self, mut visit: impl FnMut(usize)) {
        if self.overflow_address != 0 {
            let list = self.overflow_address as usize as *const u32;
            // SAFETY: `store_overflow` put the count and the offsets there, for as long as the shape lasts.
            for &offset in unsafe { std::slice::from_raw_parts(list.add(1), *list as usize) }.iter().rev() {
                visit(offset as usize);
            }
        }
        for offset in offsets_in(self.reference_map) {
            visit(offset);
        }
    }
}

/// The layout of the last plain instance that a loop has met. Where classes repeat, the processor predicts that, and
/// goes on without waiting for the header and the shape.
#[derive(Default)]
pub(crate) struct PlainLayout {
    class_id: u32,
    size: u32,
    reference_map: u64,
}

impl PlainLayout {
    /// Becomes the layout of `object`, if that is a plain instance and not watched.
    #[inline(always)]
    pub fn adopt(&mut self, object: ObjRef) -> bool {
        // SAFETY: it is the class id of an object.
        unsafe { self.adopt_class(object.class_id()) }
    }

    /// The same, for an object whose header has been read already.
    ///
    /// # Safety
    /// `class_id` must be that of an object.
    #[inline(always)]
    pub unsafe fn adopt_class(&mut self, class_id: u32) -> bool {
        if class_id != self.class_id {
            // SAFETY: the caller's promise.
            let shape = unsafe { Shape::at(class_id) };
            if shape.kind != Kind::Plain || shape.is_watched {
                return false;
            }
            *self = PlainLayout { class_id, size: shape.base_size, reference_map: shape.reference_map };
        }
        true
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size as usize
    }

    #[inline(always)]
    pub fn fields(&self) -> impl Iterator<Item = usize> + use<> {
        offsets_in(self.reference_map)
    }
}

/// The offsets in a bitmap, the last first.
#[inline(always)]
fn offsets_in(mut map: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = NonZeroU64::new(map)?.trailing_zeros();
        map &= map - 1;
        Some((u64::BITS - 1 - index) as usize * REFERENCE_SIZE)
    })
}

fn map_bit(offset: u32) -> u64 {
    1 << (u64::BITS - 1 - offset / REFERENCE_SIZE as u32)
}
