//! Spells out the packing of lanes, and removes what ties a node to others than those it computes with.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashSet;

use crate::analysis::Cfg;
use crate::fold::Emitter;
use crate::ir::kernel::Lanes;
use crate::ir::{Access, Graph, LaneOp, Location, Node, Op, Range, Type, Value};
use crate::passes::{Context, dead_code};

/// Refinements and anchors go, and each use of a condition gets a copy of it. Returns the sums and differences of `int`s
/// that cannot overflow, which only the refinements showed.
pub fn run(graph: &mut Graph, context: &Context) -> FxHashSet<Value> {
    dead_code::run(graph, context);
    let cfg = Cfg::of(graph);
    let nodes: Vec<Value> = cfg.order().iter().flat_map(|&block| graph[block].nodes.clone()).collect();
    let exact = nodes.iter().copied().filter(|&node| cannot_overflow(graph, node)).collect();
    for &node in &nodes {
        if graph.subject(node).is_some() {
            graph.replace(node, graph.base(node));
        }
    }
    graph.apply_replacements();
    for &block in cfg.order() {
        for node in std::mem::take(&mut graph[block].nodes) {
            let mut emit = Emitter { origin: graph[node].origin, graph, vm: context.vm, block };
            match emit.graph[node].op {
                op if op.is_condition() || matches!(op, Op::Refine | Op::Anchor) => {}
                Op::Pack { class, .. } => pack(&mut emit, node, class),
                Op::Lanes(LaneOp::Unpack) => unpack(&mut emit, node),
                op => {
                    if let Op::Guard { .. } = op {
                        graph[node].args.truncate(1);
                        graph[node].ty = Type::Void;
                    }
                    copy_conditions(graph, node);
                    graph.place(block, node);
                }
            }
        }
        copy_conditions(graph, graph[block].end);
    }
    graph.apply_replacements();
    exact
}

fn cannot_overflow(graph: &Graph, node: Value) -> bool {
    let Node { op: Op::Binary(op), ty: Type::Int, ref args, .. } = graph[node] else { return false };
    let (a, b) = (graph.range(args[0]), graph.range(args[1]));
    match op {
        BinaryOp::Add => Range::new(a.min + b.min, a.max + b.max).is_within(Range::full(Type::Int)),
        BinaryOp::Sub => Range::new(a.min - b.max, a.max - b.min).is_within(Range::full(Type::Int)),
        _ => false,
    }
}

/// Appends them to the user's block.
fn copy_conditions(graph: &mut Graph, user: Value) {
    let block = graph[user].block.expect("it is in a block");
    if let Some(&condition) = graph[user].args.first().filter(|&&first| graph[first].op.is_condition()) {
        let copy = graph.nodes.push(Node { block: Some(block), ..graph[condition].clone() });
        copy_conditions(graph, copy);
        graph.place(block, copy);
        graph[user].args[0] = copy;
    }
}

/// The lanes as they lie in their array.
fn stored(ty: Type) -> Lanes {
    let lanes = ty.lanes().expect("only lanes are packed");
    if let Type::Mask(..) = ty { Lanes { ty: BasicType::Byte, ..lanes } } else { lanes }
}

fn pack(emit: &mut Emitter, node: Value, class: crate::vm::ClassId) {
    let value = emit.graph.resolve(emit.graph[node].args[0]);
    let (ty, lanes) = (emit.graph[value].ty, stored(emit.graph[value].ty));
    let (length, zero) = (emit.int(lanes.count as i32), emit.int(0));
    let element = emit.vm.class(class).element.expect("it is an array");
    (emit.graph[node].op, emit.graph[node].args) = (Op::NewArray { class, element }, [length][..].into());
    emit.graph.place(emit.block, node);
    let value = if let Type::Mask(..) = ty { emit.mask_to_bytes(value) } else { value };
    emit.node(Op::StoreLanes(Access::plain(lanes.ty, Location::Element)), Type::Void, &[node, zero, value]);
}

fn unpack(emit: &mut Emitter, node: Value) {
    let (ty, array, zero) = (emit.graph[node].ty, emit.graph[node].args[0], emit.int(0));
    let load = Op::LoadLanes(Access::plain(stored(ty).ty, Location::Element));
    let loaded = emit.node(load, Type::vector(stored(ty)), &[array, zero]);
    let value = if let Type::Mask(..) = ty { emit.mask_of_bytes(emit.lanes_of(node), loaded) } else { loaded };
    emit.graph.replace(node, value);
}
