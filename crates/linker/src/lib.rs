//! Finds classes by name, resolves the references between them, and initialises them (JVMS chapter 5).

pub mod archive;
mod content;
pub mod linking;
pub mod loading;
pub mod verdicts;

/// The methods that this crate and `execution` add to the types of `meta`.
pub mod prelude {
    pub use execution::prelude::*;

    pub use crate::linking::access::Nests;
    pub use crate::linking::initialize::Linking;
}
