//! The steps of the nodes on lanes.

use super::writer::Writer;
use crate::ir::kernel::{Lanes, Operand, Operation, Shape, Step, Var};
use crate::ir::{LaneOp, Node, Op, Value};

impl Writer<'_> {
    pub fn lanes(&mut self, node: Value) -> Option<Var> {
        let Node { op, ty, ref args, .. } = self.graph[node];
        match op {
            Op::Lanes(op) => Some(self.lane_operation(node, op)),
            Op::LoadLanes(access) => {
                let (at, mask) = (self.address(access, args), args.get(2).map(|&mask| self.var(mask).into()));
                let is_gather = self.graph[args[1]].ty.lanes().is_some();
                let load = if is_gather { Operation::Gather(at) } else { Operation::Load(at) };
                Some(self.set(ty.shape(), load, mask.as_slice()))
            }
            Op::StoreLanes(access) => {
                let (to, value) = (self.address(access, args), self.var(args[2]));
                let mask = args.get(3).map(|&mask| self.var(mask));
                self.kernel.steps.push(Step::Store { to, value, mask });
                None
            }
            _ => unreachable!("{op:?} has been spelled out"),
        }
    }

    fn lane_operation(&mut self, node: Value, op: LaneOp) -> Var {
        let Node { ty, ref args, .. } = self.graph[node];
        let (shape, count) = (ty.shape(), ty.lanes().map_or(1, |lanes| lanes.count));
        let from = args
            .first()
            .and_then(|&first| self.graph[first].ty.lanes())
            .unwrap_or(Lanes { ty: classfile::BasicType::Long, count });
        let operation = match op {
            LaneOp::Numbers => return self.constant(shape, &Vec::from_iter(0..count.into())),
            LaneOp::Splat if let Some(bits) = self.bits_of(args[0]) => return self.constant(shape, &[bits]),
            LaneOp::Splat if self.graph[args[0]].ty.is_floating() => {
                return self.shuffle(shape, args[0], (0..count).map(|_| 0));
            }
            LaneOp::MaskOfBits if let Some(bits) = self.bits_of(args[0]) => {
                return self.constant(shape, &Vec::from_iter((0..count).map(|lane| bits >> lane & 1)));
            }
            LaneOp::Resize => {
                let (vector, zeros) = (self.var(args[0]), self.constant(Shape::Vector(from), &[0]));
                let picks = (0..count).map(|lane| lane.min(from.count) as u8).collect();
                let second = if count > from.count { zeros } else { vector };
                return self.set(shape, Operation::Shuffle(picks), &[vector.into(), second.into()]);
            }
            LaneOp::Lane(number) => {
                let lane = self.shuffle(Shape::Vector(Lanes { count: 1, ..from }), args[0], [number]);
                return if from.is_floating() { lane } else { self.first_lane(from.ty, lane) };
            }
            LaneOp::Reduce(fold) => {
                let vector = self.var(args[0]);
                let bits = self.word(Operation::Reduce(fold), &[vector.into()]);
                return if from.is_floating() {
                    self.set(shape, Operation::Splat, &[bits.into()])
                } else {
                    self.extend(from.ty, bits)
                };
            }
            LaneOp::Binary(op) if op.is_shift() => return self.shift(node, Operation::Binary(op)),
            LaneOp::RotateLeft => return self.shift(node, Operation::RotateLeft),
            LaneOp::Splat => Operation::Splat,
            LaneOp::Binary(op) => Operation::Binary(op),
            LaneOp::Function(function) => Operation::Function(function),
            LaneOp::Convert => Operation::Convert,
            LaneOp::ZeroExtend => Operation::ZeroExtend,
            LaneOp::Compare(relation) => Operation::Compare(relation),
            LaneOp::Blend => Operation::Blend,
            LaneOp::Permute => Operation::Permute,
            LaneOp::Compress => Operation::Compress,
            LaneOp::Expand => Operation::Expand,
            LaneOp::FirstLanes => Operation::FirstLanes,
            LaneOp::MaskBits => Operation::MaskBits,
            LaneOp::MaskOfBits => Operation::MaskOfBits,
            LaneOp::Unpack => unreachable!("it has been spelled out"),
        };
        self.apply(node, operation)
    }

    fn shuffle(&mut self, shape: Shape, vector: Value, picks: impl IntoIterator<Item = u8>) -> Var {
        let vector = self.var(vector).into();
        self.set(shape, Operation::Shuffle(picks.into_iter().collect()), &[vector, vector])
    }

    /// By an immediate, if all lanes have the same constant count.
    fn shift(&mut self, node: Value, operation: Operation) -> Var {
        let (graph, args) = (self.graph, &self.graph[node].args);
        let counts = Some(&graph[args[1]]).filter(|counts| counts.op == Op::Lanes(LaneOp::Splat));
        let Some(count) = counts.and_then(|counts| graph.as_integer(counts.args[0])) else {
            return self.apply(node, operation);
        };
        let vector = self.var(args[0]);
        self.set(graph[node].ty.shape(), operation, &[vector.into(), Operand::Immediate(count as i32)])
    }
}
