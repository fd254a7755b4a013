//! What a loop passes from one iteration to the next, and how lanes can do without waiting for it.

use classfile::{BasicType, BinaryOp};

use super::choices::{self, Choice};
use super::flow::{Conditions, Dependents, Flow};
use super::lines::Lines;
use super::{Action, Body};
use crate::ir::kernel::Fold;
use crate::ir::{Function, Op, Type, Value};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::vectorize::obstacle::{Obstacle, Outcome};

/// How many operations and sides a walk along a chain visits.
const BUDGET: u32 = 200;

/// A parameter of the header, and how it changes.
pub type Param = (Value, Carried);

pub enum Carried {
    /// It grows by an invariant.
    Counter,
    Total(Total),
    /// It is where the next element goes, and moves on by one under these conditions.
    Cursor(Conditions),
    /// It is multiplied by this, and something is added, as in a hash.
    Polynomial(i64),
    /// It is what the last iteration computed, which did not need it.
    Previous,
    /// It belongs to one of the body's [`Choice`]s.
    Chosen,
}

/// Terms that are combined in a way whose order does not matter.
pub struct Total {
    pub fold: Fold,
    pub terms: Vec<Term>,
    /// A cast that each iteration ends with.
    pub cast: Option<BasicType>,
    /// The loop uses it as it grows, so each lane needs the total of those before it.
    pub is_running: bool,
}

#[derive(Clone, PartialEq)]
pub struct Term {
    pub value: Value,
    pub is_subtracted: bool,
    pub conditions: Conditions,
}

pub fn classify(focus: &Focus, flow: &Flow, lines: &Lines) -> Outcome<(Vec<Param>, Vec<Choice>)> {
    let (mut carried, mut updates) = (Vec::new(), Vec::new());
    for (&param, &next) in focus.graph[focus.header].params.iter().zip(&focus.graph.end(focus.latch).args) {
        let (ty, next) = (focus.graph[param].ty, focus.graph.base(next));
        if focus.step_of(param).is_some() {
            carried.push((param, Carried::Counter));
            continue;
        }
        let dependents = flow.dependents(focus, param);
        let chain = || Chain { focus, flow, param, dependents: &dependents, fold: None, budget: BUDGET };
        let kind = if ty == Type::Reference {
            return Err(Obstacle::References);
        } else if !dependents.has(next) {
            Carried::Previous
        } else if let Some(total) = chain().total(next) {
            if ty.is_floating() && !matches!(total.fold, Fold::Min | Fold::Max) {
                return Err(Obstacle::FloatingSum);
            }
            as_cursor(focus, param, &total).map_or(Carried::Total(total), Carried::Cursor)
        } else if let Some(update) = choices::update(focus, flow, param, next) {
            updates.push(update);
            Carried::Chosen
        } else if let Some(factor) = chain().factor(next).filter(|_| ty.is_integer()) {
            Carried::Polynomial(factor)
        } else {
            let is_arithmetic = matches!(focus.graph[next].op, Op::Binary(_) | Op::Function(Function::Fma));
            return Err(if ty.is_floating() && is_arithmetic { Obstacle::FloatingSum } else { Obstacle::Carried });
        };
        carried.push((param, kind));
    }
    Ok((carried, choices::group(focus, flow, lines, updates).ok_or(Obstacle::Carried)?))
}

fn as_cursor(focus: &Focus, param: Value, total: &Total) -> Option<Conditions> {
    let ([term], Fold::Add, None) = (&total.terms[..], total.fold, total.cast) else { return None };
    let stores_there = |node: Value| {
        let index = focus.element_of(node).filter(|_| matches!(focus.graph[node].op, Op::Store { .. }));
        index.is_some_and(|[_, index]| focus.graph.base(index) == param)
    };
    let moves_by_one = focus.graph.as_integer(term.value) == Some(1) && !term.is_subtracted;
    (moves_by_one && focus.nodes().any(stores_there)).then(|| term.conditions.clone())
}

pub fn find_running_totals(focus: &Focus, body: &mut Body) {
    let next = &focus.graph.end(focus.latch).args;
    for at in 0..body.carried.len() {
        if let (param, Carried::Total(_)) = body.carried[at] {
            let dependents = body.flow.dependents(focus, param);
            let is_tested = |action: &Action| match action {
                Action::Exit(exit) => dependents.has(exit.condition) || dependents.decide(exit.block),
                _ => false,
            };
            let is_used = body.places().any(|place| dependents.has(place.node) || dependents.decide(place.block))
                || body.actions.iter().any(is_tested)
                || next.iter().enumerate().any(|(other, &value)| other != at && dependents.has(value));
            if let Carried::Total(total) = &mut body.carried[at].1 {
                total.is_running = is_used;
            }
        }
    }
}

