//! Facts about a graph's control flow. Each is computed afresh, and holds until an edge changes.

mod cfg;
mod check;
mod loops;

pub use cfg::Cfg;
pub use check::check;
pub use loops::{Loop, LoopData, Loops};
