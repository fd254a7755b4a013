//! The native methods of the JDK's class library, one module for each Java package.

mod buffer;
mod java_io;
mod java_lang;
mod java_net;
mod java_nio;
mod java_util;
mod java_util_zip;
mod jdk_internal;
mod owned;
mod sun_instrument;
mod sun_management;
mod sun_nio_ch;
mod sun_nio_fs;
mod system_call;
mod text;
mod thread_dump;

pub use java_lang::class_loader::define_class;
pub use java_lang::reflect::members::{field_of, method_of, new_executable, new_field};
pub use jdk_internal::misc::signal::{dispatch_signal, prepare_signals};
pub use sun_instrument::start_agent;
pub use text::{os_string, platform_string, platform_strings};
pub use thread_dump::print_thread_dump;

use runtime::native::Native;

/// The native methods of a JDK class, by its internal name.
pub fn lookup(class: &str) -> &'static [Native] {
    let (package, name) = class.rsplit_once('/').unwrap_or_default();
    match package {
        "java/lang" => java_lang::lookup(name),
        "java/lang/invoke" => java_lang::invoke::lookup(name),
        "java/lang/ref" => java_lang::reference::NATIVES,
        "java/lang/reflect" => java_lang::reflect::lookup(name),
        "java/security" => java_lang::security::NATIVES,
        "java/io" if name == "ObjectStreamClass" => java_lang::serialization::NATIVES,
        "java/io" => java_io::lookup(name),
        "java/nio" if name == "MappedMemoryUtils" => java_nio::MAPPED_MEMORY,
        "java/util" if name == "TimeZone" => java_util::TIME_ZONE,
        "java/util/prefs" => java_util::PREFERENCES,
        "java/util/zip" => java_util_zip::lookup(name),
        "jdk/internal/io" => java_io::console::NATIVES,
        "jdk/internal/jimage" => jdk_internal::jimage::NATIVES,
        "jdk/internal/loader" if name == "BootLoader" => jdk_internal::boot_loader::NATIVES,
        "jdk/internal/misc" => jdk_internal::misc::lookup(name),
        "jdk/internal/reflect" => jdk_internal::reflect::lookup(name),
        "jdk/internal/vm" if name == "ThreadSnapshot" => jdk_internal::thread_snapshot::NATIVES,
        "java/util/concurrent/atomic" | "jdk/internal/vm" | "jdk/internal/vm/vector" => {
            jdk_internal::misc::machine::FEATURE_NATIVES
        }
        "jdk/internal/perf" => jdk_internal::perf::NATIVES,
        "jdk/internal/util" if name == "SystemProps$Raw" => jdk_internal::system_props::NATIVES,
        "jdk/internal/platform" => sun_management::CONTAINER,
        "sun/instrument" => sun_instrument::NATIVES,
        "sun/management" | "com/sun/management/internal" => sun_management::lookup(name),
        "java/net" | "jdk/net" | "sun/net" | "sun/net/dns" | "sun/net/spi" => java_net::lookup(name),
        "sun/nio/ch" => sun_nio_ch::lookup(name),
        "sun/nio/fs" => sun_nio_fs::lookup(name),
        _ => &[],
    }
}
