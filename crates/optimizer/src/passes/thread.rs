//! Sends a path straight on where it would merge with others only to be told apart again.
//!
//! An inlined method returns -1 or null on one path, and its caller tests for just that. The path gets its own copy of
//! the test, which folds. A loop that ends that way then has a plain exit, and an object that was merged with null no
//! longer is. A pattern switch goes straight from its type tests to its cases. This is jump threading, after Mueller
//! and Whalley, "Avoiding Conditional Branches by Code Replication".

use cranelift_entity::SecondaryMap;

use super::copy::Substitution;
use super::regions::{Region, is_repeatable, seal};
use super::{Context, simplify, straighten};
use crate::analysis::Cfg;
use crate::fold::{Emitter, truth};
use crate::ir::{Args, Block, Graph, Op};

const MAX_NODES: usize = 6;

pub fn run(graph: &mut Graph, context: &Context) {
    let cfg = Cfg::of(graph);
    let (mut regions, mut paths, mut is_chosen) = (Vec::new(), Vec::new(), SecondaryMap::<Block, bool>::new());
    for &block in cfg.order() {
        let data = &graph[block];
        let is_small_test = !data.params.is_empty()
            && matches!(graph.end(block).op, Op::Branch | Op::Switch(_))
            && data.nodes.len() <= MAX_NODES
            && data.nodes.iter().all(|&node| is_repeatable(graph[node].op));
        if is_small_test && cfg.latch(block).is_none() && cfg.dominator(block).is_some_and(|above| !is_chosen[above]) {
            for &from in cfg.predecessors(block) {
                if let Some(taken) = outcome(graph, context, from, block) {
                    paths.push((from, block, taken));
                    is_chosen[block] = true;
                }
            }
            regions.extend(is_chosen[block].then(|| Region::of_block(graph, block)));
        }
    }
    if !regions.is_empty() {
        seal(graph, &mut regions);
        paths.into_iter().for_each(|(from, block, taken)| bypass(graph, from, block, taken));
        simplify::run(graph, context);
        graph.apply_replacements();
        straighten::run(graph, context);
    }
}

/// The number of the successor that the block goes on to when it is reached from this predecessor.
fn outcome(graph: &mut Graph, context: &Context, from: Block, block: Block) -> Option<usize> {
    let (end, incoming) = (graph.end(block), Substitution::of(&graph[block].params, &graph.end(from).args));
    if let Op::Switch(cases) = end.op {
        return graph.case_taken(cases, incoming.get(graph, end.args[0]));
    }
    let test = &graph[end.args[0]];
    let (op, ty, origin) = (test.op, test.ty, test.origin);
    let args: Args = test.args.iter().map(|&arg| incoming.get(graph, arg)).collect();
    if args == test.args || args.iter().any(|&arg| graph[arg].block == Some(block)) {
        return None;
    }
    let folded = Emitter { graph, vm: context.vm, block: from, origin }.simpler(op, ty, &args)?;
    truth(graph, folded).map(|holds| usize::from(!holds))
}

fn bypass(graph: &mut Graph, from: Block, block: Block, taken: usize) {
    let (edge, frequency) = (graph[block].successors[taken], graph[from].frequency);
    let mut stand_ins = Substitution::of(&graph[block].params, &graph.end(from).args);
    graph[block].nodes.clone().into_iter().for_each(|node| _ = stand_ins.copy(graph, node, from));
    stand_ins.copy_end(graph, edge, from, &[graph[edge].successors[0]]);
    for lighter in [block, edge] {
        graph[lighter].frequency = (graph[lighter].frequency - frequency).max(graph[lighter].frequency * 0.01);
    }
}
