//! Facts about a graph. Those about its control flow are computed afresh, and hold until an edge changes.

mod cfg;
mod check;
pub mod evidence;
mod loops;
mod stamps;

pub use cfg::Cfg;
pub use check::check;
pub use loops::{Loop, LoopData, Loops};
pub use stamps::{implied_stamp, infer_stamp, merged_stamp};
