//! Why a class is refused, laid out as HotSpot does: a headline, then the place and the reason.

use std::fmt;

use classfile::{FormatError, opcode};

use super::Unavailable;
use crate::error::Cause;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A `VerifyError`.
    Verify,
    /// A `ClassFormatError` in one of the tables that only the verifier reads.
    Format,
    /// Likewise, for a stack map that cannot even be read. Inference then gets no turn.
    Unreadable,
    /// The hierarchy could not load a class, and knows why.
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    headline: String,
    /// The offset, and the place in words.
    location: Option<(u32, String)>,
    reason: Option<String>,
}

impl Error {
    #[cold]
    pub(super) fn of_kind(kind: ErrorKind, headline: &dyn fmt::Display) -> Self {
        Error(Box::new(Details { kind, headline: headline.to_string(), location: None, reason: None }))
    }

    pub(super) fn new(headline: impl fmt::Display) -> Self {
        Self::of_kind(ErrorKind::Verify, &headline)
    }

    pub(super) fn format(headline: impl fmt::Display) -> Self {
        Self::of_kind(ErrorKind::Format, &headline)
    }

    #[cold]
    pub(super) fn because(mut self, reason: impl fmt::Display) -> Self {
        self.0.reason = Some(reason.to_string());
        self
    }

    pub(super) fn at(mut self, method: &str, code: &[u8], offset: u32) -> Self {
        let mnemonic = code.get(offset as usize).and_then(|&byte| opcode::mnemonic(byte));
        self.0.location = Some((offset, format!("{method} @{offset}: {}", mnemonic.as_deref().unwrap_or("<invalid>"))));
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Of the instruction at which verification stopped.
    pub fn offset(&self) -> Option<u32> {
        self.0.location.as_ref().map(|location| location.0)
    }

    /// The headline and the reason, on one line.
    pub fn summary(&self) -> String {
        let Details { headline, reason, .. } = &*self.0;
        reason.as_ref().map_or(headline.clone(), |reason| format!("{headline}. {reason}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Details { headline, location, reason, .. } = &*self.0;
        f.write_str(headline)?;
        location.iter().try_for_each(|(_, location)| write!(f, "\nException Details:\n  Location:\n    {location}"))?;
        reason.iter().try_for_each(|reason| write!(f, "\n  Reason:\n    {reason}"))
    }
}

impl std::error::Error for Error {}

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Self {
        match error {
            FormatError::Instruction { .. } => Error::new("Bad instruction").because(error),
            _ => Error::format(error),
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        if let Cause::Format(error) = cause { error.into() } else { Error::new(cause) }
    }
}

impl From<Unavailable> for Error {
    fn from(_: Unavailable) -> Self {
        Self::of_kind(ErrorKind::Unavailable, &"A class that verification needs could not be loaded")
    }
}

/// Refuses the method unless `condition` holds.
pub fn require(condition: bool, headline: impl fmt::Display) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::new(headline)) }
}
