//! Why a method has no register form, and the limits on the cost of one method.

use classfile::FormatError;

/// Far above the 65,535 bytes of a method, so only nested subroutines can reach it.
pub const MAX_INSTRUCTIONS: usize = 1 << 18;

/// The work that one analysis of one method may take. A step looks at one slot or one handler.
pub const MAX_STEPS: usize = 1 << 28;

pub type Result<T> = std::result::Result<T, Cause>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at offset {offset}")]
pub struct TranslateError {
    pub offset: u32,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("Operand stack underflow")]
    Underflow,
    #[error("Operand stack overflow")]
    Overflow,
    #[error("Bad type on operand stack")]
    OperandKind,
    #[error("Inconsistent stack at a branch target")]
    Merge,
    #[error("Illegal local variable number")]
    Local,
    #[error("Illegal target of jump or branch")]
    Target,
    #[error("Control flow falls through code end")]
    FallsOffEnd,
    #[error("Wrong return type in function")]
    ReturnKind,
    #[error("Bad lookupswitch instruction")]
    UnsortedSwitch,
    #[error("ret outside a subroutine")]
    Ret,
    #[error("Frame is larger than the limit of 65535 slots")]
    FrameTooLarge,
    #[error("Subroutines expand to more than the limit of {MAX_INSTRUCTIONS} instructions")]
    TooLong,
    #[error("Method is too complex: analysing it would take more than the limit of {MAX_STEPS} steps")]
    TooComplex,
}
