//! Describes a loop as one straight list of actions under conditions, whatever the width of the vectors.
//!
//! A round runs the first action for all its iterations, then the second, and so on. Arithmetic is not listed: it is
//! done where an action needs it. Stores wait for the last exit, so a round that meets one has changed nothing.

pub mod carried;
pub mod choices;
pub mod flow;
pub mod hazards;
pub mod lines;
pub mod places;

use rustc_hash::FxHashSet;

use super::obstacle::{Obstacle, Outcome};
use crate::fold::strip_not;
use crate::ir::{Block, Comparison, Op, Reason, Stamp, Type, Value};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::hoist::SELDOM;
use carried::Carried;
use choices::Choice;
use flow::{Condition, Flow};
use hazards::Hazards;
use lines::Lines;
use places::{Pattern, Place, Record};

const MAX_NODES: usize = 240;

/// An iteration that runs the block goes on only if the condition is as `expected`.
#[derive(Clone, Copy)]
pub struct Exit {
    pub block: Block,
    pub condition: Value,
    pub expected: bool,
}

pub enum Action {
    Load(Record),
    Store(Record),
    Exit(Exit),
    /// An exit for an iteration whose store would change what all the others load.
    Collision {
        store: Place,
        load: Place,
    },
    /// An exit if the elements that a store packs would not all be in its array. It stands for their checks.
    Room(Place),
    /// An exit if two references are the same.
    Distinct([Value; 2]),
    /// The start and the end of the inner loop.
    Enter,
    Repeat(Exit),
}

pub struct Body {
    pub flow: Flow,
    pub lines: Lines,
    pub actions: Vec<Action>,
    /// The exits whose first iteration can be computed before the loop.
    pub limits: Vec<Exit>,
    /// Stores to one and the same place, of which only the last iteration's need be made.
    pub last_stores: Vec<Value>,
    /// For each parameter of the header.
    pub carried: Vec<(Value, Carried)>,
    pub choices: Vec<Choice>,
    pub hazards: Hazards,
}

impl Action {
    pub fn may_leave(&self) -> bool {
        !matches!(self, Action::Load(_) | Action::Store(_) | Action::Enter)
    }

    pub fn record(&self) -> Option<&Record> {
        if let Action::Load(record) | Action::Store(record) = self { Some(record) } else { None }
    }
}

impl Body {
    pub fn of(focus: &Focus) -> Outcome<Body> {
        focus.nodes().try_for_each(|node| admit(focus.graph[node].op))?;
        if focus.nodes().nth(MAX_NODES).is_some() {
            return Err(Obstacle::Large);
        }
        let flow = Flow::of(focus)?;
        let lines = Lines::of(focus, &flow);
        let (carried, choices) = carried::classify(focus, &flow, &lines)?;
        let (actions, limits, last_stores, hazards) = Default::default();
        let mut body = Body { flow, lines, actions, limits, last_stores, carried, choices, hazards };
        body.list_actions(focus)?;
        body.check_bounded(focus)?;
        hazards::order(focus, &mut body)?;
        carried::find_running_totals(focus, &mut body);
        body.check_gathers(focus)?;
        Ok(body)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.actions.iter().filter_map(Action::record).flat_map(|record| record.fields.iter().map(|field| &field.0))
    }

    /// Whether what it loads can end the loop, so that a round reads ahead of the last iteration.
    pub fn reads_ahead(&self, focus: &Focus) -> bool {
        self.actions.iter().any(|action| match action {
            Action::Exit(exit) => !self.lines.is_uniform(focus, exit.condition),
            _ => false,
        })
    }

    /// The loads that would read ahead where no array's length says how far that is safe.
    pub fn unbounded_reads(&self, focus: &Focus) -> Vec<Place> {
        let is_raw_stream = |place: &&Place| place.is_raw && !place.is_store && place.pattern != Pattern::Uniform;
        self.places().filter(is_raw_stream).filter(|_| self.reads_ahead(focus)).copied().collect()
    }

