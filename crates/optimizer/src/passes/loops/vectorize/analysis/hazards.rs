//! Orders a round's actions, and finds what must be true for that order to give the loop's results.
//!
//! A round is wrong only if it makes two accesses to the same bytes, one of them a store, in the other order than the
//! loop does. Where the distance between two accesses is no constant, it is checked before the kernel runs.

use super::places::{Pattern, Place};
use super::{Action, Body};
use crate::ir::Value;
use crate::passes::loops::focus::Focus;
use crate::passes::loops::vectorize::obstacle::{Obstacle, Outcome};

const MAX_CHECKS: usize = 24;
const MAX_LANES: i64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Hazard {
    /// The holders must differ if a round has more iterations than this.
    Shared([Value; 2], i64),
    /// They move in step. No iteration's `second` may meet the `first` of one that is at least `lag` later in its
    /// round.
    Near { first: Place, second: Place, lag: i64 },
    /// A cursor moves no faster than the load, and must not start ahead of it.
    Behind { load: Place, store: Place },
    /// They move at different speeds, and the kernel must stop before they cross each other's path.
    Crossing([Place; 2]),
}

#[derive(Default)]
pub struct Hazards {
    pub checks: Vec<Hazard>,
    pub max_lanes: Option<i64>,
}

pub fn order(focus: &Focus, body: &mut Body) -> Outcome<()> {
    let written: Vec<Place> = body.places().copied().collect();
    add_exits(focus, body, &written);
    delay_stores(&mut body.actions);
    join_records(focus, &mut body.actions);

    let (run, mut hazards) = (body.places().copied().collect::<Vec<_>>(), Hazards::default());
    let rank = |place: &Place| written.iter().position(|other| other.node == place.node);
    for (at, second) in run.iter().enumerate() {
        for first in run[..at].iter().filter(|first| may_conflict(first, second)) {
            // What the inner loop repeats may come before and after the other access.
            let is_repeated = body.flow.is_inner(first.block) && body.flow.is_inner(second.block);
            let lag = i64::from(rank(first) < rank(second) && !is_repeated);
            hazards.add_pair(focus, body, [*first, *second], lag)?;
        }
    }
    for &store in &body.last_stores {
        let node = &focus.graph[store];
        for place in run.iter().filter(|place| place.memory.overlaps(node.op.writes())) {
            let holder = node.args.first().filter(|_| body.lines.is_early(focus, place.holder) && node.args.len() > 1);
            hazards.add_shared(focus, [focus.graph.base(*holder.ok_or(Obstacle::Dependence)?), place.holder], 0)?;
        }
        let is_remembered = |load: Value| focus.graph[load].op.reads().overlaps(node.op.writes());
        if body.choices.iter().flat_map(|choice| choice.remembered_nodes()).any(is_remembered) {
            return Err(Obstacle::Dependence);
        }
    }
    for load in body.choices.iter().flat_map(|choice| choice.remembered_nodes()).map(|node| &focus.graph[node]) {
        for store in run.iter().filter(|place| place.is_store && place.memory.overlaps(load.op.reads())) {
            hazards.add_shared(focus, [focus.graph.base(load.args[0]), store.holder], 0)?;
        }
    }
    body.hazards = hazards;
    if body.hazards.checks.len() > MAX_CHECKS { Err(Obstacle::Large) } else { Ok(()) }
}

fn may_conflict(a: &Place, b: &Place) -> bool {
    (a.is_store || b.is_store) && a.memory.overlaps(b.memory)
}

/// Whether a store under a condition can watch for the one element that all iterations load. It seldom writes it.
fn can_collide(body: &Body, store: &Place, load: &Place) -> bool {
    let is_one_element = load.pattern == Pattern::Uniform && load.is_early && !load.is_raw;
    is_one_element && store.is_early && !store.is_raw && store.ty == load.ty && !body.flow.always_runs(store.block)
}

