//! Decides whether to inline a call whose target is known, and does it.

use std::rc::Rc;

use regcode::Instr;

use super::flow::Flow;
use super::path::{COLD_FREQUENCY, RARE_RUNS};
use super::{Activation, Builder, Step, Stop, finish};
use crate::ir::{Op, Reason, Type, Value};
use crate::vm::{Dispatch, Inlining, MethodId, MethodInfo};

/// In bytes of bytecode: no larger than the call would be.
const TRIVIAL_SIZE: u32 = 12;
const SMALL_SIZE: u32 = 40;
const HOT_SIZE: u32 = 325;
/// Without a profile, nothing says that more is worth the time.
const UNPROFILED_SIZE: u32 = 35;
/// In bytes of machine code. A callee this large has its own inlining done, and a call is cheap beside it.
const LARGE_CODE: u32 = 3000;

/// In calls for each entry into the compiled code.
const HOT_FREQUENCY: f32 = 0.2;
const LOOP_FREQUENCY: f32 = 4.0;

/// In nodes: past each of these, only callees with a better claim are inlined.
const QUICK_BUDGET: usize = 250;
const BUDGET: usize = 1500;
const LOOP_BUDGET: usize = 4000;
const HARD_BUDGET: usize = 12_000;
/// Most of the nodes that the Vector API takes to build are removed later.
const NODES_PER_NODE_LEFT: usize = 3;

const RARE: &str = "not inlined: the call is rare";

/// How many levels of calls a rare callee may have, if it is inlined to keep a loop free of calls.
const MAX_PLAIN_DEPTH: usize = 3;
const MAX_DEPTH: usize = 15;
const MAX_FORCED_DEPTH: usize = 60;

