//! What running code needs, in either tier and in native methods.
//!
//! - [`threads`]: the thread block, frames, safepoints and monitors. Rust code acts for a thread through an [`Env`].
//! - [`objects`]: rooted handles ([`Obj`]), allocation, strings and `Class` objects.
//! - [`gc`]: stops the world and shows the collector its roots. [`unloading`]: frees the classes that it finds dead.
//! - [`heap_dump`]: lists what the heap holds.
//! - [`tiers`]: what this crate asks of the interpreter and the compiler, neither of which it names.
//! - [`native`] and [`binding`]: methods that are written in Rust or C.

pub mod backtrace;
pub mod binding;
mod call;
mod config;
mod exceptions;
pub mod exit;
pub mod faults;
mod finalization;
pub mod gc;
pub mod gc_history;
mod gc_log;
pub mod heap_dump;
pub mod native;
pub mod objects;
mod out_of_memory;
mod stress;
pub mod threads;
pub mod tiers;
pub mod unloading;
mod value;
mod vm;

pub use config::{Assertions, Config, OnOutOfMemory, Verify};
pub use gc_log::{Decorator, GcLog, LogOutput};
pub use objects::Obj;
pub use threads::{Env, Thread};
pub use value::{FromSlot, IntoSlot, Slot, Value};
pub use vm::{StartError, Vm, vm};

/// The methods of classes, fields, loaders and roots that deal with objects.
pub mod prelude {
    pub use crate::objects::classes::Initialization;
    pub use crate::objects::handle::FieldAccess;
    pub use crate::objects::loaders::{LoaderObjects, ModuleObjects};
    pub use crate::objects::mirrors::Mirrors;
    pub use crate::objects::roots::RootAccess;
}
