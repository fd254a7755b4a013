//! Short names for the nodes on [lanes](crate::ir::LaneOp).

use classfile::{BasicType, BinaryOp};

use super::Emitter;
use crate::ir::kernel::{Lanes, Relation};
use crate::ir::{LaneOp, Op, Type, Value};

impl Emitter<'_> {
    pub fn lanes(&mut self, op: LaneOp, ty: Type, args: &[Value]) -> Value {
        self.node(Op::Lanes(op), ty, args)
    }

    pub fn lanes_of(&self, value: Value) -> Lanes {
        self.graph[value].ty.lanes().expect("it is a vector or a mask")
    }

    /// The integer, cast to the lanes' type, in each of them.
    pub fn splat_integer(&mut self, lanes: Lanes, number: i64) -> Value {
        let number = self.graph.integer(Type::Long, number);
        let number = self.convert(lanes.ty, number);
        self.lanes(LaneOp::Splat, Type::vector(lanes), &[number])
    }

    pub fn lanewise(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.lanes(LaneOp::Binary(op), self.graph[left].ty, &[left, right])
    }

    pub fn compare_lanes(&mut self, relation: Relation, left: Value, right: Value) -> Value {
        self.lanes(LaneOp::Compare(relation), Type::mask(self.lanes_of(left)), &[left, right])
    }

    pub fn blend(&mut self, mask: Value, if_true: Value, if_false: Value) -> Value {
        self.lanes(LaneOp::Blend, self.graph[if_true].ty, &[mask, if_true, if_false])
    }

    /// An operation that changes the value's type, unless it has that type already.
    pub fn change_lanes(&mut self, op: LaneOp, ty: Type, value: Value) -> Value {
        if self.graph[value].ty == ty { value } else { self.lanes(op, ty, &[value]) }
    }

    pub fn convert_lanes(&mut self, ty: BasicType, vector: Value) -> Value {
        self.change_lanes(LaneOp::Convert, Type::vector(Lanes { ty, ..self.lanes_of(vector) }), vector)
    }

    /// A mask as the elements of a `boolean[]`.
    pub fn mask_to_bytes(&mut self, mask: Value) -> Value {
        let [one, zero] = [1, 0].map(|number| self.splat_integer(self.lanes_of(mask), number));
        let truths = self.blend(mask, one, zero);
        self.convert_lanes(BasicType::Byte, truths)
    }

    pub fn mask_of_bytes(&mut self, lanes: Lanes, bytes: Value) -> Value {
        let (truths, zero) = (self.convert_lanes(lanes.ty, bytes), self.splat_integer(lanes, 0));
        self.compare_lanes(Relation::NotEqual, truths, zero)
    }
}
