//! Blocks, and the nodes that end them.
//!
//! A jump to a merge waits until the last path has arrived, as only then is it known where the references should be.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder, TrapCode};
use optimizer::ir::{Block, Graph, Op};
use smallvec::SmallVec;

use super::references::{Holdings, Wanted};
use super::{Lowerer, Values, machine_type};
use crate::assembler::Role;

/// A block that runs less often than this for each round of its loop, or each call, is laid out of the way.
const COLD_SHARE: f32 = 0.005;
/// So is a side of a branch with less than this share. That costs it a jump, and spares the other side one.
const ASIDE_SHARE: f32 = 0.2;

#[derive(Clone, Default)]
pub struct BlockInfo {
    label: Option<clif::Block>,
    /// What is held at its start, besides the references of the plan.
    held: Holdings,
    /// For a block that jumps lead to.
    plan: Vec<Wanted>,
    /// The predecessors that have yet to jump to it: where the code of each has got to, and what is held there.
    waiting: Vec<(Block, clif::Block, Holdings)>,
    is_cold: bool,
    /// It is laid out with the cold blocks, whether or not it is one.
    is_aside: bool,
}

impl Lowerer<'_> {
    fn new_label(&mut self, block: Block) -> clif::Block {
        let is_header = self.cfg.latch(block).is_some();
        let is_cold = match self.loops.innermost(block).map(|id| &self.loops[id]) {
            Some(data) if is_header => self.blocks[data.preheader].is_cold,
            Some(data) => {
                self.blocks[data.header].is_cold
                    || self.graph[block].frequency < self.graph[data.header].frequency * COLD_SHARE
            }
            None => self.graph[block].frequency < COLD_SHARE,
        };
        let is_aside = is_cold || self.is_aside(block);
        let (label, info) = (if is_aside { self.asm.cold_block() } else { self.asm.block() }, &mut self.blocks[block]);
        (info.label, info.is_cold, info.is_aside) = (Some(label), is_cold, is_aside);
        label
    }

    fn is_aside(&self, block: Block) -> bool {
        let (frequency, sources) = (self.graph[block].frequency, self.cfg.predecessors(block));
        let before = self.graph[sources[0]].frequency;
        match *sources {
            [preheader, _] if self.cfg.latch(block).is_some() => {
                self.blocks[preheader].is_aside && frequency * ASIDE_SHARE < before
            }
            // What follows a loop goes on from what precedes it.
            [from] if self.loops.innermost(from) != self.loops.innermost(block) => self.blocks[from].is_aside,
            [from] if self.graph.end(from).op == Op::Branch && frequency < before * ASIDE_SHARE => true,
            _ => sources.iter().all(|&from| self.blocks[from].is_aside),
        }
    }

    pub(super) fn enter_block(&mut self, block: Block) {
        let Some(&from) = self.cfg.predecessors(block).first() else { return };
        let info = &mut self.blocks[block];
        let (label, plan) = (info.label.expect("a predecessor comes first"), std::mem::take(&mut info.plan));
        self.held = std::mem::take(&mut info.held);
        if self.cfg.latch(block).is_some() {
            self.asm.builder.switch_to_block(label);
        } else {
            self.asm.switch_to(label);
            self.held.references.retain(|held| self.liveness.is_live_in(held.value, block));
            self.held.forget_constants(self.loops.innermost(block) == self.loops.innermost(from));
        }
        let values: Values = variables(self.graph, block).map(|(role, ty)| self.asm.read(role, ty)).collect();
        self.receive(&plan);
        self.graph[block].params.iter().zip(values).for_each(|(&param, value)| self.define(param, value));
        self.blocks[block].plan = plan;
    }

    /// Ends `from`, which jumps to `to`.
    fn arrive(&mut self, from: Block, to: Block) {
        let loop_there = self.loops.innermost(to).map(|id| &self.loops[id]).filter(|data| data.header == to);
        match loop_there {
            Some(data) if from == data.latch => {
                let plan = std::mem::take(&mut self.blocks[to].plan);
                self.assign_params(from, to);
                let label = self.jump(to, &plan);
                self.asm.builder.seal_block(label);
            }
            Some(data) => {
                self.new_label(to);
                self.assign_params(from, to);
                let (plan, held) = self.plan_loop(data);
                self.jump(to, &plan);
                (self.blocks[to].plan, self.blocks[to].held) = (plan, held);
            }
            None if self.blocks[to].waiting.len() + 1 == self.cfg.predecessors(to).len() => self.merge(from, to),
            None => self.blocks[to].waiting.push((from, self.asm.suspend(), std::mem::take(&mut self.held))),
        }
    }

    /// Makes the jump of `last`, and of all the other predecessors.
    fn merge(&mut self, last: Block, to: Block) {
        self.new_label(to);
        let waiting = std::mem::take(&mut self.blocks[to].waiting);
        let paths = waiting.iter().map(|(from, _, held)| (*from, held)).chain([(last, &self.held)]);
        let paths: SmallVec<[_; 4]> = paths.map(|(from, held)| (self.graph[from].frequency, held)).collect();
        let (plan, held) = self.plan_merge(to, self.blocks[to].is_cold, &paths);
        drop(paths);
        self.assign_params(last, to);
        self.jump(to, &plan);
        for (from, rest, held) in waiting {
            self.asm.builder.switch_to_block(rest);
            self.held = held;
            self.locate(self.graph[from].end);
            self.assign_params(from, to);
            self.jump(to, &plan);
        }
        (self.blocks[to].plan, self.blocks[to].held) = (plan, held);
    }

    fn assign_params(&mut self, from: Block, to: Block) {
        let mut args = self.args(self.graph[from].end);
        self.pass_lanes(&mut args, &self.graph[to].params);
        self.note_passed(&args, &self.graph[to].params);
        variables(self.graph, to).zip(args).for_each(|((role, _), arg)| self.asm.assign(role, arg));
    }

    fn jump(&mut self, to: Block, plan: &[Wanted]) -> clif::Block {
        let label = self.blocks[to].label.expect("it has been planned");
        self.conform(plan);
        self.asm.jump(label, &[]);
        label
    }

    /// Leaves the current holdings to a block that only this one leads to.
    pub(super) fn hand_over(&mut self, successor: Block) {
        self.blocks[successor].held = self.held.clone();
    }

    pub(super) fn end_block(&mut self, block: Block) {
        let (graph, end) = (self.graph, self.graph[block].end);
        let (node, successors) = (&graph[end], &graph[block].successors);
        self.locate(end);
        match node.op {
            Op::Jump => self.arrive(block, successors[0]),
            Op::Branch => {
                let labels = [0, 1].map(|side| self.new_label(successors[side]));
                // Cranelift lays out a branch's second target next, unless that is cold.
                let is_first_likelier = graph[successors[0]].frequency >= graph[successors[1]].frequency;
                let has_cold_side = self.blocks[successors[0]].is_aside != self.blocks[successors[1]].is_aside;
                self.branch_on(node.args[0], labels, is_first_likelier == has_cold_side);
                successors.iter().for_each(|&successor| self.hand_over(successor));
            }
            Op::Switch(cases) => {
                let key = self.get(node.args[0]);
                let labels: Vec<clif::Block> = successors.iter().map(|&successor| self.new_label(successor)).collect();
                let odds: Vec<f32> = successors.iter().map(|&successor| graph[successor].frequency).collect();
                self.switch(key, &graph.switches[cases], &labels, &odds);
                successors.iter().for_each(|&successor| self.hand_over(successor));
            }
            Op::Return => {
                let mut results = self.args(end);
                results.insert(0, self.asm.int(I32, 0));
                self.asm.ins().return_(&results);
            }
            Op::Unwind => {
                self.set_exception(node.args[0]);
                let unwind = self.unwind_block();
                self.asm.jump(unwind, &[]);
            }
            Op::Deoptimize(reason) => {
                node.args.iter().for_each(|&exception| self.set_exception(exception));
                let exit = self.exit(end, Some(reason), !node.args.is_empty());
                self.asm.jump(exit, &[]);
            }
            Op::Unreachable => _ = self.asm.ins().trap(TrapCode::unwrap_user(1)),
            _ => {
                let [normal, exceptional] = [0, 1].map(|side| self.new_label(successors[side]));
                if let Some(result) = self.call(end, Some((successors[1], exceptional))) {
                    self.define(end, result);
                }
                self.asm.jump(normal, &[]);
                self.hand_over(successors[0]);
            }
        }
    }
}

/// The variable of each of a block's parameters: that of its slot or stack entry.
fn variables(graph: &Graph, block: Block) -> impl Iterator<Item = (Role, clif::Type)> {
    let params = &graph[block].params;
    params.iter().enumerate().filter_map(move |(index, &param)| {
        // Inlined frames and passes can bring several of one name together.
        let namesakes = params[..index].iter().filter(|&&earlier| graph[earlier].name == graph[param].name);
        Some((Role::Register(graph[param].name, namesakes.count() as u32), machine_type(graph[param].ty)?))
    })
}
