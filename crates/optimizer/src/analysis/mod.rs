//! Facts about a graph's control flow. Each is computed afresh, and holds until an edge changes.

mod cfg;
mod loops;

pub use cfg::Cfg;
pub use loops::{Loop, LoopData, Loops};
