//! `java.io`.

pub mod console;
pub mod file_descriptor;
mod file_system;
mod streams;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Console" => console::NATIVES,
        "FileDescriptor" | "FileCleanable" => file_descriptor::NATIVES,
        "FileInputStream" => streams::INPUT,
        "FileOutputStream" => streams::OUTPUT,
        "RandomAccessFile" => streams::RANDOM_ACCESS,
        "UnixFileSystem" => file_system::NATIVES,
        _ => &[],
    }
}
