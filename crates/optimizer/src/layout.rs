//! What the optimizer relies on in the layout of objects. The backend checks it against the heap's.

/// An object's second word holds its identity hash above a tag that is zero, if it has one and is not locked.
pub const LOCK_WORD_OFFSET: i64 = 4;
pub const LOCK_TAG_BITS: i64 = 2;
/// The heap puts no smaller object straight into the old space.
pub const ALWAYS_YOUNG_BYTES: i64 = 32 << 10;
pub const ARRAY_LENGTH_OFFSET: i64 = 8;
/// An array's elements start here, and zeros follow them up to the next multiple of [`WORD_BYTES`].
pub const ARRAY_ELEMENTS_OFFSET: i64 = 16;
pub const WORD_BYTES: i64 = 8;
