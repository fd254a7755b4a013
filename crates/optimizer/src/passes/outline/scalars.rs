//! The scalar nodes that a kernel can do, and their steps.
//!
//! An `int` lies in a word with its sign extended, so only an operation that may overflow takes a step more.

use classfile::{BasicType, BinaryOp};
use regcode::MemoryOrder;

use super::writer::Writer;
use crate::ir::kernel::{Address, Lanes, Operand, Operation, Relation, Shape, Step, Test, Var, VectorUnit};
use crate::ir::{Access, Comparison, Function, Graph, LaneOp, Location, Node, Op, Type, Value};
use crate::layout::{ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET};

/// An index is folded into an address only if it is far from overflowing the offset.
const MAX_FOLDED: u64 = 1 << 20;

pub fn is_possible(graph: &Graph, node: Value, unit: VectorUnit) -> bool {
    use Function::*;
    let Node { op, ty, ref args, .. } = graph[node];
    let is_simple = |access: Access| {
        access.order <= MemoryOrder::Opaque && !matches!(access.location, Location::Static { .. } | Location::Raw)
    };
    match op {
        Op::Binary(BinaryOp::Rem) | Op::Convert(BasicType::Boolean) => false,
        Op::Binary(op) => op != BinaryOp::Div || ty.is_floating(),
        Op::Function(Negate | Abs | Min | Max | Sqrt | Floor | Ceil | Rint | Fma) => true,
        Op::Function(BitCount | LeadingZeros | TrailingZeros | Reinterpret | ZeroExtend) => true,
        Op::Convert(to) => unit.supports(&Operation::Convert, to, element(graph[args[0]].ty)),
        Op::Select => !ty.is_floating() && is_possible(graph, args[0], unit),
        Op::Guard { .. } | Op::Branch | Op::Not => is_possible(graph, args[0], unit),
        Op::Load(access) => is_simple(access),
        Op::Store { access, .. } => is_simple(access) && access.ty != BasicType::Reference,
        Op::Const(_) | Op::Compare(_) | Op::ArrayLength | Op::Displace | Op::KeepAlive | Op::Jump => true,
        _ => op.is_on_lanes(),
    }
}

fn element(ty: Type) -> BasicType {
    match ty {
        Type::Int => BasicType::Int,
        Type::Float => BasicType::Float,
        Type::Double => BasicType::Double,
        _ => BasicType::Long,
    }
}

/// One lane that can hold such a number.
fn single(ty: BasicType) -> Shape {
    let ty = match ty {
        BasicType::Boolean => BasicType::Byte,
        BasicType::Char => BasicType::Short,
        other => other,
    };
    Shape::Vector(Lanes { ty, count: 1 })
}

