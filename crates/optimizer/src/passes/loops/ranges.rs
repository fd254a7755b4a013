//! Gives each counter the range of values that it runs through, and passes that on to what is computed from it.
//!
//! Folding then knows that `i % 2` is a mask, or that `i` is within a table of constant length. Outer loops go first,
//! since inner ones often start or end at their counters. See Harrison, "Compiler Analysis of the Value Ranges for
//! Variables".

use super::focus::{Focus, Order, for_each_loop};
use super::induction::Counter;
use super::sum::Sum;
use crate::analysis::infer_stamp;
use crate::ir::{Graph, Range, Stamp};
use crate::passes::Context;

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::OuterFirst, |focus| {
        if let Some(counter) = focus.counter()
            && let Some(range) = range_of(focus, &counter)
        {
            let param = &mut focus.graph[counter.param];
            param.stamp = param.stamp.sharpened(Stamp::Range(range), focus.vm);
            spread(focus);
        }
    });
}

fn range_of(focus: &mut Focus, counter: &Counter) -> Option<Range> {
    let extent = focus.extent(counter, &focus.facts(), focus.is_hot())?;
    let (low, high) = if counter.direction > 0 { (extent.first, extent.last) } else { (extent.last, extent.first) };
    // The count takes one more step without overflow, so it stops short of the type's edge.
    let (full, offset) = (Range::full(counter.ty), i128::from(counter.offset));
    let room = Sum::constant(counter.step.as_constant().unwrap_or(counter.direction)).constant;
    let min = low.min(focus.graph).max(i128::from(full.min) - room.min(0)) - offset;
    let max = high.max(focus.graph).min(i128::from(full.max) - room.max(0)) - offset;
    Some(Range::new(min.try_into().ok()?, max.try_into().ok()?)).filter(|range| min <= max && range.is_within(full))
}

fn spread(focus: &mut Focus) {
    for block in focus.own_blocks() {
        for index in 0..focus.graph[block].nodes.len() {
            let value = focus.graph[block].nodes[index];
            let node = &focus.graph[value];
            if node.ty.is_integer() {
                let stamp =
                    node.stamp.sharpened(infer_stamp(focus.graph, focus.vm, node.op, node.ty, &node.args), focus.vm);
                focus.graph[value].stamp = stamp;
            }
        }
    }
}