/// For the conflicts that only the running kernel can see.
fn add_exits(focus: &Focus, body: &mut Body, places: &[Place]) {
    let mut actions = Vec::new();
    for action in std::mem::take(&mut body.actions) {
        if let Some(&own) = action.record().map(|record| record.lead()) {
            for &other in places.iter().filter(|other| may_conflict(&own, other)) {
                if !body.lines.is_early(focus, own.holder) {
                    actions.push(Action::Distinct([own.holder, other.holder]));
                } else if can_collide(body, &own, &other) {
                    actions.push(Action::Collision { store: own, load: other });
                }
            }
        }
        actions.push(action);
    }
    body.actions = actions;
}

fn delay_stores(actions: &mut [Action]) {
    let end = actions.iter().rposition(Action::may_leave).map_or(0, |last| last + 1);
    actions[..end].sort_by_key(|action| matches!(action, Action::Store(_)));
}

/// The loads of a record are made at the first of them, and its stores at the last.
fn join_records(focus: &Focus, actions: &mut Vec<Action>) {
    let mut joined: Vec<Action> = Vec::new();
    for mut action in std::mem::take(actions) {
        let recent = joined.iter().rposition(|other| other.record().is_none()).map_or(0, |exit| exit + 1);
        match &mut action {
            Action::Load(own) => {
                let absorbs = |other: &mut Action| match other {
                    Action::Load(other) => other.absorb(focus, own).is_some(),
                    _ => false,
                };
                if joined[recent..].iter_mut().any(absorbs) {
                    continue;
                }
            }
            Action::Store(own) => {
                joined.retain(|other| !matches!(other, Action::Store(other) if own.absorb(focus, other).is_some()));
            }
            _ => {}
        }
        joined.push(action);
    }
    *actions = joined;
}

impl Hazards {
    fn add_pair(&mut self, focus: &Focus, body: &Body, places: [Place; 2], lag: i64) -> Outcome<()> {
        let ([first, second], holders) = (places, places.map(|place| place.holder));
        let is_watched = holders.iter().any(|&holder| !body.lines.is_early(focus, holder))
            || can_collide(body, &first, &second)
            || can_collide(body, &second, &first);
        if is_watched || focus.graph.are_distinct(first.holder, second.holder) {
            return Ok(());
        }
        let is_stream = first.is_early && !first.is_store && !first.is_raw && first.pattern == Pattern::Stride(1);
        if second.pattern == Pattern::Packed && is_stream && lag == 1 && first.ty == second.ty {
            self.add(Hazard::Behind { load: first, store: second });
            return Ok(());
        }
        if places.iter().any(|place| !place.is_early || place.pattern == Pattern::Scattered) {
            return self.add_shared(focus, holders, 0);
        }
        match second.distance_from(focus, &first) {
            _ if first.step() != second.step() => self.add(Hazard::Crossing(places)),
            None => self.add(Hazard::Near { first, second, lag }),
            Some(distance) => {
                let meets =
                    |&later: &i64| (1 - second.size()..first.size()).contains(&(distance - later * first.step()));
                (lag..MAX_LANES).find(meets).map_or(Ok(()), |lanes| self.add_shared(focus, holders, lanes))?;
            }
        }
        Ok(())
    }

    fn add_shared(&mut self, focus: &Focus, mut holders: [Value; 2], lanes: i64) -> Outcome<()> {
        holders.sort_unstable();
        if holders[0] == holders[1] {
            self.max_lanes = Some(self.max_lanes.map_or(lanes, |most| most.min(lanes)));
        } else if !focus.graph.are_distinct(holders[0], holders[1]) {
            self.add(Hazard::Shared(holders, lanes));
        }
        if self.max_lanes.is_some_and(|most| most < 4) { Err(Obstacle::Dependence) } else { Ok(()) }
    }

    fn add(&mut self, hazard: Hazard) {
        if !self.checks.contains(&hazard) {
            self.checks.push(hazard);
        }
    }
}
