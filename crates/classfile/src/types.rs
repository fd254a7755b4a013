//! The JVM's two classifications of values: as they are stored, and as they are computed with.

use std::fmt;

/// A computational type (JVMS 2.11.1): what a local slot or a stack entry holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    /// In the order of the typed opcodes, such as `iload`, `lload`, `fload`, `dload`, `aload`.
    pub const ALL: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];

    #[inline]
    pub const fn slots(self) -> u16 {
        match self {
            Kind::Long | Kind::Double => 2,
            _ => 1,
        }
    }

    #[inline]
    pub const fn is_floating(self) -> bool {
        matches!(self, Kind::Float | Kind::Double)
    }

    pub const fn basic(self) -> BasicType {
        match self {
            Kind::Int => BasicType::Int,
            Kind::Long => BasicType::Long,
            Kind::Float => BasicType::Float,
            Kind::Double => BasicType::Double,
            Kind::Reference => BasicType::Reference,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.basic().fmt(f)
    }
}

/// A storage type: what a field or an array element holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum BasicType {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
    Reference,
}

impl BasicType {
    /// In the order of `newarray`'s type codes.
    pub const PRIMITIVES: [BasicType; 8] =
        [Self::Boolean, Self::Char, Self::Float, Self::Double, Self::Byte, Self::Short, Self::Int, Self::Long];

    /// The type of a descriptor that starts with `letter`.
    pub const fn from_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'Z' => Self::Boolean,
            b'C' => Self::Char,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'B' => Self::Byte,
            b'S' => Self::Short,
            b'I' => Self::Int,
            b'J' => Self::Long,
            b'L' | b'[' => Self::Reference,
            _ => return None,
        })
    }

    /// The descriptor of a primitive type, or that of `Object`.
    pub const fn descriptor(self) -> &'static str {
        ["Z", "C", "F", "D", "B", "S", "I", "J", "Ljava/lang/Object;"][self as usize]
    }

    pub const fn name(self) -> &'static str {
        ["boolean", "char", "float", "double", "byte", "short", "int", "long", "ref"][self as usize]
    }

    /// The class that boxes a primitive type, or `Object`.
    pub const fn box_class(self) -> &'static str {
        match self {
            Self::Boolean => "java/lang/Boolean",
            Self::Char => "java/lang/Character",
            Self::Float => "java/lang/Float",
            Self::Double => "java/lang/Double",
            Self::Byte => "java/lang/Byte",
            Self::Short => "java/lang/Short",
            Self::Int => "java/lang/Integer",
            Self::Long => "java/lang/Long",
            Self::Reference => "java/lang/Object",
        }
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        match self {
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
            _ => Kind::Int,
        }
    }

    /// Bytes in the heap, where references are compressed.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference => 4,
            Self::Long | Self::Double => 8,
        }
    }

    /// What is left of an `int` that is stored or returned as this type.
    #[inline]
    pub const fn narrow(self, value: i32) -> i32 {
        match self {
            Self::Boolean => value & 1,
            Self::Byte => value as i8 as i32,
            Self::Char => value as u16 as i32,
            Self::Short => value as i16 as i32,
            _ => value,
        }
    }
}

impl fmt::Display for BasicType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
