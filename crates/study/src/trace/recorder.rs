//! Turns the interpreter's steps into events.
//!
//! The interpreter reports a frame only before each bytecode. So an event stays open until its frame's next step
//! shows the outcome, and only then is the runtime asked what the instruction was linked to.

use std::collections::HashMap;

use classfile::{Bytecode, Constant, InvokeKind, MethodType};
use interpreter::trace::Step;
use runtime::linking::calls::{self, Dispatch};
use runtime::linking::resolve;
use runtime::{Class, Method};

use super::addresses::Addresses;
use super::report::{Event, EventKind, Frame, Held, Instruction, Listing, Report, State};
use crate::bytecode::{self, pool_index};
use crate::names::brief;

pub struct Recorder {
    report: Report,
    limit: usize,
    steps: usize,
    listings: HashMap<Method, usize>,
    /// A name for each thread that no other has.
    threads: HashMap<u32, String>,
    /// The frames of each thread, oldest first.
    stacks: HashMap<u32, Vec<Activation>>,
}

struct Activation {
    /// In the report.
    index: usize,
    /// The interpreter's name for it; `None` if it is not traced.
    frame: Option<usize>,
    method: Method,
    offset: u16,
    state: State,
    /// The event that is to get the state at the next step.
    open_event: Option<usize>,
    reference: Option<Reference>,
    addresses: Addresses,
}

/// An instruction that names a constant, and has begun.
struct Reference {
    event: usize,
    bytecode: Bytecode<'static>,
    index: u16,
    is_first_use: bool,
    /// For a call: where the arguments start on the stack, and the class of the first.
    arguments: u16,
    receiver: Option<Class>,
}

impl Recorder {
    pub fn new(limit: usize) -> Recorder {
        Recorder {
            report: Report::default(),
            limit,
            steps: 0,
            listings: HashMap::new(),
            threads: HashMap::new(),
            stacks: HashMap::new(),
        }
    }

    pub fn finish(mut self) -> Report {
        for mut stack in std::mem::take(&mut self.stacks).into_values() {
            self.follow_reference(&mut stack, false);
        }
        self.report
    }

    /// Returns false once the limit has been reached.
    pub fn step(&mut self, (thread, thread_name): (u32, String), step: &Step, state: State) -> bool {
        let mut stack = self.stacks.remove(&thread).unwrap_or_default();
        if stack.iter().rfind(|open| open.frame.is_some()).is_some_and(|newest| newest.frame == Some(step.frame)) {
            self.resume(&mut stack, step, state);
        } else {
            if !self.threads.contains_key(&thread) {
                let is_taken = thread_name.is_empty() || self.threads.values().any(|name| *name == thread_name);
                let numbered = format!("{thread_name}#{}", self.threads.len() + 1);
                self.threads.insert(thread, if is_taken { numbered } else { thread_name });
            }
            self.enter(&mut stack, self.threads[&thread].clone(), step, state);
        }
        let has_room = self.steps < self.limit;
        if has_room {
            self.begin(&mut stack, step);
        } else {
            self.report.stopped_at = Some(self.limit);
        }
        self.stacks.insert(thread, stack);
        has_room
    }

    pub fn thrown(&mut self, thread: u32, exception: &str, handler: Option<u16>) {
        let Some(mut stack) = self.stacks.remove(&thread).filter(|stack| !stack.is_empty()) else { return };
        self.follow_reference(&mut stack, false);
        if stack.last().is_some_and(|newest| newest.frame.is_none()) {
            self.pop(&mut stack, &format!("throws {exception}"));
        }
        match (handler, stack.last_mut()) {
            (Some(handler), Some(newest)) => {
                (newest.offset, newest.reference) = (handler, None);
                newest.addresses.caught();
                newest.open_event =
                    Some(self.add(EventKind::Catch, Some(newest), format!("{exception} is caught at {handler}")));
            }
            _ => self.pop(&mut stack, &format!("throws {exception}")),
        }
        self.stacks.insert(thread, stack);
    }

    fn add(&mut self, kind: EventKind, newest: Option<&Activation>, text: String) -> usize {
        let (offset, state) = newest.map(|newest| (newest.offset, newest.state.clone())).unwrap_or_default();
        self.report.events.push(Event {
            kind,
            frame: newest.map(|newest| newest.index),
            offset,
            text,
            notes: Vec::new(),
            state,
        });
        self.report.events.len() - 1
    }

    /// The newest traced frame has finished its last instruction.
    fn resume(&mut self, stack: &mut Vec<Activation>, step: &Step, mut state: State) {
        self.follow_reference(stack, true);
        if let Some(callee) = stack.last().filter(|newest| newest.frame.is_none()) {
            let outcome = returns(callee.method.result_kind().and(state.stack.last()));
            self.pop(stack, &outcome);
        }
        let Some(newest) = stack.last_mut() else { return };
        newest.addresses.show_in(&mut state);
        if let Some(event) = newest.open_event.take().map(|event| &mut self.report.events[event]) {
            event.state = state.clone();
            event.offset = if event.kind == EventKind::Step { event.offset } else { step.offset };
        }
        (newest.offset, newest.state, newest.reference) = (step.offset, state, None);
    }

