//! Java objects as Rust code sees them.

mod allocate;
pub mod arrays;
pub mod boxes;
pub(crate) mod classes;
mod elements;
mod global;
pub(crate) mod handle;
pub mod loaders;
pub mod memory;
pub mod mirrors;
mod references;
pub(crate) mod roots;
pub mod strings;

pub use arrays::Primitive;
pub use elements::Elements;
pub use global::{Global, Strength};
pub use handle::Obj;
pub use meta::known;
