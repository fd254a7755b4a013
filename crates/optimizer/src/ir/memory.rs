//! What a load or a store touches, and which of them may touch the same.

use classfile::BasicType;
use regcode::MemoryOrder;

use crate::vm::FieldId;

/// Where an access goes, and which arguments say so. The values that it stores follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `[object]`
    Field { field: FieldId, offset: u32 },
    /// `[]`
    Static { field: FieldId, address: u32 },
    /// `[array, index]`. The index is within bounds, and is an `int` or a `long`.
    Element,
    /// `[byte array, index]`: two bytes of a UTF-16 string's array, counted in characters.
    CharOfBytes,
    /// `[object or null, long offset]`, as for `Unsafe`.
    Raw,
}

impl Location {
    pub fn arguments(self) -> usize {
        match self {
            Location::Static { .. } => 0,
            Location::Field { .. } => 1,
            Location::Element | Location::CharOfBytes | Location::Raw => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Elements of `boolean` arrays are accessed as `Byte`.
    pub ty: BasicType,
    pub location: Location,
    pub order: MemoryOrder,
}

impl Access {
    pub fn plain(ty: BasicType, location: Location) -> Access {
        Access { ty, location, order: MemoryOrder::Plain }
    }

    pub fn memory(self) -> Memory {
        match self.location {
            Location::Field { field, .. } | Location::Static { field, .. } => Memory::Field(field),
            Location::Element => Memory::Elements(self.ty),
            Location::CharOfBytes => Memory::Elements(BasicType::Byte),
            Location::Raw => Memory::Any,
        }
    }
}

/// An alias class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    None,
    Field(FieldId),
    Elements(BasicType),
    Any,
}

impl Memory {
    pub fn overlaps(self, other: Memory) -> bool {
        self != Memory::None && other != Memory::None && (self == other || self == Memory::Any || other == Memory::Any)
    }
}
