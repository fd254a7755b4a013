//! Nodes with effects, and where their exceptions go.

use std::ops::Range;

use regcode::{Body, Handler, Instr, Position};

use super::flow::Flow;
use super::{Builder, Path, Step, Stop, finish};
use crate::ir::{Comparison, Constant, Node, Op, Reason, RuntimeCall, Stamp, State, Type, Unlinked, Value};
use crate::vm::MethodId;

/// How often a site that has thrown, or has no profile, is taken to throw.
const THROW_PROBABILITY: f32 = 5e-4;

/// The class of what a failed check throws, and its superclasses. Only the JDK can define classes of these names.
fn classes_thrown_by(call: RuntimeCall) -> impl Iterator<Item = &'static str> {
    let own: &[&str] = match call {
        RuntimeCall::ThrowNullPointer => &["NullPointerException"],
        RuntimeCall::ThrowOutOfBounds => &["ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"],
        RuntimeCall::ThrowDivisionByZero => &["ArithmeticException"],
        RuntimeCall::ThrowNegativeSize => &["NegativeArraySizeException"],
        RuntimeCall::ThrowClassCast(_) => &["ClassCastException"],
        RuntimeCall::ThrowArrayStore => &["ArrayStoreException"],
        RuntimeCall::Unlinked(..) => unreachable!("it is no check"),
    };
    own.iter().copied().chain(["RuntimeException", "Exception", "Throwable"])
}

/// Whether a handler drops its exception, or stores it in a local that nothing reads.
fn ignores_exception(flow: &Flow, handler: &Handler) -> bool {
    let is_live = |position, reg| flow.liveness.before(position).contains(reg);
    let exception = flow.body.stack_base();
    match *flow.body.instr(handler.target) {
        Instr::Move { dst, .. } if !is_live(handler.target + 1, dst) => !is_live(handler.target + 1, exception),
        _ => !is_live(handler.target, exception),
    }
}

