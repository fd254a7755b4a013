//! Turns a branch that only chooses between values into selects, where the profile says that it goes both ways.
//!
//! A mispredicted branch costs as much as some forty instructions, and a select makes its result wait for both sides.
//! So a biased branch stays, unless it is a minimum or a maximum, which a loop may then vectorise. This is
//! if-conversion, as in Allen and others, "Conversion of Control Dependence to Data Dependence".

use classfile::BinaryOp;

use super::Context;
use super::straighten::absorb;
use crate::analysis::Cfg;
use crate::fold::Emitter;
use crate::ir::{Args, Block, Comparison, Function, Graph, Op, Value};

/// The rarer side must have this share.
const UNBIASED: f32 = 0.12;
/// Of both sides together, and the selects.
const MAX_INSTRUCTIONS: usize = 8;

pub fn run(graph: &mut Graph, context: &Context) {
    let cfg = Cfg::of(graph);
    // From the end, so that an inner choice has become a side of the outer one.
    for &block in cfg.order().iter().rev() {
        if let Some((sides, merge)) = diamond(graph, block)
            && sides.iter().flat_map(|&side| &graph[side].nodes).all(|&node| context.evidence(graph).may_rise(node))
        {
            convert(graph, context, block, sides, merge);
            if cfg.predecessors(merge).len() == 2 {
                absorb(graph, context, block, merge);
            }
        }
    }
}

fn diamond(graph: &Graph, block: Block) -> Option<([Block; 2], Block)> {
    let (end, sides) = (graph.end(block), <[Block; 2]>::try_from(&graph[block].successors[..]).ok()?);
    let target = |side: Block| (graph.end(side).op == Op::Jump).then(|| graph[side].successors[0]);
    let merge = target(sides[0]).filter(|&merge| end.op == Op::Branch && target(sides[1]) == Some(merge))?;
    let (condition, [yes, no]) = (&graph[graph.resolve(end.args[0])], sides.map(|side| &graph.end(side).args));
    let choices = yes.iter().zip(no).map(|(&yes, &no)| [graph.resolve(yes), graph.resolve(no)]);
    let choices: Vec<[Value; 2]> = choices.filter(|[yes, no]| yes != no).collect();
    let nodes = || sides.iter().flat_map(|&side| &graph[side].nodes).map(|&node| &graph[node]);
    let is_possible = matches!(condition.op, Op::Compare(_))
        && nodes().all(|node| is_cheap(node.op) && !node.ty.is_floating())
        && nodes().map(|node| cost(node.op)).sum::<usize>() + choices.len() <= MAX_INSTRUCTIONS
        // Cranelift would make a branch of it again.
        && choices.iter().all(|&[yes, _]| !graph[yes].ty.is_floating() && graph[yes].ty.lanes().is_none());
    let is_extreme = |choice: &[Value; 2]| {
        condition.op == Op::Compare(Comparison::Less) && choice.iter().all(|side| condition.args.contains(side))
    };
    let [first, second] = sides.map(|side| graph[side].frequency);
    let is_unbiased = first.min(second) >= (first + second) * UNBIASED;
    (is_possible && (is_unbiased || (nodes().count() == 0 && choices.iter().all(is_extreme)))).then_some((sides, merge))
}

fn is_cheap(op: Op) -> bool {
    match op {
        Op::Binary(op) => !matches!(op, BinaryOp::Div | BinaryOp::Rem),
        Op::Function(function) => matches!(function, Function::Negate | Function::Abs | Function::Min | Function::Max),
        _ => matches!(op, Op::Convert(_) | Op::Select | Op::Compare(_) | Op::Not),
    }
}

/// A product takes several cycles, which the result would then always wait for.
fn cost(op: Op) -> usize {
    if op == Op::Binary(BinaryOp::Mul) { 4 } else { 1 }
}

fn convert(graph: &mut Graph, context: &Context, block: Block, sides: [Block; 2], merge: Block) {
    for side in sides {
        std::mem::take(&mut graph[side].nodes).into_iter().for_each(|node| graph.place(block, node));
    }
    let (condition, origin) = (graph.resolve(graph.end(block).args[0]), graph.end(block).origin);
    let [yes, no] = sides.map(|side| graph.end(side).args.iter().map(|&arg| graph.resolve(arg)).collect::<Args>());
    let mut emit = Emitter { graph, vm: context.vm, block, origin };
    let args: Args = yes.into_iter().zip(no).map(|(yes, no)| emit.select(condition, yes, no)).collect();
    graph.jump(block, merge, &args, origin);
}
