//! `sun.nio.fs`, the default file system of `java.nio.file`.

mod attributes;
mod copy;
mod dispatcher;
mod errors;
mod mounts;
mod watch;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "UnixNativeDispatcher" => dispatcher::NATIVES,
        "LinuxNativeDispatcher" => mounts::NATIVES,
        "LinuxWatchService" => watch::NATIVES,
        "UnixCopyFile" | "UnixFileSystem" => copy::NATIVES,
        _ => &[],
    }
}
