//! What can be wrong with a class file.

pub type Result<T> = std::result::Result<T, FormatError>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("Truncated class file")]
    Truncated,
    #[error("Incompatible magic value {0}")]
    Magic(u32),
    #[error("Extra bytes at the end of class file")]
    TrailingBytes,
    #[error("Unknown constant tag {0}")]
    ConstantTag(u8),
    #[error("Invalid constant pool index {index} for {expected}")]
    PoolIndex { index: u16, expected: &'static str },
    #[error("Illegal UTF8 string at constant pool index {0}")]
    Utf8(u16),
    #[error("Bad method handle kind {0}")]
    HandleKind(u8),
    #[error("Illegal descriptor \"{0}\"")]
    Descriptor(Box<str>),
    #[error("Invalid method Code length {0}")]
    CodeLength(u32),
    /// A rule of the format checks, in a sentence that names the class.
    #[error("{0}")]
    Rule(Box<str>),
    #[error("Bad instruction {opcode:#04x} at offset {offset}")]
    Instruction { opcode: u8, offset: u32 },
}
