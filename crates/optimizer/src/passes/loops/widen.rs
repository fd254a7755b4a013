//! Indexes arrays with 64-bit counters, so that an access is one instruction: a base, a scaled index and a constant.
//!
//! An index that every iteration uses is within bounds each time, so it never wraps, and is its first value plus a
//! multiple of its step in true integers. All the indexes with one step share a `long` counter. What they differ by is
//! a constant in the instruction, or is added to the array's address before the loop. The `int` counter becomes the
//! low half of the `long` one. This is strength reduction, as in Cooper, Simpson and Vick, "Operator Strength
//! Reduction".
//!
//! An [`Op::Displace`] points into an object, so only loops with no safepoint have them, and this pass comes last.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashMap;

use super::focus::{Focus, Order, for_each_loop};
use super::sum::Sum;
use crate::ir::{Function, Graph, Node, Op, Type, Value};
use crate::passes::Context;

/// Each takes a register.
const MAX_COUNTERS: usize = 3;
const MIN_TRIPS: f32 = 3.0;

/// The accesses whose indexes differ by constants from that of the first, which every iteration runs.
struct Group {
    index: Sum,
    first: Sum,
    step: Sum,
    /// Each with its difference.
    members: Vec<(Value, i64)>,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| {
        if focus.trips() >= MIN_TRIPS && focus.is_hot() {
            let mut groups = groups(focus);
            for _ in 0..MAX_COUNTERS {
                let Some(step) = groups.first().map(|group| group.step.clone()) else { break };
                share_counter(focus, groups.extract_if(.., |group| group.step == step).collect());
            }
        }
    });
}

fn groups(focus: &mut Focus) -> Vec<Group> {
    let (mut groups, mut extended) = (Vec::<Group>::new(), FxHashMap::default());
    for node in focus.nodes().collect::<Vec<_>>() {
        let Some([_, value]) = focus.element_of(node).filter(|place| focus.graph[place[1]].ty == Type::Int) else {
            continue;
        };
        let index = Sum::wrapping(focus.graph, value);
        if focus.is_invariant(value) {
            let extend = || focus.emit().fold(Op::Function(Function::ZeroExtend), Type::Long, &[value]);
            focus.graph[node].args[1] = *extended.entry(value).or_insert_with(extend);
        } else if let Some(group) = groups.iter_mut().find(|group| group.index.terms == index.terms) {
            group.members.push((node, ((index.constant - group.index.constant) as i32).into()));
        } else if focus.graph[node].block.is_some_and(|block| focus.always_runs(block))
            && let Some(evolution) = focus.evolution(value).filter(|evolution| evolution.step != Sum::default())
        {
            groups.push(Group { index, first: evolution.first, step: evolution.step, members: vec![(node, 0)] });
        }
    }
    // The groups that a parameter indexes directly come first: their counter can replace it.
    groups.sort_by_key(|group| own_param(focus, group).is_none());
    groups
}

fn own_param(focus: &Focus, group: &Group) -> Option<Value> {
    let &[(param, 1)] = &group.index.terms[..] else { return None };
    focus.incoming(param).filter(|_| focus.graph[param].ty == Type::Int).map(|_| param)
}

fn in_long(focus: &mut Focus, sum: &Sum) -> Value {
    let narrow = sum.emit(&mut focus.emit(), Type::Int);
    focus.emit().convert(BasicType::Long, narrow)
}

fn share_counter(focus: &mut Focus, groups: Vec<Group>) {
    let (lead, params) = (&groups[0], &focus.graph[focus.header].params);
    let steps_alike =
        |&param: &Value| focus.graph[param].ty == Type::Int && focus.step_of(param) == Some(lead.step.clone());
    let (own, alike) = (own_param(focus, lead), params.iter().copied().find(steps_alike));
    let param = own.or(alike);
    let start = match (own, param.and_then(|param| focus.incoming(param))) {
        (None, Some([initial, _])) => focus.emit().convert(BasicType::Long, initial),
        _ => {
            let first = in_long(focus, &lead.first);
            focus.emit().binary_with(BinaryOp::Sub, first, own.map_or(0, |_| lead.index.constant as i64))
        }
    };
    let (step, counter) = (in_long(focus, &lead.step), focus.add_param(start));
    let next = match param {
        Some(param) => take_over(focus, param, counter, step),
        None => {
            let block = focus.bottom_test().unwrap_or(focus.latch);
            focus.emit_in(block).binary(BinaryOp::Add, counter, step)
        }
    };
    focus.carry(next);

    let may_displace = !focus.nodes().any(|node| focus.graph[node].op.is_safepoint());
    for (number, group) in groups.iter().enumerate() {
        let distance = match number {
            0 if own.is_some() || param.is_none() => {
                focus.graph.integer(Type::Long, own.map_or(0, |_| lead.index.constant as i64))
            }
            _ => {
                let first = in_long(focus, &group.first);
                focus.emit().binary(BinaryOp::Sub, first, start)
            }
        };
        readdress(focus, group, counter, distance, may_displace);
    }
}

/// Makes an `int` parameter and its next value the low halves of the counter's. Returns the counter's next value.
fn take_over(focus: &mut Focus, param: Value, counter: Value, step: Value) -> Value {
    let low_half = |focus: &Focus, wide: Value, like: Value| Node {
        op: Op::Convert(BasicType::Int),
        args: [wide][..].into(),
        block: Some(focus.header),
        ..focus.graph[like].clone()
    };
    let sum = Node::new(Op::Binary(BinaryOp::Add), Type::Long, &[counter, step], focus.origin());
    let next = focus.graph.nodes.push(Node { block: Some(focus.header), ..sum });
    let narrow = focus.graph.nodes.push(low_half(focus, counter, param));
    if let Some([_, old]) = focus.incoming(param) {
        let old = focus.graph.base(old);
        focus.graph[next].origin = focus.graph[old].origin;
        focus.graph.widen_in_moments(old, next);
        (focus.graph[old].op, focus.graph[old].args) = (Op::Convert(BasicType::Int), [next][..].into());
    }
    focus.graph[focus.header].nodes.splice(0..0, [narrow, next]);
    focus.graph.widen_in_moments(param, counter);
    focus.graph.replace(param, narrow);
    next
}

/// The group's first index is `counter + distance`.
fn readdress(focus: &mut Focus, group: &Group, counter: Value, distance: Value, may_displace: bool) {
    let mut displaced = FxHashMap::default();
    for &(node, difference) in &group.members {
        let (array, op) = (focus.graph[node].args[0], focus.graph[node].op);
        let (Op::Load(access) | Op::Store { access, .. }) = op else { continue };
        let has_barrier = matches!(op, Op::Store { barrier: true, .. });
        let offset = match focus.graph.as_integer(distance) {
            Some(distance) => distance + difference,
            None if may_displace && !has_barrier && focus.is_invariant(array) => {
                let key = (focus.graph.base(array), access.ty);
                focus.graph[node].args[0] = *displaced.entry(key).or_insert_with(|| {
                    let bytes = focus.emit().binary_with(BinaryOp::Mul, distance, access.ty.size() as i64);
                    focus.emit().node(Op::Displace, Type::Long, &[array, bytes])
                });
                difference
            }
            None => continue,
        };
        let constant = focus.graph.integer(Type::Long, offset);
        let sum = Node::new(Op::Binary(BinaryOp::Add), Type::Long, &[counter, constant], focus.graph[node].origin);
        let index = focus.graph.nodes.push(Node { block: Some(focus.header), ..sum });
        focus.graph[focus.header].nodes.insert(0, index);
        focus.graph[node].args[1] = index;
    }
}
