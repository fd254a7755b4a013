//! The abstract state along one path: how it splits, merges, learns, and becomes a frame state.

use cranelift_entity::packed_option::PackedOption;
use regcode::{Instr, Reg};

use super::access::KnownField;
use super::{Builder, Step, finish};
use crate::analysis::evidence::Evidence;
use crate::analysis::{implied_stamp, merged_stamp};
use crate::fold::{strip_not, truth};
use crate::ir::{Block, FrameState, Graph, Known, Node, Op, Stamp, State, Type, Value};

#[derive(Clone)]
pub struct Path {
    /// It has no end yet.
    pub block: Block,
    /// Those of all frames, outermost first.
    pub registers: Vec<PackedOption<Value>>,
    /// A state since which nothing has had a side effect.
    pub checkpoint: Option<State>,
    pub fields: Vec<KnownField>,
    /// At most how often the interpreter has come this way.
    pub runs: u32,
    /// An [`Op::Tick`] counts the path since it became rare.
    pub is_counted: bool,
}

impl Default for Path {
    fn default() -> Path {
        Path {
            block: Graph::START,
            registers: Vec::new(),
            checkpoint: None,
            fields: Vec::new(),
            runs: u32::MAX,
            is_counted: false,
        }
    }
}

/// In runs for each entry into the compiled code.
pub const COLD_FREQUENCY: f32 = 0.01;
/// A path that has run less often than this is rare in any loop: it may only have set something up.
pub const RARE_RUNS: u32 = 8;

impl Path {
    pub fn is_rare(&self, graph: &Graph) -> bool {
        graph[self.block].frequency < COLD_FREQUENCY || self.runs < RARE_RUNS
    }
}

