//! Verification types (JVMS 4.10.1.2), and the order among them.

use std::fmt;

use classfile::{BasicType, FieldType, Kind, descriptor};

use super::Hierarchy;
use super::error::Result;
use crate::subroutines::Context;

pub const OBJECT: &str = "java/lang/Object";

/// What one slot holds. Names borrow from the class file, so making a type allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'a> {
    /// Nothing that may be read.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The slot after a `Long` or a `Double`.
    SecondHalf,
    Null,
    /// The receiver of a constructor that has not yet called another.
    UninitializedThis,
    /// What the `new` at this offset made.
    Uninitialized(u16),
    ReturnAddress(Context),
    /// A class or interface, or an array of one.
    Object {
        name: &'a str,
        dimensions: u8,
    },
    PrimitiveArray {
        element: BasicType,
        dimensions: u8,
    },
}

impl<'a> Type<'a> {
    pub(super) const THROWABLE: Self = Type::class("java/lang/Throwable");

    pub(super) const fn class(name: &'a str) -> Self {
        Type::Object { name, dimensions: 0 }
    }

    /// The most general type of a kind.
    pub(super) const fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::Int => Type::Int,
            Kind::Long => Type::Long,
            Kind::Float => Type::Float,
            Kind::Double => Type::Double,
            Kind::Reference => Type::class(OBJECT),
        }
    }

    pub(super) fn of_field(ty: FieldType<'a>) -> Self {
        let text = ty.descriptor();
        let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
        match BasicType::from_letter(text.as_bytes()[dimensions]) {
            Some(BasicType::Reference) => {
                Type::Object { name: &text[dimensions + 1..text.len() - 1], dimensions: dimensions as u8 }
            }
            Some(element) if dimensions > 0 => Type::PrimitiveArray { element, dimensions: dimensions as u8 },
            _ => Type::of_kind(ty.kind()),
        }
    }

    /// The type that a `Class` constant names.
    pub(super) fn named(name: &'a str) -> Result<Self> {
        Ok(if name.starts_with('[') { Type::of_field(FieldType::parse(name)?) } else { Type::class(name) })
    }

    pub fn is_two_slots(self) -> bool {
        matches!(self, Type::Long | Type::Double)
    }

    /// Initialised or not.
    pub fn is_reference(self) -> bool {
        self.is_initialized_reference() || matches!(self, Type::UninitializedThis | Type::Uninitialized(_))
    }

    fn is_initialized_reference(self) -> bool {
        matches!(self, Type::Null | Type::Object { .. } | Type::PrimitiveArray { .. })
    }

    pub(super) fn has_kind(self, kind: Kind) -> bool {
        if kind == Kind::Reference { self.is_reference() } else { self == Type::of_kind(kind) }
    }

    pub(super) fn dimensions(self) -> u8 {
        match self {
            Type::Object { dimensions, .. } | Type::PrimitiveArray { dimensions, .. } => dimensions,
            _ => 0,
        }
    }

    /// `None` past the 255 dimensions that an array may have.
    pub(super) fn array(mut self) -> Option<Self> {
        let (Type::Object { dimensions, .. } | Type::PrimitiveArray { dimensions, .. }) = &mut self else {
            return None;
        };
        *dimensions = dimensions.checked_add(1)?;
        Some(self)
    }

    /// What the array instructions for `wanted` load from this type, if they apply to it.
    pub(super) fn element(self, wanted: BasicType) -> Option<Self> {
        match (self, wanted) {
            (Type::Null, BasicType::Reference) => Some(Type::Null),
            (Type::Null, _) => Some(Type::of_kind(wanted.kind())),
            (Type::PrimitiveArray { element: BasicType::Boolean, dimensions: 1 }, BasicType::Byte) => Some(Type::Int),
            (Type::PrimitiveArray { element, dimensions: 1 }, _) => {
                (element == wanted).then_some(Type::of_kind(element.kind()))
            }
            (Type::PrimitiveArray { element, dimensions }, BasicType::Reference) => {
                Some(Type::PrimitiveArray { element, dimensions: dimensions - 1 })
            }
            (Type::Object { name, dimensions: dimensions @ 1.. }, BasicType::Reference) => {
                Some(Type::Object { name, dimensions: dimensions - 1 })
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_assignable_to(self, target: Self, hierarchy: &mut dyn Hierarchy<'a>) -> Result<bool> {
        if self == target || target == Type::Top { Ok(true) } else { self.is_proper_subtype_of(target, hierarchy) }
    }

    fn is_proper_subtype_of(self, target: Self, hierarchy: &mut dyn Hierarchy<'a>) -> Result<bool> {
        let Type::Object { name: wanted, dimensions } = target else {
            return Ok(self == Type::Null && target.is_initialized_reference());
        };
        // With the target's dimensions taken off, what is left is a class or still an array.
        let class = match self {
            Type::Null => return Ok(true),
            Type::Object { name, dimensions: own } if own == dimensions => Some(name),
            _ if self.dimensions() > dimensions => None,
            _ => return Ok(false),
        };
        Ok(match class {
            _ if wanted == OBJECT => true,
            Some(class) => hierarchy.is_interface(wanted)? || hierarchy.is_subclass(class, wanted)?,
            None => hierarchy.is_interface(wanted)? && matches!(wanted, "java/lang/Cloneable" | "java/io/Serializable"),
        })
    }

    /// The most specific type that both are assignable to.
    pub(super) fn merge(self, other: Self, hierarchy: &mut dyn Hierarchy<'a>) -> Result<Self> {
        let reference_dimensions = |ty: Self| ty.dimensions() - u8::from(matches!(ty, Type::PrimitiveArray { .. }));
        Ok(match (self, other) {
            _ if self == other => self,
            _ if !self.is_initialized_reference() || !other.is_initialized_reference() => Type::Top,
            (Type::Null, only) | (only, Type::Null) => only,
            (Type::Object { name: first, dimensions }, Type::Object { name: second, dimensions: others })
                if dimensions == others && first != OBJECT && second != OBJECT =>
            {
                Type::Object { name: hierarchy.common_superclass(first, second)?, dimensions }
            }
            _ => Type::Object { name: OBJECT, dimensions: reference_dimensions(self).min(reference_dimensions(other)) },
        })
    }
}

/// In Java's words where Java has any.
impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Top => f.write_str("top"),
            Type::Int => f.write_str("int"),
            Type::Float => f.write_str("float"),
            Type::Long => f.write_str("long"),
            Type::Double => f.write_str("double"),
            Type::SecondHalf => f.write_str("(second half)"),
            Type::Null => f.write_str("null"),
            Type::UninitializedThis => f.write_str("uninitializedThis"),
            Type::Uninitialized(offset) => write!(f, "uninitialized({offset})"),
            Type::ReturnAddress(_) => f.write_str("returnAddress"),
            Type::Object { name, .. } => f.write_str(&descriptor::dotted(name)),
            Type::PrimitiveArray { element, .. } => element.fmt(f),
        }?;
        (0..self.dimensions()).try_for_each(|_| f.write_str("[]"))
    }
}