impl Writer<'_> {
    pub fn scalar(&mut self, node: Value) -> Option<Var> {
        let Node { op, ty, ref args, .. } = self.graph[node];
        Some(match op {
            Op::Load(access) => {
                let at = self.address(access, args);
                let load = if ty.is_floating() { Operation::Load(at) } else { Operation::LoadWord(access.ty, at) };
                self.set(ty.shape(), load, &[])
            }
            Op::Store { access, .. } => {
                let (to, mut value) = (self.address(access, args), self.var(args[args.len() - 1]));
                if self.kernel.vars[value] == Shape::Word && access.ty != BasicType::Long {
                    value = self.set(single(access.ty), Operation::Splat, &[value.into()]);
                }
                self.kernel.steps.push(Step::Store { to, value, mask: None });
                return None;
            }
            Op::ArrayLength => {
                let at = Address { base: self.var(args[0]), index: None, scale: 1, offset: ARRAY_LENGTH_OFFSET as i32 };
                self.word(Operation::LoadWord(BasicType::Int, at), &[])
            }
            Op::Displace => self.word_binary(BinaryOp::Add, args[0], args[1]),
            Op::Convert(to) => self.convert(to, args[0]),
            Op::Select => {
                let (relation, left, right) = self.comparison(args[0], true);
                let operands = [left.into(), right, self.operand(args[1]), self.operand(args[2])];
                self.word(Operation::Select(relation), &operands)
            }
            Op::Function(Function::Reinterpret) => {
                let value = self.var(args[0]);
                if ty.is_floating() {
                    self.set(ty.shape(), Operation::Splat, &[value.into()])
                } else {
                    self.first_lane(element(ty), value)
                }
            }
            Op::Binary(op) if ty.is_floating() => self.apply(node, Operation::Binary(op)),
            Op::Function(function) if ty.is_floating() => self.apply(node, Operation::Function(function)),
            Op::Binary(op) => self.integer_binary(node, op),
            Op::Function(function) => self.integer_function(node, function),
            _ => unreachable!("no kernel can do {op:?}"),
        })
    }

    /// The operation on the node's arguments.
    pub fn apply(&mut self, node: Value, operation: Operation) -> Var {
        let operands: Vec<Operand> = self.graph[node].args.iter().map(|&arg| self.var(arg).into()).collect();
        self.set(self.graph[node].ty.shape(), operation, &operands)
    }

    pub fn extend(&mut self, ty: BasicType, word: Var) -> Var {
        if ty == BasicType::Long { word } else { self.word(Operation::Extend(ty), &[word.into()]) }
    }

    pub fn first_lane(&mut self, ty: BasicType, vector: Var) -> Var {
        let bits = self.word(Operation::FirstLane, &[vector.into()]);
        self.extend(ty, bits)
    }

    fn word_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Var {
        let operands = [self.var(left).into(), self.operand(right)];
        self.word(Operation::Binary(op), &operands)
    }

    fn with_immediate(&mut self, op: BinaryOp, left: Var, right: i32) -> Var {
        self.word(Operation::Binary(op), &[left.into(), Operand::Immediate(right)])
    }

    /// The word of an integer, with zeros above its bits.
    fn unsigned(&mut self, value: Value) -> Var {
        let word = self.var(value);
        if self.graph[value].ty == Type::Long {
            return word;
        }
        let low_half = self.constant(Shape::Word, &[u32::MAX.into()]);
        self.word(Operation::Binary(BinaryOp::And), &[word.into(), low_half.into()])
    }

    fn integer_binary(&mut self, node: Value, op: BinaryOp) -> Var {
        let Node { ty, ref args, .. } = self.graph[node];
        let result = if op.is_shift() {
            let (value, last) =
                (if op == BinaryOp::Ushr { self.unsigned(args[0]) } else { self.var(args[0]) }, ty.bits() as i32 - 1);
            let count = match self.operand(args[1]) {
                Operand::Immediate(count) => Operand::Immediate(count & last),
                Operand::Var(count) => self.with_immediate(BinaryOp::And, count, last).into(),
            };
            self.word(Operation::Binary(op), &[value.into(), count])
        } else {
            self.word_binary(op, args[0], args[1])
        };
        let fits =
            matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shr) || self.exact.contains(&node);
        if fits { result } else { self.extend(element(ty), result) }
    }

    fn integer_function(&mut self, node: Value, function: Function) -> Var {
        let Node { ty, ref args, .. } = self.graph[node];
        let unused_bits = 64 - self.graph[args[0]].ty.bits() as i32;
        match function {
            Function::ZeroExtend => self.unsigned(args[0]),
            Function::Negate | Function::Abs => {
                let (value, mut result) = (self.var(args[0]), self.apply(node, Operation::Function(Function::Negate)));
                if function == Function::Abs {
                    result = self.word(Operation::Function(Function::Max), &[value.into(), result.into()]);
                }
                self.extend(element(ty), result)
            }
            Function::BitCount | Function::LeadingZeros | Function::TrailingZeros => {
                let bits = self.unsigned(args[0]);
                let count = self.word(Operation::CountBits(function), &[bits.into()]);
                match (function, unused_bits) {
                    (Function::BitCount, _) | (_, 0) => count,
                    (Function::LeadingZeros, _) => self.with_immediate(BinaryOp::Sub, count, unused_bits),
                    _ => self.word(Operation::Function(Function::Min), &[count.into(), Operand::Immediate(32)]),
                }
            }
            _ => self.apply(node, Operation::Function(function)),
        }
    }

    fn convert(&mut self, to: BasicType, value: Value) -> Var {
        let (from, mut var) = (self.graph[value].ty, self.var(value));
        if from.is_integer() && Type::from(to).is_integer() {
            return self.extend(to, var);
        }
        if from.is_integer() {
            var = self.set(single(element(from)), Operation::Splat, &[var.into()]);
        }
        let converted = self.set(single(element(to.into())), Operation::Convert, &[var.into()]);
        if Type::from(to).is_integer() { self.first_lane(to, converted) } else { converted }
    }

    /// Two words that are so related if the condition has this outcome.
    fn comparison(&mut self, condition: Value, outcome: bool) -> (Relation, Var, Operand) {
        let Node { op, ref args, .. } = self.graph[condition];
        let is_set = if outcome { Relation::NotEqual } else { Relation::Equal };
        let [relation, opposite] = match op {
            Op::Not => return self.comparison(args[0], !outcome),
            Op::Compare(Comparison::Equal) => [Relation::Equal, Relation::NotEqual],
            Op::Compare(Comparison::Less) => [Relation::Less, Relation::LessOrEqual],
            Op::Compare(Comparison::LessOrEqual) => [Relation::LessOrEqual, Relation::Less],
            Op::Compare(Comparison::Below) => [Relation::Below, Relation::BelowOrEqual],
            _ => return (is_set, self.var(condition), Operand::Immediate(0)),
        };
        match self.graph[args[0]].ty.shape() {
            Shape::Vector(lanes) => {
                let operands = [self.var(args[0]).into(), self.var(args[1]).into()];
                let mask = self.set(Shape::Mask(lanes.as_integers()), Operation::Compare(relation), &operands);
                (is_set, self.word(Operation::MaskBits, &[mask.into()]), Operand::Immediate(0))
            }
            _ if outcome => (relation, self.var(args[0]), self.operand(args[1])),
            _ if relation == Relation::Equal => (opposite, self.var(args[0]), self.operand(args[1])),
            _ => (opposite, self.var(args[1]), self.operand(args[0])),
        }
    }

    pub fn test(&mut self, condition: Value, outcome: bool) -> Test {
        let (graph, node) = (self.graph, &self.graph[condition]);
        if node.op == Op::Compare(Comparison::Equal)
            && graph[node.args[0]].op == Op::Lanes(LaneOp::MaskBits)
            && graph.is_zero(node.args[1])
        {
            let mask = self.var(graph[node.args[0]].args[0]);
            return if outcome { Test::None(mask) } else { Test::Any(mask) };
        }
        let (relation, left, right) = self.comparison(condition, outcome);
        Test::Compare(relation, left, right)
    }

    /// The place that the first arguments of an access name.
    pub fn address(&mut self, access: Access, args: &[Value]) -> Address {
        let (graph, base) = (self.graph, self.var(args[0]));
        let (mut offset, mut scale) = match access.location {
            Location::Field { offset, .. } => return Address { base, index: None, scale: 1, offset: offset as i32 },
            location if location.is_element() => (ARRAY_ELEMENTS_OFFSET, i64::from(access.ty.size())),
            _ => (0, 1),
        };
        let small = |value| graph.as_integer(value).filter(|number| number.unsigned_abs() < MAX_FOLDED);
        let (first, mut index) = (args[1], args[1]);
        while offset.unsigned_abs() < MAX_FOLDED {
            let Node { op, ty, ref args, .. } = graph[index];
            match (op, args.get(1).and_then(|&right| small(right))) {
                // An element's index that had overflowed would be negative.
                (Op::Binary(BinaryOp::Add), Some(more))
                    if ty == Type::Long
                        || self.exact.contains(&index)
                        || more > 0 && index == first && access.location.is_element() =>
                {
                    offset += more * scale;
                }
                (Op::Binary(BinaryOp::Shl), Some(count @ 0..=3)) if ty == Type::Long && scale << count <= 8 => {
                    scale <<= count
                }
                (Op::Convert(BasicType::Long), _) if graph[args[0]].ty == Type::Int => {}
                _ => break,
            }
            index = args[0];
        }
        let (offset, index) = match small(index) {
            Some(constant) => (offset + constant * scale, None),
            None => (offset, Some(self.var(index))),
        };
        Address { base, index, scale: scale as u8, offset: offset as i32 }
    }
}
