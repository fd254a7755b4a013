//! Moves every operation on [lanes](crate::ir::LaneOp) into a [kernel](crate::ir::kernel), since Cranelift cannot hold
//! them in registers.
//!
//! A kernel takes over a *region*: blocks with one entry, with all their branches, loops, guards and scalar arithmetic.
//! It ends where the graph needs something that kernels lack, such as a call, an allocation or a poll. What is left in
//! the graph is one [`Op::Kernel`], then a switch on the number of the exit that it took. A failed guard is an exit too.
//! Values pass in and out through words in the frame.
//!
//! - `prepare`: brings the graph into a form in which nodes can change places freely.
//! - `regions`: chooses them.
//! - `writer`, `scalars` and `lanes`: write the kernel's steps.
//! - `exits`: joins it to the rest of the graph.

mod exits;
mod lanes;
mod prepare;
mod regions;
mod scalars;
mod writer;

use super::{Context, dead_code, straighten};
use crate::ir::{Graph, Op};

/// Says whether there was anything to do.
pub fn run(graph: &mut Graph, context: &Context) -> bool {
    if !graph.nodes.values().any(|node| node.op.is_on_lanes()) {
        return false;
    }
    let exact = prepare::run(graph, context);
    for region in regions::find(graph, context.settings.vector_unit) {
        let written = writer::write(graph, &region, &exact, context.settings.vector_unit);
        exits::replace(graph, &region, written);
    }
    dead_code::sweep(graph, Op::is_removable);
    straighten::run(graph, context);
    true
}
