//! Moves the range check of a masked index, as in `table[x & mask]` or `table[x >>> 24]`, out of any hot loop.
//!
//! Whatever `x` is, such an index is at most an invariant bound, and one guard before the loop compares that with the
//! length. It is [predication](super::predicate) that needs no counter, and it fails and recovers in the same way.

use classfile::BinaryOp;

use super::focus::{Focus, Order, for_each_loop};
use super::predicate::{discharge, is_typical};
use crate::ir::{Comparison, Graph, Op, Reason, Type, Value};
use crate::passes::Context;

/// A table is seldom as large as a wider shifted field could make its index.
const MAX_SHIFTED: i64 = 255;

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::InnerFirst, |focus| {
        let blocks = focus.own_blocks().into_iter().filter(|&block| focus.is_hot() && is_typical(focus, block));
        let mut guards: Vec<Value> = blocks.flat_map(|block| focus.graph[block].nodes.clone()).collect();
        guards.retain(|&node| cover(focus, node).is_some());
        discharge(focus, &guards);
    });
}

fn cover(focus: &mut Focus, guard: Value) -> Option<()> {
    let graph = &*focus.graph;
    let Op::Guard { expected: true, reason: Reason::BoundsCheck } = graph[guard].op else { return None };
    let condition = &graph[graph.resolve(graph[guard].args[0])];
    let (Op::Compare(Comparison::Below), &[index, length]) = (condition.op, &condition.args[..]) else { return None };
    let (index, origin) = (graph.base(index), focus.blame(guard));
    if !focus.is_invariant(length) || !focus.may_assume(origin, Reason::LoopPredicate) {
        return None;
    }
    let range = graph.range(index);
    let most = match graph[index].op {
        Op::Binary(BinaryOp::And) => graph[index].args.iter().copied().find(|&mask| focus.is_invariant(mask))?,
        Op::Binary(BinaryOp::Ushr) if range.min >= 0 && range.max <= MAX_SHIFTED => {
            focus.graph.integer(Type::Int, range.max)
        }
        _ => return None,
    };
    let fits = focus.emit().compare(Comparison::Below, most, length);
    focus.assume(fits, true, origin, Reason::LoopPredicate);
    Some(())
}
