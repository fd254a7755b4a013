//! The types of values, and constants.

use classfile::{BasicType, Kind};
use regcode::Immediate;

use crate::vm::ObjectId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// A condition.
    Bool,
    Int,
    Long,
    Float,
    Double,
    Reference,
    /// A vector of the Vector API, with so many [lanes](super::LaneOp) of this type.
    Lanes(BasicType, u8),
    /// A truth for each of so many lanes, which are as large as these integers.
    Mask(BasicType, u8),
}

impl Type {
    pub fn kind(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| Type::from(kind) == self)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Int | Type::Long)
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Type::Float | Type::Double)
    }

    /// The width of a number.
    pub fn bits(self) -> u32 {
        if matches!(self, Type::Long | Type::Double) { 64 } else { 32 }
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        match kind {
            Kind::Int => Type::Int,
            Kind::Long => Type::Long,
            Kind::Float => Type::Float,
            Kind::Double => Type::Double,
            Kind::Reference => Type::Reference,
        }
    }
}

impl From<BasicType> for Type {
    fn from(ty: BasicType) -> Type {
        ty.kind().into()
    }
}

/// Floating-point numbers are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Bool(bool),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    Object(ObjectId),
}

impl Constant {
    pub fn ty(self) -> Type {
        match self {
            Constant::Bool(_) => Type::Bool,
            Constant::Int(_) => Type::Int,
            Constant::Long(_) => Type::Long,
            Constant::Float(_) => Type::Float,
            Constant::Double(_) => Type::Double,
            Constant::Null | Constant::Object(_) => Type::Reference,
        }
    }

    /// What a new field or element holds.
    pub fn zero(ty: Type) -> Constant {
        match ty {
            Type::Float => Constant::Float(0),
            Type::Double => Constant::Double(0),
            Type::Reference => Constant::Null,
            _ => Constant::integer(ty, 0),
        }
    }

    /// A `long`, or an `int` of the low bits.
    pub fn integer(ty: Type, value: i64) -> Constant {
        if ty == Type::Long { Constant::Long(value) } else { Constant::Int(value as i32) }
    }

    pub fn as_integer(self) -> Option<i64> {
        match self {
            Constant::Int(value) => Some(value.into()),
            Constant::Long(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_floating(self) -> Option<f64> {
        match self {
            Constant::Float(bits) => Some(f32::from_bits(bits).into()),
            Constant::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}

impl From<Immediate> for Constant {
    fn from(immediate: Immediate) -> Constant {
        match immediate {
            Immediate::Null => Constant::Null,
            Immediate::Int(value) => Constant::Int(value),
            Immediate::Long(value) => Constant::Long(value),
            Immediate::Float(value) => Constant::Float(value.to_bits()),
            Immediate::Double(value) => Constant::Double(value.to_bits()),
        }
    }
}

impl From<i32> for Constant {
    fn from(value: i32) -> Constant {
        Constant::Int(value)
    }
}

impl From<i64> for Constant {
    fn from(value: i64) -> Constant {
        Constant::Long(value)
    }
}

impl From<f32> for Constant {
    fn from(value: f32) -> Constant {
        Constant::Float(value.to_bits())
    }
}

impl From<f64> for Constant {
    fn from(value: f64) -> Constant {
        Constant::Double(value.to_bits())
    }
}
