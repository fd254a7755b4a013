//! Values that stay on a line, computed once for the first iteration of a round. An `int` is kept sign-extended.

use classfile::{BasicType, BinaryOp};

use super::masks::relation;
use super::{Input, Writer};
use crate::ir::kernel::{Operand, Operation, Relation, Shape, Test, Var};
use crate::ir::{Function, Op, Type, Value};
use crate::passes::loops::vectorize::obstacle::Obstacle;

impl Writer<'_, '_> {
    pub(super) fn word(&mut self, value: Value) -> Var {
        let value = self.focus.graph.base(value);
        if let Some(&known) = self.round.words.get(&value) {
            return known;
        }
        let word = match (self.focus.graph.as_integer(value), self.body.lines.early_step(self.focus, value)) {
            (Some(constant), _) => self.out.constant(Shape::Word, |_| constant),
            (_, Some(0)) => self.input(Input::First(value)),
            (_, Some(step)) => {
                let (first, done) = (self.input(Input::First(value)), self.iteration());
                let gain = self.out.binary_with(BinaryOp::Mul, done, step);
                let sum = self.out.binary(BinaryOp::Add, first, gain);
                self.wrap(value, sum)
            }
            _ => self.compute_word(value),
        };
        self.round.words.insert(value, word);
        word
    }

    /// The number of the round's first iteration.
    pub(super) fn iteration(&mut self) -> Var {
        self.out.binary_with(BinaryOp::Add, self.position, self.round.offset)
    }

    fn wrap(&mut self, value: Value, word: Var) -> Var {
        let is_int = self.focus.graph[value].ty == Type::Int;
        if is_int { self.out.word_of(Operation::Extend(BasicType::Int), word) } else { word }
    }

    fn compute_word(&mut self, value: Value) -> Var {
        use BinaryOp::*;
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[value]);
        let word = match node.op {
            Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor | Shl | Shr)) => {
                let left = self.word(node.args[0]);
                match graph.as_integer(node.args[1]) {
                    Some(count) if op.is_shift() => {
                        self.out.binary_with(op, left, count & i64::from(node.ty.bits() - 1))
                    }
                    Some(constant) => self.out.binary_with(op, left, constant),
                    None => {
                        let right = self.word(node.args[1]);
                        self.out.binary(op, left, right)
                    }
                }
            }
            Op::Function(Function::Negate) => {
                let operand = self.word(node.args[0]);
                self.out.binary_with(Mul, operand, -1)
            }
            Op::Convert(BasicType::Int | BasicType::Long) => self.word(node.args[0]),
            _ => self.out.fail(Obstacle::Operation, Shape::Word),
        };
        self.wrap(value, word)
    }

    /// For a condition on which all the lanes agree.
    pub(super) fn test_of_words(&mut self, condition: Value, expected: bool) -> Test {
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[condition]);
        let (Op::Compare(comparison), false) = (node.op, self.body.lines.is_early(self.focus, condition)) else {
            let relation = if expected { Relation::NotEqual } else { Relation::Equal };
            return Test::Compare(relation, self.word(condition), Operand::Immediate(0));
        };
        let (relation, [left, right]) = relation(comparison, expected, [node.args[0], node.args[1]]);
        let small = graph.as_integer(right).or(graph.is_null(right).then_some(0)).and_then(|it| it.try_into().ok());
        Test::Compare(relation, self.word(left), small.map_or_else(|| self.word(right).into(), Operand::Immediate))
    }
}
