//! What becomes of each node that makes or uses a virtual object.

use std::rc::Rc;

use classfile::BinaryOp;

use super::merge::Place;
use super::objects::{Object, PACKED, Status};
use super::{MAX_LENGTH, Walk};
use crate::fold::truth;
use crate::ir::{Access, Args, AtomicOp, Comparison, Constant, LaneOp, Location, Node, Op, Reason, Type, Value};

impl Walk<'_> {
    /// Says whether the block goes on after the node.
    pub(super) fn visit(&mut self, value: Value) -> bool {
        let node = &self.graph[value];
        let form = match node.op {
            Op::Guard { .. } => return self.visit_guard(value),
            Op::Refine => self.visit_refinement(value),
            op if op.makes_object() => self.virtualize(value),
            _ if node.args.iter().all(|&arg| self.forms[arg].is_none()) => None,
            op => {
                let args: Args = node.args.iter().map(|&arg| self.current(arg)).collect();
                match args.iter().any(|&arg| self.objects.contains(arg)) {
                    true if self.absorb_effect(value, op, &args) => return true,
                    true => self.evaluate(value, op, &args),
                    false => self.fold_constants(value, op, &args),
                }
            }
        };
        match form {
            Some(form) if self.graph[form].op == Op::Virtual => self.forms[value] = form.into(),
            Some(form) => {
                let (known, origin) = (self.graph[value].known(), self.graph[value].origin);
                self.forms[value] = self.emit(origin).vouch(form, known).into();
            }
            None => self.keep(value),
        }
        true
    }

    fn keep(&mut self, value: Value) {
        let kept = self.with_real_arguments(value);
        self.graph.place(self.block, kept);
    }

    /// The node, or a copy if it must change. Its arguments escape.
    fn with_real_arguments(&mut self, value: Value) -> Value {
        let node = &self.graph[value];
        let has_objects = node.args.iter().any(|&arg| self.is_tracked(arg));
        if !has_objects && node.state.is_none() {
            return value;
        }
        let (mut args, old_state) = (node.args.clone(), node.state);
        args.iter_mut().for_each(|arg| *arg = self.materialize(self.form(*arg), value));
        let state = old_state.map(|state| self.describe(state));
        if !has_objects && state == old_state {
            return value;
        }
        let copy = self.graph.nodes.push(Node { args, state, ..self.graph[value].clone() });
        self.forms[value] = copy.into();
        copy
    }

    pub(super) fn visit_end(&mut self, end: Value) {
        let Node { op, origin, .. } = self.graph[end];
        let decided = if op == Op::Branch { truth(self.graph, self.form(self.graph[end].args[0])) } else { None };
        match decided {
            Some(holds) => {
                let taken = self.graph[self.block].successors[usize::from(!holds)];
                self.graph.jump(self.block, taken, &[], origin);
            }
            // The merge decides what is passed.
            None if op == Op::Jump => {}
            None => self.graph[self.block].end = self.with_real_arguments(end),
        }
    }

    fn visit_guard(&mut self, guard: Value) -> bool {
        let Node { op, origin, state, .. } = self.graph[guard];
        let Op::Guard { expected, reason } = op else { unreachable!("it is a guard") };
        let (condition, subject) = (self.form(self.graph[guard].args[0]), self.graph[guard].args.get(1).copied());
        let form = match (truth(self.graph, condition), subject) {
            (Some(holds), _) if holds != expected => return self.leave_at(guard, reason),
            (Some(_), Some(subject)) if self.adds_nothing(guard, subject) => self.form(subject),
            (Some(_), Some(subject)) if !self.is_tracked(subject) => {
                let (known, subject) = (self.graph[guard].known(), self.form(subject));
                let length = self.graph.length_in_guard(guard).map(|length| self.form(length));
                self.emit(origin).vouch_checked(subject, known, length)
            }
            (Some(_), None) => self.emit(origin).node(Op::Anchor, Type::Void, &[]),
            (None, Some(subject)) if self.adds_nothing(guard, subject) => {
                let state = state.map(|state| self.describe(state));
                self.graph.append(self.block, Node { state, ..Node::new(op, Type::Void, &[condition], origin) });
                self.form(subject)
            }
            (None, subject) if subject.is_none_or(|subject| !self.is_tracked(subject)) => {
                self.keep(guard);
                return true;
            }
            // The guard contradicts the object's class, so it fails.
            _ => return self.leave_at(guard, reason),
        };
        self.forms[guard] = form.into();
        true
    }

    /// Ends the block at a guard that always fails.
    fn leave_at(&mut self, guard: Value, reason: Reason) -> bool {
        let Node { origin, state, .. } = self.graph[guard];
        let state = state.map(|state| self.describe(state));
        let exit = Node { state, ..Node::new(Op::Deoptimize(reason), Type::Void, &[], origin) };
        self.graph.terminate(self.block, exit, &[]);
        false
    }

    /// Whether the subject is a new object, whose exact class says all that this guard or refinement of it does.
    fn adds_nothing(&self, refined: Value, subject: Value) -> bool {
        self.is_tracked(subject) && self.graph[self.form(subject)].stamp.implies(self.graph[refined].stamp, self.vm)
    }

    fn visit_refinement(&mut self, value: Value) -> Option<Value> {
        let Node { ref args, claim, .. } = self.graph[value];
        let (subject, witness) = (args[0], args[1]);
        // A virtual object is allocated further down, so what reads it stays below a cast.
        let is_held = || claim.is_none() || self.objects.as_virtual(self.form(subject)).is_some();
        let is_gone = match self.is_tracked(subject) {
            true => self.adds_nothing(value, subject) && is_held(),
            false => self.is_tracked(witness),
        };
        is_gone.then(|| self.form(subject))
    }

    fn virtualize(&mut self, model: Value) -> Option<Value> {
        if self.findings.pinned.contains(&model) {
            return None;
        }
        let argument = self.graph[model].args.first().map(|&arg| self.form(arg));
        let class = self.graph.object(model).exact_class()?;
        let mut object = Object { model, class, length: None, fields: Default::default(), locks: 0 };
        match self.graph[model].op {
            Op::NewArray { .. } => {
                let length = self
                    .graph
                    .as_integer(self.form(self.graph.base(argument?)))
                    .filter(|length| (0..=MAX_LENGTH).contains(length))?;
                object.length = Some(length as u32);
            }
            Op::Box { field, .. } => object.set_field(self.findings.layouts.slot_of(class, field), argument?),
            Op::Pack { .. } => object.set_field(self.findings.layouts.slot_of(class, PACKED), argument?),
            _ if self.vm.class(class).is_reference => return None,
            _ => {}
        }
        let identity = self.identity(self.block, Place::Value(model), class);
        self.objects.set(identity, Status::Virtual(Rc::new(object)));
        self.origins.note_allocation(identity, model);
        Some(identity)
    }

    /// The virtual object that is the first argument, unless it is a box: others may share that.
    fn private_holder(&self, args: &[Value]) -> Option<&Rc<Object>> {
        self.objects.as_virtual(args[0]).filter(|object| !matches!(self.graph[object.model].op, Op::Box { .. }))
    }

    /// The slot of a virtual object that an access names.
    fn slot(&mut self, access: Access, args: &[Value]) -> Option<usize> {
        let object = self.objects.as_virtual(args[0])?;
        match (access.location, object.length) {
            (Location::Field { .. }, None) => Some(self.findings.layouts.slot_of(object.class, access)),
            (Location::Element, Some(length)) => {
                let index = usize::try_from(self.graph.as_integer(self.form(self.graph.base(args[1])))?).ok()?;
                let ty = self.findings.layouts.access(self.graph, object, index).ty;
                (index < length as usize && ty == access.ty).then_some(index)
            }
            _ => None,
        }
    }

    /// Makes a node's effect one on a virtual object, if it can. No other thread sees that, so no ordering is lost.
    fn absorb_effect(&mut self, value: Value, op: Op, args: &[Value]) -> bool {
        if op == Op::KeepAlive {
            let held = self.objects.reached(args.iter().copied());
            for field in held.iter().flat_map(|(_, object)| object.fields.iter().flatten()) {
                let field = self.objects.resolve(*field);
                if self.graph[field].ty == Type::Reference && self.graph[field].block.is_some() {
                    self.emit(self.graph[value].origin).node(Op::KeepAlive, Type::Void, &[field]);
                }
            }
            return true;
        }
        let Some(&Object { locks, .. }) = self.private_holder(args).map(Rc::as_ref) else { return false };
        match op {
            Op::Publish => {}
            Op::MonitorEnter => self.objects.change(args[0], |object| object.locks += 1),
            Op::MonitorExit if locks > 0 => self.objects.change(args[0], |object| object.locks -= 1),
            Op::Store { access, .. } => {
                let Some(slot) = self.slot(access, args) else { return false };
                self.objects.change(args[0], |object| object.set_field(slot, args[args.len() - 1]));
            }
            _ => return false,
        }
        true
    }

    /// The value of a node that has a virtual argument, if it does not need the object.
    fn evaluate(&mut self, value: Value, op: Op, args: &[Value]) -> Option<Value> {
        let Node { ty, origin, .. } = self.graph[value];
        let constant = match op {
            Op::Load(access) => return self.load(value, access, args),
            Op::Lanes(LaneOp::Unpack) => {
                let array = self.objects.as_virtual(args[0])?;
                return array.field(0).filter(|&lanes| array.length.is_none() && self.graph[lanes].ty == ty);
            }
            Op::Atomic(op, access) => return self.update(value, op, access, args),
            Op::InstanceOf { .. }
            | Op::HasClass(_)
            | Op::HasFinalizer
            | Op::SameClass
            | Op::CanStore
            | Op::MirrorOf => {
                return self.emit(origin).simpler(op, ty, args);
            }
            Op::ArrayLength => Constant::Int(self.objects.as_virtual(args[0])?.length? as i32),
            Op::Assumed(assumption) => {
                Constant::Bool(assumption.holds_for(self.objects.as_virtual(args[0])?.class, self.vm)?)
            }
            Op::Compare(Comparison::Equal) => {
                let is_unique = |arg: &Value| self.graph.is_null(*arg) || self.private_holder(&[*arg]).is_some();
                (args[0] == args[1] || args.iter().any(is_unique)).then_some(Constant::Bool(args[0] == args[1]))?
            }
            _ => return None,
        };
        Some(self.graph.constant(constant))
    }

    fn load(&mut self, load: Value, access: Access, args: &[Value]) -> Option<Value> {
        let slot = self.slot(access, args)?;
        let stored = self.findings.layouts.value(self.graph, self.objects.as_virtual(args[0])?, slot);
        let Node { stamp, origin, .. } = self.graph[load];
        Some(if self.objects.contains(stored) { stored } else { self.emit(origin).as_loaded(access.ty, stamp, stored) })
    }

    fn update(&mut self, atomic: Value, op: AtomicOp, access: Access, args: &[Value]) -> Option<Value> {
        let operands = &args[access.location.arguments()..];
        self.private_holder(args).filter(|_| self.graph[atomic].ty.is_integer() && access.ty.size() >= 4)?;
        let (slot, old) = (self.slot(access, args)?, self.load(atomic, access, args)?);
        let mut emit = self.emit(self.graph[atomic].origin);
        let new = match op {
            AtomicOp::Exchange => operands[0],
            AtomicOp::Add => emit.node(Op::Binary(BinaryOp::Add), access.ty.into(), &[old, operands[0]]),
            AtomicOp::CompareAndExchange if old == operands[0] => operands[1],
            AtomicOp::CompareAndExchange => {
                let is_expected = emit.node(Op::Compare(Comparison::Equal), Type::Bool, &[old, operands[0]]);
                emit.node(Op::Select, access.ty.into(), &[is_expected, operands[1], old])
            }
        };
        self.objects.change(args[0], |object| object.set_field(slot, new));
        Some(old)
    }

    /// Constants out of virtual objects give the indexes of virtual arrays, and cut off paths on which objects escape.
    fn fold_constants(&mut self, value: Value, op: Op, args: &[Value]) -> Option<Value> {
        let Node { ty, origin, .. } = self.graph[value];
        if op == Op::Select {
            let chosen = self.graph[value].args[if truth(self.graph, args[0])? { 1 } else { 2 }];
            return (ty != Type::Reference).then(|| self.form(chosen));
        }
        if op == Op::Compare(Comparison::Equal) && args[0] == args[1] && !self.graph[args[0]].ty.is_floating() {
            return Some(self.graph.constant(Constant::Bool(true)));
        }
        let is_constant = op.is_pure() && args.iter().all(|&arg| matches!(self.graph[arg].op, Op::Const(_)));
        is_constant.then(|| self.emit(origin).simpler(op, ty, args))?
    }
}
