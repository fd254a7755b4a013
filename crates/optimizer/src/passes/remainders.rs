//! Computes a remainder from the quotient, where a block needs both: `x % 10` and `x / 10` then divide once.

use classfile::BinaryOp;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::{Cfg, infer_stamp};
use crate::fold::Emitter;
use crate::ir::{Graph, Op, Value};

/// Bounds the search for a pair, which is quadratic.
const MAX_QUOTIENTS: usize = 16;

pub fn run(graph: &mut Graph, context: &Context) {
    for &block in Cfg::of(graph).order() {
        let quotients =
            graph[block].nodes.iter().copied().filter(|&node| operands(graph, node, BinaryOp::Div).is_some());
        let quotients: SmallVec<[Value; 4]> = quotients.take(MAX_QUOTIENTS).collect();
        if quotients.is_empty() {
            continue;
        }
        let mut placed = SmallVec::<[Value; 4]>::new();
        for node in std::mem::take(&mut graph[block].nodes) {
            let wanted = operands(graph, node, BinaryOp::Rem);
            let partner =
                quotients.iter().find(|&&other| wanted.is_some() && operands(graph, other, BinaryOp::Div) == wanted);
            let division = partner.copied().or(quotients.contains(&node).then_some(node));
            match division {
                Some(division) if placed.contains(&division) => {}
                Some(division) => {
                    // A later quotient comes forward, on operands that are available and checked here.
                    graph[division].args = graph[node].args.clone();
                    graph[division].stamp =
                        infer_stamp(graph, context.vm, graph[division].op, graph[division].ty, &graph[node].args);
                    graph.place(block, division);
                    placed.push(division);
                }
                None => graph.place(block, node),
            }
            if let Some(&quotient) = partner {
                let (dividend, divisor, origin) = (graph[node].args[0], graph[node].args[1], graph[node].origin);
                let mut emit = Emitter { graph, vm: context.vm, block, origin };
                let product = emit.binary(BinaryOp::Mul, quotient, divisor);
                let remainder = emit.binary(BinaryOp::Sub, dividend, product);
                emit.replace(node, remainder);
            }
        }
    }
}

/// The base operands of such an operation on integers.
fn operands(graph: &Graph, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
    let node = &graph[value];
    (node.op == Op::Binary(op) && node.ty.is_integer()).then(|| [0, 1].map(|side| graph.base(node.args[side])))
}
