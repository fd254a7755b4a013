//! Tracks where each reference that lives across a safepoint is: in a register, in its frame slot, or both.
//!
//! The collector sees and updates slots only. A reference is saved once, before the first safepoint on its path, and
//! reloaded when it is next used. Around a rare safepoint the rare path does both, so the common one pays nothing.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use optimizer::analysis::LoopData;
use optimizer::ir::{Block, Constant, Op, Value};
use regcode::Intrinsic;
use smallvec::SmallVec;

use super::Lowerer;
use super::liveness::for_each_operand;
use crate::assembler::Role;

/// A loop whose calls run this often in each round keeps its references in their slots.
const CALLS_PER_ROUND: f32 = 0.2;
/// At a merge, a reference stays in a register if the paths that must reload it have less than this share.
const RELOAD_SHARE: f32 = 0.25;
/// More constants than this would only be spilled.
const MAX_HOISTED_CONSTANTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Held {
    pub value: Value,
    pub register: Option<clif::Value>,
    pub is_saved: bool,
}

#[derive(Clone, Copy)]
struct HeldConstant {
    value: Value,
    register: clif::Value,
    is_object: bool,
    /// It was made before the current loop, and stays until the loop ends.
    is_hoisted: bool,
}

/// What is in registers and slots at one point.
#[derive(Clone, Default)]
pub struct Holdings {
    pub references: SmallVec<[Held; 8]>,
    constants: SmallVec<[HeldConstant; 4]>,
}

impl Holdings {
    pub fn find(&self, value: Value) -> Option<Held> {
        self.references.iter().copied().find(|held| held.value == value)
    }

    pub fn constant(&self, value: Value) -> Option<clif::Value> {
        self.constants.iter().find(|held| held.value == value).map(|held| held.register)
    }

    /// An object constant takes a load, so the rest of the block reuses it.
    pub fn note_constant(&mut self, value: Value, constant: Constant, register: clif::Value) {
        if matches!(constant, Constant::Object(_)) {
            self.constants.push(HeldConstant { value, register, is_object: true, is_hoisted: false });
        }
    }

    /// For the start of a block, which is `in_loop` if the loop of its predecessor goes on there.
    pub fn forget_constants(&mut self, in_loop: bool) {
        self.constants.retain(|held| held.is_hoisted && in_loop);
    }

    pub fn forget_object_constants(&mut self) {
        self.constants.retain(|held| !held.is_object);
    }
}

/// How a block with several predecessors wants to find a reference.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub held: Held,
    /// The paths bring it in registers of their own, which its variable merges.
    is_merged: bool,
}

impl Wanted {
    fn as_held(held: Held) -> Wanted {
        Wanted { held, is_merged: false }
    }

    fn in_slot(value: Value) -> Wanted {
        Wanted::as_held(Held { value, register: None, is_saved: true })
    }

    fn merged(value: Value, is_saved: bool) -> Wanted {
        Wanted { held: Held { value, register: None, is_saved }, is_merged: true }
    }
}

