//! Turns `while (c) body` into `if (c) do body while (c)`.
//!
//! An iteration then takes one branch, and the preheader runs only if the body does, which is what lets checks and
//! loads move there. This is loop inversion, as in Muchnick, "Advanced Compiler Design and Implementation", 18.5.

use smallvec::SmallVec;

use super::focus::{Focus, Order, for_each_loop, loop_entry};
use super::hoist;
use crate::ir::{Block, Graph, Node, Op, Reason, Type, Value};
use crate::passes::Context;
use crate::passes::copy::Substitution;
use crate::passes::regions::{Region, is_repeatable, seal};

const MAX_HEADER_NODES: usize = 24;

struct Rotation {
    preheader: Block,
    header: Block,
    latch: Block,
    /// Which of the header's two successors is in the loop.
    inside: usize,
}

pub fn run(graph: &mut Graph, context: &Context) {
    expose_exits(graph, context);
    let mut rotations = Vec::new();
    for_each_loop(graph, context, Order::InnerFirst, |focus| rotations.extend(plan(focus)));
    if !rotations.is_empty() {
        graph.apply_replacements();
        let mut regions: Vec<_> = rotations.iter().map(|rotation| Region::of_block(graph, rotation.header)).collect();
        seal(graph, &mut regions);
        rotations.iter().zip(&regions).for_each(|(rotation, region)| rotate(graph, rotation, region));
    }
}

/// A loop that has never ended has a guard where its test should be. This makes that a branch again.
fn expose_exits(graph: &mut Graph, context: &Context) {
    let mut exits = Vec::new();
    for_each_loop(graph, context, Order::InnerFirst, |focus| {
        hoist::from_header(focus);
        let graph = &*focus.graph;
        let is_test = |&node: &Value| match graph[node].op {
            Op::Guard { expected, reason: Reason::UntakenBranch } => {
                graph[node].origin.scope == focus.origin().scope
                    && focus.counter_of(graph[node].args[0], expected).is_some()
            }
            _ => false,
        };
        let end = graph.end(focus.header);
        let is_counted = end.op == Op::Branch
            && (graph[focus.header].successors.iter().zip([false, true]))
                .any(|(&to, goes_on)| !focus.contains(to) && focus.counter_of(end.args[0], goes_on).is_some());
        if !is_counted && focus.counter().is_none() {
            let first = graph[focus.header].nodes.iter().take_while(|&&node| !graph[node].op.has_side_effect());
            let last = graph[focus.latch].nodes.iter().rev().find(|&&node| graph[node].op != Op::Poll);
            exits.extend(first.chain(last).copied().find(is_test));
        }
    });
    exits.into_iter().for_each(|guard| branch_instead(graph, guard));
}

fn branch_instead(graph: &mut Graph, guard: Value) {
    let node = graph[guard].clone();
    let (Op::Guard { expected, reason }, Some(block)) = (node.op, node.block) else { return };
    let Some(at) = graph[block].nodes.iter().position(|&other| other == guard) else { return };
    let frequency = graph[block].frequency;
    let (rest, exit) = (graph.add_block(frequency), graph.add_block(frequency * 1e-4));
    (graph[guard].op, graph[guard].args, graph[guard].state) = (Op::Anchor, SmallVec::new(), None);
    graph[block].nodes.split_off(at).into_iter().for_each(|node| graph.place(rest, node));
    graph.split_moments(block, rest);
    let end = graph[block].end;
    (graph[rest].end, graph[rest].successors) = (end, graph[block].successors.clone());
    graph[end].block = Some(rest);
    let successors = if expected { [rest, exit] } else { [exit, rest] };
    graph.terminate(block, Node::new(Op::Branch, Type::Void, &node.args, node.origin), &successors);
    graph.terminate(exit, Node { op: Op::Deoptimize(reason), args: SmallVec::new(), ..node }, &[]);
}

fn plan(focus: &Focus) -> Option<Rotation> {
    let (graph, &Focus { preheader, header, latch, .. }) = (&*focus.graph, focus);
    let outside = graph[header].successors.iter().position(|&to| !focus.contains(to))?;
    let is_simple = graph.end(header).op == Op::Branch
        && graph[header].nodes.len() <= MAX_HEADER_NODES
        && graph[header].nodes.iter().all(|&node| is_repeatable(graph[node].op));
    let is_rotated = focus.counter().is_some() || focus.bottom_test() == Some(header);
    (is_simple && !is_rotated).then(|| Rotation { preheader, header, latch, inside: 1 - outside })
}

fn rotate(graph: &mut Graph, &Rotation { preheader, header, latch, inside }: &Rotation, region: &Region) {
    let entry = loop_entry(graph, preheader);
    let mut first = Substitution::of(&graph[header].params, &graph.end(preheader).args);
    first.copy_blocks(graph, &region.blocks, preheader);
    let [first_edges, later_edges] = [preheader, header].map(|block| graph[block].successors.clone());

    // The profile has only the mean of the trip counts. Take them to be a Poisson distribution.
    let (entries, bodies) = (graph[preheader].frequency, graph[later_edges[inside]].frequency);
    let entered = entries * (1.0 - (-bodies / entries).exp()).min(0.99);
    for (side, frequency) in [(inside, entered), (1 - inside, entries - entered)] {
        let total = graph[later_edges[side]].frequency;
        graph[first_edges[side]].frequency = frequency.max(f32::MIN_POSITIVE);
        graph[later_edges[side]].frequency = (total - frequency).max(total * 0.01);
    }
    graph[header].frequency = graph[latch].frequency;

    let poll = graph[latch].nodes.iter().copied().rfind(|&node| graph[node].op == Op::Poll);
    for (node, from, to) in [(entry, preheader, first_edges[inside]), (poll, latch, later_edges[inside])] {
        if let Some(node) = node {
            graph[from].nodes.retain(|&other| other != node);
            graph.place(to, node);
        }
    }
}
