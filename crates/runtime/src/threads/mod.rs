//! Threads: their state, their frames, and how they stop, lock and wait.

pub mod compiled;
mod env;
mod frames;
pub mod lifecycle;
pub mod locks;
pub(crate) mod monitors;
mod native;
mod safepoint;
mod signals;
mod spares;
mod suspended;
mod thread;
mod waiting;

pub use env::Env;
pub use frames::{Frames, JavaFrame, Record};
pub use monitors::Monitor;
pub use safepoint::{Census, StoppedWorld, census, running_threads, without_collection};
pub use suspended::{Suspended, is_in_vm};
pub use thread::Thread;
pub use waiting::ThreadStatus;