    /// Whether the value that it has in an iteration is known once a kernel has done that iteration last.
    pub fn is_known_after(&self, focus: &Focus, value: Value) -> bool {
        self.lines.is_early(focus, value) || self.param_fed_by(focus, value).is_some()
    }

    /// The number of the header's parameter that gets the value for the next iteration.
    pub fn param_fed_by(&self, focus: &Focus, value: Value) -> Option<usize> {
        focus.graph.end(focus.latch).args.iter().position(|&next| focus.graph.base(next) == focus.graph.base(value))
    }

    fn list_actions(&mut self, focus: &Focus) -> Outcome<()> {
        let graph = &*focus.graph;
        let remembered: FxHashSet<Value> = self.choices.iter().flat_map(Choice::remembered_nodes).collect();
        for block in self.flow.blocks.clone() {
            if self.flow.inner.as_ref().is_some_and(|inner| inner.header == block) {
                self.actions.push(Action::Enter);
            }
            for &node in graph[block].nodes.iter().filter(|node| !remembered.contains(node)) {
                match graph[node].op {
                    Op::Guard { expected, .. } => match packing_store(focus, self, block, node) {
                        Some(store) => self.actions.push(Action::Room(store)),
                        None => self.add_exit(focus, block, graph[node].args[0], expected),
                    },
                    Op::Store { .. } if self.is_last_store(focus, block, node) => self.last_stores.push(node),
                    Op::Store { .. } => self.actions.push(Action::Store(Record::of(Place::of(focus, self, node)?))),
                    Op::Load(_) | Op::ArrayLength if !self.lines.is_early(focus, node) => {
                        self.actions.push(Action::Load(Record::of(Place::of(focus, self, node)?)));
                    }
                    _ => {}
                }
            }
            match (&self.flow.inner, self.flow.exit_from(focus, block)) {
                (Some(inner), _) if inner.test == block => {
                    let (condition, is_same) = strip_not(graph, graph.end(block).args[0]);
                    if !self.lines.is_uniform(focus, condition) {
                        return Err(Obstacle::UnevenInnerLoop);
                    }
                    let expected = (graph[block].successors[0] == inner.latch) == is_same;
                    self.actions.push(Action::Repeat(Exit { block, condition, expected }));
                }
                (_, Some(expected)) => self.add_exit(focus, block, graph.end(block).args[0], expected),
                _ => {}
            }
        }
        Ok(())
    }

    fn add_exit(&mut self, focus: &Focus, block: Block, condition: Value, expected: bool) {
        let (condition, is_same) = strip_not(focus.graph, condition);
        let exit = Exit { block, condition, expected: expected == is_same };
        if self.is_foreseeable(focus, exit) && (self.flow.always_runs(block) || self.is_by_chance(focus, block)) {
            self.limits.push(exit);
        } else {
            self.actions.push(Action::Exit(exit));
        }
    }

    /// Whether a block runs too seldom for its checks to have left the loop, and not because a counter keeps it from
    /// failing them. They are then likely to hold in all iterations.
    fn is_by_chance(&self, focus: &Focus, block: Block) -> bool {
        let is_regular = |condition: &Condition| match *condition {
            Condition::Is(test, _) => focus.graph[test].args.iter().all(|&side| self.lines.is_early(focus, side)),
            Condition::Reaches(_) => false,
        };
        focus.graph[block].frequency < focus.graph[focus.header].frequency * SELDOM
            && !self.flow.conditions(focus, block, None).iter().any(is_regular)
    }

    fn is_foreseeable(&self, focus: &Focus, exit: Exit) -> bool {
        let node = &focus.graph[exit.condition];
        let step = |side: usize| self.lines.early_step(focus, node.args[side]);
        match (node.op, exit.expected) {
            _ if self.lines.is_early(focus, exit.condition) => true,
            (Op::Compare(Comparison::Less), _) => step(0).is_some() && step(1).is_some(),
            (Op::Compare(Comparison::Equal), false) => step(0).zip(step(1)).is_some_and(|(left, right)| left != right),
            (Op::Compare(Comparison::Below), true) => step(0).is_some() && step(1) == Some(0),
            _ => false,
        }
    }

