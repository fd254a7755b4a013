//! Why a program could not be started. Each message names the cause and, where there is one, the remedy.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}\nRun `stacklift --help` to list the options.")]
    Usage(String),
    #[error(transparent)]
    Jdk(#[from] vm::JdkError),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot run {}: {reason}", path.display())]
    NotRunnable { path: PathBuf, reason: String },
    #[error("{} has no javac.\nRunning a source file needs a full JDK, not only its runtime.", .0.display())]
    NoCompiler(PathBuf),
    #[error("cannot start {}: {cause}\nThe study tools are in that file. Install it beside stacklift.", path.display())]
    NoTools { path: PathBuf, cause: io::Error },
    #[error("cannot make a home folder: {0}.\nSet XDG_DATA_HOME to a folder that you can write.")]
    NoHome(io::Error),
    #[error("{}:{line}: {}", path.display(), message.lines().map(study::printable).collect::<Vec<_>>().join("\n"))]
    Assembly { path: PathBuf, line: usize, message: String },
    /// javac's own messages have been printed.
    #[error("compilation failed")]
    CompilationFailed,
    #[error(transparent)]
    Vm(#[from] vm::Error),
    #[error(transparent)]
    Tool(#[from] study::Error),
}

impl Error {
    pub fn not_runnable(path: &Path, reason: impl ToString) -> Error {
        Error::NotRunnable { path: path.to_owned(), reason: reason.to_string() }
    }
}

/// Adds to an I/O error what was being done, and to which file.
pub trait FileContext<T> {
    fn trying_to(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T> FileContext<T> for io::Result<T> {
    fn trying_to(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::File { action, path: path.to_owned(), cause })
    }
}
