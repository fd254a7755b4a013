//! How many iterations a kernel may do: those before the first exit that can be foreseen, overflow or overlap.
//!
//! Each limit is computed in 64 bits, and where that overflows it comes out too low, never too high.

use classfile::{BasicType, BinaryOp};

use super::analysis::hazards::Hazard;
use super::analysis::places::{Pattern, Place};
use super::analysis::{Action, Exit};
use super::entry::Entry;
use crate::ir::{Comparison, Function, Op, Range, Type, Value};

/// A stamp's bound that is this near to the type's says only that the counter does not overflow.
const EDGE: u64 = 1 << 17;

impl Entry<'_, '_> {
    /// `last` is the exit whose iteration the kernel may do too.
    pub fn count(&mut self, last: Option<Value>, lanes: u32) -> Value {
        let body = self.body;
        let mut count = self.focus.graph.integer(Type::Long, i32::MAX.into());
        let mut limits: Vec<Value> = Vec::new();
        for &exit in &body.limits {
            let extra = i64::from(Some(exit.condition) == last);
            let found = self.before_exit(exit);
            limits.extend(found.into_iter().map(|limit| self.emit().binary_with(BinaryOp::Add, limit, extra)));
        }
        for value in self.must_not_wrap() {
            limits.extend(self.before_leaving(value, Range::full(Type::Int)).filter(|_| self.may_wrap(value)));
        }
        if body.reads_ahead(self.focus) {
            // Lanes beyond an exit must keep to what is known of each counter, as loads rely on it.
            for &(param, _) in &body.carried {
                let (range, full) = (self.focus.graph.range(param), Range::full(self.focus.graph[param].ty));
                let gap = match body.lines.early_step(self.focus, param) {
                    Some(1..) => range.max.abs_diff(full.max),
                    _ => range.min.abs_diff(full.min),
                };
                limits.extend((gap > EDGE).then(|| self.before_leaving(param, range)).flatten());
            }
        }
        limits.extend(body.hazards.checks.iter().filter_map(|&hazard| self.avoid(hazard, lanes.into())));
        limits.sort_unstable();
        limits.dedup();
        for limit in limits {
            count = self.emit().function(Function::Min, &[count, limit]);
        }
        count
    }

    /// The `int`s within addresses, limits and other lines that no check keeps in range.
    fn must_not_wrap(&self) -> Vec<Value> {
        let (focus, body, mut found) = (&*self.focus, self.body, Vec::new());
        for place in body.places().filter(|place| matches!(place.pattern, Pattern::Stride(_))) {
            let Some(index) = place.index else { continue };
            body.lines.find_widened(focus, index, &mut found);
            if place.is_early && !place.is_raw && !body.flow.always_runs(place.block) && !found.contains(&index) {
                found.push(index);
            }
        }
        let exits = body.actions.iter().filter_map(|action| match action {
            Action::Exit(exit) | Action::Repeat(exit) => Some(exit),
            _ => None,
        });
        for exit in body.limits.iter().chain(exits) {
            focus.graph[exit.condition].args.iter().for_each(|&side| body.lines.find_widened(focus, side, &mut found));
        }
        for value in body.lines.relied_on(focus, &body.flow) {
            body.lines.find_widened(focus, value, &mut found);
        }
        found
    }

    fn may_wrap(&self, value: Value) -> bool {
        let (graph, value) = (&*self.focus.graph, self.focus.graph.base(value));
        let (range, full) = (graph.range(value), Range::full(graph[value].ty));
        let step = self.body.lines.early_step(self.focus, value).unwrap_or(0);
        let next = if step > 0 { range.max } else { range.min }.checked_add(step);
        let is_trusted = graph[value].block.is_some_and(|block| self.body.flow.always_runs(block));
        !(is_trusted && next.is_some_and(|next| full.contains(next)))
    }

    fn first_as_long(&mut self, value: Value) -> Value {
        let first = self.at(value, None);
        self.emit().convert(BasicType::Long, first)
    }

    /// The iterations for which `high - low - margin`, which shrinks by `speed` in each, is not negative.
    fn before_closing(&mut self, [low, high]: [Value; 2], margin: i64, speed: i64) -> Value {
        let mut emit = self.emit();
        let gap = emit.binary(BinaryOp::Sub, high, low);
        let gap = emit.binary_with(BinaryOp::Add, gap, speed - margin);
        match speed.count_ones() {
            1 => emit.binary_with(BinaryOp::Shr, gap, speed.ilog2().into()),
            _ => emit.binary_with(BinaryOp::Div, gap, speed),
        }
    }

    fn before_leaving(&mut self, value: Value, range: Range) -> Option<Value> {
        let step = self.body.lines.early_step(self.focus, value).filter(|&step| step != 0)?;
        // Half the range of a `long` leaves room for the sums.
        let edge = if step > 0 { range.max.min(i64::MAX / 2) } else { range.min.max(i64::MIN / 2) };
        let (first, edge) = (self.first_as_long(value), self.focus.graph.integer(Type::Long, edge));
        let ends = if step > 0 { [first, edge] } else { [edge, first] };
        if self.focus.graph[value].ty == Type::Long {
            self.require_ordered(ends);
        }
        Some(self.before_closing(ends, 0, step.abs()))
    }

