//! Builds the graph by abstract interpretation of the register form, inlining calls as it meets them.
//!
//! A [`Path`] is one way to arrive somewhere: an open block, and the value in each register of each frame. The builder
//! goes through a method's positions in order. Paths wait at the position that they jump to and are merged when its
//! turn comes, so a block parameter is made only where live values really differ. Constants and classes flow into
//! callees, and branches that they decide are never built.

mod access;
mod allocation;
mod assumptions;
mod calls;
mod checks;
mod control;
mod early_exits;
mod exceptions;
mod flow;
mod inlining;
mod instructions;
mod intrinsics;
mod monitors;
mod notes;
mod path;
mod record;
mod routines;
mod short_arrays;
mod splitting;
mod vectors;

use std::rc::Rc;

use regcode::{Operand, Position, Reg, SlotKinds};
use rustc_hash::FxHashMap;

use crate::fold::Emitter;
use crate::ir::{Decision, Entry, Graph, ObjectStamp, Op, Origin, Scope, ScopeData, Stamp, State, Type, Value};
use crate::vm::{MethodId, Site, Vm};
use crate::{Refusal, Request, Settings};
use flow::Flow;
use path::Path;

/// A larger graph would keep the compiler from other methods for seconds.
const NODE_LIMIT: usize = 60_000;

/// Why the current path does not go on to the next instruction.
enum Stop {
    /// It has jumped, returned or thrown.
    Ended,
    Refused(Refusal),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(refusal)
    }
}

type Step<T = ()> = Result<T, Stop>;

/// Lets the building of other paths go on after one has ended.
fn finish(step: Step) -> Step {
    if let Err(Stop::Ended) = step { Ok(()) } else { step }
}

/// A method that is being built: the compiled one, or a call inlined into it.
struct Activation {
    scope: Scope,
    method: MethodId,
    flow: Rc<Flow>,
    /// Where its registers start in a path.
    base: usize,
    position: Position,
    /// The first argument, which stays known when its register has died.
    receiver: Option<Value>,
    /// Its current call is of a method or variable handle, which checks the class of the result for it.
    is_calling_handle: bool,
    /// By position.
    waiting: Vec<Vec<Path>>,
    returns: Vec<(Path, Option<Value>)>,
    /// If only its early exits are inlined: the paths that have taken none, and will make the call.
    callers: Option<Vec<Path>>,
    /// The state of the frame that called it, once something has needed that.
    caller_state: Option<State>,
}

struct Builder<'a> {
    graph: Graph,
    vm: &'a dyn Vm,
    settings: &'a Settings,
    peeled: &'a [Site],
    flows: FxHashMap<MethodId, Result<Rc<Flow>, Refusal>>,
    /// Outermost first.
    frames: Vec<Activation>,
    path: Path,
    /// The frequency of the latest [`Op::Tick`] since a loop began.
    ticked: f32,
    /// How many nodes have been built for paths that were [kept apart](splitting) from others.
    split_nodes: usize,
    /// The lanes of each object of the Vector API that the graph makes.
    vectors: FxHashMap<Value, Value>,
}

/// The loops with the headers in `peeled` get a copy of their first round.
pub fn build(vm: &dyn Vm, request: Request, settings: &Settings, peeled: &[Site]) -> Result<Graph, Refusal> {
    let (mut graph, flows) = (Graph::default(), FxHashMap::default());
    graph.folds = !settings.direct;
    let (frames, path, vectors) = Default::default();
    let mut builder =
        Builder { graph, vm, settings, peeled, flows, frames, path, ticked: 0.0, split_nodes: 0, vectors };
    let flow = builder.flow_of(request.method)?;
    builder.push_frame(request.method, flow);
    match request.osr {
        Some(position) => builder.take_frame(position),
        None => builder.take_arguments(),
    }
    match builder.build_frame(request.osr.unwrap_or(0)) {
        Err(Stop::Refused(refusal)) => Err(refusal),
        _ => Ok(builder.graph),
    }
}

