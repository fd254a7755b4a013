//! `jdk.internal.misc`.

mod cds;
pub mod machine;
mod scoped_memory;
pub mod signal;
mod unsafe_memory;
mod unsafe_objects;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "CDS" => cds::NATIVES,
        "PreviewFeatures" => machine::FEATURE_NATIVES,
        "ScopedMemoryAccess" => scoped_memory::NATIVES,
        "Signal" => signal::NATIVES,
        "Unsafe" => unsafe_objects::NATIVES,
        "VM" => machine::NATIVES,
        _ => &[],
    }
}
