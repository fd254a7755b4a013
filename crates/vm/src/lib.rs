//! Boots the JDK, runs programs and decides what to compile.

pub mod cache_dir;
pub mod jdk;
pub mod options;

pub use cache_dir::CacheDir;
pub use jdk::{Jdk, JdkError};
pub use options::{Entry, ExecutionMode, MethodPattern, Options, Program, Share};
pub use runtime::{Assertions, Verify};