    fn is_last_store(&self, focus: &Focus, block: Block, node: Value) -> bool {
        let node = &focus.graph[node];
        let Some((&value, place)) = node.args.split_last() else { return false };
        self.flow.always_runs(block)
            && focus.graph[value].ty != Type::Reference
            && place.iter().all(|&arg| focus.is_invariant(focus.graph.base(arg)))
            && self.is_known_after(focus, value)
    }

    /// In the lanes beyond an exit, what is carried may have values that no iteration gives it, and be no safe index.
    fn check_gathers(&self, focus: &Focus) -> Outcome<()> {
        let gathers = || self.places().filter(|place| place.pattern == Pattern::Scattered);
        let is_risky = |&(param, _): &(Value, Carried)| {
            !self.lines.is_early(focus, param)
                && focus.graph[param].stamp != Stamp::Any
                && gathers().any(|place| self.flow.dependents(focus, param).has(place.node))
        };
        if self.reads_ahead(focus) && self.carried.iter().any(is_risky) { Err(Obstacle::Carried) } else { Ok(()) }
    }

    /// Checks that have moved before the loop hold only as far as its counter goes, and no check covers raw memory.
    fn check_bounded(&self, focus: &Focus) -> Outcome<()> {
        let is_limit = |test: Block| {
            let (condition, _) = strip_not(focus.graph, focus.graph.end(test).args[0]);
            self.limits.iter().any(|limit| limit.condition == condition)
        };
        let is_moving =
            |limit: &Exit| self.flow.always_runs(limit.block) && !self.lines.is_early(focus, limit.condition);
        let is_plain_walk =
            |place: &Place| place.pattern == Pattern::Stride(1) && place.is_early && self.flow.always_runs(place.block);
        if !self.limits.iter().any(is_moving)
            || focus.counter().and(focus.bottom_test()).is_some_and(|at| !is_limit(at))
        {
            Err(Obstacle::Uncounted)
        } else if !self.unbounded_reads(focus).iter().all(is_plain_walk) {
            Err(Obstacle::UnboundedRead)
        } else {
            Ok(())
        }
    }
}

/// The store at a cursor whose index a guard checks.
fn packing_store(focus: &Focus, body: &Body, block: Block, guard: Value) -> Option<Place> {
    let is_checked = |&&node: &&Value| focus.element_of(node).is_some_and(|[_, index]| index == guard);
    let &store = focus.graph[block].nodes.iter().find(is_checked)?;
    let is_for_bounds = matches!(focus.graph[guard].op, Op::Guard { reason: Reason::BoundsCheck, .. });
    Place::of(focus, body, store).ok().filter(|place| is_for_bounds && place.pattern == Pattern::Packed)
}

fn admit(op: Op) -> Outcome<()> {
    use regcode::MemoryOrder::{Opaque, Plain};
    match op {
        Op::Load(access) if access.order <= Opaque => Ok(()),
        Op::Store { access, .. } if access.order == Plain => Ok(()),
        Op::Guard { .. } | Op::Anchor | Op::LoopEntry | Op::Poll | Op::KeepAlive | Op::Branch | Op::Jump => Ok(()),
        _ if op.is_pure() => Ok(()),
        Op::Load(_) | Op::Store { .. } | Op::Atomic(..) | Op::Fence(_) | Op::MonitorEnter | Op::MonitorExit => {
            Err(Obstacle::Synchronisation)
        }
        Op::Switch(_) => Err(Obstacle::Switch),
        _ if op.may_allocate() || op == Op::Publish => Err(Obstacle::Allocation),
        _ => Err(Obstacle::Call),
    }
}