impl Builder<'_> {
    pub(super) fn call_known(&mut self, method: MethodId, args: Vec<Value>) -> Step {
        let info = self.vm.method(method);
        if info.inlining == Inlining::Blackhole {
            self.effect(Op::Blackhole, Type::Void, &args);
            return self.deliver(None);
        }
        if let Some(intrinsic) = info.intrinsic.filter(|_| self.settings.is_enabled("intrinsics")) {
            self.intrinsic(intrinsic, &args)?;
        }
        // As in the interpreter, an intrinsic needs its class only when its own body runs.
        if info.is_static && info.intrinsic.is_some() {
            self.initialize(info.holder)?;
        }
        if info.is_static
            && self.settings.is_enabled("escape")
            && let Some(boxing) = self.vm.boxing(method)
        {
            return self.box_value(boxing, args[0]);
        }
        // Compiled code has found the call hotter than its profile says.
        if self.is_rare() && self.settings.speculate && self.vm.has_failed(self.site(), Reason::RareCall) {
            (self.path.runs, self.graph[self.path.block].frequency) = (u32::MAX, self.frequency().max(HOT_FREQUENCY));
        }
        let mut verdict = self.judge(method, &info, &args);
        let has_room = self.graph.nodes.len() < LOOP_BUDGET;
        if verdict == Err(RARE) && has_room && self.may_burden_loop() && self.is_plain(method, MAX_PLAIN_DEPTH) {
            verdict = Ok("inlined: even a rare call would slow the loop around it");
        }
        let verdict = verdict.and_then(|why| self.hold_back(method, &info).map(|()| why));
        if verdict == Err(RARE)
            && self.settings.speculate
            && info.code_size <= HOT_SIZE
            && !std::mem::replace(&mut self.path.is_counted, true)
        {
            self.tick();
        }
        let flow = verdict.and_then(|why| {
            self.flow_for(method, &args).map(|flow| (flow, why)).ok_or("not inlined: it cannot be compiled")
        });
        self.decide(Some(method), flow.as_ref().map_or_else(|why| *why, |(_, why)| why));
        let Ok((flow, _)) = flow else {
            if self.may_inline_part(&info) {
                self.inline_early_exits(method, &args)?;
            }
            return self.call(method, if info.is_static { Dispatch::Static } else { Dispatch::Direct }, &args);
        };
        self.push_frame(method, flow);
        let callee = self.build_callee(&args)?;
        self.deliver_returns(callee)
    }

    /// The method's flow, if it can be built with these arguments.
    pub(super) fn flow_for(&mut self, method: MethodId, args: &[Value]) -> Option<Rc<Flow>> {
        let kinds: Vec<_> = args.iter().filter_map(|&arg| self.graph[arg].ty.kind()).collect();
        self.flow_of(method).ok().filter(|flow| flow.body.parameters == kinds)
    }

    /// Builds the frame that has just been pushed, and pops it.
    pub(super) fn build_callee(&mut self, args: &[Value]) -> Step<Activation> {
        self.set_arguments(args);
        self.build_frame(0)?;
        Ok(self.frames.pop().expect("the callee's frame is still there"))
    }

    pub(super) fn deliver_returns(&mut self, callee: Activation) -> Step {
        for (path, result) in callee.returns {
            self.path = path;
            self.path.registers.truncate(callee.base);
            finish(self.deliver(result))?;
        }
        Err(Stop::Ended)
    }

    fn may_inline_part(&self, info: &MethodInfo) -> bool {
        let is_allowed = self.settings.is_enabled("inlining") && info.inlining != Inlining::Never && info.code_size > 0;
        let has_room = self.graph.nodes.len() < HARD_BUDGET && self.frames.len() <= MAX_FORCED_DEPTH;
        is_allowed && has_room && self.settings.speculate && self.settings.thorough && !self.is_rare()
    }

    /// Whether a rare call is on a path of an inlined method that a loop may never take, since the profile is that of
    /// all callers. The loop could then keep nothing in registers.
    pub(super) fn may_burden_loop(&self) -> bool {
        let callers = &self.frames[..self.frames.len() - 1];
        self.settings.speculate && callers.iter().any(|frame| frame.flow.is_in_loop(frame.position))
    }

    /// Whether the method is small, and inlining it leaves no call, allocation, lock or loop except on the way to a throw.
    fn is_plain(&mut self, method: MethodId, depth: usize) -> bool {
        let info = self.vm.method(method);
        if info.intrinsic.is_some() && depth < MAX_PLAIN_DEPTH {
            return true;
        }
        let is_small = (1..=SMALL_SIZE).contains(&info.code_size) && info.inlining != Inlining::Never && depth > 0;
        let Some(flow) = is_small.then(|| self.flow_of(method).ok()).flatten() else { return false };
        let (body, mut returns) = (&flow.body, vec![false; flow.body.instrs.len()]);
        let is_plain = body.positions().rev().all(|position| {
            let mut may_return = matches!(body.instr(position), Instr::Return { .. });
            body.for_each_successor(position, |next| may_return |= returns[next as usize]);
            returns[position as usize] = may_return;
            match *body.instr(position) {
                _ if flow.is_in_loop(position) => false,
                _ if !may_return => true,
                Instr::Invoke { kind, index, .. } => {
                    self.vm.linked_call(method, body.offsets[position as usize], kind, index).is_none_or(|callee| {
                        matches!(callee.dispatch, Dispatch::Static | Dispatch::Direct)
                            && self.is_plain(callee.method, depth - 1)
                    })
                }
                Instr::New { .. } | Instr::NewArray { .. } | Instr::NewMultiArray { .. } => false,
                instr => !matches!(instr, Instr::MonitorEnter { .. }),
            }
        });
        is_plain && returns[0]
    }

    pub(super) fn is_rare(&self) -> bool {
        self.path.is_rare(&self.graph)
    }

    pub(super) fn is_hot(&self) -> bool {
        self.frequency() >= HOT_FREQUENCY && !self.is_rare()
    }

    fn tick(&mut self) {
        let (state, tick) = (self.checkpoint(), self.emit().node(Op::Tick, Type::Void, &[]));
        self.graph[tick].state = Some(state);
    }

    /// Keeps a quick compilation small, and has the code count how much that costs.
    fn hold_back(&mut self, method: MethodId, info: &MethodInfo) -> Result<(), &'static str> {
        let is_cheap = info.code_size <= TRIVIAL_SIZE
            || info.inlining == Inlining::Always
            || info.code_size <= SMALL_SIZE
                && self.graph.nodes.len() < QUICK_BUDGET
                && self.frames.iter().all(|frame| frame.method != method);
        if is_cheap || self.is_thorough() { Ok(()) } else { Err("not inlined: not until the code has run for longer") }
    }

    /// Whether the compilation does all that is worth it. If not, the code counts how often it comes here.
    pub(super) fn is_thorough(&mut self) -> bool {
        let is_quick = !self.settings.thorough && self.settings.speculate;
        if is_quick && self.frequency() > 2.0 * self.ticked {
            self.ticked = self.frequency();
            self.tick();
        }
        !is_quick
    }

    /// The reason to inline, or the reason not to.
    fn judge(&self, method: MethodId, info: &MethodInfo, args: &[Value]) -> Result<&'static str, &'static str> {
        let (nodes, frequency, size) = (self.graph.nodes.len(), self.frequency(), info.code_size);
        // In a loop of the Vector API even a rare call is costly: it splits the kernel, and has vectors allocated.
        let has_vectors = !self.vectors.is_empty();
        let nodes = if has_vectors { nodes / NODES_PER_NODE_LEFT } else { nodes };
        let is_on_constant = || !info.is_static && self.graph.as_object(args[0]).is_some();
        let recursions = self.frames.iter().filter(|frame| frame.method == method).count();
        let depth =
            self.frames.iter().filter(|frame| self.vm.method(frame.method).inlining != Inlining::Always).count();
        // Inlining can remove an allocation, or make a call on a lambda direct.
        let has_fresh_argument = args.iter().any(|&arg| matches!(self.graph[self.graph.base(arg)].op, Op::New { .. }));
        match info.inlining {
            _ if size == 0 => Err("not inlined: it has no bytecode"),
            _ if !self.settings.is_enabled("inlining") => Err("not inlined: inlining is switched off"),
            Inlining::Never => Err("not inlined: it is marked so"),
            _ if nodes > HARD_BUDGET => Err("not inlined: the graph is too large"),
            _ if self.frames.len() > MAX_FORCED_DEPTH => Err("not inlined: calls are nested too deeply"),
            Inlining::Always if self.settings.speculate && (self.path.runs >= RARE_RUNS || has_vectors) => {
                Ok("inlined: it is marked so")
            }
            _ if recursions > if size <= SMALL_SIZE { 2 } else { 1 } => Err("not inlined: it is recursive"),
            _ if size <= TRIVIAL_SIZE && frequency >= COLD_FREQUENCY * COLD_FREQUENCY * 10.0 => {
                Ok("inlined: it is trivial")
            }
            _ if depth > MAX_DEPTH => Err("not inlined: calls are nested too deeply"),
            _ if has_vectors
                && self.settings.speculate
                && size <= if is_on_constant() { HOT_SIZE } else { SMALL_SIZE } =>
            {
                Ok("inlined: a call would split a kernel")
            }
            _ if self.is_rare() => Err(RARE),
            _ if !self.settings.speculate && (size > UNPROFILED_SIZE || depth > 2 || frequency < LOOP_FREQUENCY) => {
                Err("not inlined: there is no profile")
            }
            _ if nodes > if frequency >= LOOP_FREQUENCY || size <= SMALL_SIZE { LOOP_BUDGET } else { BUDGET } => {
                Err("not inlined: the graph is too large")
            }
            _ if info.compiled_size.is_some_and(|bytes| bytes > LARGE_CODE) && !has_fresh_argument => {
                Err("not inlined: it is already compiled, and large")
            }
            _ if size <= SMALL_SIZE => Ok("inlined: it is small"),
            _ if size > HOT_SIZE => Err("not inlined: it is too large"),
            _ if frequency < HOT_FREQUENCY && !has_fresh_argument => {
                Err("not inlined: it is too large for so rare a call")
            }
            _ => Ok("inlined: the call is hot"),
        }
    }
}
