//! Guards, and the checks that the JVM makes before an access.

use classfile::BasicType;

use super::{Builder, Step, Stop, finish};
use crate::fold::{strip_not, truth};
use crate::ir::{Claim, Comparison, Known, Op, Range, Reason, RuntimeCall, Stamp, Type, Value};
use crate::vm::ClassId;

/// How often a check that has failed before, or has no profile, is taken to fail.
const FAILURE_PROBABILITY: f32 = 1e-4;

impl Builder<'_> {
    pub(super) fn may_assume(&self, reason: Reason) -> bool {
        self.may_assume_in(self.frames.len() - 1, reason)
    }

    pub(super) fn may_assume_in(&self, depth: usize, reason: Reason) -> bool {
        let site = self.frames[depth].site();
        self.settings.speculate && !self.vm.has_failed(site, reason) && !(reason.throws() && self.vm.has_thrown(site))
    }

    pub(super) fn deoptimize<T>(&mut self, reason: Reason) -> Step<T> {
        let (state, end) = (self.checkpoint(), self.end_block(Op::Deoptimize(reason), &[], &[]));
        self.graph[end].state = Some(state);
        Err(Stop::Ended)
    }

    /// Leaves for the interpreter unless the condition holds. Returns the subject with what is then known of it;
    /// without one, the reference that the condition tests is refined wherever the path has it.
    pub(super) fn guard(
        &mut self,
        condition: Value,
        reason: Reason,
        subject: Option<(Value, Known)>,
    ) -> Step<Option<Value>> {
        let checked = match truth(&self.graph, condition) {
            Some(true) => None,
            Some(false) => return self.deoptimize(reason),
            None => self.add_guard(condition, reason, subject),
        };
        Ok(checked.or_else(|| subject.map(|(subject, known)| self.vouch(subject, known))))
    }

    /// Returns the guard, unless its condition has been simplified so far that it no longer speaks of the subject.
    fn add_guard(&mut self, condition: Value, reason: Reason, subject: Option<(Value, Known)>) -> Option<Value> {
        let (test, expected) = strip_not(&self.graph, condition);
        let (state, op) = (self.checkpoint(), Op::Guard { expected, reason });
        let subject = subject.or_else(|| self.implication(test, expected));
        let mut emit = self.emit();
        let Some((subject, known)) = subject.filter(|it| emit.evidence().is_proved(it.1, it.0, test, expected)) else {
            let guard = emit.node(op, Type::Void, &[test]);
            self.graph[guard].state = Some(state);
            return None;
        };
        let guard = emit.node(op, emit.graph[subject].ty, &[test, subject]);
        let node = &mut self.graph[guard];
        (node.state, node.stamp, node.claim) = (Some(state), known.stamp.sharpened(node.stamp, self.vm), known.claim);
        self.adopt(guard);
        Some(guard)
    }

    /// A form of the value that shows all this from here on, which the path then has too.
    pub(super) fn vouch(&mut self, value: Value, known: Known) -> Value {
        let vouched = self.emit().vouch(value, known);
        if vouched != value {
            self.adopt(vouched);
        }
        vouched
    }

    /// For a reference that the verifier takes to be of some class from here on, though no `checkcast` of a known class
    /// has made it so. What reads it then stays below whatever did.
    pub(super) fn as_cast(&mut self, value: Value) -> Value {
        let object = self.graph.object(value);
        let is_plain =
            self.graph[value].ty != Type::Reference || self.graph.is_null(value) || object.exact && object.non_null;
        if is_plain { value } else { self.emit().vouch(value, Claim::Cast.into()) }
    }

    /// Throws unless the condition holds, and returns the subject with what is then known of it.
    fn check(
        &mut self,
        condition: Value,
        (subject, known): (Value, Known),
        failure: (Reason, RuntimeCall),
        args: &[Value],
    ) -> Step<Value> {
        match truth(&self.graph, condition) {
            Some(true) => {}
            _ if self.may_assume(failure.0) => {
                return Ok(self.guard(condition, failure.0, Some((subject, known)))?.unwrap_or(subject));
            }
            Some(false) => return self.throw_new(failure.1, args),
            None => {
                let fails = self.branch(condition, 1.0 - FAILURE_PROBABILITY);
                let holds = std::mem::replace(&mut self.path, fails);
                finish(self.throw_new(failure.1, args))?;
                self.path = holds;
            }
        }
        Ok(self.vouch(self.latest(subject), known))
    }

    fn throw_new<T>(&mut self, call: RuntimeCall, args: &[Value]) -> Step<T> {
        self.catch_unseen(call)?;
        self.throwing(Op::Runtime(call), Type::Void, args)?;
        self.end_block(Op::Unreachable, &[], &[]);
        Err(Stop::Ended)
    }

    pub(super) fn non_null(&mut self, object: Value) -> Step<Value> {
        if self.graph.object(object).non_null {
            return Ok(object);
        }
        let is_null = self.emit().is_null(object);
        let condition = self.emit().not(is_null);
        self.check(condition, (object, Stamp::NON_NULL.into()), (Reason::NullCheck, RuntimeCall::ThrowNullPointer), &[])
    }

    /// The array and the index, both checked.
    pub(super) fn in_bounds(&mut self, array: Value, index: Value) -> Step<[Value; 2]> {
        let array = self.non_null(array)?;
        let length = self.emit().fold(Op::ArrayLength, Type::Int, &[array]);
        let condition = self.emit().compare(Comparison::Below, index, length);
        let known = Known { stamp: Stamp::Range(self.graph.range(length).indexes()), claim: Some(Claim::InBounds) };
        if truth(&self.graph, condition) == Some(true) {
            return Ok([array, self.emit().vouch_checked(index, known, Some(length))]);
        }
        let failure = (Reason::BoundsCheck, RuntimeCall::ThrowOutOfBounds);
        Ok([array, self.check(condition, (index, known), failure, &[index, length])?])
    }

    pub(super) fn non_zero(&mut self, divisor: Value) -> Step<Value> {
        let zero = self.graph.integer(self.graph[divisor].ty, 0);
        let is_zero = self.emit().compare(Comparison::Equal, divisor, zero);
        let condition = self.emit().not(is_zero);
        let failure = (Reason::DivisionByZero, RuntimeCall::ThrowDivisionByZero);
        self.check(condition, (divisor, Claim::NonZero.into()), failure, &[])
    }

    pub(super) fn valid_length(&mut self, length: Value) -> Step<Value> {
        let zero = self.emit().int(0);
        let is_negative = self.emit().compare(Comparison::Less, length, zero);
        let condition = self.emit().not(is_negative);
        let failure = (Reason::NegativeSize, RuntimeCall::ThrowNegativeSize);
        self.check(condition, (length, Stamp::Range(Range::LENGTH).into()), failure, &[length])
    }

    pub(super) fn cast(&mut self, object: Value, class: ClassId) -> Step<Value> {
        let condition = self.emit().condition(Op::InstanceOf { class, if_null: true }, &[object]);
        let stamp = Stamp::declared(BasicType::Reference, Some(class), self.vm);
        self.check(
            condition,
            (object, stamp.into()),
            (Reason::CastCheck, RuntimeCall::ThrowClassCast(class)),
            &[object],
        )
    }

    /// Checks that a reference may be stored in an array, and returns both. A load may come to be replaced by the
    /// reference, so that shows what the check has.
    pub(super) fn storable(&mut self, mut array: Value, value: Value) -> Step<[Value; 2]> {
        // Most arrays are of their declared class. A guard on that can leave a loop, and often decides the check.
        let known = self.graph.object(array);
        if !known.exact
            && !self.graph.is_null(value)
            && self.may_assume(Reason::ArrayClass)
            && let Some(class) = known.class.filter(|&class| self.vm.class(class).component.is_some())
        {
            let is_declared = self.emit().condition(Op::HasClass(class), &[array]);
            array = self.guard(is_declared, Reason::ArrayClass, None)?.unwrap_or(array);
        }
        let condition = self.emit().condition(Op::CanStore, &[array, value]);
        let failure = (Reason::StoreCheck, RuntimeCall::ThrowArrayStore);
        let checked = self.check(condition, (value, Known::default()), failure, &[value])?;
        let value = match self.graph.object(array).exact_class().map(|class| self.vm.class(class).component) {
            _ if truth(&self.graph, condition).is_some() => value,
            Some(component) => {
                let stamp = Stamp::declared(BasicType::Reference, component, self.vm);
                self.emit().vouch(checked, stamp.into())
            }
            None => self.as_cast(checked),
        };
        Ok([array, value])
    }
}
