//! Removes the nodes and parameters that nothing with an effect depends on, by marking and sweeping.
//!
//! Code generation ignores an [`Op::LoopEntry`], so the last run drops them, and with them what only they kept alive.

use cranelift_entity::SecondaryMap;

use super::Context;
use crate::analysis::Cfg;
use crate::ir::{Graph, Op, State, Value};

/// For the end of the pipeline.
pub fn run(graph: &mut Graph, _: &Context) {
    sweep(graph, |op| op.is_removable() || op == Op::LoopEntry);
}

/// For as long as guards may move to a loop's entry.
pub fn run_early(graph: &mut Graph, _: &Context) {
    sweep(graph, Op::is_removable);
}

/// Keeps the nodes that are not `is_removable`, and all that they use.
pub fn sweep(graph: &mut Graph, is_removable: impl Fn(Op) -> bool) {
    let cfg = Cfg::of(graph);
    let mut live = SecondaryMap::<Value, bool>::with_capacity(graph.nodes.len());
    let mut seen_states = SecondaryMap::<State, bool>::with_capacity(graph.states.len());
    let nodes = cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block));
    let mut work: Vec<Value> =
        nodes.filter(|&node| !is_removable(graph[node].op) && graph[node].op != Op::Jump).collect();
    while let Some(value) = work.pop() {
        if std::mem::replace(&mut live[value], true) {
            continue;
        }
        let node = &graph[value];
        work.extend(&node.args);
        let mut next = node.state;
        while let Some(state) = next.filter(|&state| !std::mem::replace(&mut seen_states[state], true)) {
            work.extend(graph[state].values());
            next = graph[state].caller;
        }
        if let (Op::Param, Some(block)) = (node.op, node.block)
            && let Some(index) = graph[block].params.iter().position(|&param| param == value)
        {
            work.extend(cfg.predecessors(block).iter().map(|&from| graph.end(from).args[index]));
        }
    }
    for &block in cfg.order() {
        graph[block].nodes.retain(|&node| live[node]);
        if block != Graph::START {
            graph.retain_params(block, cfg.predecessors(block), |param| live[param]);
        }
    }
}