impl Lowerer<'_> {
    pub(super) fn define(&mut self, value: Value, register: clif::Value) {
        self.note_holder(value, register);
        match self.liveness.slot(value) {
            Some(_) => self.held.references.push(Held { value, register: Some(register), is_saved: false }),
            None => self.values[value] = register.into(),
        }
    }

    fn slot_of(&self, value: Value) -> i32 {
        self.liveness.slot(value).expect("only references with slots are tracked")
    }

    fn index_of(&self, value: Value) -> usize {
        self.held.references.iter().position(|held| held.value == value).expect("a value that is used is live")
    }

    pub(super) fn load_slot(&mut self, value: Value) -> clif::Value {
        let (area, offset) = (self.lowered.spill_area, self.slot_of(value));
        let register = self.asm.ins().stack_load(I64, I64, area, offset);
        self.note_holder(value, register)
    }

    pub(super) fn reload(&mut self, value: Value) -> clif::Value {
        let index = self.index_of(value);
        let register = self.held.references[index].register.unwrap_or_else(|| self.load_slot(value));
        *self.held.references[index].register.insert(register)
    }

    fn save(&mut self, index: usize) {
        if let Held { value, register: Some(register), is_saved: false } = self.held.references[index] {
            let (area, offset) = (self.lowered.spill_area, self.slot_of(value));
            self.asm.ins().stack_store(I64, register, area, offset);
            self.held.references[index].is_saved = true;
        }
    }

    /// Forgets the references that are not needed after a safepoint.
    pub(super) fn keep_across(&mut self, safepoint: Value) {
        let is_live = self.liveness.across(safepoint);
        self.held.references.retain(|held| is_live(held.value));
        self.note_saved();
    }

    /// Leaves every reference in its slot alone.
    pub(super) fn spill(&mut self) {
        for index in 0..self.held.references.len() {
            self.save(index);
            self.held.references[index].register = None;
        }
        self.held.forget_object_constants();
        self.note_saved();
    }

    pub(super) fn spilled_slots(&self) -> Box<[i32]> {
        self.held.references.iter().map(|held| self.slot_of(held.value)).collect()
    }

    pub(super) fn assign_reference(&mut self, value: Value, register: clif::Value) {
        self.asm.assign(Role::Reference(self.slot_of(value)), register);
    }

    pub(super) fn read_reference(&mut self, value: Value) -> clif::Value {
        let register = self.asm.read(Role::Reference(self.slot_of(value)), I64);
        self.note_holder(value, register)
    }

    /// Puts the references where a block wants them.
    pub(super) fn conform(&mut self, plan: &[Wanted]) {
        for wanted in plan.iter().filter(|wanted| wanted.held.is_saved) {
            self.save(self.index_of(wanted.held.value));
        }
        for wanted in plan.iter().filter(|wanted| wanted.is_merged) {
            let register = self.reload(wanted.held.value);
            self.assign_reference(wanted.held.value, register);
        }
    }

    /// Finds the references at the start of a block, where every path has conformed to its plan.
    pub(super) fn receive(&mut self, plan: &[Wanted]) {
        for &Wanted { held, is_merged } in plan {
            let register = if is_merged { Some(self.read_reference(held.value)) } else { held.register };
            self.held.references.push(Held { register, ..held });
        }
    }

    /// Decides where the references are after a merge, from where they are on each path and how often that runs.
    /// Also returns the constants that are held there.
    pub(super) fn plan_merge(
        &self,
        merge: Block,
        is_cold: bool,
        paths: &[(f32, &Holdings)],
    ) -> (Vec<Wanted>, Holdings) {
        let total: f32 = paths.iter().map(|path| path.0).sum();
        let mut plan = Vec::new();
        for first in paths[0].1.references.iter().filter(|held| self.liveness.is_live_in(held.value, merge)) {
            let all =
                || paths.iter().filter_map(|(frequency, holdings)| Some((*frequency, holdings.find(first.value)?)));
            let is_saved = all().all(|(_, held)| held.is_saved);
            let reloads: f32 = all().filter(|(_, held)| held.register.is_none()).map(|path| path.0).sum();
            plan.push(if all().all(|(_, held)| held.register == first.register) {
                Wanted::as_held(Held { is_saved, ..*first })
            } else if reloads >= total * RELOAD_SHARE || is_saved && reloads > 0.0 && is_cold {
                Wanted::in_slot(first.value)
            } else {
                Wanted::merged(first.value, is_saved)
            });
        }
        let mut constants = paths[0].1.constants.clone();
        constants.retain(|held| paths.iter().all(|path| path.1.constant(held.value) == Some(held.register)));
        (plan, Holdings { references: SmallVec::new(), constants })
    }

    /// Decides where the references are at a loop's header. It runs at the end of the preheader, and makes there the
    /// constants that are costly to make.
    pub(super) fn plan_loop(&mut self, data: &LoopData) -> (Vec<Wanted>, Holdings) {
        let (graph, rounds) = (self.graph, self.graph[data.header].frequency);
        let (mut calls, mut has_safepoint, mut used) = (0.0, false, Vec::new());
        for &block in &data.blocks {
            for node in graph.nodes_and_end(block) {
                let op = graph[node].op;
                has_safepoint |= op.is_safepoint();
                calls += match op {
                    Op::Leaf { routine: Intrinsic::IsInstance, .. } => 0.0,
                    Op::Call(..) | Op::Runtime(_) | Op::Leaf { .. } | Op::Kernel { .. } | Op::Fill(_) => {
                        graph[block].frequency
                    }
                    _ => 0.0,
                };
                if graph[block].frequency >= rounds * CALLS_PER_ROUND && op != Op::Refine && !op.is_condition() {
                    for_each_operand(graph, node, &mut |operand| used.push(graph.base(operand)));
                }
            }
        }
        used.sort_unstable();
        used.dedup();
        let is_busy = calls >= rounds * CALLS_PER_ROUND;
        self.held.references.retain(|held| self.liveness.is_live_in(held.value, data.header));
        let mut plan = Vec::new();
        for held in self.held.references.clone() {
            let is_wanted = !is_busy && used.binary_search(&held.value).is_ok();
            plan.push(match (has_safepoint, is_wanted) {
                (true, true) => Wanted::merged(held.value, true),
                (true, false) => Wanted::in_slot(held.value),
                (false, true) => Wanted::as_held(Held { register: Some(self.reload(held.value)), ..held }),
                (false, false) => Wanted::as_held(held),
            });
        }
        let costly = used.into_iter().filter_map(|value| match graph[value].op {
            Op::Const(Constant::Object(_)) if !has_safepoint => Some((value, true)),
            Op::Const(Constant::Float(1..) | Constant::Double(1..)) => Some((value, false)),
            _ => None,
        });
        let hoisted = costly.take(if data.is_innermost && !is_busy { MAX_HOISTED_CONSTANTS } else { 0 });
        let constants = hoisted
            .map(|(value, is_object)| HeldConstant { value, register: self.get(value), is_object, is_hoisted: true })
            .collect();
        (plan, Holdings { references: SmallVec::new(), constants })
    }
}
