//! Boots the JDK, runs programs and decides what to compile.

pub mod cache_dir;
pub mod jdk;
pub mod options;

pub use cache_dir::CacheDir;
pub use jdk::{Jdk, JdkError};
pub use options::{Assertions, Entry, ExecutionMode, MethodPattern, Options, Program, Share, Verify};