    fn enter(&mut self, stack: &mut Vec<Activation>, thread: String, step: &Step, state: State) {
        let is_caller = |newest: &Activation| {
            newest.frame.is_some() && step.caller.is_some_and(|caller| caller.method == newest.method)
        };
        let called_by_parent = stack.last().is_some_and(is_caller);
        match stack.last_mut() {
            Some(caller) if called_by_parent => _ = self.explain_reference(caller, true),
            _ => self.follow_reference(stack, false),
        }
        let listing = Some(self.listing(step.method));
        let caller = step.caller.map(|caller| (caller.method, caller.offset, caller.overlap));
        let frame = Frame { listing, called_by_parent, ..frame(step.method, thread, caller) };
        self.push(stack, frame, Some(step.frame), step.method, state);
    }

    fn begin(&mut self, stack: &mut Vec<Activation>, step: &Step) {
        let (holder, pool) = (step.method.holder(), step.method.holder().pool());
        let (Some(newest), Some(code)) = (stack.last_mut(), step.method.code()) else { return };
        let Ok((bytecode, next)) = Bytecode::decode(code.bytes, step.offset.into()) else { return };
        newest.addresses.run(bytecode, next, step.stack.len());
        self.steps += 1;
        let text = bytecode::Instruction::of(&code, pool, step.offset.into(), bytecode).resolved_text();
        let event = self.add(EventKind::Step, Some(newest), text);
        newest.open_event = Some(event);
        newest.reference = pool_index(bytecode).map(|index| {
            let arguments = (step.stack.len() as u16).saturating_sub(argument_slots(holder, bytecode).unwrap_or(0));
            let first = step.stack.get(usize::from(arguments)).copied().flatten();
            let receiver = first.and_then(|value| value.object()).map(|object| object.class());
            Reference {
                event,
                bytecode,
                index,
                is_first_use: !resolve::is_resolved(holder, index),
                arguments,
                receiver,
            }
        });
        if let Bytecode::Return(kind) = bytecode {
            let outcome = returns(kind.and(newest.state.stack.last()));
            self.pop(stack, &outcome);
        }
    }

    fn push(
        &mut self,
        stack: &mut Vec<Activation>,
        described: Frame,
        frame: Option<usize>,
        method: Method,
        state: State,
    ) {
        let notes = frame_notes(&described, method);
        self.report.frames.push(Frame { parent: stack.last().map(|parent| parent.index), ..described });
        let index = self.report.frames.len() - 1;
        stack.push(Activation {
            index,
            frame,
            method,
            offset: 0,
            state,
            open_event: None,
            reference: None,
            addresses: Addresses::default(),
        });
        let event = self.add(EventKind::Push, stack.last(), brief(method));
        self.report.events[event].notes = notes;
    }

    fn pop(&mut self, stack: &mut Vec<Activation>, outcome: &str) {
        let Some(ended) = stack.pop() else { return };
        let Frame { called_by_parent, overlap, .. } = self.report.frames[ended.index];
        if let (Some(caller), Some(overlap), true) = (stack.last_mut(), overlap, called_by_parent) {
            // The arguments were the callee's locals, and are gone with them.
            caller.state.stack.retain(|held| held.slot < overlap);
        }
        let event = self.add(EventKind::Pop, stack.last(), format!("{} {outcome}", brief(ended.method)));
        if let Some(caller) = stack.last_mut().filter(|_| called_by_parent) {
            caller.open_event = Some(event);
        }
    }

    /// If the newest frame's instruction has called a method that is not traced, pushes a frame that stands for it.
    fn follow_reference(&mut self, stack: &mut Vec<Activation>, is_done: bool) {
        let Some(caller) = stack.last_mut() else { return };
        let Some((callee, overlap)) = self.explain_reference(caller, is_done) else { return };
        let as_local = |held: &Held| Some(Held { slot: held.slot.checked_sub(overlap)?, ..held.clone() });
        let state = State { locals: caller.state.stack.iter().filter_map(as_local).collect(), stack: Vec::new() };
        let thread = self.report.frames[caller.index].thread.clone();
        let frame =
            Frame { called_by_parent: true, ..frame(callee, thread, Some((caller.method, caller.offset, overlap))) };
        self.push(stack, frame, None, callee, state);
    }

