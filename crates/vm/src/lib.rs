//! Boots the JDK and runs programs.
//!
//! [`run()`] runs a whole program, as the command line does. [`Jvm`] lets a Rust program call Java methods.

mod boot;
mod class_archive;
mod embedding;
mod exception;
mod heap_size;
pub mod jdk;
mod main_class;
pub mod options;
mod run;
mod signals;
mod snapshot;
mod start;
mod stats;

pub use cache_dir::{self, CacheDir};
pub use embedding::{
    Arguments, Class, Constructor, Field, InstanceMethod, Java, JavaResult, JavaType, Jvm, Method, Object, StaticField,
};
pub use exception::Exception;
pub use heap::layout::MIN_HEAP_SIZE;
pub use heap_size::HeapShare;
pub use jdk::{Jdk, JdkError};
pub use jit::{CompileCommand, CompileCommands, Directive, MethodPattern, journal, replay};
pub use main_class::run as run_main;
pub use options::{Agent, Entry, ExecutionMode, JitKind, Options, Program, Share};
pub use run::{Error, run, run_with};
pub use runtime::{Assertions, Decorator, GcLog, LogOutput, OnOutOfMemory, Verify};
pub use stats::Statistics;
