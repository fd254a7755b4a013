//! Which of the values that may be virtual objects are live at each merge. A dead object is not worth merging, and
//! one that only a parameter names may be merged with another.

use cranelift_entity::SecondaryMap;

use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Op, Type, Value};

/// Base values only, without the block's own parameters.
pub fn at_merges(graph: &Graph, cfg: &Cfg) -> SecondaryMap<Block, Vec<Value>> {
    let mut live = SecondaryMap::<Block, Vec<Value>>::new();
    let mut marks = SecondaryMap::<Block, Option<Value>>::with_capacity(graph.blocks.len());
    let mut work = Vec::new();
    for (value, block) in distant_uses(graph, cfg) {
        work.push(block);
        while let Some(block) = work.pop() {
            if graph[value].block != Some(block) && marks[block].replace(value) != Some(value) {
                let predecessors = cfg.predecessors(block);
                if predecessors.len() > 1 || !graph[block].params.is_empty() {
                    live[block].push(value);
                }
                work.extend(predecessors);
            }
        }
    }
    live
}

/// Each such value with the other blocks that use it, sorted.
fn distant_uses(graph: &Graph, cfg: &Cfg) -> Vec<(Value, Block)> {
    let mut bases = SecondaryMap::<Value, Option<Value>>::with_capacity(graph.nodes.len());
    let mut uses = Vec::new();
    for &block in cfg.order() {
        let mut last_state = None;
        for value in graph[block].params.iter().copied().chain(graph.nodes_and_end(block)) {
            let node = &graph[value];
            let state = node.state.filter(|&state| last_state.replace(state) != Some(state));
            let args = if node.op == Op::Refine { &node.args[..1] } else { &node.args };
            let used = args.iter().copied().chain(graph.frames(state).flat_map(|frame| frame.values()));
            let distant = used.filter_map(|used| bases[used]).filter(|&base| graph[base].block != Some(block));
            uses.extend(distant.map(|base| (base, block)));
            bases[value] = match node.op {
                _ if node.ty != Type::Reference => None,
                Op::Param => (block != Graph::START).then_some(value),
                Op::Load(_) | Op::Atomic(..) => node.args.first().and_then(|&holder| bases[holder]).map(|_| value),
                op if op.makes_object() => Some(value),
                _ => graph.subject(value).and_then(|subject| bases[subject]),
            };
        }
    }
    uses.sort_unstable();
    uses.dedup();
    uses
}
