//! What the builder must know of a method before it starts: its liveness, its loops and how often they repeat.
//!
//! A loop is the range of positions from the target of a backward jump to the last such jump, stretched so that loops
//! nest. Trip counts follow Wu and Larus, "Static Branch Frequency and Program Profile Analysis".

use std::cell::OnceCell;
use std::ops::Range;

use regcode::{Body, Instr, Liveness, Position, Reg};

use crate::Refusal;
use crate::vm::{MethodId, Site, Vm};

/// For a loop that has never been left. A lower limit than profiles can show would make all after a long loop cold.
const MAX_TRIPS: f32 = 1e6;

/// In instructions.
const MAX_DETOUR: usize = 8;

pub struct Flow {
    pub body: Body,
    pub liveness: Liveness,
    /// Whether several paths can arrive at a position.
    pub joins: Vec<bool>,
    /// In the order of their headers.
    loops: Vec<SourceLoop>,
    early_exits: OnceCell<Vec<Position>>,
}

pub struct SourceLoop {
    pub positions: Range<Position>,
    /// How often the header runs for each entry.
    pub trips: f32,
    /// The method has run, but this loop has not.
    pub is_untried: bool,
}

impl Flow {
    pub fn of(vm: &dyn Vm, method: MethodId) -> Result<Flow, Refusal> {
        let body = vm.body(method).ok_or(Refusal::NoBytecode)?;
        if !super::monitors::are_paired(&body) {
            return Err(Refusal::UnbalancedMonitors);
        }
        let (liveness, joins, loops) = (Liveness::of(&body), body.join_points(), find_loops(&body));
        let mut flow = Flow { body, liveness, joins, loops, early_exits: OnceCell::new() };
        for number in (0..flow.loops.len()).rev() {
            flow.loops[number].trips = flow.estimate_trips(vm, method, flow.loops[number].positions.clone());
            flow.loops[number].is_untried = flow.has_run(vm, method, flow.loops[number].positions.clone())
                == Some(false)
                && flow.has_run(vm, method, flow.body.positions()) == Some(true);
            if let Some(after) = flow.joins.get_mut(flow.loops[number].positions.end as usize) {
                *after = true;
            }
        }
        Ok(flow)
    }

    /// The loop whose header is at `position`.
    pub fn loop_at(&self, position: Position) -> Option<&SourceLoop> {
        let number = self.loops.binary_search_by_key(&position, |found| found.positions.start).ok()?;
        Some(&self.loops[number])
    }

    pub fn is_in_loop(&self, position: Position) -> bool {
        self.loops.iter().any(|around| around.positions.contains(&position))
    }

    pub fn early_exits(&self, vm: &dyn Vm, method: MethodId) -> &[Position] {
        self.early_exits.get_or_init(|| super::early_exits::find(self, vm, method))
    }

    /// For each register, whether an instruction in the range writes it.
    pub fn assigned(&self, positions: Range<Position>) -> Vec<bool> {
        let mut assigned = vec![false; self.body.frame_size.into()];
        for (kind, reg) in positions.filter_map(|position| self.body.instr(position).definition()) {
            assigned[reg.index()..reg.plus(kind.slots()).index()].fill(true);
        }
        // A handler receives its exception there.
        assigned[self.body.stack_base().index()] = true;
        assigned
    }

    /// The number of the argument that a register holds throughout the method.
    pub fn constant_argument(&self, reg: Reg) -> Option<usize> {
        let mut starts =
            self.body.parameters.iter().scan(0, |next, kind| Some(std::mem::replace(next, *next + kind.slots())));
        starts.position(|start| start == reg.0).filter(|_| !self.assigned(self.body.positions())[reg.index()])
    }

    /// Whether one way of the `If` at `position` is a few plain instructions, after which it returns or meets the other.
    /// Leaving a loop never is.
    pub fn is_cheap_detour(&self, position: Position, jumps: bool) -> bool {
        let Instr::If { target, .. } = *self.body.instr(position) else { return false };
        let around = self.loops.iter().rev().find(|around| around.positions.contains(&position));
        let mut next = if jumps { target } else { position + 1 };
        for _ in 0..MAX_DETOUR {
            if around.is_some_and(|around| !around.positions.contains(&next)) {
                return false;
            }
            let falls_in = next > 0 && next - 1 != position && self.body.instr(next - 1).falls_through();
            next = match *self.body.instr(next) {
                Instr::Return { .. } => return true,
                _ if self.joins[next as usize] && (falls_in || next != target || !jumps) => return true,
                Instr::Goto { target } => target,
                Instr::Move { .. } | Instr::Binary { .. } | Instr::Negate { .. } | Instr::Convert { .. } => next + 1,
                Instr::GetStatic { .. }
                | Instr::GetField { .. }
                | Instr::PutField { .. }
                | Instr::ArrayLength { .. } => next + 1,
                _ => return false,
            };
        }
        false
    }