impl Builder<'_> {
    /// Appends a node that cannot throw, and forgets what it may change.
    pub(super) fn effect(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.forget(op);
        self.emit().node(op, ty, args)
    }

    fn forget(&mut self, op: Op) {
        self.path.checkpoint.take_if(|_| op.has_side_effect());
        self.path.fields.retain(|known| known.survives(op.writes()));
    }

    /// Appends a node that can throw, and goes on where it has not.
    pub(super) fn throwing(&mut self, op: Op, ty: Type, args: &[Value]) -> Step<Value> {
        let catcher =
            self.catcher(self.frames.len()).filter(|_| !op.may_allocate() || self.graph.handles_errors(self.origin()));
        if catcher.is_none_or(|depth| op.may_allocate() || self.may_assume_in(depth, Reason::Exception)) {
            let (state, value) = (catcher.map(|depth| self.throw_state(depth)), self.effect(op, ty, args));
            self.graph[value].state = state;
            return Ok(value);
        }
        let (value, exception, normal) = self.fork_on_exception(op, ty, args);
        finish(self.raise(exception))?;
        self.path = normal;
        Ok(value)
    }

    /// Ends the block with a call, and goes on where it has thrown. Returns its value, the exception and the other path.
    fn fork_on_exception(&mut self, op: Op, ty: Type, args: &[Value]) -> (Value, Value, Path) {
        self.forget(op);
        let (normal, exceptional) = (self.fork(1.0), self.fork(THROW_PROBABILITY));
        let node = Node::new(op, ty, args, self.origin());
        let value = self.graph.terminate(self.path.block, node, &[normal.block, exceptional.block]);
        self.path = exceptional;
        (value, self.emit().node(Op::Caught, Type::Reference, &[]), normal)
    }

    /// A handler's first instruction counts too, as a lock may be held there that it has yet to release.
    pub(super) fn error_ranges(&self, method: MethodId, body: &Body) -> Vec<Range<Position>> {
        let catches_errors = |handler: &&Handler| {
            handler.catch_type == 0
                || self
                    .vm
                    .linked_class(method, handler.catch_type)
                    .is_none_or(|class| self.vm.catches_out_of_memory(class))
        };
        let handlers = body.handlers.iter().filter(catches_errors);
        handlers.flat_map(|handler| [handler.start..handler.end, handler.target..handler.target + 1]).collect()
    }

    /// The innermost frame below `depth` that has a handler for its current instruction.
    fn catcher(&self, depth: usize) -> Option<usize> {
        self.frames[..depth].iter().rposition(|frame| frame.flow.body.handlers_at(frame.position).next().is_some())
    }

    /// An exception empties the operand stack, and the frames above have no handlers.
    fn throw_state(&mut self, depth: usize) -> State {
        self.capture(depth, self.frames[depth].flow.body.stack_start)
    }

    /// Sends an exception to the handlers of the inlined frames, and out of the compiled method if none takes it.
    pub(super) fn raise(&mut self, exception: Value) -> Step {
        let Some(depth) = self.catcher(self.frames.len()) else {
            self.end_block(Op::Unwind, &[exception], &[]);
            return Err(Stop::Ended);
        };
        self.in_frame(depth, |builder| {
            if builder.may_assume(Reason::Exception) {
                let end = builder.end_block(Op::Deoptimize(Reason::Exception), &[exception], &[]);
                builder.graph[end].state = Some(builder.throw_state(depth));
                return Err(Stop::Ended);
            }
            let exception = builder.try_handlers(exception)?;
            match depth.checked_sub(1) {
                Some(caller) => builder.in_frame(caller, |builder| builder.raise(exception)),
                None => {
                    builder.end_block(Op::Unwind, &[exception], &[]);
                    Err(Stop::Ended)
                }
            }
        })
    }

    /// Ends the path at the handler of a failed check, if that is in the graph and never looks at the exception.
    pub(super) fn catch_unseen(&mut self, call: RuntimeCall) -> Step {
        let Some((depth, target)) = self.settings.speculate.then(|| self.blind_handler(call)).flatten() else {
            return Ok(());
        };
        self.decide(None, "exception not made: its handler never looks at it");
        self.in_frame(depth, |builder| {
            let null = builder.emit().constant(Constant::Null);
            builder.set(builder.frame().flow.body.stack_base(), null);
            builder.jump(target)
        })
    }

    /// The depth of its frame, and its position.
    fn blind_handler(&self, call: RuntimeCall) -> Option<(usize, Position)> {
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            for handler in frame.flow.body.handlers_at(frame.position) {
                let class =
                    (handler.catch_type != 0).then(|| self.vm.linked_class(frame.method, handler.catch_type))??;
                let name = self.vm.class_name(class);
                if classes_thrown_by(call).any(|own| name.strip_prefix("java.lang.") == Some(own)) {
                    let is_blind = ignores_exception(&frame.flow, handler);
                    return (is_blind && !self.may_assume_in(depth, Reason::Exception))
                        .then_some((depth, handler.target));
                }
            }
        }
        None
    }

    /// Takes the path out of the frames above `depth`, and builds on there.
    fn in_frame(&mut self, depth: usize, build: impl FnOnce(&mut Self) -> Step) -> Step {
        let inner = self.frames.split_off(depth + 1);
        if let Some(first) = inner.first() {
            self.path.registers.truncate(first.base);
        }
        let step = build(self);
        self.frames.extend(inner);
        step
    }

    /// Goes on where none of the current instruction's handlers has taken the exception, and returns what is thrown.
    fn try_handlers(&mut self, mut exception: Value) -> Step<Value> {
        let (flow, site) = (self.flow(), self.site());
        for handler in flow.body.handlers_at(site.position) {
            self.set(flow.body.stack_base(), exception);
            let linked = (handler.catch_type != 0).then(|| self.vm.linked_class(site.method, handler.catch_type));
            let matches = match linked {
                None => self.graph.constant(Constant::Bool(true)),
                Some(Some(class)) => self.emit().condition(Op::InstanceOf { class, if_null: false }, &[exception]),
                Some(None) => {
                    exception = self.try_unlinked_handler(handler, exception)?;
                    continue;
                }
            };
            self.enter_handler_if(matches, handler)?;
        }
        Ok(exception)
    }

    fn enter_handler_if(&mut self, matches: Value, handler: &Handler) -> Step {
        self.when(matches, 0.7, |builder| builder.jump(handler.target))
    }

    /// If the handler's class cannot be resolved, the later handlers get that error in place of the exception.
    fn try_unlinked_handler(&mut self, handler: &Handler, exception: Value) -> Step<Value> {
        let test = Op::Runtime(RuntimeCall::Unlinked(Unlinked::InstanceOf, handler.catch_type));
        let (is_instance, error, resolved) = self.fork_on_exception(test, Type::Int, &[exception]);
        let failed = std::mem::replace(&mut self.path, resolved);
        let (one, origin) = (self.emit().int(1), self.origin());
        let matches = self.emit().compare(Comparison::Equal, is_instance, one);
        self.enter_handler_if(matches, handler)?;
        let rest = self.graph.add_block(self.frequency());
        self.graph.jump(failed.block, rest, &[error], origin);
        self.graph.jump(std::mem::replace(&mut self.path.block, rest), rest, &[exception], origin);
        Ok(self.graph.add_param(rest, Type::Reference, Stamp::NON_NULL, origin))
    }
}
