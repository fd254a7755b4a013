//! Uses what is true so far of the class hierarchy, of final fields and of call sites.
//!
//! Asking the VM ties the code to the answer, so each question comes last, when the answer is sure to be used.

use super::{Builder, Step};
use crate::ir::{Assumption, Constant, Op, Reason, Type, Value};
use crate::vm::{ClassId, FieldInfo, MethodId};

impl Builder<'_> {
    /// Returns the subject with what then follows for it.
    fn assume(&mut self, assumption: Assumption, subject: Value) -> Step<Value> {
        let condition = self.emit().condition(Op::Assumed(assumption), &[subject]);
        let Some(guard) = self.guard(condition, Reason::Assumption, None)? else { return Ok(subject) };
        self.graph[guard].reliance = self.emit().evidence().reliance(subject);
        Ok(guard)
    }

    /// The class of a receiver that is an instance of `bound`, if only one is possible.
    pub(super) fn assume_class(&mut self, receiver: &mut Value, bound: ClassId) -> Step<Option<ClassId>> {
        let class = self.may_assume(Reason::Assumption).then(|| self.vm.only_class(bound));
        let Some(class) = class.flatten() else { return Ok(None) };
        self.decide(None, "no test of the receiver's class: only one possible class has been initialised");
        *receiver = self.assume(Assumption::OnlyClass { bound, class }, *receiver)?;
        Ok(Some(class))
    }

    /// What a call runs on such a receiver, if only one method is possible.
    pub(super) fn assume_target(
        &mut self,
        receiver: &mut Value,
        bound: ClassId,
        method: MethodId,
    ) -> Step<Option<MethodId>> {
        let target = self.may_assume(Reason::Assumption).then(|| self.vm.only_target(bound, method));
        let Some(target) = target.flatten() else { return Ok(None) };
        self.decide(None, "no test of the receiver's class: all that have been initialised run the same method");
        *receiver = self.assume(Assumption::OnlyTarget { bound, method, target }, *receiver)?;
        Ok(Some(target))
    }

    /// The best value for a load that has just been made.
    pub(super) fn assume_final(&mut self, load: Value, holder: Option<Value>, field: &FieldInfo) -> Step<Value> {
        let holder = holder.filter(|_| field.is_final && !field.is_volatile).and_then(|it| self.graph.as_object(it));
        let holder = holder.filter(|_| !self.is_rare() && self.may_assume(Reason::Assumption));
        let Some(constant) = holder.and_then(|holder| self.vm.unexposed_field(holder, field.id)) else {
            return Ok(load);
        };
        self.decide(None, "final field taken as a constant: the program has not asked for the means to write it");
        self.assume(Assumption::FinalField(field.id), load)?;
        Ok(self.emit().constant(constant))
    }

    /// Ends the path as `getTarget` would, or else declines.
    pub(super) fn assume_call_site(&mut self, site: Value) -> Step {
        let site = self.graph.as_object(site).filter(|_| self.may_assume(Reason::Assumption));
        let Some(target) = site.and_then(|site| self.vm.call_site_target(site)) else { return Ok(()) };
        self.decide(None, "call site's target taken as a constant: it seldom changes");
        // Another thread's change must reach a running loop, so the guard stays where it is.
        let here = self.emit().node(Op::Anchor, Type::Void, &[]);
        self.assume(Assumption::CallSite, here)?;
        let target = self.emit().constant(Constant::Object(target));
        self.deliver(Some(target))
    }
}
