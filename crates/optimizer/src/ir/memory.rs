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
    /// Like `Raw`, where the object is known to be an array of primitives, or null for memory outside the heap.
    Buffer,
}

impl Location {
    pub fn arguments(self) -> usize {
        match self {
            Location::Static { .. } => 0,
            Location::Field { .. } => 1,
            Location::Element | Location::CharOfBytes | Location::Raw | Location::Buffer => 2,
        }
    }

    /// Whether its first argument is the object that holds it.
    pub fn is_in_object(self) -> bool {
        matches!(self, Location::Field { .. }) || self.is_element()
    }

    pub fn is_element(self) -> bool {
        matches!(self, Location::Element | Location::CharOfBytes)
    }

    /// Whether accesses with different arguments or types may still overlap.
    pub fn is_raw(self) -> bool {
        matches!(self, Location::Raw | Location::Buffer)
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
            Location::Buffer => Memory::Primitives,
        }
    }
}

/// An alias class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    None,
    Field(FieldId),
    Elements(BasicType),
    /// All elements that are not references, and memory outside the heap.
    Primitives,
    Any,
}

impl Memory {
    pub fn overlaps(self, other: Memory) -> bool {
        match (self, other) {
            (Memory::None, _) | (_, Memory::None) => false,
            (Memory::Any, _) | (_, Memory::Any) => true,
            (Memory::Primitives, Memory::Elements(ty)) | (Memory::Elements(ty), Memory::Primitives) => {
                ty != BasicType::Reference
            }
            _ => self == other,
        }
    }
}
