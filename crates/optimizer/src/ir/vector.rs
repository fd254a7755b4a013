//! Operations on 128-bit vectors, which only the vectoriser makes.
//!
//! A [`Type::Vector`](super::Type::Vector) has lanes of `byte`, `short`, `int`, `long`, `float` or `double`. A load of
//! that type, or a store of such a value, covers as many elements from its index on. No frame state holds a vector.

use classfile::BinaryOp;

use super::{Comparison, Function};

pub const VECTOR_BYTES: u32 = 16;

/// Arguments are listed in brackets. Integer lanes wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorOp {
    /// `[scalar]` in every lane.
    Splat,
    /// `[integer constant]` times this number in the first lane, times one more in the second, and so on.
    Multiples(u8),
    /// `[vector]`: one `int` or `long` of it.
    Lane(u8),
    /// `[vector, vector]`, or `[vector, int]` for a shift.
    Binary(BinaryOp),
    Function(Function),
    /// `[vector, vector]`: all ones in the lanes where it holds, and zeros in the others.
    Compare(Comparison),
    /// `[comparison, if true, if false]`
    Blend,
    /// `[vector]`: half of its lanes at twice the size, as integers or as `double`s.
    Widen {
        is_high: bool,
        is_signed: bool,
    },
    /// `[low vector, high vector]`: all their lanes at half the size, as a Java cast makes them.
    Narrow,
    /// `[vector]`: from `int` to `float` or back, as a Java cast.
    Convert,
}
