//! Native code that is not the VM's own.
//!
//! - `libraries` loads it, and `jdk_libraries` says what becomes of the JDK's own.
//! - `binding` finds the function of a native method, and `calls` calls it through a stub from `codegen`.
//! - `jni` is the interface through which that code calls back.
//! - `linker` is the VM's side of `java.lang.foreign.Linker`.
//! - `attachment` makes a library's own threads Java threads, and `crash` says where native code has crashed.
//!
//! Nothing here runs before a program loads a library that is not built in.

mod attachment;
mod binding;
mod calls;
mod crash;
mod jdk_libraries;
mod jni;
mod libraries;
mod linker;

pub use binding::Linker;
use runtime::native::Native;

/// The native methods of a JDK class that deals with native code, by its internal name.
pub fn lookup(class: &str) -> Option<&'static [Native]> {
    match class.rsplit_once('/')? {
        ("jdk/internal/loader", "NativeLibraries" | "NativeLibrary") => Some(libraries::NATIVES),
        ("jdk/internal/loader", "RawNativeLibraries") => Some(libraries::RAW_NATIVES),
        ("jdk/internal/foreign/abi", _) | ("jdk/internal/vm", "ForeignLinkerSupport") => Some(linker::NATIVES),
        ("sun/awt", "PlatformGraphicsInfo") => Some(jdk_libraries::GRAPHICS_NATIVES),
        _ => None,
    }
}
