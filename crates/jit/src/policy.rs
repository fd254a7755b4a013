//! When a method is compiled, and when its code is replaced.
//!
//! A method's `tier` word is the number of calls at which to look at it again, so counting a call takes no lock.

use std::sync::atomic::Ordering::Relaxed;

use codegen::{Code, Installed, Unit};
use regcode::Position;
use runtime::tiers::LoopEntry;
use runtime::{Env, Method};
use rustc_hash::FxHashMap;

use super::Jit;
use super::assumptions::{Assumption, Assumptions};
use super::queue::{Queue, Task};
use super::units::Units;
use crate::ExecutionMode;

const CALL_THRESHOLD: u32 = 400;
/// A call from the interpreter into compiled code costs more than interpreting a short method, and its callers will
/// inline it. So a method also waits until it has run about this many bytes of bytecode.
const WORK_THRESHOLD: u32 = 40_000;
/// A method that has been called this often by the time its turn comes is compiled thoroughly at once.
const THOROUGH_CALLS: u32 = 50_000;
/// In backward jumps to one header, over all calls.
const LOOP_THRESHOLD: u32 = 1024;
/// A loop that repeats this often in each call is worth entering in mid-run.
const LONG_LOOP: u32 = 4096;
/// So is one that has been reported this often since its method was compiled: some frame is stuck in it.
const STUCK_REPORTS: u32 = 8;
/// After a guard has failed, the interpreter profiles the new path for this many calls or reports of a loop.
const REPROFILE_CALLS: u32 = 200;
const REPROFILE_REPORTS: u32 = 2;
/// A method is compiled again for calls that have grown hot only this often.
const MAX_PROMOTIONS: usize = 6;
/// In a `tier` word: the method waits for the compiler, or will never be compiled.
const SETTLED: u32 = u32::MAX;

#[derive(Default)]
pub struct State {
    pub methods: FxHashMap<Method, History>,
    pub queue: Queue,
    pub units: Units,
    pub assumptions: Assumptions,
    pub compilations: u32,
}

/// What is known of a method that has become hot.
#[derive(Default)]
pub struct History {
    /// The compilation that its entry leads to.
    current: Option<(u32, Code)>,
    loops: Vec<LoopCode>,
    /// How often its code has been retired.
    pub retirements: u32,
    /// How often that was because an assumption had broken.
    invalidations: u32,
    /// A call that its code did not inline has grown hot.
    is_hot: bool,
    /// The compilations that have been replaced for that.
    promoted: Vec<u32>,
    /// The header of the loop entry of each retirement, if it had one.
    retired: Vec<Option<Position>>,
    /// How often the interpreter has reported its loops, and how often it had when code was last installed or retired.
    pub loop_reports: u32,
    reports_at_change: u32,
}

/// How a method is to be compiled.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub retirements: u32,
    pub invalidations: u32,
    pub thorough: bool,
}

/// Code that nothing leads to yet.
pub struct Candidate {
    pub installed: Installed,
    pub assumptions: Vec<Assumption>,
}

struct LoopCode {
    header: Position,
    /// The compilation and its code; `None` if it was refused.
    code: Option<(u32, LoopEntry)>,
}

impl Jit {
    fn call_threshold(&self) -> u32 {
        if self.options.mode == ExecutionMode::Compile {
            0
        } else {
            self.options.compile_threshold.unwrap_or(CALL_THRESHOLD)
        }
    }

    pub(super) fn reprofile_calls(&self) -> u32 {
        self.call_threshold().min(REPROFILE_CALLS)
    }

