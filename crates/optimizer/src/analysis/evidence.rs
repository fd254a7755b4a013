//! Decides what a value shows, and whether a node is held by the checks that it relies on.
//!
//! Only arguments count as evidence, never the place where a node happens to stand. What is proved here is therefore
//! true wherever the node may move. [`ir`](crate::ir) states the two rules.

use classfile::BinaryOp;

use super::{implied_stamp, infer_stamp, merged_stamp};
use crate::ir::{
    Args, Claim, Comparison, Graph, Known, Location, ObjectStamp, Op, Range, Reliance, Stamp, Type, Value,
};
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub graph: &'a Graph,
    pub vm: &'a dyn Vm,
}

impl Evidence<'_> {
    /// Whether the value shows all this. A claim about bounds or a cast is of one check, so no other shows it.
    pub fn shows(self, value: Value, known: Known) -> bool {
        self.follows(known.stamp, &[value], None)
            && known.claim.is_none_or(|claim| claim == Claim::NonZero && self.is_non_zero(value))
    }

    /// Whether `new` can take the place of `old`, another form of the same value.
    pub fn covers(self, new: Value, old: Value) -> bool {
        let is_shared = |form: Value| self.graph.refinements(new).any(|own| own == form);
        let mut lost = self.graph.refinements(old).take_while(|&form| !is_shared(form));
        lost.all(|form| self.shows(new, self.graph[form].known()))
    }

    /// Whether all this is true of `subject` once the condition has had this outcome.
    pub fn is_proved(self, known: Known, subject: Value, condition: Value, holds: bool) -> bool {
        let (graph, test) = (self.graph, &self.graph[condition]);
        if !graph.is_tested_by(subject, condition) {
            return self.shows(subject, known);
        }
        let is_equal_to = |is_wanted: fn(&Graph, Value) -> bool| {
            test.op == Op::Compare(Comparison::Equal) && is_wanted(graph, test.args[1])
        };
        let is_claimed = match known.claim {
            None => true,
            Some(Claim::InBounds) => holds && test.op == Op::Compare(Comparison::Below),
            Some(Claim::NonZero) => !holds && is_equal_to(Graph::is_zero),
            Some(Claim::Cast) => false,
        };
        let is_null = holds && is_equal_to(Graph::is_null) && admits_null(known.stamp);
        let implied = implied_stamp(graph, self.vm, condition, holds);
        is_claimed && (is_null || self.follows(known.stamp, &[subject, graph.resolve(test.args[0])], implied))
    }

    /// Whether all this is true of an index because stamps show it to be below a length.
    pub fn is_within(self, known: Known, index: Value, length: Value) -> bool {
        let [indexes, lengths] = [index, length].map(|value| self.graph.range(value));
        known.claim == Some(Claim::InBounds)
            && indexes.min >= 0
            && indexes.max < lengths.min
            && self.follows(known.stamp, &[index], None)
    }

    /// What is known of a merge of these forms of `common`.
    pub fn of_merge(self, common: Value, values: &[Value]) -> Known {
        let (graph, stamp) = (self.graph, merged_stamp(self.graph, self.vm, values.iter().copied()));
        // If each was cast to a class of its own, an access may rely on a common superclass that no stamp names.
        let is_forgotten = |form: Value| {
            let class = Stamp::Object(ObjectStamp { class: graph.object(form).class, ..ObjectStamp::default() });
            graph[form].claim == Some(Claim::Cast) || !self.follows(class, &[common], Some(stamp))
        };
        let is_cast = |&value: &Value| graph.refinements(value).take_while(|&form| form != common).any(is_forgotten);
        Known { stamp, claim: values.iter().all(is_cast).then_some(Claim::Cast) }
    }

    /// What shows the class of an object that is about to be read.
    pub fn reliance(self, object: Value) -> Reliance {
        let mut classes = self.graph.refinements(object).filter_map(|form| self.graph.object(form).class);
        if self.has_claim(object, Claim::Cast) {
            return Reliance::Cast;
        }
        classes.find(|&class| !self.vm.class(class).is_interface).map_or(Reliance::Verifier, Reliance::Class)
    }

    /// Whether the node may run wherever its arguments are available, and all that is known of it is true there.
    pub fn may_rise(self, node: Value) -> bool {
        self.graph[node].op.may_rise() && self.lost_link(node).is_none()
    }

    /// How a node that [may rise](Op::may_rise) breaks one of the two rules, if it does.
    pub fn lost_link(self, node: Value) -> Option<&'static str> {
        self.unmet_need(node).or_else(|| (!self.is_justified(node)).then_some("says more than its arguments prove"))
    }

    fn unmet_need(self, value: Value) -> Option<&'static str> {
        let node = &self.graph[value];
        let objects = match node.op {
            Op::HasClass(_) | Op::HasFinalizer | Op::SameClass => &node.args[..],
            op => &node.args[..usize::from(op.reads_object())],
        };
        match node.op {
            _ if !objects.iter().all(|&object| self.follows(Stamp::NON_NULL, &[object], None)) => {
                Some("reads an object that may be null")
            }
            op if op.reads_object() && !self.has_class(node.args[0], node.reliance) => {
                Some("reads an object without the cast that it relies on")
            }
            Op::Guard { .. } if !self.is_fit_for_assumption(value) => {
                Some("assumes the class of an object without the checks that it relies on")
            }
            Op::Load(access) if access.location.is_element() && !self.has_claim(node.args[1], Claim::InBounds) => {
                Some("reads an element without a check of its index")
            }
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if node.ty.is_integer() && !self.is_non_zero(node.args[1]) => {
                Some("divides by what may be zero")
            }
            _ => None,
        }
    }

    /// What is assumed of all the instances of a class says nothing of null, or of another object.
    fn is_fit_for_assumption(self, guard: Value) -> bool {
        let (graph, node) = (self.graph, &self.graph[guard]);
        let subject = graph.subject(guard).filter(|_| matches!(graph[graph.resolve(node.args[0])].op, Op::Assumed(_)));
        subject.is_none_or(|it| self.follows(Stamp::NON_NULL, &[it], None) && self.has_class(it, node.reliance))
    }

    fn is_justified(self, value: Value) -> bool {
        let (graph, node) = (self.graph, &self.graph[value]);
        let arg = |index: usize| graph.resolve(node.args[index]);
        match node.op {
            Op::Guard { expected, .. } => {
                graph.subject(value).is_none_or(|subject| self.is_proved(node.known(), subject, arg(0), expected))
            }
            Op::Refine => self.is_witnessed(node.known(), arg(0), arg(1)),
            Op::Select => [1, 2].into_iter().all(|side| self.follows(node.stamp, &[arg(side)], None)),
            Op::Load(access) if access.location == Location::Element => graph.refinements(arg(0)).any(|array| {
                infer_stamp(graph, self.vm, node.op, node.ty, &[array, arg(1)]).implies(node.stamp, self.vm)
            }),
            // The field's declaration says so.
            Op::Load(_) => true,
            op => {
                let args: Args = (0..node.args.len()).map(arg).collect();
                infer_stamp(graph, self.vm, op, node.ty, &args).implies(node.stamp, self.vm)
            }
        }
    }

    /// Whether all this is true of `subject` wherever the witness is available.
    fn is_witnessed(self, known: Known, subject: Value, witness: Value) -> bool {
        let (graph, node) = (self.graph, &self.graph[witness]);
        let is_same_value = || {
            graph.base(witness) == graph.base(subject)
                && self.follows(known.stamp, &[subject, witness], None)
                && known.claim.is_none_or(|claim| self.has_claim(witness, claim) || self.shows(witness, claim.into()))
        };
        match node.op {
            Op::Anchor => true,
            Op::Guard { expected, .. } if self.is_proved(known, subject, graph.resolve(node.args[0]), expected) => true,
            _ => is_same_value() || self.is_within(known, subject, witness),
        }
    }

    fn has_claim(self, value: Value, claim: Claim) -> bool {
        self.graph.refinements(value).any(|form| self.graph[form].claim == Some(claim))
    }

    fn is_non_zero(self, value: Value) -> bool {
        self.has_claim(value, Claim::NonZero)
            || self.graph.refinements(value).any(|form| !self.graph.range(form).contains(0))
    }

    fn has_class(self, object: Value, reliance: Reliance) -> bool {
        match reliance {
            Reliance::Verifier => true,
            Reliance::Class(class) => {
                let stamp = Stamp::Object(ObjectStamp { class: Some(class), ..ObjectStamp::default() });
                self.follows(stamp, &[object], None)
            }
            // An object that was virtual at the cast is allocated below it.
            Reliance::Cast => self.has_claim(object, Claim::Cast) || self.graph.object(self.graph.base(object)).exact,
        }
    }

    /// Whether a stamp follows from those of all the forms of one value, and one more.
    fn follows(self, wanted: Stamp, values: &[Value], more: Option<Stamp>) -> bool {
        let graph = self.graph;
        match wanted {
            Stamp::Any => true,
            Stamp::Range(wanted) => {
                let more = if let Some(Stamp::Range(range)) = more { range } else { Range::full(Type::Long) };
                // Ranges that exclude each other belong to code that never runs.
                let all = values.iter().map(|&value| graph.range(value)).try_fold(more, Range::intersection);
                all.is_none_or(|range| range.is_within(wanted))
            }
            // A stamp names one class, so another may be found only further down.
            Stamp::Object(wanted) => {
                let more = if let Some(Stamp::Object(object)) = more { object } else { ObjectStamp::default() };
                let forms = || values.iter().flat_map(|&value| graph.refinements(value));
                let objects = || forms().map(|form| graph.object(form)).chain([more]);
                (!wanted.non_null || objects().any(|object| object.non_null))
                    && (wanted.class.is_none()
                        || objects().any(|object| object.class_implies(wanted, self.vm))
                        || graph.is_null(values[0]))
            }
        }
    }
}

fn admits_null(stamp: Stamp) -> bool {
    !matches!(stamp, Stamp::Object(ObjectStamp { non_null: true, .. }))
}
