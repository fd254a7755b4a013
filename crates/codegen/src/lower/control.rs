//! Blocks, and the nodes that end them.
//!
//! A jump is emitted only when its target's turn comes, as only then is it known where the references should be.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder, JumpTableData, TrapCode};
use optimizer::ir::{Block, Graph, Op, Value};

use super::references::{Holdings, Wanted};
use super::{Lowerer, Values, machine_type};

/// A block that runs less often than this for each round of its loop, or each call, is laid out of the way.
const COLD_SHARE: f32 = 0.005;
/// A case this likely is tested before the others.
const DOMINANT_CASE: f32 = 0.6;

#[derive(Clone, Default)]
pub struct BlockInfo {
    /// Where its code starts, unless it just carries on from its predecessor.
    label: Option<clif::Block>,
    /// Where its code has got to, and what is held there.
    open_end: Option<(clif::Block, Holdings)>,
    /// For a loop's header.
    plan: Vec<Wanted>,
    is_cold: bool,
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
        let label = if is_cold { self.asm.cold_block() } else { self.asm.block() };
        (self.blocks[block].label, self.blocks[block].is_cold) = (Some(label), is_cold);
        label
    }

    /// Goes back to the end of a block that has yet to jump.
    fn reopen(&mut self, block: Block) {
        let (label, held) = self.blocks[block].open_end.take().expect("a predecessor comes first");
        self.asm.switch_to(label);
        self.held = held;
    }

    pub(super) fn enter_block(&mut self, block: Block) {
        if block == Graph::START {
            return;
        }
        let (graph, predecessors) = (self.graph, self.cfg.predecessors(block));
        if self.blocks[block].label.is_some() {
            // A branch has left it what was held.
            self.reopen(block);
            self.held.references.retain(|held| self.liveness.is_live_in(held.value, block));
            return self.held.forget_constants(self.loops.innermost(block) == self.loops.innermost(predecessors[0]));
        }
        let label = self.new_label(block);
        let param_types = graph[block].params.iter().filter_map(|&param| machine_type(graph[param].ty));
        let params: Values = param_types.map(|ty| self.asm.param(label, ty)).collect();
        let held = match self.loops.innermost(block).map(|id| &self.loops[id]).filter(|data| data.header == block) {
            Some(data) => {
                self.reopen(data.preheader);
                let mut args = self.args(graph[data.preheader].end);
                let (plan, held) = self.plan_loop(data, label);
                args.extend(self.conform(&plan));
                self.asm.jump(label, &args);
                self.blocks[block].plan = plan;
                held
            }
            None => self.merge(block, label),
        };
        self.asm.switch_to(label);
        self.held = held;
        graph[block].params.iter().zip(params).for_each(|(&param, value)| self.define(param, value));
    }

    fn merge(&mut self, block: Block, label: clif::Block) -> Holdings {
        let predecessors = self.cfg.predecessors(block);
        let ends: Vec<_> = predecessors.iter().filter_map(|&from| self.blocks[from].open_end.take()).collect();
        let paths: Vec<_> =
            predecessors.iter().zip(&ends).map(|(&from, end)| (self.graph[from].frequency, &end.1)).collect();
        let (plan, mut held) = self.plan_merge(block, label, &paths);
        for (&from, (end, held)) in predecessors.iter().zip(ends) {
            self.asm.switch_to(end);
            self.held = held;
            self.jump(self.graph[from].end, label, &plan);
        }
        held.forget_constants(self.loops.innermost(block) == self.loops.innermost(predecessors[0]));
        held
    }

    fn jump(&mut self, end: Value, label: clif::Block, plan: &[Wanted]) {
        self.locate(end);
        let mut args = self.args(end);
        args.extend(self.conform(plan));
        self.asm.jump(label, &args);
    }

    /// Leaves the current holdings to a block that only this one leads to.
    pub(super) fn hand_over(&mut self, successor: Block, label: clif::Block) {
        self.blocks[successor].open_end = Some((label, self.held.clone()));
    }

    pub(super) fn end_block(&mut self, block: Block) {
        let (graph, end) = (self.graph, self.graph[block].end);
        let (node, successors) = (&graph[end], &graph[block].successors);
        self.locate(end);
        match node.op {
            Op::Jump => match self.blocks[successors[0]].label {
                Some(header) => {
                    let plan = std::mem::take(&mut self.blocks[successors[0]].plan);
                    self.jump(end, header, &plan);
                }
                None => self.blocks[block].open_end = Some((self.asm.current(), std::mem::take(&mut self.held))),
            },
            Op::Branch => {
                let labels = [0, 1].map(|side| self.new_label(successors[side]));
                // Cranelift lays out a branch's second target next, unless that is cold.
                let is_first_likelier = graph[successors[0]].frequency >= graph[successors[1]].frequency;
                let has_cold_side = self.blocks[successors[0]].is_cold != self.blocks[successors[1]].is_cold;
                self.branch_on(node.args[0], labels, is_first_likelier == has_cold_side);
                successors.iter().zip(labels).for_each(|(&successor, label)| self.hand_over(successor, label));
            }
            Op::Switch(cases) => {
                let key = self.get(node.args[0]);
                let labels: Vec<clif::Block> = successors.iter().map(|&successor| self.new_label(successor)).collect();
                let is_dominant =
                    |to: u32| graph[successors[to as usize]].frequency > graph[block].frequency * DOMINANT_CASE;
                let mut dominant = graph.switches[cases].iter().filter(|case| is_dominant(case.1));
                if let (Some(&(value, to)), None) = (dominant.next(), dominant.next()) {
                    let is_it = self.asm.compare_with(IntCC::Equal, key, value.into());
                    self.asm.leave_if(is_it, labels[to as usize]);
                }
                self.switch(key, &graph.switches[cases], &labels);
                successors.iter().zip(labels).for_each(|(&successor, label)| self.hand_over(successor, label));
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
                self.hand_over(successors[0], normal);
            }
        }
    }

    /// A binary search down to single tests or a dense table. The first label is the default.
    fn switch(&mut self, key: clif::Value, cases: &[(i32, u32)], labels: &[clif::Block]) {
        if cases.len() <= 3 {
            for &(value, to) in cases {
                let is_it = self.asm.compare_with(IntCC::Equal, key, value.into());
                self.asm.leave_if(is_it, labels[to as usize]);
            }
            return self.asm.jump(labels[0], &[]);
        }
        let (low, high) = (i64::from(cases[0].0), i64::from(cases[cases.len() - 1].0));
        if high - low <= 4 * cases.len() as i64 + 16 {
            let func = &mut *self.asm.cursor.func;
            let mut call = |to: u32| func.dfg.block_call(labels[to as usize], &[]);
            let target =
                |value| cases.binary_search_by_key(&value, |case| i64::from(case.0)).map_or(0, |index| cases[index].1);
            let entries: Vec<_> = (low..=high).map(target).map(&mut call).collect();
            let table = JumpTableData::new(call(0), &entries);
            let (table, low) = (func.create_jump_table(table), self.asm.int(I32, low));
            let index = self.asm.ins().isub(key, low);
            self.asm.ins().br_table(index, table);
            return;
        }
        let ((lower, upper), above) = (cases.split_at(cases.len() / 2), self.asm.next_block());
        let is_lower = self.asm.compare_with(IntCC::SignedLessThan, key, upper[0].0.into());
        self.asm.leave_unless(is_lower, above);
        self.switch(key, lower, labels);
        self.asm.switch_to(above);
        self.switch(key, upper, labels);
    }
}