    pub(super) fn count_call(&'static self, env: &mut Env, method: Method) -> u32 {
        let (due, calls) = (method.state().tier.load(Relaxed).max(self.call_threshold()), method.calls());
        if calls < due {
            return due - calls - 1;
        }
        if self.options.mode == ExecutionMode::Mixed && self.options.compile_threshold.is_none() {
            let due = WORK_THRESHOLD / method.code().map_or(1, |code| code.bytes.len() as u32).max(1);
            if calls < due {
                // Another thread may have settled it meanwhile.
                method.state().tier.fetch_max(due, Relaxed);
                return due - calls - 1;
            }
        }
        // It runs once, and only its loops can be hot.
        if method.name() != "<clinit>" {
            self.request(env, Task { method, osr: None });
        }
        0
    }

    pub(super) fn count_loop(
        &'static self,
        env: &mut Env,
        method: Method,
        header: Position,
        count: u32,
    ) -> Option<LoopEntry> {
        if count < self.options.compile_threshold.unwrap_or(LOOP_THRESHOLD) || env.thread().native_stack_is_full() {
            return None;
        }
        let mut state = self.state.lock();
        let history = state.methods.entry(method).or_default();
        if let Some(entry) = history.loop_entry(header) {
            drop(state);
            if method.calls() <= 1 {
                return entry;
            }
            self.request(env, Task { method, osr: None });
            return self.loop_entry(method, header);
        }
        history.loop_reports += 1;
        let (calls, reports) = (method.calls().max(1), history.loop_reports - history.reports_at_change);
        if history.retirements > 0 && reports < REPROFILE_REPORTS {
            return None;
        }
        let is_compiled_or_refused =
            method.is_compiled() || method.state().tier.load(Relaxed) == SETTLED && !state.queue.has(method);
        let wants_entry =
            calls == 1 || count / calls >= LONG_LOOP || is_compiled_or_refused && reports >= STUCK_REPORTS;
        drop(state);
        if wants_entry {
            self.request(env, Task { method, osr: Some(header) });
        }
        if calls > 1 {
            self.request(env, Task { method, osr: None });
        }
        self.loop_entry(method, header)
    }

    /// The entry is good until the next safepoint.
    fn loop_entry(&self, method: Method, header: Position) -> Option<LoopEntry> {
        self.state.lock().methods.get(&method)?.loop_entry(header)?
    }

    fn request(&'static self, env: &mut Env, task: Task) {
        if task.osr.is_some() || task.method.state().tier.swap(SETTLED, Relaxed) != SETTLED {
            self.sweep_if_due(env);
            env.blocking(|| self.submit(task, self.waits_for_code()));
        }
    }

    /// Makes code the one that runs, or with `None` notes that there will be none. Returns false, and leaves the code
    /// to the next sweep, if what it assumed is no longer true.
    pub(super) fn publish(&self, state: &mut State, task: Task, candidate: Option<Candidate>) -> bool {
        let code = candidate.as_ref().map(|Candidate { installed, .. }| (installed.unit.id, installed.code));
        if let Some(Candidate { installed, assumptions }) = candidate {
            let id = installed.unit.id;
            state.units.add(installed);
            if !state.assumptions.all_hold(&assumptions) {
                state.methods.entry(task.method).or_default().invalidations += 1;
                return false;
            }
            state.assumptions.register(id, &assumptions);
        }
        let history = state.methods.entry(task.method).or_default();
        history.reports_at_change = history.loop_reports;
        match (task.osr, code) {
            (Some(header), _) => {
                history.loops.retain(|entry| entry.header != header);
                history.loops.push(LoopCode { header, code: code.map(|(id, code)| (id, LoopEntry(code.address))) })
            }
            (None, Some((id, code))) => {
                history.current = Some((id, code));
                task.method.state().tier.store(SETTLED, Relaxed);
                task.method.set_entry(code.entry());
            }
            (None, None) => {}
        }
        true
    }

