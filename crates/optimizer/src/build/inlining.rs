//! Decides whether to inline a call whose target is known, and does it.

use super::{Builder, Step, Stop, finish};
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
const COLD_FREQUENCY: f32 = 0.01;
const HOT_FREQUENCY: f32 = 0.2;
const LOOP_FREQUENCY: f32 = 4.0;

/// In nodes: past each of these, only callees with a better claim are inlined.
const QUICK_BUDGET: usize = 250;
const BUDGET: usize = 1500;
const LOOP_BUDGET: usize = 4000;
const HARD_BUDGET: usize = 12_000;
/// Most of the nodes that the Vector API takes to build are removed later.
const NODES_PER_NODE_LEFT: usize = 3;

/// A path that has run less often than this is rare in any loop: it may only have set something up.
const RARE_RUNS: u32 = 8;
const RARE: &str = "not inlined: the call is rare";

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
        let verdict = self.judge(method, &info, &args).and_then(|why| self.hold_back(method, &info).map(|()| why));
        if verdict == Err(RARE)
            && self.settings.speculate
            && info.code_size <= HOT_SIZE
            && !std::mem::replace(&mut self.path.is_counted, true)
        {
            self.tick();
        }
        let flow = verdict.and_then(|why| {
            let kinds: Vec<_> = args.iter().filter_map(|&arg| self.graph[arg].ty.kind()).collect();
            let flow = self.flow_of(method).ok().filter(|flow| flow.body.parameters == kinds);
            flow.map(|flow| (flow, why)).ok_or("not inlined: it cannot be compiled")
        });
        self.decide(Some(method), flow.as_ref().map_or_else(|why| *why, |(_, why)| why));
        let Ok((flow, _)) = flow else {
            return self.call(method, if info.is_static { Dispatch::Static } else { Dispatch::Direct }, &args);
        };
        let base = self.path.registers.len();
        self.push_frame(method, flow);
        self.set_arguments(&args);
        self.build_frame(0)?;
        for (path, result) in self.frames.pop().into_iter().flat_map(|callee| callee.returns) {
            self.path = path;
            self.path.registers.truncate(base);
            finish(self.deliver(result))?;
        }
        Err(Stop::Ended)
    }

    pub(super) fn is_rare(&self) -> bool {
        self.frequency() < COLD_FREQUENCY || self.path.runs < RARE_RUNS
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
