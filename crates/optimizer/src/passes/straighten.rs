//! Joins each block to its predecessor, if that is its only one and jumps to it.

use super::Context;
use crate::analysis::Cfg;
use crate::fold::Emitter;
use crate::ir::{Args, Block, Graph, Op};

pub fn run(graph: &mut Graph, context: &Context) {
    let cfg = Cfg::of(graph);
    // From the end, so that a block has its final form before it is absorbed.
    for &block in cfg.order().iter().rev() {
        if let &[from] = cfg.predecessors(block)
            && graph.end(from).op == Op::Jump
        {
            absorb(graph, context, from, block);
        }
    }
}

pub fn absorb(graph: &mut Graph, context: &Context, from: Block, block: Block) {
    let args: Args = graph.end(from).args.clone();
    for (param, arg) in std::mem::take(&mut graph[block].params).into_iter().zip(args) {
        Emitter { origin: graph[param].origin, graph, vm: context.vm, block: from }.replace(param, arg);
    }
    for node in std::mem::take(&mut graph[block].nodes) {
        graph.place(from, node);
    }
    graph.move_moments(block, from);
    let end = graph[block].end;
    graph[end].block = Some(from);
    (graph[from].end, graph[from].successors) = (end, std::mem::take(&mut graph[block].successors));
}
