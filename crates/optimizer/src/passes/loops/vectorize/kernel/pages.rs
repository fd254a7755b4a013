//! Native memory may end at any page, so a loop that can stop early is read ahead only within the page that it is in.

use classfile::BinaryOp;

use super::Writer;
use crate::ir::Function;
use crate::ir::kernel::{Operand, Operation, Relation, Test, Var};
use crate::passes::loops::vectorize::analysis::places::Place;
use crate::passes::loops::vectorize::obstacle::Obstacle;

/// The smallest that there is.
const PAGE_BYTES: i64 = 4096;

impl Writer<'_, '_> {
    /// The bytes of its page that follow the first of the round's.
    fn rest_of_page(&mut self, place: &Place) -> Var {
        let (base, offset) = self.base_of(place);
        let start = self.out.binary_with(BinaryOp::Add, base, offset);
        let done = self.out.binary_with(BinaryOp::Mul, self.position, place.step());
        let address = self.out.binary(BinaryOp::Add, start, done);
        let inverted = self.out.binary_with(BinaryOp::Xor, address, -1);
        self.out.binary_with(BinaryOp::And, inverted, PAGE_BYTES - 1)
    }

    /// Shortens a partial round. Its first element is read by the loop too, wherever it ends.
    pub(super) fn within_pages(&mut self, size: Var) -> Var {
        self.body.unbounded_reads(self.focus).iter().fold(size, |size, place| {
            let rest = self.rest_of_page(place);
            let bytes = self.out.binary_with(BinaryOp::Add, rest, 1);
            let whole = self.out.binary_with(BinaryOp::Ushr, bytes, place.size().ilog2().into());
            let one = self.out.constant_like(whole, 1);
            let safe = self.out.apply(Operation::Function(Function::Max), &[whole, one]);
            self.out.apply(Operation::Function(Function::Min), &[size, safe])
        })
    }

    /// Leaves it to a partial round to go up to the end.
    pub(super) fn jump_at_ends_of_pages(&mut self) {
        for place in self.body.unbounded_reads(self.focus) {
            if !self.has_partial_rounds {
                self.out.obstacle.get_or_insert(Obstacle::UnboundedRead);
            }
            let (rest, needed) = (self.rest_of_page(&place), i64::from(self.out.lanes) * place.size() - 1);
            self.out.jump(Test::Compare(Relation::Less, rest, Operand::Immediate(needed as i32)), self.top);
        }
    }
}
