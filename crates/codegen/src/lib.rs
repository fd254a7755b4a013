//! Turns a graph into machine code through Cranelift, installs the code, and gives it the services that it calls.
//!
//! - [`abi`]: how compiled methods call each other.
//! - `lower`: from the graph to Cranelift IR, with the stack maps and exits that Cranelift knows nothing of.
//! - [`Backend`]: compiles that. `installed` puts it in the code heap, `memory`, and frees it again.
//! - [`listing`]: the same compilation for any target, kept for people to read. `places`: where its values are.
//! - `native`: the stubs between Java and C.
//! - [`observer`]: what a profiler is told of installed code.
//! - `relocatable`: code in a form that this run, or a later one, can install.
//! - `support`: the Rust side of compiled code: slow paths, deoptimisation and the transitions between tiers.
//! - `wide`: kernels in AVX2 and AVX-512.

pub mod abi;
mod assembler;
mod backend;
mod error;
pub mod ids;
mod installed;
pub mod listing;
mod lower;
mod memory;
mod native;
pub mod observer;
mod places;
mod relocatable;
mod stubs;
mod support;
mod target;
mod wide;

pub use backend::{Backend, Code};
pub use error::Error;
pub use installed::Installed;
pub use lower::Job;
pub use native::{
    Arrival, ArrivalHandler, C_FLOAT_REGISTERS, C_INTEGER_REGISTERS, Downcall, JniCall, NativeCall, Storage,
};
pub use relocatable::Relocatable;
pub use support::transitions::{call, call_entry, enter_loop};
pub use support::{Failure, Listener, Unit};
