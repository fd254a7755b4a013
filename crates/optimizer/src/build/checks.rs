//! Guards, and the checks that the JVM makes before an access.

use classfile::BasicType;

use super::{Builder, Step, Stop, finish};
use crate::fold::{strip_not, truth};
use crate::ir::{Comparison, Op, Range, Reason, RuntimeCall, Stamp, Type, Value};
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

    /// Leaves for the interpreter unless the condition holds. Returns the subject with its stamp; without one, the
    /// reference that the condition tests is refined wherever the path has it.
    pub(super) fn guard(
        &mut self,
        condition: Value,
        reason: Reason,
        subject: Option<(Value, Stamp)>,
    ) -> Step<Option<Value>> {
        match truth(&self.graph, condition) {
            Some(true) => return Ok(subject.map(|subject| subject.0)),
            Some(false) => return self.deoptimize(reason),
            None => {}
        }
        let (test, expected) = strip_not(&self.graph, condition);
        let (state, op) = (self.checkpoint(), Op::Guard { expected, reason });
        let Some((subject, stamp)) = subject.or_else(|| self.implication(test, expected)) else {
            let guard = self.emit().node(op, Type::Void, &[test]);
            self.graph[guard].state = Some(state);
            return Ok(None);
        };
        let ty = self.graph[subject].ty;
        let guard = self.emit().node(op, ty, &[test, subject]);
        let node = &mut self.graph[guard];
        (node.state, node.stamp) = (Some(state), node.stamp.and(stamp, self.vm));
        if ty == Type::Reference {
            self.adopt(guard);
        }
        Ok(Some(guard))
    }

    /// Throws unless the condition holds, and returns the subject with its stamp.
    fn check(
        &mut self,
        condition: Value,
        (subject, stamp): (Value, Stamp),
        failure: (Reason, RuntimeCall),
        args: &[Value],
    ) -> Step<Value> {
        match truth(&self.graph, condition) {
            Some(true) => return Ok(subject),
            _ if self.may_assume(failure.0) => {
                return Ok(self.guard(condition, failure.0, Some((subject, stamp)))?.unwrap_or(subject));
            }
            Some(false) => return self.throw_new(failure.1, args),
            None => {}
        }
        let fails = self.branch(condition, 1.0 - FAILURE_PROBABILITY);
        let holds = std::mem::replace(&mut self.path, fails);
        finish(self.throw_new(failure.1, args))?;
        self.path = holds;
        let latest = self.latest(subject);
        let is_refined =
            self.graph[latest].block == Some(self.path.block) && self.graph[latest].stamp.implies(stamp, self.vm);
        Ok(if is_refined { latest } else { self.emit().refine(subject, stamp) })
    }

    fn throw_new<T>(&mut self, call: RuntimeCall, args: &[Value]) -> Step<T> {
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
        self.check(condition, (object, Stamp::NON_NULL), (Reason::NullCheck, RuntimeCall::ThrowNullPointer), &[])
    }

    /// The array and the index, both checked.
    pub(super) fn in_bounds(&mut self, array: Value, index: Value) -> Step<[Value; 2]> {
        let array = self.non_null(array)?;
        let length = self.emit().fold(Op::ArrayLength, Type::Int, &[array]);
        let condition = self.emit().compare(Comparison::Below, index, length);
        let stamp = self.index_stamp(length);
        let failure = (Reason::BoundsCheck, RuntimeCall::ThrowOutOfBounds);
        Ok([array, self.check(condition, (index, stamp), failure, &[index, length])?])
    }

    pub(super) fn index_stamp(&self, length: Value) -> Stamp {
        Stamp::Range(Range::new(0, (self.graph.range(length).max - 1).max(0)))
    }

    pub(super) fn non_zero(&mut self, divisor: Value) -> Step<Value> {
        let zero = self.graph.integer(self.graph[divisor].ty, 0);
        let is_zero = self.emit().compare(Comparison::Equal, divisor, zero);
        let condition = self.emit().not(is_zero);
        self.check(condition, (divisor, Stamp::Any), (Reason::DivisionByZero, RuntimeCall::ThrowDivisionByZero), &[])
    }

    pub(super) fn valid_length(&mut self, length: Value) -> Step<Value> {
        let zero = self.emit().int(0);
        let is_negative = self.emit().compare(Comparison::Less, length, zero);
        let condition = self.emit().not(is_negative);
        let failure = (Reason::NegativeSize, RuntimeCall::ThrowNegativeSize);
        self.check(condition, (length, Stamp::Range(Range::LENGTH)), failure, &[length])
    }

    pub(super) fn cast(&mut self, object: Value, class: ClassId) -> Step<Value> {
        let condition = self.emit().condition(Op::InstanceOf { class, if_null: true }, &[object]);
        let stamp = Stamp::declared(BasicType::Reference, Some(class), self.vm);
        self.check(condition, (object, stamp), (Reason::CastCheck, RuntimeCall::ThrowClassCast(class)), &[object])
    }

    /// Checks that a reference may be stored in an array, and returns the array.
    pub(super) fn storable(&mut self, mut array: Value, value: Value) -> Step<Value> {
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
        self.check(condition, (value, Stamp::Any), (Reason::StoreCheck, RuntimeCall::ThrowArrayStore), &[value])?;
        Ok(array)
    }
}
