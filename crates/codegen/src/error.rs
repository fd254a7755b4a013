//! Why code could not be made.

use std::io;

use cranelift_codegen::CodegenError;
use cranelift_module::ModuleError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Cranelift does not support this processor: {0}")]
    Processor(&'static str),
    #[error("could not reserve memory for compiled code: {0}")]
    Memory(#[from] io::Error),
    #[error("Cranelift failed: {0:?}")]
    Cranelift(#[from] CodegenError),
    #[error("{0}")]
    Install(#[from] Box<ModuleError>),
    #[error("too many values are live at a guard")]
    StateTooLarge,
    #[error("the processor has no instructions for step {0:?} of a kernel")]
    Kernel(Option<usize>),
    #[error("the cached code cannot be read: {0}")]
    Cached(#[from] postcard::Error),
}

impl Error {
    /// Cranelift or the backend for kernels has found its input malformed.
    pub fn is_fault(&self) -> bool {
        matches!(self, Error::Kernel(_))
            || matches!(self, Error::Cranelift(error) if !matches!(error, CodegenError::ImplLimitExceeded | CodegenError::CodeTooLarge))
    }
}
