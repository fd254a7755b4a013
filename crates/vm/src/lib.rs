//! Boots the JDK, runs programs and decides what to compile.

mod boot;
pub mod cache_dir;
pub mod jdk;
mod jit;
mod limits;
mod main_class;
pub mod options;
mod run;
mod signals;
mod snapshot;
mod stats;

pub use cache_dir::CacheDir;
pub use jdk::{Jdk, JdkError};
pub use jit::{journal, replay};
pub use main_class::run as run_main;
pub use options::{Entry, ExecutionMode, MethodPattern, Options, Program, Share};
pub use run::{Error, run, run_with};
pub use runtime::{Assertions, Verify};
