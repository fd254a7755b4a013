//! Turns `while (c) body` into `if (c) do body while (c)`.
//!
//! An iteration then takes one branch, and the preheader runs only if the body does, which is what lets checks and
//! loads move there. This is loop inversion, as in Muchnick, "Advanced Compiler Design and Implementation", 18.5.
//!
//! The header's values now have two definitions. Every use lies below one of the header's children in the dominator
//! tree, so each child gets stand-ins for them, and one walk rewrites the uses of all the rotated loops.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::copy::Substitution;
use super::focus::{Focus, Order, for_each_loop, loop_entry};
use super::hoist;
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Node, Op, Reason, Type, Value};
use crate::passes::Context;

const MAX_HEADER_NODES: usize = 24;

struct Rotation {
    preheader: Block,
    header: Block,
    latch: Block,
    /// Which of the header's two successors is in the loop.
    inside: usize,
    /// The header's values that its children get as parameters. They compute the others again.
    passed: Vec<Value>,
}

pub fn run(graph: &mut Graph, context: &Context) {
    expose_exits(graph, context);
    let mut rotations = Vec::new();
    for_each_loop(graph, context, Order::InnerFirst, |focus| rotations.extend(plan(focus)));
    if !rotations.is_empty() {
        graph.apply_replacements();
        give_stand_ins(graph, &rotations);
        rotations.iter().for_each(|rotation| rotate(graph, rotation));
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
    let end = graph[block].end;
    (graph[rest].end, graph[rest].successors) = (end, graph[block].successors.clone());
    graph[end].block = Some(rest);
    let successors = if expected { [rest, exit] } else { [exit, rest] };
    graph.terminate(block, Node::new(Op::Branch, Type::Void, &node.args, node.origin), &successors);
    graph.terminate(exit, Node { op: Op::Deoptimize(reason), args: SmallVec::new(), ..node }, &[]);
}

fn plan(focus: &Focus) -> Option<Rotation> {
    let (graph, Focus { preheader, header, latch, .. }) = (&*focus.graph, focus);
    let data = &graph[*header];
    let is_repeatable = |&node: &Value| {
        let op = graph[node].op;
        op.is_pure() || matches!(op, Op::Load(_) | Op::Guard { .. } | Op::Anchor)
    };
    let outside = data.successors.iter().position(|&to| !focus.contains(to))?;
    let is_simple = graph.end(*header).op == Op::Branch
        && data.nodes.len() <= MAX_HEADER_NODES
        && data.nodes.iter().all(is_repeatable);
    let is_rotated = focus.counter().is_some() || focus.bottom_test() == Some(*header);
    (is_simple && !is_rotated).then(|| {
        let passed = data.params.iter().chain(&data.nodes).copied().filter(|&value| is_passed(graph[value].op));
        Rotation {
            preheader: *preheader,
            header: *header,
            latch: *latch,
            inside: 1 - outside,
            passed: passed.collect(),
        }
    })
}

/// Cheap arithmetic is repeated, which keeps an index a function of the counter.
fn is_passed(op: Op) -> bool {
    use classfile::BinaryOp::{Div, Rem};
    matches!(op, Op::Param | Op::Load(_) | Op::Function(_) | Op::Binary(Div | Rem))
}

fn give_stand_ins(graph: &mut Graph, rotations: &[Rotation]) {
    let cfg = Cfg::of(graph);
    let mut by_header = SecondaryMap::<Block, Option<&Rotation>>::new();
    rotations.iter().for_each(|rotation| by_header[rotation.header] = Some(rotation));
    let parent = |block| cfg.dominator(block).and_then(|above| by_header[above]);
    // A child that joins several exits receives whatever stands for the values on each way there.
    for (&block, rotation) in cfg.order().iter().filter_map(|block| Some((block, parent(*block)?))) {
        for &from in cfg.predecessors(block).iter().filter(|&&from| from != rotation.header) {
            let end = graph[from].end;
            graph[end].args.extend_from_slice(&rotation.passed);
        }
    }
    let mut stand_ins = Substitution::default();
    for &block in cfg.order() {
        let own: Vec<Value> = graph.nodes_and_end(block).collect();
        if let Some(rotation) = parent(block) {
            let nodes = std::mem::take(&mut graph[block].nodes);
            define_stand_ins(graph, rotation.header, block, &mut stand_ins);
            graph[block].nodes.extend(nodes);
        }
        own.into_iter().for_each(|node| stand_ins.rewrite(graph, node));
    }
}

fn define_stand_ins(graph: &mut Graph, header: Block, child: Block, stand_ins: &mut Substitution) {
    stand_ins.forget_states();
    let anchor = graph.append(child, Node::new(Op::Anchor, Type::Void, &[], graph.end(header).origin));
    for value in [graph[header].params.clone(), graph[header].nodes.clone()].concat() {
        let node = graph[value].clone();
        let stand_in = match node.op {
            op if is_passed(op) => {
                let param = graph.add_param(child, node.ty, node.stamp, node.origin);
                graph[param].name = node.name;
                param
            }
            _ if node.ty == Type::Void => anchor,
            Op::Guard { .. } => {
                let args = [stand_ins.get(graph, node.args[1]), anchor][..].into();
                graph.append(child, Node { op: Op::Refine, args, state: None, ..node })
            }
            _ => stand_ins.copy(graph, value, child),
        };
        stand_ins.set(value, stand_in);
    }
}

fn rotate(graph: &mut Graph, &Rotation { preheader, header, latch, inside, ref passed }: &Rotation) {
    let (targets, origin) = (graph[header].successors.clone(), graph.end(latch).origin);
    let [entries, bodies, exits] =
        [preheader, targets[inside], targets[1 - inside]].map(|block| graph[block].frequency);
    // The profile has only the mean of the trip counts. Take them to be a Poisson distribution.
    let entered = entries * (1.0 - (-bodies / entries).exp()).min(0.99);
    let skipped = entries - entered;
    let mut edges = |stays: f32, leaves: f32| {
        let frequencies = if inside == 0 { [stays, leaves] } else { [leaves, stays] };
        frequencies.map(|frequency| graph.add_block(frequency.max(f32::MIN_POSITIVE)))
    };
    let first_edges = edges(entered, skipped);
    let later_edges = edges((bodies - entered).max(bodies * 0.01), (exits - skipped).max(exits * 0.01));

    let mut first = Substitution::of(&graph[header].params, &graph.end(preheader).args);
    let entry = loop_entry(graph, preheader);
    graph[header].nodes.clone().into_iter().for_each(|node| _ = first.copy(graph, node, preheader));
    first.copy_end(graph, header, preheader, &first_edges);
    let first_values: Vec<Value> = passed.iter().map(|&value| first.get(graph, value)).collect();
    for (edges, values) in [(first_edges, &first_values), (later_edges, passed)] {
        edges.into_iter().zip(&targets).for_each(|(edge, &target)| graph.jump(edge, target, values, origin));
    }
    graph[header].successors = later_edges[..].into();
    graph[header].frequency = graph[latch].frequency;

    let poll = graph[latch].nodes.iter().copied().rfind(|&node| graph[node].op == Op::Poll);
    for (node, from, to) in [(entry, preheader, first_edges[inside]), (poll, latch, later_edges[inside])] {
        if let Some(node) = node {
            graph[from].nodes.retain(|&other| other != node);
            graph.place(to, node);
        }
    }
}
