//! The construction of the graph, bytecode by bytecode.
//!
//! Nothing is worked out again here. The translator has recorded which register or constant each stack entry stands
//! for, and the builder which value each register held. This module joins the two records.

mod frame;
mod meetings;
pub mod text;

use std::collections::HashMap;

use classfile::Bytecode;
use optimizer::ir::construction::{Event, Registers, Snapshot};
use optimizer::ir::{Block, Scope, Value};
use optimizer::{Graph, Vm};
use regcode::{Instr, Operand, Position, Reg, Translated};
use runtime::Method;
use serde::Serialize;

use super::report::Line;
use crate::bytecode::Instruction;
use frame::{Entry, Frames, Slot};

#[derive(Default, Serialize)]
pub struct Construction {
    pub steps: Vec<Step>,
    /// The graph as it was first built.
    pub graph: Vec<Built>,
}

#[derive(Serialize)]
pub struct Built {
    #[serde(flatten)]
    pub line: Line,
    pub block: String,
    /// The index of the step that made it.
    pub step: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Entry,
    Bytecode,
    /// What a synchronized method does without a bytecode.
    Lock,
    Merge,
    Loop,
    Repeat,
}

#[derive(Serialize)]
pub struct Step {
    pub kind: StepKind,
    pub offset: u16,
    pub text: String,
    /// The block that is being filled.
    pub block: String,
    /// Afterwards, bottom first.
    pub stack: Vec<Entry>,
    /// The slots that differ from those of the step before.
    pub slots: Vec<Slot>,
    pub reasons: Vec<String>,
}

/// A snapshot of the builder's, with the one at which it was done if the path went on.
#[derive(Clone, Copy)]
struct Visit<'a> {
    before: &'a Snapshot,
    after: Option<&'a Snapshot>,
    /// How many paths went on. `after` is the last of them.
    paths: usize,
}

struct Joiner<'a> {
    frames: Frames<'a>,
    /// By the position at which the builder gets to them.
    bytecodes: HashMap<Position, Vec<&'a Translated>>,
    /// The offset of the bytecode whose work starts at each position.
    starts: HashMap<Position, u16>,
    /// The parameters of the latest header at each position.
    headers: HashMap<Position, (Block, Vec<(Reg, Value)>)>,
    steps: Vec<Step>,
}

/// `graph` is as the builder left it, and `lines` are its lines.
pub fn of(method: Method, graph: &Graph, vm: &dyn Vm, lines: Vec<Line>) -> Construction {
    let source = method.source().expect("the method has been compiled");
    let (body, translated) = regcode::translate_and_account(&source).expect("the method has been translated before");
    let (mut bytecodes, mut starts) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for bytecode in translated.iter().filter(|bytecode| !bytecode.block.is_empty()) {
        let last = bytecode.positions.clone().last().unwrap_or(bytecode.positions.start.min(bytecode.block.end - 1));
        bytecodes.entry(last).or_default().push(bytecode);
        if bytecode.block.contains(&bytecode.positions.start) {
            starts.entry(bytecode.positions.start).or_insert(bytecode.offsets.start as u16);
        }
    }
    let frames = Frames::new(&source, &body, graph, vm);
    let mut joiner = Joiner { frames, bytecodes, starts, headers: HashMap::new(), steps: Vec::new() };
    let visits = visits(&graph.construction);
    // For each visit, the step that its nodes belong to.
    let makers: Vec<usize> = visits.iter().map(|&visit| joiner.visit(visit)).collect();
    let last = joiner.steps.len().saturating_sub(1);
    let maker = |node: Value| {
        let begun = &visits[..visits.partition_point(|visit| visit.before.nodes <= node.as_u32() as usize)];
        // An instruction may go on after one of its paths has stepped over another.
        let origin = graph[node].origin;
        let is_own = |at: &Snapshot| origin.scope == Scope::default() && origin.position == at.position;
        let visit = begun.iter().rposition(|visit| visit.before.event != Event::SteppedOver || is_own(visit.before));
        visit.map_or(0, |visit| makers[visit].min(last))
    };
    let mut opened = HashMap::from([(Graph::START, 0)]);
    let built = graph.lines(vm).into_iter().zip(lines).map(|(place, line)| {
        let step = place.node.map_or_else(|| opened.get(&place.block).copied().unwrap_or(last), maker);
        if place.node == Some(graph[place.block].end) {
            graph[place.block].successors.iter().for_each(|&successor| _ = opened.entry(successor).or_insert(step));
        }
        Built { line, block: place.block.to_string(), step }
    });
    Construction { graph: built.collect(), steps: joiner.steps }
}

fn visits(snapshots: &[Snapshot]) -> Vec<Visit<'_>> {
    let mut visits = Vec::<Visit>::new();
    for snapshot in snapshots {
        if snapshot.event != Event::Done {
            visits.push(Visit { before: snapshot, after: None, paths: 0 });
        } else if let Some(visit) = visits.iter_mut().rfind(|visit| visit.before.position == snapshot.position) {
            (visit.after, visit.paths) = (Some(snapshot), visit.paths + 1);
        }
    }
    visits
}

