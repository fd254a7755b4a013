//! Prepares blocks for being copied, by making all that leaves them pass through block parameters.
//!
//! A copy gives the values of a region a second definition. Every use outside lies below one of the region's children
//! in the dominator tree, so each child gets stand-ins for them. One walk rewrites the uses for any number of regions.
//! For a loop, the result is what compilers call loop-closed SSA form.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::copy::Substitution;
use crate::analysis::Cfg;
use crate::ir::{Args, Block, Graph, Node, Op, Type, Value};

/// It is entered at its first block, whose dominator is in no other region.
pub struct Region {
    pub blocks: Vec<Block>,
    /// What may be used outside, in the order of definition.
    pub values: Vec<(Value, StandIn)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Passed,
    /// Made anew from the stand-ins of its arguments. That is the only way for a condition or a witness.
    Repeated,
}

impl Region {
    /// Which of `regions` each block is in.
    pub fn numbers(regions: &[Region]) -> SecondaryMap<Block, Option<usize>> {
        let mut region_of = SecondaryMap::<Block, Option<usize>>::new();
        for (number, region) in regions.iter().enumerate() {
            region.blocks.iter().for_each(|&block| region_of[block] = Some(number));
        }
        region_of
    }

    /// A block that ends in a branch. Its cheap arithmetic is repeated, which keeps an index a function of its counter.
    pub fn of_block(graph: &Graph, block: Block) -> Region {
        use classfile::BinaryOp::{Div, Rem};
        let stand_in = |&value: &Value| match graph[value].op {
            Op::Param | Op::Load(_) | Op::Function(_) | Op::Binary(Div | Rem) => (value, StandIn::Passed),
            _ => (value, StandIn::Repeated),
        };
        Region {
            blocks: vec![block],
            values: graph[block].params.iter().chain(&graph[block].nodes).map(stand_in).collect(),
        }
    }
}

/// Whether [`Region::of_block`] can deal with a node, and running it twice does no harm.
pub fn is_repeatable(op: Op) -> bool {
    op.is_pure() || matches!(op, Op::Load(_) | Op::Guard { .. } | Op::Anchor)
}

/// Gives each region the values that are used outside it.
pub fn find_escaping_values(graph: &Graph, regions: &mut [Region]) {
    let region_of = Region::numbers(regions);
    let mut escapes = SecondaryMap::<Value, bool>::with_capacity(graph.nodes.len());
    for &block in Cfg::of(graph).order().iter().rev() {
        for node in graph.nodes_and_end(block).rev() {
            let is_repeated = escapes[node] && (graph[node].ty == Type::Bool || graph[node].op == Op::Refine);
            if let Some(subject) = graph.subject(node) {
                escapes[subject] |= escapes[node];
            }
            for used in graph.uses(node) {
                escapes[used] |=
                    is_repeated || graph[used].block.is_some_and(|home| region_of[home] != region_of[block]);
            }
        }
    }
    for region in regions {
        let values = region.blocks.iter().flat_map(|&block| graph[block].params.iter().chain(&graph[block].nodes));
        let stand_in = |&value: &Value| match graph[value].ty {
            Type::Void | Type::Bool => (value, StandIn::Repeated),
            _ if graph.subject(value).is_some() => (value, StandIn::Repeated),
            _ => (value, StandIn::Passed),
        };
        region.values = values.filter(|&&value| escapes[value]).map(stand_in).collect();
    }
}

/// Puts a block on each edge that leaves a region, and adds it to the region. Only its jump takes values out.
pub fn seal(graph: &mut Graph, regions: &mut [Region]) {
    let cfg = Cfg::of(graph);
    let region_of = Region::numbers(regions);
    let mut children = SecondaryMap::<Block, Option<Vec<(Value, StandIn)>>>::new();
    for &block in cfg.order().iter().filter(|&&block| region_of[block].is_none()) {
        let Some((above, number)) = cfg.dominator(block).and_then(|above| Some((above, region_of[above]?))) else {
            continue;
        };
        let mut values = regions[number].values.clone();
        values.retain(|&(value, _)| graph[value].block.is_some_and(|home| cfg.dominates(home, above)));
        let passed: Args = values.iter().filter(|value| value.1 == StandIn::Passed).map(|value| value.0).collect();
        for &from in cfg.predecessors(block) {
            let end = graph[from].end;
            if region_of[from] == Some(number) {
                let edge = graph.add_block(graph[block].frequency);
                graph.jump(edge, block, &passed, graph[end].origin);
                graph[from].successors.iter_mut().filter(|to| **to == block).for_each(|to| *to = edge);
                regions[number].blocks.push(edge);
            } else {
                // The walk below makes these whatever stands for them there.
                graph[end].args.extend_from_slice(&passed);
            }
        }
        children[block] = Some(values);
    }

    let mut stand_ins = Substitution::default();
    for &block in cfg.order() {
        let own: SmallVec<[Value; 16]> = graph.nodes_and_end(block).collect();
        if let Some(values) = &children[block] {
            let nodes = std::mem::take(&mut graph[block].nodes);
            define_stand_ins(graph, values, block, &mut stand_ins);
            graph[block].nodes.extend(nodes);
        } else if let Some(number) = region_of[block] {
            regions[number].values.iter().for_each(|&(value, _)| stand_ins.set(value, value));
            stand_ins.forget_states();
        }
        own.into_iter().for_each(|node| stand_ins.rewrite(graph, node));
        for moment in graph.moments.remove(&block).into_iter().flatten() {
            // A value with no stand-in will not be the one that every path here has computed.
            let is_here = |home: Block| region_of[home].is_none() || region_of[home] == region_of[block];
            let mut moment = stand_ins.moment(graph, &moment);
            moment.registers.retain(|&(_, value)| graph[value].block.is_none_or(is_here));
            graph.add_moments(block, vec![moment]);
        }
    }
}

fn define_stand_ins(graph: &mut Graph, values: &[(Value, StandIn)], child: Block, stand_ins: &mut Substitution) {
    stand_ins.forget_states();
    let anchor = graph.append(child, Node::new(Op::Anchor, Type::Void, &[], graph.end(child).origin));
    for &(value, kind) in values {
        let node = graph[value].clone();
        let stand_in = match node.op {
            _ if kind == StandIn::Passed => graph.add_param_like(child, value),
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
