//! Makes two loops of a hot one that has an invariant branch, one for each outcome, with the branch before them.
//!
//! A string's coder and a receiver's class are typical. Each loop then has checks that hold in all its iterations. The
//! copies keep their branch, and simplification finds it decided. See Allen and Cocke, "A Catalogue of Optimizing
//! Transformations".

use super::focus::{Focus, Order, for_each_loop, loop_entry};
use super::hoist;
use crate::ir::{Block, Comparison, Graph, Node, ObjectStamp, Op, Type, Value};
use crate::passes::copy::Substitution;
use crate::passes::regions::{Region, find_escaping_values, seal};
use crate::passes::{Context, simplify, straighten};

const MAX_NODES: usize = 160;
const MIN_TRIPS: f32 = 12.0;
/// The branch must run in this share of the iterations.
const MIN_SHARE: f32 = 0.5;

struct Switch {
    preheader: Block,
    /// The block that ends with the branch.
    test: Block,
}

pub fn run(graph: &mut Graph, context: &Context) {
    let (mut switches, mut regions) = (Vec::new(), Vec::new());
    for_each_loop(graph, context, Order::Innermost, |focus| {
        if let Some(test) = invariant_test(focus) {
            switches.push(Switch { preheader: focus.preheader, test });
            regions.push(Region { blocks: focus.blocks.to_vec(), values: Vec::new() });
            focus.decide("loop split by an invariant test");
        }
    });
    if !regions.is_empty() {
        find_escaping_values(graph, &mut regions);
        seal(graph, &mut regions);
        switches.iter().zip(&regions).for_each(|(switch, region)| split(graph, switch, region));
        for pass in [simplify::run, straighten::run, hoist::run] {
            pass(graph, context);
            graph.apply_replacements();
        }
    }
}

/// Whether the loop is split if it has an invariant branch.
pub fn may_split(focus: &Focus) -> bool {
    let is_worthwhile = focus.is_hot() && focus.trips() >= MIN_TRIPS && focus.nodes().nth(MAX_NODES).is_none();
    let has_no_handler = || focus.blocks.iter().all(|&block| focus.graph.end(block).op.is_control());
    focus.loops[focus.id].is_innermost && is_worthwhile && has_no_handler()
}

fn invariant_test(focus: &Focus) -> Option<Block> {
    let graph = &*focus.graph;
    let is_invariant = |&block: &Block| {
        graph.end(block).op == Op::Branch
            && focus.is_invariant(graph.end(block).args[0])
            && graph[block].frequency >= graph[focus.header].frequency * MIN_SHARE
    };
    focus.blocks.iter().copied().find(is_invariant).filter(|_| may_split(focus))
}

fn split(graph: &mut Graph, &Switch { preheader, test }: &Switch, region: &Region) {
    let (header, branch, entry) = (region.blocks[0], graph.end(test).clone(), loop_entry(graph, preheader));
    let [yes, no] = [0, 1].map(|side| graph[graph[test].successors[side]].frequency);
    let shares = [yes, no].map(|side| (side / (yes + no)).max(1e-4));

    let (start, mut stand_ins) = (graph.add_block(graph[header].frequency * shares[1]), Substitution::default());
    for param in graph[header].params.clone() {
        stand_ins.set(param, graph.add_param_like(start, param));
    }
    let copies = stand_ins.copy_blocks(graph, &region.blocks, start);
    region.blocks.iter().for_each(|&block| graph[block].frequency *= shares[0]);

    let (initial, origin) = (graph.end(preheader).args.clone(), graph.end(preheader).origin);
    let entries = shares.map(|share| graph.add_block(graph[preheader].frequency * share));
    for (side, (header, test)) in [(header, test), (start, copies[&test])].into_iter().enumerate() {
        let (before, arm) = (entries[side], graph[test].successors[side]);
        graph[arm].frequency = graph[test].frequency;
        lift_refinement(graph, branch.args[0], side == 0, arm, before);
        entry.into_iter().for_each(|entry| _ = graph.append(before, graph[entry].clone()));
        graph.jump(before, header, &initial, origin);
    }
    graph.terminate(preheader, branch, &entries);
}

/// What the branch shows of an object now holds before the loop, so loads from the object can move there.
fn lift_refinement(graph: &mut Graph, condition: Value, holds: bool, arm: Block, before: Block) {
    let test = &graph[condition];
    let is_shown = |node: Value| match (test.op, holds) {
        (Op::HasClass(class), true) => graph.object(node).exact_class() == Some(class),
        (Op::Compare(Comparison::Equal), false) if graph.is_null(test.args[1]) => {
            graph.object(node) == ObjectStamp { non_null: true, ..graph.object(test.args[0]) }
        }
        _ => false,
    };
    // The builder has put it first, after its anchor.
    if let Some(&node) = graph[arm].nodes.iter().find(|&&node| graph[node].op != Op::Anchor)
        && (graph[node].op, graph[node].claim) == (Op::Refine, None)
        && test.args.first() == graph[node].args.first()
        && is_shown(node)
    {
        graph[node].args[1] = graph.append(before, Node::new(Op::Anchor, Type::Void, &[], test.origin));
    }
}
