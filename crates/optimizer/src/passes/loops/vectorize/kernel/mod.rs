//! Writes the kernel for a loop, with as many lanes as its widest values leave room for.
//!
//! ```text
//! top:   one round, under a mask if few iterations are left
//! main:  several rounds, for as long as there are iterations enough
//!        go to the top if more is left
//! ```
//!
//! The first round is cut short so that the others are aligned. If a lane meets an exit, the round is dropped and done
//! again without that lane and those after it. Where loads and stores can have no masks, only whole rounds are done.

mod arithmetic;
mod builder;
mod choices;
mod masks;
mod memory;
mod pages;
mod round;
mod tables;
mod totals;
mod values;
mod words;

use classfile::BinaryOp;
use rustc_hash::FxHashMap;

use super::analysis::places::{Pattern, Place};
use super::analysis::{Action, Body};
use super::cost;
use super::obstacle::{Obstacle, Outcome};
use crate::ir::kernel::{Kernel, Label, Operand, Operation, Relation, Shape, Test, Var, VectorUnit};
use crate::ir::{Function, Op, Value};
use crate::passes::loops::focus::Focus;
use builder::Builder;
use round::Round;

const MIN_LANES: u32 = 4;
/// The main loop repeats a round up to four times, within this many steps.
const MAX_MAIN_STEPS: usize = 56;
/// A shorter run is not worth an extra round.
const MIN_ROUNDS_TO_ALIGN: i32 = 8;

/// A word that the kernel is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    /// How many iterations it may do: at least one, and at least a round unless it has partial ones.
    Count,
    /// As it is in the first iteration. A condition is 0 or 1.
    First(Value),
    Address(Place),
    /// What each iteration adds to a counter.
    Step(Value),
    /// The index of the element that is loaded, or -1 if the store goes to another array.
    Watched {
        store: Place,
        load: Place,
    },
}

/// How a parameter of the header goes on, by the numbers of the kernel's results. The first is the iterations done.
#[derive(Clone, Copy)]
pub enum Output {
    Counted,
    /// Still to be combined with the parameter's first value.
    Partial(u8),
    Whole(u8),
    /// The iteration that was chosen, if that is among those done, and its value unless that can be computed again.
    Chosen {
        iteration: u8,
        source: Value,
        result: Option<u8>,
    },
}

pub struct Written {
    pub kernel: Kernel,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub lanes: u32,
    pub has_partial_rounds: bool,
    pub round_cost: f32,
    /// Of what precedes and follows its loops.
    pub fixed_cost: f32,
}

struct Writer<'a, 'b> {
    focus: &'a Focus<'b>,
    body: &'a Body,
    out: Builder,
    inputs: Vec<Input>,
    /// How many iterations are done, and how many may be.
    position: Var,
    count: Var,
    top: Label,
    end: Label,
    has_partial_rounds: bool,
    round: Round,
    /// What is carried from round to round, for parameters of the header.
    states: FxHashMap<Value, Var>,
    shares: Vec<totals::Share>,
    choosers: Vec<choices::Chooser>,
}

pub fn write(focus: &Focus, body: &Body, unit: VectorUnit) -> Outcome<Written> {
    let streams = body.places().filter(|place| matches!(place.pattern, Pattern::Stride(_)));
    let narrowest = streams.map(|place| place.ty.size()).min().unwrap_or(4);
    let most = (unit.bytes() / narrowest).max(MIN_LANES);
    let counts = std::iter::successors(Some(most), |&lanes| (unit != VectorUnit::Baseline).then_some(lanes / 2));
    let mut obstacle = Obstacle::Dependence;
    for lanes in counts.take_while(|&lanes| lanes >= MIN_LANES) {
        let is_safe = body.hazards.max_lanes.is_none_or(|safe| i64::from(lanes) <= safe);
        if is_safe {
            match Writer::new(focus, body, unit, lanes).write() {
                Ok(written) => return Ok(written),
                Err(met) => obstacle = met,
            }
        }
    }
    Err(obstacle)
}

