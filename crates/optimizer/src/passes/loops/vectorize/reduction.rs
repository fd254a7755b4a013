//! Integer sums, minima, maxima and bitwise folds: each lane gathers its own, and they are combined after the loop.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashSet;

use super::lanes::Lanes;
use crate::fold::Emitter;
use crate::ir::{Function, Op, VECTOR_BYTES, Value, VectorOp};

/// Bounds the walk over the chain, whose selects may share their sides.
const MAX_LINKS: usize = 12;

pub struct Reduction {
    param: Value,
    initial: Value,
    next: Value,
    lane: BasicType,
    /// The one operation of the chain from `param` to `next`.
    op: Op,
    /// All that depends on `param`.
    chain: FxHashSet<Value>,
}

/// The associative and commutative operation that a node may be a link of.
fn family(op: Op) -> Option<Op> {
    match op {
        Op::Binary(BinaryOp::Sub) => Some(Op::Binary(BinaryOp::Add)),
        Op::Binary(BinaryOp::Add | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => Some(op),
        Op::Function(Function::Min | Function::Max) => Some(op),
        _ => None,
    }
}

impl Reduction {
    pub fn new(lanes: &mut Lanes, param: Value) -> Option<Reduction> {
        let (focus, graph) = (&*lanes.focus, &*lanes.focus.graph);
        let ([initial, next], lane) = (focus.incoming(param)?, graph[param].ty.kind()?.basic());
        let (mut chain, mut op) = (FxHashSet::from_iter([param]), None);
        for &node in &graph[focus.header].nodes {
            if graph[node].args.iter().any(|arg| chain.contains(arg)) {
                chain.insert(node);
                op = op.or(family(graph[node].op));
            }
        }
        let is_simple = graph[param].ty.is_integer() && chain.len() <= MAX_LINKS && lanes.parts(lane) > 0;
        is_simple.then_some(Reduction { param, initial, next, lane, op: op?, chain })
    }

    /// The vector before the loop. Only where it does no harm to repeat it does the initial value go in.
    pub fn start(&self, lanes: &mut Lanes) -> Value {
        let zero = lanes.focus.graph.integer(self.lane.into(), 0);
        lanes.splat(
            if matches!(self.op, Op::Binary(BinaryOp::Add | BinaryOp::Xor)) { zero } else { self.initial },
            self.lane,
        )
    }

    /// The vector after a round.
    pub fn advance(&self, lanes: &mut Lanes) -> Option<Value> {
        let (mut parts, first) = (0..lanes.parts(self.lane), lanes.param(self.param));
        lanes.in_place_of(self.next, |lanes| {
            parts.try_fold(first, |so_far, part| self.link(lanes, self.next, part, so_far))
        })
    }

    fn link(&self, lanes: &mut Lanes, value: Value, part: usize, gathered: Value) -> Option<Value> {
        let value = lanes.focus.graph.base(value);
        let node = lanes.focus.graph[value].clone();
        let op = match node.op {
            _ if value == self.param => return Some(gathered),
            Op::Select => {
                let sides =
                    [self.link(lanes, node.args[1], part, gathered)?, self.link(lanes, node.args[2], part, gathered)?];
                return lanes.blend(node.args[0], part, self.lane, sides);
            }
            op if family(op) != Some(self.op) => return None,
            Op::Binary(op) => VectorOp::Binary(op),
            Op::Function(function) => VectorOp::Function(function),
            _ => return None,
        };
        let is_first = self.chain.contains(&node.args[0]) || node.op == Op::Binary(BinaryOp::Sub);
        let [own, other] = if is_first { [0, 1] } else { [1, 0] }.map(|side| node.args[side]);
        // Lanes know nothing of the parameter, so this fails if the other side depends on it too.
        let operands = [self.link(lanes, own, part, gathered)?, lanes.of(other, self.lane)?[part]];
        Some(lanes.in_place_of(value, |lanes| lanes.emit(op, self.lane, &operands)))
    }

    /// The scalar after the loop.
    pub fn finish(&self, emit: &mut Emitter, gathered: Value) -> Value {
        emit.origin = emit.graph[self.next].origin;
        (0..VECTOR_BYTES / self.lane.size()).fold(self.initial, |total, number| {
            let lane = emit.node(Op::Vector(VectorOp::Lane(number as u8)), self.lane.into(), &[gathered]);
            emit.fold(self.op, self.lane.into(), &[total, lane])
        })
    }
}
