//! The walk over a method's positions: jumps, branches, switches, loops and returns.

use std::ops::Range;

use classfile::{BasicType, Condition, Kind};
use regcode::{Instr, Operand, Position, Reg, SwitchTable};

use super::flow::{SourceLoop, switch_probabilities};
use super::{Builder, NODE_LIMIT, Path, Step, Stop, finish};
use crate::Refusal;
use crate::fold::truth;
use crate::ir::construction::Event;
use crate::ir::{Comparison, Op, Reason, Stamp, Type, Value};
use crate::vm::Site;

/// A branch must have gone the other way this often before it is taken never to go this way.
pub const MATURE_COUNT: u32 = 16;

/// And this often, if it would cost next to nothing to compile both ways.
const SETTLED_COUNT: u32 = 20_000;

/// A path that has run only this often, beside one that has run that often, is taken for lazy initialisation.
const SET_UP_COUNT: u32 = 2;
const SET_UP_LONG_AGO: u32 = 5000;

impl Builder<'_> {
    /// Builds all of the innermost frame that the current path reaches from `start`.
    pub(super) fn build_frame(&mut self, start: Position) -> Step {
        self.record(|| Event::Entry);
        self.wait_at(start);
        self.walk(self.flow().body.positions(), None)
    }

    fn wait_at(&mut self, position: Position) {
        let (path, is_past) = (self.take_path(), self.is_past_early_exits(position));
        let frame = self.frame_mut();
        frame.callers.as_mut().filter(|_| is_past).unwrap_or(&mut frame.waiting[position as usize]).push(path);
    }

    fn take_waiting(&mut self, position: Position) -> Vec<Path> {
        let frame = self.frame_mut();
        frame.position = position;
        std::mem::take(&mut frame.waiting[position as usize])
    }

    /// Merges the paths that wait at a position, and says whether there were any.
    fn arrive(&mut self, position: Position) -> Step<bool> {
        let paths = self.take_waiting(position);
        self.join(paths, position)
    }

    fn join(&mut self, mut paths: Vec<Path>, position: Position) -> Step<bool> {
        self.frame_mut().position = position;
        if paths.is_empty() {
            return Ok(false);
        }
        self.renew_merging_vectors(&mut paths)?;
        self.merge_and_record(paths);
        Ok(true)
    }

    fn walk(&mut self, positions: Range<Position>, entered: Option<Position>) -> Step {
        let (flow, mut position) = (self.flow(), positions.start);
        while position < positions.end {
            match flow.loop_at(position).filter(|_| Some(position) != entered) {
                Some(source) => {
                    self.walk_loop(source)?;
                    position = source.positions.end;
                }
                None => {
                    let mut paths = self.take_waiting(position);
                    self.split_off(&mut paths, position)?;
                    self.join_and_run(paths, position)?;
                    position += 1;
                }
            }
        }
        Ok(())
    }

    pub(super) fn join_and_run(&mut self, paths: Vec<Path>, position: Position) -> Step {
        if self.join(paths, position)? { finish(self.run(position)) } else { Ok(()) }
    }

    /// Builds instructions until the path ends or may meet another.
    fn run(&mut self, mut position: Position) -> Step {
        let flow = self.flow();
        loop {
            if self.graph.nodes.len() > NODE_LIMIT {
                return Err(Refusal::TooLarge(NODE_LIMIT).into());
            }
            self.frame_mut().position = position;
            self.record(|| Event::Instruction);
            self.note_visit();
            self.instruction(*flow.body.instr(position))?;
            self.record(|| Event::Done);
            position += 1;
            let is_awaited = flow.joins[position as usize] || !self.frame().waiting[position as usize].is_empty();
            if is_awaited || self.is_past_early_exits(position) {
                self.note_moment(position);
                return self.jump(position);
            }
        }
    }

    fn walk_loop(&mut self, source: &SourceLoop) -> Step {
        let Range { start: header, end } = source.positions;
        // Paths that enter from the side get their own copy of the rest of the body, and then enter at the header.
        if self.frame().waiting[header as usize + 1..end as usize].iter().any(|paths| !paths.is_empty()) {
            self.walk(header + 1..end, None)?;
        }
        if self.peeled.contains(&Site { method: self.frame().method, position: header }) {
            self.walk(header..end, Some(header))?;
        }
        if !self.arrive(header)? {
            return Ok(());
        }
        self.record(|| Event::Loop);
        // Code without a profile would be slow for good if the loop turned out hot.
        if source.is_untried && self.may_assume(Reason::Unlinked) {
            return finish(self.deoptimize(Reason::Unlinked));
        }
        let flow = self.flow();
        let assigned = flow.assigned(header..end);
        let has_value = |reg: &Reg| assigned[reg.index()] && self.get(*reg).is_ok();
        let carried: Vec<Reg> = flow.liveness.before(header).iter().filter(has_value).collect();
        let vectors = self.carry_vectors(&carried)?;
        if self.settings.speculate {
            let (state, entry) = (self.state_here(), self.emit().node(Op::LoopEntry, Type::Void, &[]));
            self.graph[entry].state = Some(state);
        }
        let (block, origin) = (self.graph.add_block(self.frequency() * source.trips), self.origin());
        let pass = |builder: &mut Self| -> Step<Vec<Value>> {
            let args = carried.iter().map(|&reg| builder.get(reg)).collect::<Step<Vec<Value>>>()?;
            builder.graph.jump(builder.path.block, block, &args, origin);
            Ok(args)
        };
        let (initial, base) = (pass(self)?, self.frame().base);
        // What the loop assigns but does not carry has no one value at its header.
        let changed = self.path.registers[base..].iter_mut().zip(&assigned).filter(|(_, is_assigned)| **is_assigned);
        changed.for_each(|(register, _)| *register = None.into());
        for ((&reg, initial), vector) in carried.iter().zip(initial).zip(&vectors) {
            let stamp = vector.map_or(Stamp::Any, |class| class.stamp());
            let param = self.graph.add_param(block, self.graph[initial].ty, stamp, origin);
            self.set(reg, param);
        }
        (self.path.block, self.path.checkpoint) = (block, None);
        self.path.fields.retain(|known| known.is_frozen);
        (self.ticked, self.path.runs) = (0.0, u32::MAX);
        self.record(|| Event::Done);
        self.wait_at(header);
        self.walk(header..end, Some(header))?;
        if self.arrive(header)? {
            self.record(|| Event::Repeat);
            let repeat = self.repeat_vectors(&carried, &vectors).and_then(|()| {
                self.emit().node(Op::Poll, Type::Void, &[]);
                pass(self).map(drop)
            });
            finish(repeat)?;
        }
        Ok(())
    }

    /// Ends the path's run at `target`. It first steps over the returns, jumps and decided branches that it finds
    /// there, so a `boolean` that is made only to be tested never becomes a value.
    pub(super) fn jump(&mut self, mut target: Position) -> Step {
        let (flow, here) = (self.flow(), self.frame().position);
        while self.graph.folds && flow.loop_at(target).is_none() {
            self.frame_mut().position = target;
            target = match *flow.body.instr(target) {
                Instr::Goto { target } => target,
                Instr::If { kind: Kind::Int, condition, left, right, target: taken, .. } => {
                    let (left, right) = (self.get(left)?, self.operand(right)?);
                    let Some((left, right)) = self.graph.as_integer(left).zip(self.graph.as_integer(right)) else {
                        break;
                    };
                    if condition.holds(left, right) { taken } else { target + 1 }
                }
                Instr::If { kind: Kind::Reference, condition, left, right, target: taken, .. } => {
                    let (left, right) = (self.get(left)?, self.operand(right)?);
                    if !(self.graph.is_null(right) && (self.graph.is_null(left) || self.graph.object(left).non_null)) {
                        break;
                    }
                    if self.graph.is_null(left) == (condition == Condition::Eq) { taken } else { target + 1 }
                }
                Instr::Return { value } => {
                    self.record(|| Event::SteppedOver);
                    self.note_visit();
                    let returned = self.leave(value);
                    self.frame_mut().position = here;
                    return returned;
                }
                _ => break,
            };
            self.record(|| Event::SteppedOver);
            self.note_visit();
        }
        self.frame_mut().position = here;
        self.wait_at(target);
        Err(Stop::Ended)
    }

    pub(super) fn leave(&mut self, value: Option<(BasicType, Operand)>) -> Step {
        let value =
            value.map(|(ty, value)| self.operand(value).map(|value| self.emit().narrow(ty, value))).transpose()?;
        if self.vm.method(self.frame().method).publishes {
            let receiver = self.frame().receiver;
            self.emit().node(Op::Publish, Type::Void, receiver.as_slice());
        }
        if self.frames.len() == 1 {
            self.end_block(Op::Return, value.as_slice(), &[]);
        } else {
            let path = self.take_path();
            self.frame_mut().returns.push((path, value));
        }
        Err(Stop::Ended)
    }

    /// The condition of an `If`.
    pub(super) fn comparison(&mut self, condition: Condition, on_nan: bool, left: Value, right: Value) -> Value {
        let is_floating = self.graph[left].ty.is_floating();
        // What holds for NaN is the negation of something that does not.
        let negate =
            if is_floating { on_nan } else { matches!(condition, Condition::Ne | Condition::Ge | Condition::Le) };
        let mut emit = self.emit();
        let test = match if negate { condition.negated() } else { condition } {
            Condition::Eq => emit.compare(Comparison::Equal, left, right),
            Condition::Lt => emit.compare(Comparison::Less, left, right),
            Condition::Gt => emit.compare(Comparison::Less, right, left),
            Condition::Le => emit.compare(Comparison::LessOrEqual, left, right),
            Condition::Ge => emit.compare(Comparison::LessOrEqual, right, left),
            Condition::Ne => unreachable!("NaN is unequal to everything"),
        };
        if negate { emit.not(test) } else { test }
    }

    /// Whether the current branch may be taken never to go its rarer way again.
    fn is_one_sided(&self, counts: [u32; 2]) -> bool {
        let (flow, position, rarely_jumps) = (&self.frame().flow, self.frame().position, counts[0] < counts[1]);
        match (counts[0].min(counts[1]), counts[0].max(counts[1])) {
            (0, MATURE_COUNT..) => {
                counts[0].max(counts[1]) >= SETTLED_COUNT || !flow.is_cheap_detour(position, rarely_jumps)
            }
            // A call that only set something up would keep the loop around it from holding anything in registers.
            (..=SET_UP_COUNT, SET_UP_LONG_AGO..) => {
                self.settings.thorough
                    && self.may_burden_loop()
                    && !flow.is_in_loop(position)
                    && flow.leads_to_call(position, rarely_jumps)
            }
            _ => false,
        }
    }

    pub(super) fn branch_to(&mut self, condition: Value, target: Position) -> Step {
        let (position, counts) = (self.frame().position, self.vm.branch_counts(self.site()));
        let mut outcome = truth(&self.graph, condition);
        if outcome.is_none() && self.is_one_sided(counts) && self.may_assume(Reason::UntakenBranch) {
            let jumps = counts[0] > counts[1];
            let condition = if jumps { condition } else { self.emit().not(condition) };
            self.guard(condition, Reason::UntakenBranch, None)?;
            outcome = Some(jumps);
        }
        match outcome {
            Some(true) => self.jump(target),
            Some(false) => Ok(()),
            None => {
                let mut not_taken =
                    self.branch(condition, self.frame().flow.jump_probability(counts, position, target));
                if counts != [0, 0] {
                    (self.path.runs, not_taken.runs) = (self.path.runs.min(counts[0]), not_taken.runs.min(counts[1]));
                }
                finish(self.jump(target))?;
                self.path = not_taken;
                Ok(())
            }
        }
    }

    pub(super) fn switch(&mut self, key: Value, table: &SwitchTable) -> Step {
        if let Some(key) = self.graph.as_integer(key).filter(|_| self.graph.folds) {
            return self
                .jump(table.cases.iter().find(|case| i64::from(case.0) == key).map_or(table.default, |case| case.1));
        }
        let counts = self.vm.switch_counts(self.site());
        let is_mature = counts.iter().map(|&count| u64::from(count)).sum::<u64>()
            >= u64::from(MATURE_COUNT) * counts.len().max(1) as u64;
        let may_prune = is_mature && self.may_assume(Reason::UntakenBranch);
        let mut targets: Vec<Position> =
            table.cases.iter().map(|case| case.1).filter(|&to| to != table.default).collect();
        targets.sort_unstable();
        targets.dedup();
        let index_of = |target| targets.binary_search(&target).map_or(0, |index| index + 1);
        let mut outcomes = vec![(0.0, false); targets.len() + 1];
        let all = table.cases.iter().map(|case| case.1).chain([table.default]);
        for (number, (target, odds)) in all.zip(switch_probabilities(counts.clone(), table.cases.len())).enumerate() {
            let (probability, is_taken) = &mut outcomes[index_of(target)];
            *probability += odds;
            *is_taken |= !may_prune || counts[number] != 0;
        }
        if outcomes.iter().any(|outcome| !outcome.1) {
            self.checkpoint();
        }
        let cases = table.cases.iter().map(|&(key, target)| (key, index_of(target) as u32)).filter(|case| case.1 != 0);
        let cases = self.graph.switches.push(cases.collect());
        let paths: Vec<Path> = outcomes.iter().map(|outcome| self.fork(outcome.0)).collect();
        self.end_block(Op::Switch(cases), &[key], &paths.iter().map(|path| path.block).collect::<Vec<_>>());
        for ((path, (_, is_taken)), &target) in
            paths.into_iter().zip(outcomes).zip([table.default].iter().chain(&targets))
        {
            self.path = path;
            finish(if is_taken { self.jump(target) } else { self.deoptimize(Reason::UntakenBranch) })?;
        }
        Err(Stop::Ended)
    }
}
