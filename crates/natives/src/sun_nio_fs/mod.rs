//! `sun.nio.fs`, the default file system of `java.nio.file`.

mod attributes;
mod copy;
mod dispatcher;
mod errors;
mod mounts;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "UnixNativeDispatcher" => dispatcher::NATIVES,
        "LinuxNativeDispatcher" => mounts::NATIVES,
        "UnixCopyFile" | "UnixFileSystem" => copy::NATIVES,
        _ => &[],
    }
}
