//! The `jdk.internal` packages.

pub mod boot_loader;
pub mod jimage;
pub mod misc;
pub mod perf;
pub mod reflect;
pub mod system_props;
pub mod thread_snapshot;