/// The operations that lead from a parameter to its next value.
struct Chain<'a, 'b> {
    focus: &'a Focus<'b>,
    flow: &'a Flow,
    param: Value,
    dependents: &'a Dependents,
    fold: Option<Fold>,
    budget: u32,
}

impl Chain<'_, '_> {
    fn total(mut self, next: Value) -> Option<Total> {
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[next]);
        let (uncast, cast) = match node.op {
            Op::Convert(to @ (BasicType::Byte | BasicType::Short | BasicType::Char)) => (node.args[0], Some(to)),
            _ => (next, None),
        };
        let (terms, fold) = (self.terms(graph.base(uncast))?, self.fold?);
        let is_possible = cast.is_none() || !matches!(fold, Fold::Min | Fold::Max);
        is_possible.then_some(Total { fold, terms, cast, is_running: false })
    }

    fn terms(&mut self, value: Value) -> Option<Vec<Term>> {
        self.budget = self.budget.checked_sub(1)?;
        if value == self.param {
            return Some(Vec::new());
        }
        if let Some(sides) = self.flow.sides(self.focus, value) {
            return self.terms_of_sides(sides);
        }
        let (graph, node) = (&*self.focus.graph, &self.focus.graph[value]);
        let fold = match node.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) => Fold::Add,
            Op::Binary(BinaryOp::And) => Fold::And,
            Op::Binary(BinaryOp::Or) => Fold::Or,
            Op::Binary(BinaryOp::Xor) => Fold::Xor,
            Op::Function(Function::Min) => Fold::Min,
            Op::Function(Function::Max) => Fold::Max,
            _ => return None,
        };
        let is_subtracted = node.op == Op::Binary(BinaryOp::Sub);
        let [own, other] = match [0, 1].map(|side| self.dependents.has(node.args[side])) {
            _ if *self.fold.get_or_insert(fold) != fold => return None,
            [true, false] => [0, 1],
            [false, true] if !is_subtracted => [1, 0],
            _ => return None,
        };
        let mut terms = self.terms(graph.base(node.args[own]))?;
        terms.push(Term { value: graph.base(node.args[other]), is_subtracted, conditions: Conditions::new() });
        Some(terms)
    }

    /// The terms that all sides start with need no condition.
    fn terms_of_sides(&mut self, sides: Vec<(Conditions, Value)>) -> Option<Vec<Term>> {
        let lists = sides.iter().map(|side| self.terms(side.1)).collect::<Option<Vec<_>>>()?;
        let is_common = |&(at, term): &(usize, &Term)| lists.iter().all(|list| list.get(at) == Some(term));
        let mut terms: Vec<Term> =
            lists.first()?.iter().enumerate().take_while(is_common).map(|it| it.1.clone()).collect();
        let common = terms.len();
        for ((conditions, _), list) in sides.into_iter().zip(lists) {
            if conditions.iter().any(|&condition| self.dependents.affect(condition)) {
                return None;
            }
            let restrict =
                |term: Term| Term { conditions: [&conditions[..], &term.conditions].concat().into(), ..term };
            terms.extend(list.into_iter().skip(common).map(restrict));
        }
        Some(terms)
    }

    /// How many times the parameter is in a value that is linear in it.
    fn factor(&mut self, value: Value) -> Option<i64> {
        let (graph, value) = (&*self.focus.graph, self.focus.graph.base(value));
        self.budget = self.budget.checked_sub(1)?;
        let args = &graph[value].args;
        Some(match graph[value].op {
            _ if value == self.param => 1,
            _ if !self.dependents.has(value) => 0,
            Op::Binary(BinaryOp::Add) => self.factor(args[0])?.wrapping_add(self.factor(args[1])?),
            Op::Binary(BinaryOp::Sub) => self.factor(args[0])?.wrapping_sub(self.factor(args[1])?),
            Op::Binary(BinaryOp::Mul) => self.factor(args[0])?.wrapping_mul(graph.as_integer(args[1])?),
            Op::Binary(BinaryOp::Shl) => {
                self.factor(args[0])? << (graph.as_integer(args[1])? & i64::from(graph[value].ty.bits() - 1))
            }
            _ => return None,
        })
    }
}
