//! Why a tool could not do its work.

use std::io;
use std::path::{Path, PathBuf};

use crate::terminal::printable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", printable(.0))]
    Message(String),
    #[error("{}{}", printable(problem), candidates.iter().map(|name| format!("\n  {}", printable(name))).collect::<String>())]
    Name { problem: String, candidates: Vec<String> },
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("the class file is malformed: {}", printable(&.0.to_string()))]
    Format(#[from] classfile::FormatError),
    #[error(transparent)]
    Vm(#[from] vm::Error),
    #[error(transparent)]
    Jdk(#[from] vm::JdkError),
}

impl Error {
    pub(crate) fn new(message: impl ToString) -> Error {
        Error::Message(message.to_string())
    }

    /// For `map_err`.
    pub(crate) fn file(action: &'static str, path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::File { action, path: path.as_ref().into(), cause }
    }
}