impl Builder<'_> {
    pub(super) fn frequency(&self) -> f32 {
        self.graph[self.path.block].frequency
    }

    pub(super) fn take_path(&mut self) -> Path {
        std::mem::take(&mut self.path)
    }

    /// A copy of the current path in a new block, which gets this share of its frequency.
    pub(super) fn fork(&mut self, probability: f32) -> Path {
        Path {
            block: self.graph.add_block((self.frequency() * probability).max(f32::MIN_POSITIVE)),
            ..self.path.clone()
        }
    }

    pub(super) fn end_block(&mut self, op: Op, args: &[Value], successors: &[Block]) -> Value {
        self.graph.terminate(self.path.block, Node::new(op, Type::Void, args, self.origin()), successors)
    }

    /// Goes on where the condition holds, and returns the path on which it does not.
    pub(super) fn branch(&mut self, condition: Value, probability: f32) -> Path {
        let (holds, fails) = (self.fork(probability), self.fork(1.0 - probability));
        let (test, is_same) = strip_not(&self.graph, condition);
        let successors = if is_same { [holds.block, fails.block] } else { [fails.block, holds.block] };
        self.end_block(Op::Branch, &[test], &successors);
        self.path = fails;
        self.learn(test, !is_same);
        let fails = std::mem::replace(&mut self.path, holds);
        self.learn(test, is_same);
        fails
    }

    /// Builds what ends the path where the condition holds, and goes on where it does not.
    pub(super) fn when(&mut self, condition: Value, probability: f32, build: impl FnOnce(&mut Self) -> Step) -> Step {
        match truth(&self.graph, condition) {
            Some(true) => build(self),
            Some(false) => Ok(()),
            None => {
                let otherwise = self.branch(condition, probability);
                finish(build(self))?;
                self.path = otherwise;
                Ok(())
            }
        }
    }

    fn learn(&mut self, condition: Value, holds: bool) {
        if let Some((subject, known)) = self.implication(condition, holds) {
            let refined = self.emit().refine(subject, known);
            self.adopt(refined);
        }
    }

    /// The reference that the outcome of a condition says more about, and what it says.
    pub(super) fn implication(&self, condition: Value, holds: bool) -> Option<(Value, Known)> {
        let stamp = implied_stamp(&self.graph, self.vm, condition, holds)?;
        matches!(stamp, Stamp::Object(_)).then(|| (self.graph[condition].args[0], stamp.into()))
    }

    /// Puts a refined reference wherever the path has a form of it that says no more.
    pub(super) fn adopt(&mut self, refined: Value) {
        let (graph, base) = (&self.graph, self.graph.base(refined));
        if graph[refined].ty != Type::Reference {
            return;
        }
        // Accesses rely on a cast to a class, so it is kept even at the price of forgetting an interface.
        let is_class = graph.object(refined).class.is_some_and(|class| !self.vm.class(class).is_interface);
        let is_weaker = |value: Value| {
            graph.base(value) == base
                && (is_class || graph[refined].stamp.implies(graph[value].stamp, self.vm))
                && Evidence { graph, vm: self.vm }.covers(refined, value)
        };
        for register in self.path.registers.iter_mut().filter(|register| register.expand().is_some_and(is_weaker)) {
            *register = refined.into();
        }
        self.path.fields.iter_mut().filter(|known| is_weaker(known.value)).for_each(|known| known.value = refined);
    }

    /// The path's best form of a value that was read before the latest checks.
    pub(super) fn latest(&self, value: Value) -> Value {
        let mut registers = self.path.registers[self.frame().base..].iter().filter_map(|register| register.expand());
        registers.find(|&other| self.graph.refinements(other).any(|form| form == value)).unwrap_or(value)
    }

    /// Makes the current path of all these, which have arrived at the current position.
    pub(super) fn merge(&mut self, mut paths: Vec<Path>) {
        if paths.len() == 1 {
            self.path = paths.swap_remove(0);
            return;
        }
        let (flow, origin, base) = (self.flow(), self.origin(), self.frame().base);
        let live = flow.liveness.before(origin.position);
        let block = self.graph.add_block(paths.iter().map(|path| self.graph[path.block].frequency).sum());
        self.path = Path { block, ..paths[0].clone() };
        self.path.checkpoint.take_if(|&mut state| paths.iter().any(|path| path.checkpoint != Some(state)));
        self.path.fields.retain(|known| paths[1..].iter().all(|path| path.fields.contains(known)));
        self.path.runs = paths.iter().fold(0, |runs, path| path.runs.saturating_add(runs));
        self.path.is_counted = paths.iter().all(|path| path.is_counted);
        let mut params = Vec::new();
        for index in 0..self.path.registers.len() {
            let reg = index.checked_sub(base).map(|reg| Reg(reg as u16));
            if reg.is_some_and(|reg| !live.contains(reg)) {
                self.path.registers[index] = None.into();
            } else if paths.iter().any(|path| path.registers[index] != paths[0].registers[index]) {
                let values: Option<Vec<Value>> = paths.iter().map(|path| path.registers[index].expand()).collect();
                let merged = values.and_then(|values| self.merge_values(&values, reg));
                self.path.registers[index] = merged.into();
                params.extend(merged.filter(|merged| self.graph[block].params.last() == Some(merged)).map(|_| index));
            }
        }
        for path in paths {
            let args: Vec<Value> = params.iter().map(|&index| path.registers[index].unwrap()).collect();
            self.graph.jump(path.block, block, &args, origin);
        }
    }

    fn merge_values(&mut self, values: &[Value], reg: Option<Reg>) -> Option<Value> {
        let (graph, ty) = (&self.graph, self.graph[values[0]].ty);
        if values.iter().any(|&value| graph[value].ty != ty) {
            return None;
        }
        let is_common =
            |&form: &Value| values[1..].iter().all(|&value| graph.refinements(value).any(|other| other == form));
        let common = graph.refinements(values[0]).find(is_common);
        Some(match common {
            Some(common) => {
                let known = Evidence { graph, vm: self.vm }.of_merge(common, values);
                self.emit().vouch(common, known)
            }
            None => {
                let (stamp, origin) = (merged_stamp(graph, self.vm, values.iter().copied()), self.origin());
                let param = self.graph.add_param(self.path.block, ty, stamp, origin);
                self.graph[param].name = reg;
                param
            }
        })
    }

    /// A state from which the interpreter can reach the current instruction again.
    pub(super) fn checkpoint(&mut self) -> State {
        let state = self.path.checkpoint.unwrap_or_else(|| self.state_here());
        *self.path.checkpoint.insert(state)
    }

    pub(super) fn state_here(&mut self) -> State {
        self.capture(self.frames.len() - 1, u16::MAX)
    }

    /// The state of the frame at `depth` and its callers, with its live registers below `limit`.
    pub(super) fn capture(&mut self, depth: usize, limit: u16) -> State {
        if depth > 0 && self.frames[depth].caller_state.is_none() {
            let caller = &self.frames[depth - 1];
            // The arguments have become the callee's.
            let limit = match *caller.flow.body.instr(caller.position) {
                Instr::Invoke { arguments, .. } => arguments.0,
                _ => u16::MAX,
            };
            self.frames[depth].caller_state = Some(self.capture(depth - 1, limit));
        }
        let frame = &self.frames[depth];
        let live = frame.flow.liveness.before(frame.position).iter().filter(|reg| reg.0 < limit);
        let value_of = |reg: Reg| Some((reg, self.graph.base(self.path.registers[frame.base + reg.index()].expand()?)));
        let registers = live.filter_map(value_of).collect();
        self.graph.states.push(FrameState {
            origin: frame.origin(),
            caller: frame.caller_state,
            registers,
            objects: vec![],
            locks: vec![],
        })
    }
}