impl<'a, 'b> Writer<'a, 'b> {
    fn new(focus: &'a Focus<'b>, body: &'a Body, unit: VectorUnit, lanes: u32) -> Self {
        let mut out = Builder::new(unit, lanes);
        let (most, zero) = (out.param(), out.constant(Shape::Word, |_| 0));
        let count = if body.actions.iter().any(Action::may_leave) { out.variable(most) } else { most };
        let (position, top, end) = (out.variable(zero), out.label(), out.label());
        let is_maskable = |place: &Place| !matches!(place.pattern, Pattern::Stride(_)) || unit.masks_memory(place.ty);
        let has_partial_rounds = unit != VectorUnit::Baseline && body.places().all(is_maskable);
        let (inputs, (round, states, shares, choosers)) = (vec![Input::Count], Default::default());
        Writer {
            focus,
            body,
            out,
            inputs,
            position,
            count,
            top,
            end,
            has_partial_rounds,
            round,
            states,
            shares,
            choosers,
        }
    }

    fn input(&mut self, input: Input) -> Var {
        match self.inputs.iter().position(|&other| other == input) {
            Some(at) => self.out.kernel.params[at],
            None => {
                self.inputs.push(input);
                self.out.param()
            }
        }
    }

    fn write(mut self) -> Outcome<Written> {
        let lanes = i64::from(self.out.lanes);
        let first_size = self.has_partial_rounds.then(|| self.first_round_size());
        self.out.merge_at(self.top);
        let start = self.out.kernel.steps.len();
        let mut round_cost = match first_size {
            Some(size) => self.partial_round(size),
            None => self.whole_rounds(1),
        };
        self.out.obstacle.map_or(Ok(()), Err)?;

        let is_nest = self.body.flow.inner.is_some();
        let most = if is_nest { 1 } else { (self.focus.trips() as usize / (2 * lanes as usize)).clamp(1, 4) };
        let copies = (MAX_MAIN_STEPS / self.round.length.max(1)).clamp(1, most);
        let (copies, top_steps) = (1 << copies.ilog2(), start..self.out.kernel.steps.len());
        if self.has_partial_rounds || copies > 1 {
            let (main, rest) = (self.out.label(), self.out.label());
            self.jump_unless_left(copies * lanes, rest);
            self.out.merge_at(main);
            round_cost = self.whole_rounds(copies);
            self.jump_if_left(copies * lanes, main);
            self.out.merge_at(rest);
        }
        self.jump_if_left(if self.has_partial_rounds { 1 } else { lanes }, self.top);

        self.out.merge_at(self.end);
        self.out.leave_loops();
        let ending = self.out.kernel.steps.len();
        self.result(self.position);
        let outputs = self.outputs();
        let (kernel, steps) = (&self.out.kernel, &self.out.kernel.steps);
        let once = [self.out.setup(), &steps[ending..], if is_nest { &[] } else { &steps[top_steps] }];
        let fixed_cost = once.into_iter().map(|steps| cost::of_steps(kernel, steps)).sum();
        self.out.obstacle.map_or(Ok(()), Err)?;
        let (inputs, has_partial_rounds, lanes) = (self.inputs, self.has_partial_rounds, self.out.lanes);
        Ok(Written { kernel: self.out.finish(), inputs, outputs, lanes, has_partial_rounds, round_cost, fixed_cost })
    }

    /// Credits the steps that `make` writes to a node of the loop.
    fn in_place_of<T>(&mut self, node: Value, make: impl FnOnce(&mut Self) -> T) -> T {
        let is_own = self.focus.graph[node].op != Op::Param && !self.focus.is_invariant(node);
        let outer = self.out.credit;
        self.out.credit = is_own.then_some(node).or(outer);
        let made = make(self);
        self.out.credit = outer;
        made
    }

