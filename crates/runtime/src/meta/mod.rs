//! Classes, methods and fields as the VM knows them.

mod binding;
pub(crate) mod class;
pub(crate) mod field;
pub(crate) mod method;
pub mod supertypes;

pub use binding::{Binding, BindingCell, CFunction, HostFunction, Linker};
pub use class::{Class, ClassFlags, ClassInfo, InitState};
pub use field::Field;
pub use method::{Annotations, Method, MethodState};

/// A hash of a member's name and descriptor, which spares a search nearly all comparisons of text.
pub(crate) fn member_key(name: &str, descriptor: &str) -> u32 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (name, descriptor)) as u32
}
