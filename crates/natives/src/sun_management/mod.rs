//! `sun.management` and `com.sun.management.internal`: the beans of `java.lang.management`.

mod collectors;
mod diagnostics;
mod machine;
mod memory;
mod operating_system;
mod threads;

use runtime::native::Native;
use runtime::{Env, natives};

/// `jdk.internal.platform.CgroupMetrics`. Without it, the beans describe the whole machine.
pub static CONTAINER: &[Native] = natives!["isUseContainerSupport" => |_: &mut Env| Ok(false)];

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "VMManagementImpl" | "ClassLoadingImpl" => machine::NATIVES,
        "HotSpotDiagnostic" => diagnostics::NATIVES,
        "Flag" => machine::FLAGS,
        "MemoryImpl" | "MemoryManagerImpl" => memory::NATIVES,
        "GarbageCollectorImpl" | "GarbageCollectorExtImpl" | "GcInfoBuilder" => collectors::NATIVES,
        "MemoryPoolImpl" => memory::POOL,
        "OperatingSystemImpl" => operating_system::NATIVES,
        "ThreadImpl" => threads::NATIVES,
        _ => &[],
    }
}
