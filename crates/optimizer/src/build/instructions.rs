//! What each instruction of the register form becomes.

use classfile::BinaryOp;
use regcode::Instr;

use super::control::MATURE_COUNT;
use super::{Builder, Step};
use crate::fold::truth;
use crate::ir::{Claim, Comparison, Function, Op, Reason, RuntimeCall, Type, Unlinked, Value};
use crate::vm::ClassId;

impl Builder<'_> {
    pub(super) fn instruction(&mut self, instr: Instr) -> Step {
        if let (Some(value), Some((_, dst))) = (self.evaluate(instr)?, instr.definition()) {
            self.set(dst, value);
        }
        Ok(())
    }

    fn evaluate(&mut self, instr: Instr) -> Step<Option<Value>> {
        let user = self.frame().method;
        let no_value = |step: Step| step.map(|()| None);
        let value = match instr {
            Instr::Step { .. } => return Ok(None),
            Instr::Move { src, .. } => self.operand(src)?,
            Instr::LoadConstant { kind, index, .. } => match self.vm.linked_constant(user, index) {
                Some(constant) => self.emit().constant(constant),
                None => self.unlinked(Unlinked::Constant, index, kind.into(), &[])?,
            },
            Instr::Binary { op, kind, left, right, .. } => {
                let (left, mut right) = (self.get(left)?, self.operand(right)?);
                if matches!(op, BinaryOp::Div | BinaryOp::Rem) && !kind.is_floating() {
                    right = self.non_zero(right)?;
                }
                self.emit().binary(op, left, right)
            }
            Instr::Negate { src, .. } => self.get(src).map(|src| self.emit().function(Function::Negate, &[src]))?,
            Instr::Convert { to, src, .. } => self.get(src).map(|src| self.emit().convert(to, src))?,
            Instr::Compare { if_nan, left, right, .. } => self.three_way(self.get(left)?, self.get(right)?, if_nan),
            Instr::If { condition, jumps_on_nan, left, right, target, .. } => {
                let (left, right) = (self.get(left)?, self.operand(right)?);
                let condition = self.comparison(condition, jumps_on_nan, left, right);
                return no_value(self.branch_to(condition, target));
            }
            Instr::Goto { target } => return no_value(self.jump(target)),
            Instr::Switch { key, table } => {
                return no_value(self.switch(self.get(key)?, &self.flow().body.switches[table as usize]));
            }
            Instr::Return { value } => return no_value(self.leave(value)),
            Instr::GetStatic { ty, index, .. } => self.get_field(None, ty, index)?,
            Instr::GetField { ty, object, index, .. } => self.get_field(Some(self.get(object)?), ty, index)?,
            Instr::PutStatic { value, index, .. } => self.put_field(None, self.get(value)?, index)?,
            Instr::PutField { object, value, index, .. } => {
                self.put_field(Some(self.get(object)?), self.get(value)?, index)?
            }
            Instr::ArrayLoad { ty, array, at, .. } => {
                let index = self.operand(at)?;
                self.load_element(ty, self.get(array)?, index)?
            }
            Instr::ArrayStore { ty, array, at, value } => {
                let value = self.operand(value)?;
                self.store_element(ty, self.get(array)?, self.get(at)?, value)?
            }
            Instr::ArrayLength { array, .. } => {
                let array = self.non_null(self.get(array)?)?;
                self.emit().fold(Op::ArrayLength, Type::Int, &[array])
            }
            Instr::Invoke { kind, index, arguments, slots, .. } => {
                return no_value(self.invoke(kind, index, self.run_of(arguments, slots)?));
            }
            Instr::New { class, .. } => self.new_instance(class)?,
            Instr::NewArray { element, length, .. } => self.new_array(element, self.get(length)?)?,
            Instr::NewMultiArray { class, lengths, dimensions, .. } => {
                self.new_multi_array(class, self.run_of(lengths, dimensions.into())?)?
            }
            Instr::CheckCast { object, class } => self.check_cast(self.get(object)?, class)?,
            Instr::InstanceOf { object, class, .. } => self.instance_of(self.get(object)?, class)?,
            Instr::Throw { exception } => {
                let exception = self.non_null(self.get(exception)?)?;
                return no_value(self.raise(exception));
            }
            Instr::MonitorEnter { object } => {
                let object = self.non_null(self.get(object)?)?;
                self.effect(Op::MonitorEnter, Type::Void, &[object])
            }
            // The monitors are paired, so an entry has checked the object and the thread holds its lock.
            Instr::MonitorExit { object } => self.effect(Op::MonitorExit, Type::Void, &[self.get(object)?]),
        };
        Ok(Some(value))
    }

    /// An instruction whose pool entry is not resolved has never run, or it fails.
    pub(super) fn unlinked(&mut self, what: Unlinked, index: u16, ty: Type, args: &[Value]) -> Step<Value> {
        if self.may_assume(Reason::Unlinked) {
            return self.deoptimize(Reason::Unlinked);
        }
        self.leave_early_exits()?;
        self.throwing(Op::Runtime(RuntimeCall::Unlinked(what, index)), ty, args)
    }

    pub(super) fn initialize(&mut self, class: ClassId) -> Step {
        // Whoever called a static method has seen to its class.
        let is_running_in = |frame: &super::Activation| {
            let method = self.vm.method(frame.method);
            method.is_static && method.holder == class
        };
        let info = self.vm.class(class);
        if info.is_untouched && self.may_assume(Reason::Unlinked) {
            return self.deoptimize(Reason::Unlinked);
        }
        if !info.is_initialized && !self.frames.iter().any(is_running_in) {
            self.leave_early_exits()?;
            self.throwing(Op::Initialize(class), Type::Void, &[])?;
        }
        Ok(())
    }

    fn three_way(&mut self, left: Value, right: Value, if_nan: i8) -> Value {
        let mut emit = self.emit();
        // The outcome that is tested last is the one that NaN gets.
        let (first, second, sign) = if if_nan < 0 { (right, left, 1) } else { (left, right, -1) };
        let (is_ordered, is_equal) =
            (emit.compare(Comparison::Less, first, second), emit.compare(Comparison::Equal, left, right));
        let [ordered, zero, otherwise] = [sign, 0, -sign].map(|value| emit.int(value));
        let rest = emit.select(is_equal, zero, otherwise);
        emit.select(is_ordered, ordered, rest)
    }

    /// Only null has come to a type test whose class is not resolved, if anything has. Says whether it is so again.
    fn is_null_as_before(&mut self, object: Value) -> Step<bool> {
        let is_null = self.emit().is_null(object);
        if self.may_assume(Reason::Unlinked) {
            return self.guard(is_null, Reason::Unlinked, None).map(|_| true);
        }
        Ok(truth(&self.graph, is_null) == Some(true))
    }

    /// Guards that a type test meets the one class that it always has. That is the cheapest test, and says the most.
    fn as_profiled(&mut self, object: Value, tested: ClassId) -> Step<Value> {
        let (profile, known) = (self.vm.type_profile(self.site()), self.graph.object(object));
        let &[(class, MATURE_COUNT..)] = &profile.classes[..] else { return Ok(object) };
        let is_decided = known.exact
            || known.class.is_some_and(|bound| self.vm.is_subtype(bound, tested) || !self.vm.is_subtype(class, bound));
        if is_decided
            || self.graph.is_null(object)
            || profile.others > 0
            || profile.nulls > 0
            || !self.may_assume(Reason::ReceiverClass)
        {
            return Ok(object);
        }
        let is_null = self.emit().is_null(object);
        let is_object = self.emit().not(is_null);
        let object = self.guard(is_object, Reason::ReceiverClass, None)?.unwrap_or(object);
        let has_class = self.emit().condition(Op::HasClass(class), &[object]);
        Ok(self.guard(has_class, Reason::ReceiverClass, None)?.unwrap_or(object))
    }

    fn check_cast(&mut self, object: Value, index: u16) -> Step<Value> {
        match self.vm.linked_class(self.frame().method, index) {
            Some(class) => {
                let object = self.as_profiled(object, class)?;
                self.cast(object, class)
            }
            None => {
                if !self.is_null_as_before(object)? {
                    self.unlinked(Unlinked::CheckCast, index, Type::Void, &[object])?;
                }
                // Accesses that rely on the cast must stay below it.
                Ok(self.vouch(object, Claim::Cast.into()))
            }
        }
    }

    fn instance_of(&mut self, object: Value, index: u16) -> Step<Value> {
        match self.vm.linked_class(self.frame().method, index) {
            Some(class) => {
                let object = if self.vm.class(class).is_interface { self.as_profiled(object, class)? } else { object };
                let condition = self.emit().condition(Op::InstanceOf { class, if_null: false }, &[object]);
                Ok(self.emit().to_boolean(condition))
            }
            None if self.is_null_as_before(object)? => Ok(self.emit().int(0)),
            None => self.unlinked(Unlinked::InstanceOf, index, Type::Int, &[object]),
        }
    }
}
