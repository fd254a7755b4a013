//! Finds the loads that serve only as `byte & 0xff` or `short & 0xffff`, which one instruction can do.

use classfile::{BasicType, BinaryOp};
use optimizer::analysis::Cfg;
use optimizer::ir::{Graph, Op, Value};
use regcode::MemoryOrder;
use rustc_hash::FxHashSet;

/// The load whose sign the node takes off, if it does that.
pub fn masked_load(graph: &Graph, node: Value) -> Option<Value> {
    let load = (graph[node].op == Op::Binary(BinaryOp::And)).then(|| graph.base(graph[node].args[0]))?;
    let Op::Load(access) = graph[load].op else { return None };
    let is_whole = matches!(
        (access.ty, graph.as_integer(graph[node].args[1])?),
        (BasicType::Byte, 0xff) | (BasicType::Short, 0xffff)
    );
    (is_whole && access.order == MemoryOrder::Plain).then_some(load)
}

pub fn find(graph: &Graph, cfg: &Cfg) -> FxHashSet<Value> {
    let nodes = || cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block));
    let mut loads: FxHashSet<Value> = nodes().filter_map(|node| masked_load(graph, node)).collect();
    if !loads.is_empty() {
        for used in nodes().filter(|&node| masked_load(graph, node).is_none()).flat_map(|node| graph.uses(node)) {
            if matches!(graph[graph.base(used)].op, Op::Load(_)) {
                loads.remove(&graph.base(used));
            }
        }
    }
    loads
}