    /// Notes what the frame's instruction has resolved and selected. If it is a call that has got as far as its
    /// callee, returns that and where the arguments start. `has_called` says that it is known to have got so far.
    fn explain_reference(&mut self, open: &mut Activation, has_called: bool) -> Option<(Method, u16)> {
        let (reference, holder) = (open.reference.as_mut()?, open.method.holder());
        let notes = &mut self.report.events[reference.event].notes;
        if reference.is_first_use && resolve::is_resolved(holder, reference.index) {
            reference.is_first_use = false;
            notes.extend(
                resolution(holder, reference.index)
                    .map(|target| format!("first use: #{} resolves to {target}", reference.index)),
            );
        }
        let Bytecode::Invoke(kind, index) = reference.bytecode else { return None };
        if reference.is_first_use && kind != InvokeKind::Dynamic {
            return None;
        }
        let callee = match calls::link(None, open.method, open.offset, kind, index).ok()? {
            // Otherwise it is the class's initialiser that is running, or that has failed.
            Dispatch::Static(method) => Some(method).filter(|_| has_called || method.holder().is_initialized())?,
            Dispatch::Direct(method) => reference.receiver.map(|_| method)?,
            Dispatch::Virtual { method, .. } | Dispatch::Interface { method, .. } => {
                let (receiver, declared) = (reference.receiver?, brief(method));
                let selected = receiver.select(method).ok()?;
                notes.push(format!("declared {declared}; the receiver's class {receiver} selects {}", brief(selected)));
                selected
            }
            Dispatch::Site { site, .. } => site.target,
            Dispatch::Handle(_) => return None,
        };
        open.open_event = None;
        open.reference.take().map(|reference| (callee, reference.arguments))
    }

    fn listing(&mut self, method: Method) -> usize {
        *self.listings.entry(method).or_insert_with(|| {
            let (code, pool) = (method.code(), method.holder().pool());
            let instructions = code.iter().flat_map(|code| {
                code.instructions().flatten().map(move |(offset, bytecode)| Instruction {
                    offset: offset as u16,
                    line: code.line_at(pool, offset as u16),
                    text: bytecode::Instruction::of(code, pool, offset, bytecode).resolved_text(),
                })
            });
            self.report.methods.push(Listing {
                name: brief(method),
                instructions: instructions.collect(),
                method,
                source: None,
            });
            self.report.methods.len() - 1
        })
    }
}

fn returns(result: Option<&Held>) -> String {
    result.map_or("returns".into(), |result| format!("returns {}", result.value))
}

fn argument_slots(holder: Class, bytecode: Bytecode) -> Option<u16> {
    let Bytecode::Invoke(kind, index) = bytecode else { return None };
    let descriptor = match kind {
        InvokeKind::Dynamic => holder.pool().call_site(index).ok()?.descriptor,
        _ => holder.pool().method(index).ok()?.descriptor,
    };
    Some(MethodType::parse(descriptor).ok()?.parameter_slots + u16::from(kind.has_receiver()))
}

/// What a resolved constant has become.
fn resolution(holder: Class, index: u16) -> Option<String> {
    Some(match holder.pool().get(index).ok()? {
        Constant::Class { .. } => format!("class {}", resolve::class(None, holder, index).ok()?),
        Constant::Method { .. } => format!("method {}", resolve::method(None, holder, index).ok()?),
        Constant::Field { .. } => match resolve::field(None, holder, index).ok()? {
            field if field.is_static() => format!("static field {}.{}", field.holder(), field.name()),
            field => format!("field {}.{}, at byte {} of the object", field.holder(), field.name(), field.offset()),
        },
        Constant::String { .. } => "an interned string".into(),
        _ => return None,
    })
}

/// `caller` is its method, the offset of the call, and where the arguments start on its stack.
fn frame(method: Method, thread: String, caller: Option<(Method, u16, u16)>) -> Frame {
    let after_call = |(caller, offset, _): (Method, u16, u16)| {
        Some((brief(caller), Bytecode::decode(caller.code()?.bytes, offset.into()).ok()?.1))
    };
    let argument_slots = method.argument_slots() as u16;
    let (max_locals, max_stack) = method.code().map_or((argument_slots, 0), |code| (code.max_locals, code.max_stack));
    Frame {
        method: brief(method),
        listing: None,
        thread,
        parent: None,
        returns_to: caller.and_then(after_call),
        overlap: caller.map(|(.., overlap)| overlap),
        called_by_parent: false,
        argument_slots,
        max_locals,
        max_stack,
    }
}

fn frame_notes(frame: &Frame, method: Method) -> Vec<String> {
    let range = |prefix: char, first: u16| match frame.argument_slots {
        1 => format!("{prefix}{first}"),
        slots => format!("{prefix}{first}..{prefix}{}", first + slots - 1),
    };
    let overlap = frame.overlap.filter(|_| frame.argument_slots > 0);
    let overlap = overlap.map(|first| {
        format!(
            "its {} overlap{} the caller's {}",
            range('l', 0),
            if frame.argument_slots == 1 { "s" } else { "" },
            range('s', first)
        )
    });
    let origin = frame
        .returns_to
        .as_ref()
        .map_or("called by the VM".into(), |(caller, offset)| format!("returns to {caller} at {offset}"));
    let nature = match frame.listing {
        Some(_) => None,
        None if method.is_native() => Some("native"),
        None if method.intrinsic().is_some() => Some("an intrinsic, which may run without a frame"),
        None => Some("not traced"),
    };
    vec![overlap.into_iter().chain([origin]).chain(nature.map(str::to_owned)).collect::<Vec<_>>().join("; ")]
}
