//! The `jdk.internal` packages that serve the language itself.

pub mod boot_loader;
pub mod misc;
pub mod reflect;
