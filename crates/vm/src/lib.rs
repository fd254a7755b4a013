//! Boots the JDK, runs programs and decides what to compile.
//!
//! [`run()`] runs a whole program, as the command line does. [`Jvm`] lets a Rust program call Java methods.

mod boot;
pub mod cache_dir;
mod compile_commands;
mod embedding;
mod exception;
mod heap_size;
pub mod jdk;
mod jit;
mod main_class;
pub mod options;
mod run;
mod signals;
mod snapshot;
mod start;
mod stats;

pub use cache_dir::CacheDir;
pub use compile_commands::{CompileCommand, CompileCommands, Directive, MethodPattern};
pub use embedding::{
    Arguments, Class, Constructor, Field, InstanceMethod, Java, JavaResult, JavaType, Jvm, Method, Object, StaticField,
};
pub use exception::Exception;
pub use heap::layout::MIN_HEAP_SIZE;
pub use heap_size::HeapShare;
pub use jdk::{Jdk, JdkError};
pub use jit::{journal, replay};
pub use main_class::run as run_main;
pub use options::{Agent, Entry, ExecutionMode, JitKind, Options, Program, Share};
pub use run::{Error, run, run_with};
pub use runtime::{Assertions, OnOutOfMemory, Verify};
pub use stats::Statistics;
