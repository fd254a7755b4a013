//! Decides conditions from constants and stamps, and brings the rest into canonical form.

use classfile::{BasicType, BinaryOp};

use super::{Emitter, evaluate, strip_not, truth};
use crate::ir::{Comparison, Constant, Location, Op, Type, Value};
use crate::vm::ClassId;

impl Emitter<'_> {
    fn known(&mut self, truth: bool) -> Option<Value> {
        Some(self.constant(Constant::Bool(truth)))
    }

    pub(super) fn simpler_condition(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let first = self.graph.object(args[0]);
        match op {
            Op::Not => match (truth(self.graph, args[0]), strip_not(self.graph, args[0])) {
                (Some(holds), _) => self.known(!holds),
                (_, (inner, is_same)) => (!is_same).then_some(inner),
            },
            Op::Compare(comparison) => self.simpler_comparison(comparison, args[0], args[1]),
            Op::InstanceOf { class, if_null } => self.simpler_instance_of(args[0], class, if_null),
            Op::HasClass(class) => match first.class? {
                own if first.exact => self.known(own == class),
                own if !self.vm.is_subtype(class, own) => self.known(false),
                _ => None,
            },
            Op::HasFinalizer => {
                let info = self.vm.class(first.class?);
                (first.exact || info.is_final).then(|| self.known(info.has_finalizer))?
            }
            Op::SameClass => match (first.exact_class(), self.graph.object(args[1]).exact_class()) {
                _ if self.graph.base(args[0]) == self.graph.base(args[1]) => self.known(true),
                (Some(class), _) => Some(self.condition(Op::HasClass(class), &args[1..])),
                (_, class) => Some(self.condition(Op::HasClass(class?), &args[..1])),
            },
            Op::Assumed(assumption) => self.known(assumption.holds_for(first.exact_class()?, self.vm)?),
            Op::CanStore => self.simpler_store_check(args[0], args[1]),
            _ => None,
        }
    }

    fn simpler_instance_of(&mut self, value: Value, class: ClassId, if_null: bool) -> Option<Value> {
        let (object, info) = (self.graph.object(value), self.vm.class(class));
        if self.graph.is_null(value) {
            return self.known(if_null);
        }
        let is_plain_class = |class| {
            let info = self.vm.class(class);
            !info.is_interface && info.component.is_none()
        };
        let if_object = object.class.and_then(|own| {
            let is_unrelated = || is_plain_class(own) && is_plain_class(class) && !self.vm.is_subtype(class, own);
            if self.vm.is_subtype(own, class) { Some(true) } else { (object.exact || is_unrelated()).then_some(false) }
        });
        match if_object {
            Some(holds) if object.non_null || holds == if_null => self.known(holds),
            Some(_) => {
                let is_null = self.is_null(value);
                Some(if if_null { is_null } else { self.not(is_null) })
            }
            None if object.non_null && info.is_final => Some(self.condition(Op::HasClass(class), &[value])),
            None => None,
        }
    }

    fn simpler_store_check(&mut self, array: Value, value: Value) -> Option<Value> {
        let source = &self.graph[self.graph.base(value)];
        let is_from_array = matches!(source.op, Op::Load(access) if access.location == Location::Element)
            && self.graph.base(source.args[0]) == self.graph.base(array);
        let class = self.graph.object(array).exact_class();
        if self.graph.is_null(value) || is_from_array || class == Some(self.vm.basic_array(BasicType::Reference)) {
            return self.known(true);
        }
        let class = self.vm.class(class?).component?;
        Some(self.condition(Op::InstanceOf { class, if_null: true }, &[value]))
    }

    fn simpler_comparison(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Value> {
        let ty = self.graph[left].ty;
        match (self.graph.as_constant(left), self.graph.as_constant(right)) {
            (Some(left), Some(right)) => return self.known(evaluate::compare(comparison, left, right)),
            (Some(_), None) if comparison == Comparison::Equal => return Some(self.compare(comparison, right, left)),
            _ if ty.is_floating() => return None,
            _ if self.graph.base(left) == self.graph.base(right) => return self.known(comparison == Comparison::Equal),
            _ if ty == Type::Reference => return self.simpler_identity(left, right),
            _ => {}
        }
        let (a, b) = (self.graph.range(left), self.graph.range(right));
        let is_ordered =
            comparison == Comparison::Less || (comparison == Comparison::Below && a.min >= 0 && b.min >= 0);
        if is_ordered && (a.max < b.min || a.min >= b.max) {
            return self.known(a.max < b.min);
        }
        if comparison == Comparison::Equal && a.intersection(b).is_none() {
            return self.known(false);
        }
        self.compare_choice(comparison, left, right).or_else(|| self.compare_with_constant(comparison, left, right))
    }

    /// Compares a constant with each side of a choice between constants, which undoes `boolean`s and `lcmp`.
    fn compare_choice(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Value> {
        let is_left = self.graph[left].op == Op::Select;
        let (choice, constant) = if is_left { (left, right) } else { (right, left) };
        let (choice, constant) = (&self.graph[choice], self.graph.as_integer(constant)?);
        if choice.op != Op::Select {
            return None;
        }
        let outcome = |side: Value| {
            let range = self.graph.range(self.graph.resolve(side));
            let holds = |value| {
                let (a, b) = if is_left { (value, constant) } else { (constant, value) };
                evaluate::compare(comparison, Constant::Long(a), Constant::Long(b))
            };
            let is_small = range.max.checked_sub(range.min).is_some_and(|width| width <= 1);
            (is_small && holds(range.min) == holds(range.max)).then(|| holds(range.min))
        };
        let condition = self.graph.resolve(choice.args[0]);
        match (outcome(choice.args[1])?, outcome(choice.args[2])?) {
            (true, false) => Some(condition),
            (false, true) => Some(self.not(condition)),
            (both, _) => self.known(both),
        }
    }

    fn compare_with_constant(&mut self, comparison: Comparison, left: Value, right: Value) -> Option<Value> {
        let constant = self.graph.as_integer(right).filter(|_| comparison == Comparison::Equal)?;
        if let Some((dividend, divisor)) = self.split(left, BinaryOp::Rem)
            && constant == 0
            && divisor > 0
            && divisor.count_ones() == 1
        {
            let low_bits = self.binary_with(BinaryOp::And, dividend, divisor - 1);
            return Some(self.compare(comparison, low_bits, right));
        }
        let (operand, flipped) = self.split(left, BinaryOp::Xor)?;
        let constant = self.graph.integer(self.graph[left].ty, constant ^ flipped);
        Some(self.compare(comparison, operand, constant))
    }

    fn simpler_identity(&mut self, left: Value, right: Value) -> Option<Value> {
        let graph = &*self.graph;
        let (a, b) = (graph.object(left), graph.object(right));
        let [first, second] = [left, right].map(|value| &graph[graph.base(value)]);
        let classes_differ = a.exact && b.exact && a.class != b.class && (a.non_null || b.non_null);
        if classes_differ || graph.are_distinct(left, right) || (a.non_null && graph.is_null(right)) {
            return self.known(false);
        }
        let object = graph.resolve(*first.args.first().filter(|_| first.op == Op::MirrorOf)?);
        if second.op == Op::MirrorOf {
            let other = graph.resolve(second.args[0]);
            return Some(self.condition(Op::SameClass, &[object, other]));
        }
        let class = self.vm.mirrored(graph.as_object(right)?)?;
        Some(self.condition(Op::HasClass(class), &[object]))
    }
}