impl Builder<'_> {
    fn flow_of(&mut self, method: MethodId) -> Result<Rc<Flow>, Refusal> {
        self.flows.entry(method).or_insert_with(|| Flow::of(self.vm, method).map(Rc::new)).clone()
    }

    fn push_frame(&mut self, method: MethodId, flow: Rc<Flow>) {
        let caller = (!self.frames.is_empty()).then(|| self.origin());
        let (stack_start, error_ranges) = (flow.body.stack_start, self.error_ranges(method, &flow.body));
        let handled = flow.body.handlers.iter().map(|handler| handler.start..handler.end).collect();
        let scope = self.graph.scopes.push(ScopeData { method, caller, stack_start, handled, error_ranges });
        let base = self.path.registers.len();
        self.path.registers.resize(base + usize::from(flow.body.frame_size), None.into());
        let waiting = vec![Vec::new(); flow.body.instrs.len()];
        self.frames.push(Activation {
            scope,
            method,
            flow,
            base,
            position: 0,
            receiver: None,
            is_calling_handle: false,
            waiting,
            returns: vec![],
            callers: None,
            caller_state: None,
        });
    }

    fn take_arguments(&mut self) {
        let (method, flow) = (self.frame().method, self.flow());
        let arguments: Vec<Value> = (flow.body.parameters.iter().enumerate())
            .map(|(number, &kind)| {
                let stamp = self.argument_stamp(method, number, kind.into());
                self.graph.add_param(Graph::START, kind.into(), stamp, Origin::default())
            })
            .collect();
        self.set_arguments(&arguments);
    }

    fn argument_stamp(&self, method: MethodId, number: usize, ty: Type) -> Stamp {
        if ty != Type::Reference {
            return Stamp::Any;
        }
        let non_null = number == 0 && !self.vm.method(method).is_static;
        Stamp::Object(ObjectStamp {
            non_null,
            ..ObjectStamp::declared(self.vm.argument_class(method, number), self.vm)
        })
    }

    /// Makes a parameter of each register that is live at `position`.
    fn take_frame(&mut self, position: Position) {
        let (method, flow) = (self.frame().method, self.flow());
        self.frame_mut().position = position;
        let kinds = SlotKinds::of(&flow.body).at(&flow.body, position);
        let mut registers = Vec::new();
        for reg in flow.liveness.before(position).iter() {
            let Some(kind) = kinds[reg.index()] else { continue };
            let argument = flow.constant_argument(reg);
            let stamp = argument.map_or(Stamp::Any, |number| self.argument_stamp(method, number, kind.into()));
            let origin = self.origin();
            let param = self.graph.add_param(Graph::START, kind.into(), stamp, origin);
            self.set(reg, param);
            registers.push(reg);
        }
        self.graph.entry = Entry::Osr { position, registers };
    }

    fn set_arguments(&mut self, arguments: &[Value]) {
        self.frame_mut().receiver = arguments.first().copied();
        let mut reg = Reg(0);
        for &argument in arguments {
            self.set(reg, argument);
            reg = reg.plus(self.slots(argument));
        }
    }

    fn frame(&self) -> &Activation {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Activation {
        let depth = self.frames.len() - 1;
        &mut self.frames[depth]
    }

    fn flow(&self) -> Rc<Flow> {
        self.frame().flow.clone()
    }

    fn origin(&self) -> Origin {
        self.frame().origin()
    }

    fn site(&self) -> Site {
        self.frame().site()
    }

    fn emit(&mut self) -> Emitter<'_> {
        Emitter { origin: self.origin(), block: self.path.block, graph: &mut self.graph, vm: self.vm }
    }

    fn decide(&mut self, about: Option<MethodId>, text: &'static str) {
        if self.settings.explains || self.settings.decides {
            self.graph.decisions.push(Decision { origin: self.origin(), about, text });
        }
    }

    fn slots(&self, value: Value) -> u16 {
        self.graph[value].ty.kind().map_or(1, |kind| kind.slots())
    }

    fn get(&self, reg: Reg) -> Step<Value> {
        Ok(self.path.registers[self.frame().base + reg.index()].expand().ok_or(Refusal::UndefinedRegister)?)
    }

    fn operand(&mut self, operand: Operand) -> Step<Value> {
        match operand {
            Operand::Reg(reg) => self.get(reg),
            Operand::Immediate(immediate) => Ok(self.graph.constant(immediate.into())),
        }
    }

    /// The values in a run of registers.
    fn run_of(&self, first: Reg, slots: u16) -> Step<Vec<Value>> {
        let (mut values, mut reg) = (Vec::with_capacity(usize::from(slots) + 1), first);
        while reg < first.plus(slots) {
            let value = self.get(reg)?;
            values.push(value);
            reg = reg.plus(self.slots(value));
        }
        Ok(values)
    }

    fn set(&mut self, reg: Reg, value: Value) {
        let (index, scope) = (self.frame().base + reg.index(), self.frame().scope);
        self.path.registers[index] = value.into();
        if self.slots(value) == 2 {
            self.path.registers[index + 1] = None.into();
        }
        let node = &mut self.graph[value];
        if node.name.is_none() && node.origin.scope == scope && !matches!(node.op, Op::Const(_)) {
            node.name = Some(reg);
        }
    }
}

impl Activation {
    fn origin(&self) -> Origin {
        Origin { scope: self.scope, position: self.position, offset: self.flow.body.offsets[self.position as usize] }
    }

    fn site(&self) -> Site {
        Site { method: self.method, position: self.position }
    }
}
