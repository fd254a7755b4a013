//! Java objects as Rust code sees them.

mod allocate;
pub mod arrays;
pub mod boxes;
mod global;
mod handle;
pub mod known;
pub mod memory;
pub mod mirrors;
mod root;
pub mod strings;

pub use arrays::Primitive;
pub use global::{Global, Strength};
pub use handle::Obj;
pub use known::{KnownClass, KnownField, KnownMethod, Reference};
pub use root::Root;
