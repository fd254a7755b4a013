//! Finds classes by name, resolves the references between them, and initialises them (JVMS chapter 5).

pub mod linking;
pub mod loading;
pub mod verdicts;

use execution::{Env, Obj, Slot, Value, Verify, backtrace, faults, log, objects, threads, unloading, vm};
use meta::{
    Class, Field, Id, KnownClass, KnownField, KnownMethod, Loader, Method, Owner, Reference, Result, Root, Throw,
    arena, exception, fatal, throw,
};

/// The methods that this crate and `execution` add to the types of `meta`.
pub mod prelude {
    pub use execution::prelude::*;

    pub use crate::linking::access::Nests;
    pub use crate::linking::initialize::Linking;
}