    fn require_ordered(&mut self, [low, high]: [Value; 2]) {
        let is_beyond = self.emit().compare(Comparison::Less, high, low);
        self.require(is_beyond, false);
    }

    fn before_exit(&mut self, exit: Exit) -> Vec<Value> {
        let (node, lines) = (self.focus.graph[exit.condition].clone(), &self.body.lines);
        let (Op::Compare(comparison), false) = (node.op, lines.is_early(self.focus, exit.condition)) else {
            let condition = self.at(exit.condition, None);
            self.require(condition, exit.expected);
            return Vec::new();
        };
        let (mut sides, ty) = ([node.args[0], node.args[1]], self.focus.graph[node.args[0]].ty);
        let mut steps = sides.map(|side| lines.early_step(self.focus, side).unwrap_or(0));
        let is_inclusive = (comparison, exit.expected) == (Comparison::Less, false);
        if is_inclusive || (comparison == Comparison::Equal && steps[0] < steps[1]) {
            sides.reverse();
            steps.reverse();
        }
        let (ends, speed) = (sides.map(|side| self.first_as_long(side)), steps[0] - steps[1]);
        let mut limits = Vec::new();
        if comparison == Comparison::Below {
            let condition = self.at(exit.condition, None);
            self.require(condition, true);
            if speed < 0 {
                return self.before_leaving(sides[0], Range::new(0, i64::MAX)).into_iter().collect();
            }
        }
        if ty == Type::Long || speed <= 0 {
            let holds = self.emit().compare(Comparison::Less, ends[0], ends[1]);
            if is_inclusive { self.require_ordered(ends) } else { self.require(holds, true) }
        }
        if speed > 0 {
            limits.push(self.before_closing(ends, (!is_inclusive).into(), speed));
        }
        // Sides that only approach each other stay between their first values.
        if steps[0] < 0 || steps[1] > 0 {
            limits.extend(sides.into_iter().filter_map(|side| self.before_leaving(side, Range::full(ty))));
        }
        limits
    }

    /// The bytes from its holder to where the first iteration goes.
    pub fn offset_of(&mut self, place: &Place) -> Value {
        let zero = self.focus.graph.integer(Type::Long, 0);
        let index = place.index.map_or(zero, |index| self.first_as_long(index));
        let bytes = self.emit().binary_with(BinaryOp::Mul, index, place.scale);
        self.emit().binary_with(BinaryOp::Add, bytes, place.start)
    }

    /// Requires what the hazard needs, or returns a limit.
    fn avoid(&mut self, hazard: Hazard, lanes: i64) -> Option<Value> {
        match hazard {
            Hazard::Shared([a, b], safe) if lanes > safe => {
                let is_same = self.is_same([a, b]);
                self.require(is_same, false);
            }
            Hazard::Shared(..) => {}
            Hazard::Behind { load, store } => {
                let ([from, to], is_same) =
                    ([load, store].map(|place| self.offset_of(&place)), self.is_same([load.holder, store.holder]));
                let to = self.emit().select(is_same, to, from);
                self.require_ordered([to, from]);
            }
            Hazard::Near { first, second, lag } => {
                let [near, far] = [lag, lanes - 1].map(|iterations| iterations * first.step());
                let (least, most) = (near.min(far) - second.size() + 1, near.max(far) + first.size() - 1);
                let [from, to] = [first, second].map(|place| self.offset_of(&place));
                let (is_same, mut emit) = (self.is_same([first.holder, second.holder]), self.emit());
                let safe = emit.graph.integer(Type::Long, most - least + 1);
                let distance = emit.binary(BinaryOp::Sub, to, from);
                let within = emit.binary_with(BinaryOp::Sub, distance, least);
                let within = emit.select(is_same, within, safe);
                let meets = emit.compare(Comparison::Below, within, safe);
                self.require(meets, false);
            }
            Hazard::Crossing([a, b]) => {
                let [one, other] = [[a, b], [b, a]].map(|places| self.before_reaching(places));
                let (is_same, mut emit) = (self.is_same([a.holder, b.holder]), self.emit());
                let all = emit.graph.integer(Type::Long, i32::MAX.into());
                let apart = emit.function(Function::Max, &[one, other]);
                return Some(emit.select(is_same, apart, all));
            }
        }
        None
    }

    /// The iterations within which all that one access touches lies below all that the other does.
    fn before_reaching(&mut self, [low, high]: [Place; 2]) -> Value {
        let (ends, speed) = ([low, high].map(|place| self.offset_of(&place)), low.step().max(0) - high.step().min(0));
        if speed > 0 {
            return self.before_closing(ends, low.size(), speed);
        }
        let room = self.before_closing(ends, low.size(), 1);
        let mut emit = self.emit();
        let [none, all] = [0, i32::MAX.into()].map(|count| emit.graph.integer(Type::Long, count));
        let is_apart = emit.compare(Comparison::Less, none, room);
        emit.select(is_apart, all, none)
    }
}
