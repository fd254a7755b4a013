//! What checks have shown of a value, and what an access relies on.

use super::Stamp;
use crate::vm::ClassId;

/// What a check has shown of a value, and no stamp can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// It is an index of the array that it is used with.
    InBounds,
    NonZero,
    /// It is of a class that cannot be named: one that is not resolved, or the common superclass of several.
    Cast,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    pub stamp: Stamp,
    pub claim: Option<Claim>,
}

impl From<Stamp> for Known {
    fn from(stamp: Stamp) -> Known {
        Known { stamp, claim: None }
    }
}

impl From<Claim> for Known {
    fn from(claim: Claim) -> Known {
        Known { stamp: Stamp::Any, claim: Some(claim) }
    }
}

/// Why the object that a node reads has the field or the elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reliance {
    /// The verifier says so, wherever the object is available.
    #[default]
    Verifier,
    Class(ClassId),
    /// A [`Claim::Cast`].
    Cast,
}