impl Joiner<'_> {
    /// Adds the steps of a visit, and returns the index of the one that has made its nodes.
    fn visit(&mut self, visit: Visit) -> usize {
        let first = self.steps.len();
        match &visit.before.event {
            Event::Entry => self.meeting(StepKind::Entry, "the method starts".into(), visit.before, Vec::new()),
            Event::Merge(paths) => self.merge(paths, visit),
            Event::Loop => self.header(visit),
            Event::Repeat => self.repeat(visit.before),
            _ => return self.instruction(visit),
        }
        first
    }

    fn instruction(&mut self, visit: Visit) -> usize {
        let (position, mut maker) = (visit.before.position, None);
        for bytecode in self.bytecodes.get(&position).cloned().unwrap_or_default() {
            if !bytecode.positions.is_empty() {
                maker = Some(self.steps.len());
                self.working(bytecode, visit);
            } else if bytecode.positions.start == position {
                self.bytecode(bytecode.offsets.start, bytecode, visit.before, &visit.before.registers, false);
            } else if let Some(after) = visit.after {
                self.bytecode(bytecode.offsets.start, bytecode, after, &after.registers, true);
            }
        }
        let Some(maker) = maker else { return self.implied(visit.before) };
        maker
    }

    /// An instruction that no bytecode ends with. If it has no step, its nodes go with the next.
    fn implied(&mut self, at: &Snapshot) -> usize {
        let next = self.steps.len();
        match self.frames.body.instr(at.position) {
            Instr::MonitorEnter { .. } => self.meeting(StepKind::Lock, "the method locks".into(), at, Vec::new()),
            Instr::Throw { .. } => {
                self.meeting(StepKind::Lock, "the method unlocks, and throws".into(), at, Vec::new())
            }
            _ => {}
        }
        next
    }

    /// A bytecode that has instructions, and the one that was folded into it.
    fn working(&mut self, bytecode: &Translated, Visit { before, after, paths }: Visit) {
        let mut offset = bytecode.offsets.start;
        let Ok((first, next)) = Bytecode::decode(self.frames.code.bytes, offset) else { return };
        let defines = self.frames.body.instr(before.position).definition();
        // A branch is seen from before it, as each of its ways may learn something else.
        let is_branch = matches!(self.frames.body.instr(before.position), Instr::If { .. });
        let registers = &after.filter(|_| !is_branch).unwrap_or(before).registers;
        if next < bytecode.offsets.end {
            let mut earlier = registers.clone();
            let result = defines.map(|(kind, local)| {
                let slots = local.index()..local.plus(kind.slots()).index();
                earlier[slots.clone()].copy_from_slice(&before.registers[slots]);
                self.frames.value(after.map_or(&[], |after| &after.registers), Operand::Reg(local))
            });
            self.bytecode(offset, bytecode, before, &earlier, false);
            let top = bytecode.stack.last().map_or(self.frames.body.stack_base(), |top| top.1.plus(top.0.slots()));
            let value = result.unwrap_or("the comparison, which the branch makes".into());
            let result = Entry { register: self.frames.body.reg_name(top), copies: None, value };
            self.steps.last_mut().into_iter().for_each(|step| step.stack.push(result.clone()));
            offset = next;
        }
        let went_on = after.is_some() || is_branch || !self.frames.body.instr(before.position).falls_through();
        self.bytecode(offset, bytecode, before, registers, true);
        let reason = match first {
            Bytecode::Jsr(_) => Some("The subroutine is copied for this call, so null stands for its return address."),
            _ if !went_on => {
                Some("The compiled code ends here on this path: it throws, or leaves for the interpreter.")
            }
            _ if paths > 1 => Some("The call returns on several paths, of which this is the last."),
            _ if before.event != Event::SteppedOver => None,
            _ if is_branch => Some("The outcome is known on this path, so no branch is built."),
            Bytecode::Return(_) => Some("The path returns at once, and waits for no other."),
            _ => None,
        };
        if let Some(step) = self.steps.last_mut() {
            step.reasons.extend(reason.map(str::to_owned));
            step.stack.truncate(if went_on { usize::MAX } else { 0 });
        }
    }

    /// `is_past` says that the instruction at the snapshot's position has run.
    fn bytecode(&mut self, offset: u32, translated: &Translated, at: &Snapshot, registers: &Registers, is_past: bool) {
        let Frames { code, pool, .. } = self.frames;
        let Ok((bytecode, next)) = Bytecode::decode(code.bytes, offset) else { return };
        // A variable comes into scope after its store.
        let scopes = [if bytecode.falls_through() { next } else { offset }, offset].map(|offset| offset as u16);
        self.steps.push(Step {
            kind: StepKind::Bytecode,
            offset: offset as u16,
            text: Instruction::of(code, pool, offset, bytecode).resolved_text(),
            block: at.block.to_string(),
            stack: self.frames.stack(translated, registers, scopes),
            slots: self.frames.changed_slots(registers, at.position, is_past, scopes),
            reasons: Vec::new(),
        });
    }
}
