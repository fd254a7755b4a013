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
pub mod references;
pub(crate) mod roots;
pub mod strings;

use parking_lot::Mutex;

pub use allocate::try_clone;
pub use arrays::Primitive;
pub use elements::Elements;
pub use global::{Global, Strength};
pub use handle::Obj;
pub use meta::known;

/// What the VM keeps about objects, outside the heap.
#[derive(Default)]
pub(crate) struct Tables {
    interned: Mutex<strings::Interned>,
    /// By [`Strength`].
    globals: [Mutex<global::Table>; 2],
    /// The classes that got their mirrors before there was a module to put them in.
    without_module: Mutex<Vec<meta::Class>>,
    /// Held while a `ClassLoader` is given its loader.
    numbering: Mutex<()>,
}
