//! Variables that keep the values of one iteration: the last that meets a condition, or the one with the best key.
//!
//! Each lane chooses among its own iterations, and notes which it took. The lanes are compared after the loop.

use super::flow::{Condition, Conditions, Flow};
use super::lines::Lines;
use crate::ir::{Comparison, Location, Op, Reason, Value};
use crate::passes::loops::focus::Focus;

/// How far to follow nested choices, and the computation of a key.
const MAX_DEPTH: u32 = 5;

/// A parameter takes a value if the conditions hold, and otherwise stays as it is.
pub struct Update {
    param: Value,
    value: Value,
    conditions: Conditions,
}

pub struct Choice {
    /// Parameters, each with the value that it takes.
    pub members: Vec<(Value, Value)>,
    /// Beside that of the key.
    pub conditions: Conditions,
    pub key: Option<Key>,
}

pub struct Key {
    /// The best so far: a member, or something computed from one, as `a[at]` is.
    pub best: Value,
    pub candidate: Value,
    pub wants_least: bool,
    /// Whether an equal key is taken too, so that the last of them wins.
    pub takes_ties: bool,
    /// The loads within `best`, and their checks. A kernel remembers the key instead.
    pub remembered: Vec<Value>,
}

impl Choice {
    pub fn remembered_nodes(&self) -> impl Iterator<Item = Value> {
        self.key.iter().flat_map(|key| key.remembered.iter().copied())
    }
}

pub fn update(focus: &Focus, flow: &Flow, param: Value, next: Value) -> Option<Update> {
    let (mut conditions, mut value) = (Conditions::new(), next);
    for _ in 0..MAX_DEPTH {
        let Some(mut sides) = flow.sides(focus, value).filter(|sides| sides.iter().any(|side| side.1 == param)) else {
            break;
        };
        sides.retain(|side| side.1 != param);
        let [(more, taken)] = <[_; 1]>::try_from(sides).ok()?;
        conditions.extend(more);
        value = taken;
    }
    (value != next).then_some(Update { param, value, conditions })
}

pub fn group(focus: &Focus, flow: &Flow, lines: &Lines, updates: Vec<Update>) -> Option<Vec<Choice>> {
    let mut choices: Vec<Choice> = Vec::new();
    for Update { param, value, conditions } in updates {
        match choices.iter_mut().find(|choice| choice.conditions == conditions) {
            Some(choice) => choice.members.push((param, value)),
            None => choices.push(Choice { members: vec![(param, value)], conditions, key: None }),
        }
    }
    for choice in &mut choices {
        let dependents: Vec<_> = choice.members.iter().map(|member| flow.dependents(focus, member.0)).collect();
        let is_keyed = |&condition: &Condition| dependents.iter().any(|dependents| dependents.affect(condition));
        if let Some(at) = choice.conditions.iter().position(is_keyed) {
            let condition = choice.conditions.remove(at);
            choice.key = Some(key(focus, flow, lines, &choice.members, condition)?);
        }
    }
    Some(choices)
}

fn key(focus: &Focus, flow: &Flow, lines: &Lines, members: &[(Value, Value)], condition: Condition) -> Option<Key> {
    let Condition::Is(condition, holds) = condition else { return None };
    let (graph, node) = (&*focus.graph, &focus.graph[condition]);
    let Op::Compare(comparison @ (Comparison::Less | Comparison::LessOrEqual)) = node.op else { return None };
    // A comparison that fails may have met NaN.
    let [left, right] = [0, 1].map(|side| graph.base(node.args[side]));
    if !holds && graph[left].ty.is_floating() {
        return None;
    }
    let takes_ties = (comparison == Comparison::LessOrEqual) == holds;
    [(right, left, holds), (left, right, !holds)].into_iter().find_map(|(best, candidate, wants_least)| {
        let mut twins = Twins { focus, flow, lines, members, remembered: Vec::new() };
        let is_key = twins.are(best, candidate, MAX_DEPTH);
        is_key.then_some(Key { best, candidate, wants_least, takes_ties, remembered: twins.remembered })
    })
}

struct Twins<'a, 'b> {
    focus: &'a Focus<'b>,
    flow: &'a Flow,
    lines: &'a Lines,
    members: &'a [(Value, Value)],
    remembered: Vec<Value>,
}

impl Twins<'_, '_> {
    /// Whether `old` becomes `new` once the members have taken their values.
    fn are(&mut self, old: Value, new: Value, depth: u32) -> bool {
        let (focus, graph) = (self.focus, &*self.focus.graph);
        let (old, new) = (graph.base(old), graph.base(new));
        if self.members.contains(&(old, new)) || (old == new && focus.is_invariant(old)) {
            return true;
        }
        let (node, twin) = (&graph[old], &graph[new]);
        let is_computable = match node.op {
            Op::Load(access) if access.location == Location::Element => {
                let is_check = matches!(graph[node.args[1]].op, Op::Guard { reason: Reason::BoundsCheck, .. });
                self.remembered.extend(is_check.then_some(node.args[1]).into_iter().chain([old]));
                node.op.may_rise()
                    && focus.is_invariant(node.args[0])
                    && self.lines.is_early(focus, twin.args.get(1).copied().unwrap_or(new))
            }
            Op::Binary(classfile::BinaryOp::Div | classfile::BinaryOp::Rem) => node.ty.is_floating(),
            op => matches!(op, Op::Binary(_) | Op::Function(_) | Op::Convert(_)),
        };
        is_computable
            && depth > 0
            && (node.op, node.ty) == (twin.op, twin.ty)
            && node.block.is_some_and(|block| focus.contains(block) && !self.flow.is_inner(block))
            && node.args.iter().zip(&twin.args).all(|(&old, &new)| self.are(old, new, depth - 1))
    }
}
