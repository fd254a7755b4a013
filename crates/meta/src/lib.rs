//! Classes, methods, fields and loaders as the VM keeps them. Nothing here needs a thread or runs Java code.
//!
//! - [`arena`]: the memory. Every handle is a 32-bit address in it, so that a snapshot can save it.
//! - [`owner`]: whose that memory is, and when it is freed.
//! - [`Class`], [`Method`] and [`Field`]: what each is, and the searches among them.
//! - [`layout`]: from a parsed class file and its supertypes to a [`Class`].
//! - [`Loader`] and [`modules`]: which class a name means.
//! - [`Root`]: a reference from here into the heap.

pub mod arena;
pub mod census;
mod class;
pub mod dictionary;
mod fatal;
mod field;
pub mod known;
pub mod layer;
pub mod layout;
pub mod loader;
mod lookup;
mod method;
pub mod modules;
pub mod owner;
mod pointers;
pub mod relocation;
mod root;
mod space;
pub mod supertypes;
mod throw;

pub use arena::Id;
pub use class::{Class, ClassFlags, ClassInfo, InitState};
pub use fatal::{before_fatal_error, fatal};
pub use field::Field;
pub use known::{KnownClass, KnownField, KnownMethod, Reference};
pub use loader::Loader;
pub use method::{Annotations, Method, MethodState};
pub use owner::Owner;
pub use root::Root;
pub use throw::{Description, Result, Throw};

/// A hash of a member's name and descriptor, which spares a search nearly all comparisons of text.
fn member_key(name: &str, descriptor: &str) -> u32 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (name, descriptor)) as u32
}
