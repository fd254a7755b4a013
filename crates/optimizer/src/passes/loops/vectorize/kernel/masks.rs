//! Conditions as masks. `None` stands for all the lanes.

use classfile::{BasicType, BinaryOp};

use super::Writer;
use super::values::integer_lane;
use crate::ir::kernel::{Lanes, Operation, Relation, Shape, Var};
use crate::ir::{Block, Comparison, Function, Op, Value};
use crate::passes::loops::vectorize::analysis::flow::Condition;
use crate::passes::loops::vectorize::obstacle::Obstacle;

/// For a comparison that has this outcome. That of an ordering must be true if NaN may be compared.
pub fn relation<T>(comparison: Comparison, expected: bool, [left, right]: [T; 2]) -> (Relation, [T; 2]) {
    match (comparison, expected) {
        (Comparison::Equal, true) => (Relation::Equal, [left, right]),
        (Comparison::Equal, false) => (Relation::NotEqual, [left, right]),
        (Comparison::Less, true) => (Relation::Less, [left, right]),
        (Comparison::Less, false) => (Relation::LessOrEqual, [right, left]),
        (Comparison::LessOrEqual, true) => (Relation::LessOrEqual, [left, right]),
        (Comparison::LessOrEqual, false) => (Relation::Less, [right, left]),
        (Comparison::Below, true) => (Relation::Below, [left, right]),
        (Comparison::Below, false) => (Relation::BelowOrEqual, [right, left]),
    }
}

impl Writer<'_, '_> {
    pub(super) fn plain_mask(&self) -> Shape {
        self.mask_for(integer_lane((self.out.kernel.unit.bytes() / self.out.lanes).min(8)))
    }

    fn mask_for(&self, lane: BasicType) -> Shape {
        let size = if self.out.kernel.unit.has_mask_registers() { 1 } else { lane.size() };
        Shape::Mask(Lanes { ty: integer_lane(size), count: self.out.lanes })
    }

    /// The mask as it is used with such lanes.
    pub(super) fn fit(&mut self, mask: Var, lane: BasicType) -> Var {
        let shape = self.mask_for(lane);
        if self.out.shape(mask) == shape { mask } else { self.out.compute(shape, Operation::Convert, &[mask.into()]) }
    }

    pub(super) fn constant_mask(&mut self, lane: BasicType, holds: impl Fn(usize) -> bool) -> Var {
        self.out.constant(self.mask_for(lane), |at| -i64::from(holds(at as usize)))
    }

    pub(super) fn compare(&mut self, relation: Relation, left: Var, right: Var) -> Var {
        let shape = self.mask_for(self.out.lane_of(left));
        self.out.compute(shape, Operation::Compare(relation), &[left.into(), right.into()])
    }

    pub(super) fn blend(&mut self, mask: Option<Var>, yes: Var, no: Var) -> Var {
        let Some(mask) = mask else { return yes };
        let mask = self.fit(mask, self.out.lane_of(yes));
        self.out.compute(self.out.shape(yes), Operation::Blend, &[mask.into(), yes.into(), no.into()])
    }

    fn combine(&mut self, op: BinaryOp, left: Var, right: Var) -> Var {
        let right = self.fit(right, self.out.lane_of(left));
        self.out.binary(op, left, right)
    }

    pub(super) fn restrict(&mut self, mask: Var, to: Option<Var>) -> Var {
        to.map_or(mask, |to| self.combine(BinaryOp::And, mask, to))
    }

    /// Those of these lanes that the round has.
    pub(super) fn among_active(&mut self, mask: Option<Var>) -> Option<Var> {
        mask.map(|mask| self.restrict(mask, self.round.active)).or(self.round.active)
    }

    pub(super) fn count_among_active(&mut self, mask: Option<Var>) -> Var {
        let Some(mask) = self.among_active(mask) else {
            let lanes = self.out.lanes.into();
            return self.out.constant(Shape::Word, |_| lanes);
        };
        let bits = self.out.word_of(Operation::MaskBits, mask);
        self.out.word_of(Operation::CountBits(Function::BitCount), bits)
    }

    /// The round's lanes that run a block.
    pub(super) fn runs(&mut self, block: Block) -> Option<Var> {
        let mask = self.all_hold(&self.body.flow.conditions(self.focus, block, None));
        self.among_active(mask)
    }

    pub(super) fn all_hold(&mut self, conditions: &[Condition]) -> Option<Var> {
        conditions.iter().fold(None, |so_far, &condition| {
            let mask = match condition {
                Condition::Is(value, expected) => Some(self.holds(value, expected)),
                Condition::Reaches(merge) => self.reaches(merge),
            };
            so_far.map(|so_far| self.restrict(so_far, mask)).or(mask)
        })
    }

    fn reaches(&mut self, merge: Block) -> Option<Var> {
        if let Some(&known) = self.round.reached.get(&merge) {
            return known;
        }
        let (focus, flow) = (self.focus, &self.body.flow);
        let ways = flow.predecessors(merge).iter().map(|&from| self.all_hold(&flow.conditions(focus, from, None)));
        let ways = ways.collect::<Option<Vec<Var>>>();
        let mask = ways.and_then(|ways| ways.into_iter().reduce(|a, b| self.combine(BinaryOp::Or, a, b)));
        self.round.reached.insert(merge, mask);
        mask
    }

    pub(super) fn holds(&mut self, condition: Value, expected: bool) -> Var {
        let (focus, node) = (self.focus, &self.focus.graph[condition]);
        if self.body.lines.is_early(focus, condition) {
            let truth = self.word(condition);
            let truth = self.splat(truth, self.narrowest_lane());
            let wanted = self.out.constant_like(truth, expected.into());
            return self.compare(Relation::Equal, truth, wanted);
        }
        let own = node.args.first().and_then(|&left| focus.graph[left].ty.kind()).map(|kind| kind.basic());
        let (Op::Compare(comparison), Some(own)) = (node.op, own.filter(|&own| own != BasicType::Reference)) else {
            return self.out.fail(Obstacle::References, self.plain_mask());
        };
        let (lane, comparison) = match self.snug_lane(&node.args, true) {
            Some((lane, false)) if comparison == Comparison::Less => (lane, Comparison::Below),
            snug => (snug.map_or(own, |snug| snug.0), comparison),
        };
        let sides = [0, 1].map(|side| self.vector(node.args[side], lane));
        let is_complement = !expected && comparison != Comparison::Equal && focus.graph[node.args[0]].ty.is_floating();
        let (relation, [left, right]) = relation(comparison, expected || is_complement, sides);
        let mask = self.compare(relation, left, right);
        if is_complement { self.out.binary_with(BinaryOp::Xor, mask, -1) } else { mask }
    }
}
