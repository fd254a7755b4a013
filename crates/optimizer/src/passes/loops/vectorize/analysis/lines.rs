//! The values that need no vector, as they grow by a constant from each iteration to the next, or not at all.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashMap;

use super::flow::Flow;
use crate::ir::{Function, Op, Reason, Type, Value};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::sum::Sum;

const MAX_STEP: i64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Line {
    /// It wraps as its type does. A `long` made from an `int` follows it only until the `int` wraps.
    pub step: i64,
    /// It can be computed before the loop for any iteration. Otherwise it needs a load or the inner loop's counter.
    pub is_early: bool,
}

pub struct Lines(FxHashMap<Value, Line>);

impl Lines {
    pub fn of(focus: &Focus, flow: &Flow) -> Lines {
        let mut lines = Lines(FxHashMap::default());
        for &block in &flow.blocks {
            for &value in focus.graph[block].params.iter().chain(&focus.graph[block].nodes) {
                let line = match focus.graph[value].op {
                    Op::Param if block == focus.header => {
                        let step = focus.step_of(value).and_then(|step| step.as_constant());
                        step.map(|step| Line { step, is_early: true })
                    }
                    Op::Param => lines.of_inner_param(focus, flow, value),
                    _ => lines.of_node(focus, value),
                };
                lines.0.extend(line.filter(|line| line.step.unsigned_abs() <= MAX_STEP as u64).map(|it| (value, it)));
            }
        }
        lines
    }

    pub fn get(&self, focus: &Focus, value: Value) -> Option<Line> {
        let value = focus.graph.base(value);
        if focus.is_invariant(value) { Some(Line { step: 0, is_early: true }) } else { self.0.get(&value).copied() }
    }

    /// Whether all the iterations of a round agree on it.
    pub fn is_uniform(&self, focus: &Focus, value: Value) -> bool {
        self.get(focus, value).is_some_and(|line| line.step == 0)
    }

    pub fn is_early(&self, focus: &Focus, value: Value) -> bool {
        self.early_step(focus, value).is_some()
    }

    pub fn early_step(&self, focus: &Focus, value: Value) -> Option<i64> {
        self.get(focus, value).filter(|line| line.is_early).map(|line| line.step)
    }

    fn of_inner_param(&self, focus: &Focus, flow: &Flow, param: Value) -> Option<Line> {
        let [initial, next] = flow.inner_incoming(focus, param).filter(|_| focus.graph[param].ty.is_integer())?;
        let step = Sum::wrapping(focus.graph, next) - Sum::term(focus.graph, param);
        let is_even = step.terms.iter().all(|term| self.is_uniform(focus, term.0));
        self.get(focus, initial).filter(|_| is_even).map(|line| Line { is_early: false, ..line })
    }

    fn of_node(&self, focus: &Focus, value: Value) -> Option<Line> {
        use BinaryOp::*;
        let (graph, node) = (&*focus.graph, &focus.graph[value]);
        let args = node.args.iter().map(|&arg| self.get(focus, arg)).collect::<Option<Vec<Line>>>()?;
        let (is_early, is_level) = (args.iter().all(|arg| arg.is_early), args.iter().all(|arg| arg.step == 0));
        if matches!(node.op, Op::Load(_) | Op::ArrayLength) {
            return is_level.then(|| Line { step: 0, is_early: is_early && can_be_read_early(focus, value) });
        }
        let (first, last) = (args.first()?.step, args.last()?.step);
        let (constant, is_integer) = (graph.as_integer(*node.args.last()?), node.ty.is_integer());
        let has_words = !graph[node.args[0]].ty.is_floating();
        let step = match node.op {
            Op::Binary(Add) if is_integer => first + last,
            Op::Binary(Sub) if is_integer => first - last,
            Op::Binary(Mul) if is_integer && !is_level => first.checked_mul(constant?)?,
            Op::Binary(Shl) if !is_level => first << constant.filter(|bits| (0..20).contains(bits))?,
            // As in the test that an address is aligned.
            Op::Binary(And) if !is_level => {
                constant
                    .filter(|&mask| (0..MAX_STEP).contains(&mask) && mask & (mask + 1) == 0 && first & mask == 0)?;
                0
            }
            Op::Function(Function::Negate) if is_integer => -first,
            Op::Convert(BasicType::Int) if has_words => first,
            Op::Convert(BasicType::Long) if has_words && (is_early || is_level) => first,
            _ if !is_level => return None,
            Op::Binary(Mul | And | Or | Xor) if is_integer => 0,
            Op::Compare(_) if has_words => 0,
            Op::Binary(Shl | Shr) if constant.is_some() => 0,
            Op::Binary(Div | Rem) if is_integer => return None,
            Op::Binary(_) | Op::Function(_) | Op::Convert(_) | Op::Compare(_) | Op::Not if is_early => 0,
            _ => return None,
        };
        Some(Line { step, is_early })
    }

    /// The values whose lines stand in for their lanes: those whose steps cancel, and those that start a counter of the
    /// inner loop.
    pub fn relied_on(&self, focus: &Focus, flow: &Flow) -> Vec<Value> {
        let (graph, mut found) = (&*focus.graph, Vec::new());
        for &block in &flow.blocks {
            let counters = graph[block].params.iter().filter(|param| self.0.contains_key(param));
            found.extend(counters.filter_map(|&param| flow.inner_incoming(focus, param)).map(|[initial, _]| initial));
            let is_level_sum = |&&node: &&Value| {
                matches!(graph[node].op, Op::Binary(BinaryOp::Add | BinaryOp::Sub)) && self.is_uniform(focus, node)
            };
            found.extend(graph[block].nodes.iter().filter(is_level_sum).flat_map(|&node| &graph[node].args));
        }
        found
    }

    /// Adds the `int`s that must not wrap if the value is to stay on its line.
    pub fn find_widened(&self, focus: &Focus, value: Value, found: &mut Vec<Value>) {
        let value = focus.graph.base(value);
        let node = &focus.graph[value];
        if node.ty == Type::Long && !self.is_uniform(focus, value) {
            for arg in node.args.iter().map(|&arg| focus.graph.base(arg)) {
                if node.op == Op::Convert(BasicType::Long) && !found.contains(&arg) {
                    found.push(arg);
                }
                self.find_widened(focus, arg, found);
            }
        }
    }
}

/// For what has stayed in a block that seldom runs. An array is tested for null first.
fn can_be_read_early(focus: &Focus, value: Value) -> bool {
    let (graph, node) = (&*focus.graph, &focus.graph[value]);
    if node.op == Op::ArrayLength {
        let is_null_check = |form: Value| matches!(graph[form].op, Op::Guard { reason: Reason::NullCheck, .. });
        let mut forms = graph.refinements(node.args[0]).take_while(|&form| !focus.is_invariant(form));
        return forms.all(|form| is_null_check(form) || form == graph.base(form));
    }
    node.op.may_rise()
        && node.args.iter().all(|&arg| focus.is_invariant(arg))
        && !focus.nodes().any(|other| graph[other].op.writes().overlaps(node.op.reads()))
}
