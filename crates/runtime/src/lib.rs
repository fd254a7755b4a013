//! The part of the VM that both tiers and the native methods share.
//!
//! - [`arena`] and [`meta`]: classes, methods and fields, as 32-bit handles into memory that a snapshot can save.
//! - [`loading`] and [`linking`]: from a name to a class, and from a symbolic reference to its target.
//! - [`objects`]: rooted handles ([`Obj`]), allocation, strings and `Class` objects.
//! - [`threads`]: the thread block, frames, safepoints and monitors. Rust code acts for a thread through an [`Env`].
//! - [`tiers`]: what the runtime asks of the interpreter and the compiler, neither of which it names.
//! - [`native`] and [`intrinsics`]: methods that are written in Rust.

pub mod arena;
pub mod backtrace;
mod call;
mod config;
mod exceptions;
pub mod exit;
mod fatal;
pub mod faults;
pub mod gc;
pub mod intrinsics;
pub mod linking;
pub mod loading;
pub mod meta;
pub mod native;
pub mod objects;
pub mod relocation;
pub mod snapshot;
mod stress;
pub mod threads;
mod throw;
pub mod tiers;
mod value;
mod vm;

pub use arena::Id;
pub use config::{Assertions, Config, OnOutOfMemory, Verify};
pub use fatal::{before_fatal_error, fatal};
pub use loading::Loader;
pub use meta::{Class, Field, Method};
pub use objects::{KnownClass, KnownField, KnownMethod, Obj, Reference, Root};
pub use threads::{Env, Thread};
pub use throw::{Result, Throw};
pub use value::{FromSlot, IntoSlot, Slot, Value};
pub use vm::{StartError, Vm, vm};
