//! The Java Native Interface: the functions through which native code works with Java.
//!
//! Each is an ordinary Rust function of an `Env` and its arguments, which `function` wraps for C. A method or field id
//! is the bits of its handle. What the specification leaves undefined, such as null for an object, throws an exception
//! where it can be noticed cheaply.

mod arguments;
mod arrays;
mod calls;
mod classes;
mod exceptions;
mod fields;
mod function;
pub mod invocation;
mod objects;
mod references;
mod strings;
mod table;

pub use table::function_table;