    fn result(&mut self, word: Var) -> u8 {
        self.out.kernel.results.push(word);
        (self.out.kernel.results.len() - 1) as u8
    }

    fn jump_if_left(&mut self, iterations: i64, to: Label) {
        let last_start = self.out.binary_with(BinaryOp::Add, self.count, -iterations);
        self.out.jump(Test::Compare(Relation::LessOrEqual, self.position, last_start.into()), to);
    }

    fn jump_unless_left(&mut self, iterations: i64, to: Label) {
        let left = self.out.binary(BinaryOp::Sub, self.count, self.position);
        self.out.jump(Test::Compare(Relation::Less, left, Operand::Immediate(iterations as i32)), to);
    }

    /// A variable that starts as the iterations up to where the chief stream is aligned: a store's, if there is one.
    fn first_round_size(&mut self) -> Var {
        let (body, lanes) = (self.body, self.out.lanes as i32);
        let is_stream = |place: &&Place| place.is_early && matches!(place.pattern, Pattern::Stride(1 | -1));
        let chief = body.places().filter(is_stream).min_by_key(|place| (!place.is_store, -place.size()));
        let size = match chief.filter(|_| body.flow.inner.is_none() && self.focus.trips() >= (2 * lanes) as f32) {
            None => self.out.constant(Shape::Word, |_| lanes.into()),
            Some(place) => {
                let (base, offset) = self.base_of(place);
                let start = self.out.binary_with(BinaryOp::Add, base, offset);
                let ahead = if place.step() > 0 { self.out.binary_with(BinaryOp::Xor, start, -1) } else { start };
                let bytes = self.out.binary_with(BinaryOp::And, ahead, i64::from(lanes) * place.size() - 1);
                let others = self.out.binary_with(BinaryOp::Ushr, bytes, place.size().ilog2().into());
                let aligning = self.out.binary_with(BinaryOp::Add, others, 1);
                let [least, whole] = [lanes * MIN_ROUNDS_TO_ALIGN, lanes].map(Operand::Immediate);
                let operands = [self.input(Input::Count).into(), least, whole, aligning.into()];
                self.out.compute(Shape::Word, Operation::Select(Relation::Less), &operands)
            }
        };
        self.out.variable(size)
    }

    fn partial_round(&mut self, most: Var) -> f32 {
        let left = self.out.binary(BinaryOp::Sub, self.count, self.position);
        if self.body.actions.iter().any(Action::may_leave) {
            self.out.jump(Test::Compare(Relation::LessOrEqual, left, Operand::Immediate(0)), self.end);
        }
        let size = self.out.apply(Operation::Function(Function::Min), &[left, most]);
        let size = self.within_pages(size);
        let active = self.out.compute(self.plain_mask(), Operation::FirstLanes, &[size.into()]);
        let cost = self.run_round(Round { active: Some(active), size: Some(size), ..Round::default() });
        let position = self.out.binary(BinaryOp::Add, self.position, size);
        self.out.assign(self.position, position);
        let (lanes, shape) = (self.out.lanes.into(), Shape::Word);
        let whole = self.out.fresh(shape, Operation::Constant([lanes].into()), &[]);
        self.out.assign(most, whole);
        cost
    }

    /// Returns the cost of one.
    fn whole_rounds(&mut self, copies: i64) -> f32 {
        let (may_leave, mut offset, mut cost) = (self.body.actions.iter().any(Action::may_leave), 0, 0.0);
        for copy in 0..copies {
            self.jump_at_ends_of_pages();
            cost = self.run_round(Round { offset, turn: copy, ..Round::default() });
            offset += i64::from(self.out.lanes);
            if may_leave || copy == copies - 1 {
                let position = self.out.binary_with(BinaryOp::Add, self.position, std::mem::take(&mut offset));
                self.out.assign(self.position, position);
            }
        }
        cost
    }
}
