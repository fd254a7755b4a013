//! Finds the targets of calls: from the receiver's stamp, from constants, from the class hierarchy, or from the profile.

use classfile::InvokeKind;

use super::{Builder, Step, finish};
use crate::fold::truth;
use crate::ir::construction::Event;
use crate::ir::{Constant, ObjectStamp, Op, Reason, Stamp, Type, Unlinked, Value};
use crate::vm::{ClassId, Dispatch, MethodId};

/// Among many receivers, one is tested for if it has this share of the calls.
const DOMINANT_SHARE: f32 = 0.25;
/// In bytes of bytecode. More than two receivers are all tested for only if their methods are this small together.
const POLYMORPHIC_SIZE: u32 = 200;

impl Builder<'_> {
    /// Like all that follow, this ends the path by [`Builder::deliver`].
    pub(super) fn invoke(&mut self, kind: InvokeKind, index: u16, mut args: Vec<Value>) -> Step {
        let callee = self.vm.linked_call(self.frame().method, self.origin().offset, kind, index);
        self.frame_mut().is_calling_handle = callee.is_some_and(|callee| {
            callee.appendix.is_some() || matches!(callee.dispatch, Dispatch::InvokeBasic | Dispatch::LinkTo(_))
        });
        let Some(callee) = callee else {
            let result = self.unlinked(Unlinked::Invoke(kind), index, self.result_type(), &args)?;
            return self.deliver(Some(result));
        };
        if kind.has_receiver() {
            args[0] = self.non_null(args[0])?;
        }
        args.extend(callee.appendix.map(|appendix| self.emit().constant(Constant::Object(appendix))));
        if callee.dispatch == Dispatch::Static && self.vm.method(callee.method).intrinsic.is_none() {
            self.initialize(self.vm.method(callee.method).holder)?;
        }
        self.dispatch(callee.method, callee.dispatch, args)
    }

    pub(super) fn result_type(&self) -> Type {
        let frame = self.frame();
        frame.flow.body.instr(frame.position).definition().map_or(Type::Void, |(kind, _)| kind.into())
    }

    /// Goes on after the current call, which has returned this.
    pub(super) fn deliver(&mut self, result: Option<Value>) -> Step {
        let position = self.frame().position;
        if let Some((result, (_, dst))) = result.zip(self.frame().flow.body.instr(position).definition()) {
            let result = if self.frame().is_calling_handle { self.as_cast(result) } else { result };
            self.set(dst, result);
        }
        self.record(|| Event::Done);
        self.jump(position + 1)
    }

    fn dispatch(&mut self, method: MethodId, dispatch: Dispatch, args: Vec<Value>) -> Step {
        match dispatch {
            Dispatch::Static | Dispatch::Direct => self.call_known(method, args),
            Dispatch::Virtual | Dispatch::Interface(_) if self.settings.direct => self.call(method, dispatch, &args),
            Dispatch::Virtual | Dispatch::Interface(_) => self.call_on_receiver(method, dispatch, args),
            Dispatch::InvokeBasic => {
                match self.graph.as_object(args[0]).and_then(|handle| self.vm.handle_target(handle)) {
                    Some(target) => self.call_known(target, args),
                    None => self.call(method, dispatch, &args),
                }
            }
            Dispatch::LinkTo(kind) => self.link_to(method, kind, args),
        }
    }

    fn link_to(&mut self, linker: MethodId, kind: InvokeKind, mut args: Vec<Value>) -> Step {
        let member = args.last().and_then(|&member| self.graph.as_object(member));
        if kind.has_receiver() {
            args[0] = self.non_null(args[0])?;
        }
        let Some(target) = member.and_then(|member| self.vm.member_target(member)) else {
            return self.call(linker, Dispatch::LinkTo(kind), &args);
        };
        args.pop();
        // Method handles have checked the arguments, in ways that their erased bytecode does not show.
        for (number, arg) in args.iter_mut().enumerate() {
            let stamp = self.argument_stamp(target, number, self.graph[*arg].ty);
            let is_unnamed = matches!(stamp, Stamp::Object(object) if object.class.is_none());
            let named = self.emit().vouch(*arg, stamp.into());
            *arg = if is_unnamed { self.as_cast(named) } else { named };
        }
        let info = self.vm.method(target);
        match kind {
            _ if info.is_final || !matches!(kind, InvokeKind::Virtual | InvokeKind::Interface) => {
                self.call_known(target, args)
            }
            _ if self.vm.class(info.holder).is_interface => {
                self.call_on_receiver(target, Dispatch::Interface(info.holder), args)
            }
            _ => self.call_on_receiver(target, Dispatch::Virtual, args),
        }
    }

    /// What a receiver of this class runs, if the call succeeds on it.
    fn target_for(&self, class: ClassId, method: MethodId, dispatch: Dispatch) -> Option<MethodId> {
        self.can_receive(class, method, dispatch).then(|| self.vm.select(class, method))?
    }

    fn can_receive(&self, class: ClassId, method: MethodId, dispatch: Dispatch) -> bool {
        let required =
            if let Dispatch::Interface(interface) = dispatch { interface } else { self.vm.method(method).holder };
        !self.vm.class(class).is_interface && self.vm.is_subtype(class, required)
    }

    /// A class that the receiver is sure to be an instance of. The verifier does not vouch for an interface.
    fn bound_of(&self, known: ObjectStamp, method: MethodId, dispatch: Dispatch) -> Option<ClassId> {
        let holder = (dispatch == Dispatch::Virtual).then(|| self.vm.method(method).holder);
        known.class.into_iter().chain(holder).find(|&class| self.can_receive(class, method, dispatch))
    }

    fn call_on_receiver(&mut self, method: MethodId, dispatch: Dispatch, mut args: Vec<Value>) -> Step {
        self.liken_receiver(method, &mut args)?;
        let known = self.graph.object(args[0]);
        let inherited = known.class.and_then(|class| self.target_for(class, method, dispatch));
        if let Some(target) = inherited.filter(|&target| known.exact || self.vm.method(target).is_final) {
            return self.call_known(target, args);
        }
        let bound = self.bound_of(known, method, dispatch);
        // A rare call is not worth the risk of compiling all the method again.
        if let Some(bound) = bound.filter(|_| !self.is_rare())
            && let Some(class) = self.assume_class(&mut args[0], bound)?
            && let Some(target) = self.target_for(class, method, dispatch)
        {
            return self.call_known(target, args);
        }
        let profile = self.vm.type_profile(self.site());
        let is_possible = |class| known.class.is_none_or(|bound| !known.exact && self.vm.is_subtype(class, bound));
        let seen = profile.classes.iter().filter(|&&(class, _)| is_possible(class));
        let cases: Vec<_> = seen
            .filter_map(|&(class, count)| Some((class, count as f32, self.target_for(class, method, dispatch)?)))
            .collect();
        let is_small = || cases.iter().map(|case| self.vm.method(case.2).code_size).sum::<u32>() <= POLYMORPHIC_SIZE;
        let tests_all = profile.others == 0 && (cases.len() <= 2 || self.is_hot() && is_small() && self.is_thorough());
        let is_complete = tests_all && self.may_assume(Reason::ReceiverClass);

        // A single class says more than a single method, and is worth its test.
        if let Some(bound) = bound.filter(|_| !(is_complete && cases.len() == 1))
            && let Some(target) = self.assume_target(&mut args[0], bound, method)?
        {
            return self.call_known(target, args);
        }

        let mut remaining = cases.iter().map(|case| case.1).sum::<f32>() + profile.others as f32 + 0.01;
        let least = if tests_all { 0.0 } else { remaining * DOMINANT_SHARE };
        for (number, &(class, count, target)) in cases.iter().enumerate().filter(|(_, case)| case.1 >= least) {
            let has_class = self.emit().condition(Op::HasClass(class), &args[..1]);
            if is_complete && number + 1 == cases.len() {
                args[0] = self.guard(has_class, Reason::ReceiverClass, None)?.unwrap_or(args[0]);
                return self.call_known(target, args);
            }
            if truth(&self.graph, has_class).is_none() {
                let others = self.branch(has_class, (count / remaining).min(0.999));
                let receiver = self.emit().refine(args[0], Stamp::Object(ObjectStamp::exactly(class)).into());
                finish(self.call_known(target, [receiver].into_iter().chain(args[1..].iter().copied()).collect()))?;
                self.path = others;
            }
            remaining -= count;
        }
        // The call has never run, though the branch to it has been counted.
        if self.path.runs == 0 && profile.classes.is_empty() && self.may_assume(Reason::Unlinked) {
            return self.deoptimize(Reason::Unlinked);
        }
        self.decide(Some(method), "not inlined: the receiver's class is not known");
        self.call(method, dispatch, &args)
    }

    /// Emits a real call.
    pub(super) fn call(&mut self, method: MethodId, dispatch: Dispatch, args: &[Value]) -> Step {
        let ty = self.result_type();
        let result = self.throwing(Op::Call(method, dispatch), ty, args)?;
        if let Some(declared) = self.vm.method(method).result.filter(|&declared| ty == declared.into()) {
            self.graph[result].stamp = Stamp::declared(declared, self.vm.result_class(method), self.vm);
        }
        self.deliver(Some(result))
    }
}
