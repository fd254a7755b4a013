//! The passes over loops. `docs/loops.md` gives their order and shows what they do together.
//!
//! [`focus`], [`induction`], [`sum`] and [`front`] are their tools; each other file is one pass.

pub mod carry;
mod focus;
mod front;
pub mod hoist;
pub mod idioms;
mod induction;
pub mod masks;
pub mod polls;
pub mod predicate;
pub mod ranges;
pub mod reassociate;
pub mod reciprocals;
pub mod rotate;
mod sum;
pub mod unroll;
pub mod unswitch;
pub mod vectorize;
pub mod widen;

use crate::analysis::Cfg;
use crate::ir::Graph;

pub fn has_loop(graph: &Graph) -> bool {
    let cfg = Cfg::of(graph);
    cfg.order().iter().any(|&block| cfg.latch(block).is_some())
}
