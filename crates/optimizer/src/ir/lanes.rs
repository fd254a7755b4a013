//! The vectors and masks of `jdk.incubator.vector`, as values of the graph.
//!
//! A vector object is an ordinary [`Op::New`](super::Op::New) that holds an [`Op::Pack`](super::Op::Pack) of such a
//! value, so escape analysis removes both and frame states describe them. The last pass moves every operation on lanes
//! into a [kernel](super::kernel). After it, a value of lanes stands for the place in the frame that holds them.

use classfile::{BasicType, BinaryOp};

use super::kernel::{Fold, Lanes, Relation, Shape};
use super::{Function, Type};

/// Arguments are listed in brackets. Those without a description are the kernel's
/// [operations](super::kernel::Operation) of the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneOp {
    /// `[array]`: the lanes of a vector or mask, from the array in which its object keeps them. That never changes.
    Unpack,
    /// `[]`: each integer lane holds its number.
    Numbers,
    /// `[number]` in every lane.
    Splat,
    /// `[vector]`: the number in this lane.
    Lane(u8),
    /// `[vector]`: its first lanes, or all of them and then zeros.
    Resize,
    Binary(BinaryOp),
    Function(Function),
    RotateLeft,
    Convert,
    ZeroExtend,
    Compare(Relation),
    Blend,
    Permute,
    Compress,
    Expand,
    FirstLanes,
    MaskBits,
    MaskOfBits,
    Reduce(Fold),
}

impl Type {
    pub fn vector(lanes: Lanes) -> Type {
        Type::Lanes(lanes.ty, lanes.count as u8)
    }

    /// The mask for such lanes.
    pub fn mask(lanes: Lanes) -> Type {
        Type::Mask(lanes.as_integers().ty, lanes.count as u8)
    }

    /// For a vector or a mask.
    pub fn lanes(self) -> Option<Lanes> {
        let (Type::Lanes(ty, count) | Type::Mask(ty, count)) = self else { return None };
        Some(Lanes { ty, count: count.into() })
    }

    /// What holds such a value in a kernel. A floating-point number is a vector of one lane.
    pub fn shape(self) -> Shape {
        match (self, self.lanes()) {
            (Type::Mask(..), Some(lanes)) => Shape::Mask(lanes),
            (_, Some(lanes)) => Shape::Vector(lanes),
            (Type::Float, _) => Shape::Vector(Lanes { ty: BasicType::Float, count: 1 }),
            (Type::Double, _) => Shape::Vector(Lanes { ty: BasicType::Double, count: 1 }),
            _ => Shape::Word,
        }
    }

    /// The words of the frame that such a value takes. A mask is one, with a bit for each lane.
    pub fn words(self) -> u32 {
        if let Type::Lanes(ty, count) = self { (ty.size() * u32::from(count)).div_ceil(8) } else { 1 }
    }
}

impl Lanes {
    /// As many integers of the same size.
    pub fn as_integers(self) -> Lanes {
        let ty = match self.ty {
            BasicType::Float => BasicType::Int,
            BasicType::Double => BasicType::Long,
            other => other,
        };
        Lanes { ty, ..self }
    }
}