    /// Whether one side of a branch makes a call before it branches or joins another path.
    pub fn leads_to_call(&self, position: Position, jumps: bool) -> bool {
        let Instr::If { target, .. } = *self.body.instr(position) else { return false };
        let start = if jumps { target } else { position + 1 };
        let own = (start..self.body.positions().end).take_while(|&next| next == start || !self.joins[next as usize]);
        let is_decisive =
            |instr: &&Instr| matches!(instr, Instr::Invoke { .. } | Instr::If { .. }) || !instr.falls_through();
        matches!(own.map(|next| self.body.instr(next)).find(is_decisive), Some(Instr::Invoke { .. }))
    }

    /// Whether any of the branches in the range has been counted, if it has some.
    fn has_run(&self, vm: &dyn Vm, method: MethodId, positions: Range<Position>) -> Option<bool> {
        let mut branches =
            positions.filter(|&position| matches!(self.body.instr(position), Instr::If { .. })).peekable();
        branches.peek()?;
        Some(branches.any(|position| vm.branch_counts(Site { method, position }) != [0, 0]))
    }

    fn estimate_trips(&self, vm: &dyn Vm, method: MethodId, positions: Range<Position>) -> f32 {
        let mut shares = vec![0.0; positions.len()];
        let mut repeats = 0.0f32;
        shares[0] = 1.0;
        for position in positions.clone() {
            let inner = self.loop_at(position).filter(|_| position != positions.start);
            let share = shares[(position - positions.start) as usize] * inner.map_or(1.0, |inner| inner.trips);
            let mut pass = |target: Position, probability: f32| match target {
                _ if target == positions.start => repeats += share * probability,
                _ if target > position && target < positions.end => {
                    shares[(target - positions.start) as usize] += share * probability;
                }
                _ => {}
            };
            match *self.body.instr(position) {
                Instr::If { target, .. } => {
                    let jumps = self.jump_probability(vm.branch_counts(Site { method, position }), position, target);
                    pass(target, jumps);
                    pass(position + 1, 1.0 - jumps);
                }
                Instr::Switch { table, .. } => {
                    let table = &self.body.switches[table as usize];
                    let odds = switch_probabilities(vm.switch_counts(Site { method, position }), table.cases.len());
                    let targets = table.cases.iter().map(|case| case.1).chain([table.default]);
                    targets.zip(odds).for_each(|(target, probability)| pass(target, probability));
                }
                _ => self.body.for_each_successor(position, |target| pass(target, 1.0)),
            }
        }
        1.0 / (1.0 - repeats).max(1.0 / MAX_TRIPS)
    }

    /// From the profile, or else from the shape of the loops.
    pub fn jump_probability(&self, [taken, not_taken]: [u32; 2], position: Position, target: Position) -> f32 {
        let around = || self.loops.iter().rev().find(|around| around.positions.contains(&position));
        match (taken, not_taken) {
            (0, 0) if target <= position => 0.9,
            (0, 0) if around().is_some_and(|around| target >= around.positions.end) => 0.1,
            _ => (taken as f32 + 0.01) / (taken as f32 + not_taken as f32 + 0.02),
        }
    }
}

/// For each case, then the default.
pub fn switch_probabilities(mut counts: Vec<u32>, cases: usize) -> impl Iterator<Item = f32> {
    counts.resize(cases + 1, 0);
    let weight = |count: u32| count as f32 + 0.01;
    let total: f32 = counts.iter().copied().map(weight).sum();
    counts.into_iter().map(move |count| weight(count) / total)
}

fn find_loops(body: &Body) -> Vec<SourceLoop> {
    let mut ends = std::collections::BTreeMap::new();
    for position in body.positions() {
        let mut note = |target| {
            if target <= position {
                ends.insert(target, position + 1);
            }
        };
        body.for_each_target(position, &mut note);
        // Leaving a monitor throws nothing here, or javac's handlers, which cover themselves, would all be loops.
        if !matches!(body.instr(position), Instr::MonitorExit { .. }) {
            body.handlers_at(position).for_each(|handler| note(handler.target));
        }
    }
    let mut loops: Vec<SourceLoop> = Vec::new();
    for (start, mut end) in ends.into_iter().rev() {
        for later in loops.iter().rev().map(|later| &later.positions) {
            if later.start >= end {
                break;
            }
            end = end.max(later.end);
        }
        loops.push(SourceLoop { positions: start..end, trips: 1.0, is_untried: false });
    }
    loops.reverse();
    loops
}
