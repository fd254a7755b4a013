//! Threads: their state, their frames, and how they stop, lock and wait.

pub mod attached;
mod barrier;
pub mod compiled;
mod critical;
mod env;
mod fiber;
mod frames;
pub(crate) mod identity;
pub mod lifecycle;
mod locals;
pub mod locks;
#[cfg(test)]
mod model;
pub(crate) mod monitors;
mod native_context;
mod packer;
mod packing;
mod registration;
mod registry;
mod reserve;
mod run_queue;
mod safepoint;
pub mod sampling;
mod scheduler;
mod signals;
mod stack_pool;
mod stacks;
mod suspended;
#[cfg_attr(test, path = "model/sync.rs")]
mod sync;
mod task;
mod thread;
mod waiting;

pub use barrier::NEEDS_FENCE;
pub use critical::MovableWorld;
pub use env::Env;
pub use frames::{Frames, JavaFrame, Record};
pub use locals::Locals;
pub use monitors::Monitor;
pub use native_context::NativeContext;
pub use safepoint::{Census, StoppedThread, StoppedWorld, census, thread_states, without_collection};
pub use signals::Waker;
pub use suspended::{Suspended, is_in_vm};
pub use thread::Thread;
pub use waiting::ThreadStatus;