    /// Has code replaced that should inline more. It stays in use meanwhile, except that a loop waits in the interpreter.
    pub(super) fn promote(&'static self, unit: &Unit) {
        let mut state = self.state.lock();
        let history = state.methods.entry(unit.method).or_default();
        history.is_hot = true;
        if history.promoted.contains(&unit.id) || unit.osr.is_none() && history.promoted.len() >= MAX_PROMOTIONS {
            return;
        }
        history.promoted.push(unit.id);
        history.loops.retain(|entry| entry.code.is_none_or(|(id, _)| id != unit.id));
        if history.current.is_some_and(|(id, _)| id == unit.id) {
            drop(state);
            self.submit(Task { method: unit.method, osr: None }, false);
        }
    }

    /// Keeps new calls and loops out of the code, and says whether it was still in use. Its frames run on.
    pub(super) fn retire(&self, unit: &Unit, reprofile_calls: u32) -> bool {
        self.state.lock().retire(unit, reprofile_calls)
    }
}

impl State {
    fn retire(&mut self, unit: &Unit, reprofile_calls: u32) -> bool {
        let Some(history) = self.take_out_of_use(unit, reprofile_calls) else { return false };
        history.retirements += 1;
        history.retired.push(unit.osr);
        true
    }

    pub fn retire_invalid(&mut self, unit: &Unit, reprofile_calls: u32) -> bool {
        let was_in_use = self.retire(unit, reprofile_calls);
        self.methods.entry(unit.method).or_default().invalidations += u32::from(was_in_use);
        was_in_use
    }

    /// Returns the history of the unit's method, if the code was in use.
    pub fn take_out_of_use(&mut self, unit: &Unit, reprofile_calls: u32) -> Option<&mut History> {
        let history = self.methods.get_mut(&unit.method)?;
        let entry = history.loops.iter().position(|entry| entry.code.is_some_and(|(id, _)| id == unit.id));
        if let Some(index) = entry {
            history.loops.swap_remove(index);
        } else {
            history.current.take_if(|&mut (id, _)| id == unit.id)?;
            unit.method.set_entry(0);
            // The more often its profile has misled, the longer the next is taken.
            let reprofile_calls = reprofile_calls << (history.retirements / 2).min(5);
            unit.method.state().tier.store(unit.method.calls().saturating_add(reprofile_calls), Relaxed);
        }
        history.reports_at_change = history.loop_reports;
        Some(history)
    }

    /// Whether calls or loops lead to the unit's code.
    pub fn is_in_use(&self, unit: &Unit) -> bool {
        self.methods.get(&unit.method).is_some_and(|history| {
            history.current.is_some_and(|(id, _)| id == unit.id)
                || history.loops.iter().any(|entry| entry.code.is_some_and(|(id, _)| id == unit.id))
        })
    }

    /// An id for cached code that is to serve the task, unless other code than compilation `replacing` already does.
    pub fn reserve_for_cached(&mut self, task: Task, replacing: Option<u32>) -> Option<u32> {
        let history = self.methods.entry(task.method).or_default();
        let in_use = match task.osr {
            Some(header) => history
                .loops
                .iter()
                .find(|entry| entry.header == header)
                .and_then(|entry| entry.code)
                .map(|code| code.0),
            None => history.current.map(|code| code.0),
        };
        (in_use.is_none() || in_use == replacing).then(|| {
            self.compilations += 1;
            self.compilations
        })
    }
}

impl History {
    pub fn effort(&self, task: Task) -> Effort {
        // A long method leaves the code of each of its loops in turn, which says nothing about the next.
        let retirements = self.retired.iter().filter(|&&osr| osr == task.osr).count() as u32;
        let thorough = self.is_hot || task.method.calls() >= THOROUGH_CALLS;
        Effort { retirements, invalidations: self.invalidations, thorough }
    }

    pub fn code_size(&self) -> Option<u32> {
        self.current.map(|(_, code)| code.size as u32)
    }

    /// `Some(None)` if the loop was refused.
    pub fn loop_entry(&self, header: Position) -> Option<Option<LoopEntry>> {
        self.loops.iter().find(|entry| entry.header == header).map(|entry| entry.code.map(|code| code.1))
    }
}
