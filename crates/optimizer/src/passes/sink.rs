//! Computes pure values no earlier than they are needed: after a loop, in a rare branch, or at the end of a block.
//!
//! This is the late schedule of Click, "Global Code Motion, Global Value Numbering". Within a block it delays only the
//! steps of counters and their like. A counter's old and new values then never live together, and need one register.

use classfile::{BasicType, BinaryOp};
use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Loops};
use crate::ir::{Args, Block, Graph, Op, Value};
use crate::passes::Context;

/// A value moves only to a block that runs at most this share as often, as its operands then live longer.
const WORTHWHILE_SHARE: f32 = 0.5;

pub fn run(graph: &mut Graph, _: &Context) {
    let cfg = Cfg::of(graph);
    let loops = Loops::of(&cfg);
    // The block that dominates all of a value's uses.
    let mut needed = SecondaryMap::<Value, Option<Block>>::with_capacity(graph.nodes.len());
    let mut arrivals = SecondaryMap::<Block, Vec<Value>>::new();
    for &block in cfg.order().iter().rev() {
        for value in graph.nodes_and_end(block).rev().collect::<Vec<_>>() {
            let op = graph[value].op;
            let latest = needed[value].filter(|&latest| latest != block && op.is_pure() && !op.is_safepoint());
            let home = match latest {
                // Neither is any code where it stands.
                Some(latest) if op.is_condition() || op == Op::Refine => latest,
                Some(latest) if is_delayed(graph, value) && is_same_round(&loops, block, latest) => latest,
                Some(latest) => best_block(graph, &cfg, &loops, block, latest),
                None => block,
            };
            if home != block {
                graph[value].block = Some(home);
                arrivals[home].push(value);
            }
            for used in graph.uses(value).filter(|&used| graph[used].op.is_pure()) {
                needed[used] = Some(needed[used].map_or(home, |other| cfg.common_dominator(other, home)));
            }
        }
    }
    let mut is_waiting = SecondaryMap::with_capacity(graph.nodes.len());
    for &block in cfg.order() {
        let mut nodes = std::mem::take(&mut graph[block].nodes);
        nodes.retain(|&node| graph[node].block == Some(block));
        let top = usize::from(nodes.first().is_some_and(|&first| graph[first].op == Op::Caught));
        nodes.splice(top..top, arrivals[block].iter().rev().copied());
        graph[block].nodes =
            if loops.innermost(block).is_some() { delay(graph, nodes, &mut is_waiting) } else { nodes };
    }
}

/// Whether two blocks are in one loop, and the second can take code: a latch with none is no jump at all.
fn is_same_round(loops: &Loops, home: Block, latest: Block) -> bool {
    loops.innermost(home).is_some_and(|id| loops.innermost(latest) == Some(id) && loops[id].latch != latest)
}

fn best_block(graph: &Graph, cfg: &Cfg, loops: &Loops, home: Block, latest: Block) -> Block {
    let below = std::iter::successors(Some(latest), |&block| cfg.dominator(block)).take_while(|&block| block != home);
    let is_fit = |&block: &Block| {
        let is_outside = |id| loops.contains(id, home) && loops[id].latch != block;
        graph[block].frequency <= graph[home].frequency * WORTHWHILE_SHARE
            && loops.innermost(block).is_none_or(is_outside)
    };
    below.filter(is_fit).min_by(|&a, &b| graph[a].frequency.total_cmp(&graph[b].frequency)).unwrap_or(home)
}

fn is_delayed(graph: &Graph, value: Value) -> bool {
    let node = &graph[value];
    let is_outside = |value: Value| graph[value].block != node.block;
    match node.op {
        Op::Binary(BinaryOp::Add) => {
            node.ty.is_integer() && graph[node.args[0]].op == Op::Param && is_outside(node.args[1])
        }
        Op::Convert(BasicType::Int) => graph[node.args[0]].ty.is_integer(),
        op => op.is_condition() || op == Op::Refine,
    }
}

fn delay(graph: &Graph, nodes: Vec<Value>, is_waiting: &mut SecondaryMap<Value, bool>) -> Vec<Value> {
    let mut order = Vec::with_capacity(nodes.len());
    for &node in &nodes {
        is_waiting[node] = true;
        if !is_delayed(graph, node) {
            schedule(graph, node, is_waiting, &mut order);
        }
    }
    nodes.into_iter().for_each(|node| schedule(graph, node, is_waiting, &mut order));
    order
}

fn schedule(graph: &Graph, node: Value, is_waiting: &mut SecondaryMap<Value, bool>, order: &mut Vec<Value>) {
    if std::mem::take(&mut is_waiting[node]) {
        let first: Args = graph.uses(node).filter(|&used| is_waiting[used]).collect();
        first.into_iter().for_each(|used| schedule(graph, used, is_waiting, order));
        order.push(node);
    }
}
