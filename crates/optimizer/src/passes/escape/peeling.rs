//! Finds the loops that are better built with their first round peeled off.
//!
//! In `sum = sum.plus(x)` the first `sum` is often a real object, which no virtual one can merge with. After one round
//! it is a new object like all the later ones.

use crate::analysis::{Cfg, LoopData, Loops};
use crate::ir::{Graph, Op, Type, Value};
use crate::vm::Site;

const MAX_NODES: usize = 400;
/// Most nodes of the Vector API are yet to be removed.
const MAX_NODES_WITH_LANES: usize = 1600;
const MIN_TRIPS: f32 = 4.0;

/// Their headers.
pub fn loops_to_peel(graph: &Graph) -> Vec<Site> {
    if !graph.nodes.values().any(|node| node.op.makes_object()) {
        return Vec::new();
    }
    let cfg = Cfg::of(graph);
    let loops = Loops::of(&cfg);
    let has_lanes = graph.nodes.values().any(|node| node.op.is_on_lanes());
    let most_nodes = if has_lanes { MAX_NODES_WITH_LANES } else { MAX_NODES };
    let is_worth_it = |data: &&LoopData| {
        graph[data.header].frequency >= graph[data.preheader].frequency * MIN_TRIPS
            && data.blocks.iter().map(|&block| graph[block].nodes.len()).sum::<usize>() <= most_nodes
            && (0..graph[data.header].params.len()).any(|index| is_renewed(graph, &cfg, data, index))
    };
    let chosen = loops.iter().map(|(_, data)| data).filter(is_worth_it);
    chosen.map(|data| graph.site(graph.end(data.preheader).origin)).collect()
}

/// Whether a parameter starts as an old object, and then gets a new one in each round that seldom escapes.
fn is_renewed(graph: &Graph, cfg: &Cfg, data: &LoopData, index: usize) -> bool {
    let param = graph[data.header].params[index];
    let [first, next] = [data.preheader, data.latch].map(|from| graph.base(graph.end(from).args[index]));
    if graph[param].ty != Type::Reference || graph[first].op.makes_object() {
        return false;
    }
    let mut sources = vec![next];
    if let (Op::Param, Some(merge)) = (graph[next].op, graph[next].block)
        && let Some(index) = graph[merge].params.iter().position(|&other| other == next)
        && !cfg.predecessors(merge).is_empty()
    {
        sources = cfg.predecessors(merge).iter().map(|&from| graph.base(graph.end(from).args[index])).collect();
    }
    let is_carried = |arg: &Value| [param, next].iter().chain(&sources).any(|&value| value == graph.base(*arg));
    let escapes = |node: Value| match graph[node].op {
        Op::Store { .. } => graph[node].args.last().is_some_and(is_carried),
        op => op.is_call() && graph[node].args.iter().any(is_carried),
    };
    let mut usual = data.blocks.iter().filter(|&&block| graph[block].frequency * 2.0 >= graph[data.header].frequency);
    sources.iter().all(|&source| graph[source].op.makes_object())
        && !usual.any(|&block| graph.nodes_and_end(block).any(escapes))
}
