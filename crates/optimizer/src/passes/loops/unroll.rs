//! Repeats the body of a small, hot, counted loop, so that one test and one step serve several iterations.
//!
//! The copies make a [`Front`] loop. A `break` in a copy hands its whole iteration to the original loop, which is why
//! nothing before it may have had an effect. A loop with a few iterations, known in number, is unrolled entirely. See
//! Dongarra and Hinds, "Unrolling Loops in FORTRAN".

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::copy::Substitution;
use super::focus::{Focus, Order, for_each_loop};
use super::front::{Front, copy_params};
use super::induction::Counter;
use crate::ir::{Args, Block, Function, Graph, Op, Range, Value};
use crate::passes::Context;

/// The size that a round may have, roughly in instructions.
const ROUND_SIZE: u32 = 64;
const MAX_WIDTH: u32 = 4;
/// A loop must run this many rounds to make up for the original's share.
const MIN_ROUNDS: f32 = 6.0;
const FULL_SIZE: u32 = 160;
const MAX_FULL_TRIPS: i64 = 8;

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| _ = unroll(focus));
}

pub fn run_fully(graph: &mut Graph, context: &Context) {
    let mut has_changed = true;
    // The loop around one that has gone is now innermost.
    while std::mem::take(&mut has_changed) {
        for_each_loop(graph, context, Order::Innermost, |focus| has_changed |= unroll_fully(focus).is_some());
    }
}

fn unroll(focus: &mut Focus) -> Option<()> {
    let counter = focus.counter().filter(|_| focus.is_hot() && !has(focus, Op::is_safepoint))?;
    let most = (ROUND_SIZE / size(focus)?).min((focus.trips() / MIN_ROUNDS) as u32).min(MAX_WIDTH);
    let width = 1 << most.checked_ilog2().filter(|&log| log > 0 && exits_come_first(focus))?;
    let front = Front::new(focus, &counter, width)?;
    let header = front.header(focus);
    let (mut block, mut values) = (header, copy_params(focus, header));
    for _ in 0..width {
        (block, values) = copy_iteration(focus, block, &values, Some(&front));
    }
    let exit = front.close(focus, [header, block], &focus.initial_values(), &values);
    front.leave(focus, exit, &values);
    front.attach(focus, (width + 1) as f32 / 2.0);
    focus.decide("loop unrolled");
    Some(())
}

/// All iterations but the last go before the loop, which then loses its way back.
fn unroll_fully(focus: &mut Focus) -> Option<()> {
    let (counter, test) = (focus.counter().filter(|_| focus.is_hot())?, focus.bottom_test()?);
    let trips = constant_trips(focus, &counter)?;
    if size(focus)? * trips as u32 > FULL_SIZE || side_exits(focus).next().is_some() {
        return None;
    }
    let (mut block, mut values, origin) = (focus.preheader, focus.initial_values(), focus.origin());
    for _ in 1..trips {
        (block, values) = copy_iteration(focus, block, &values, None);
    }
    let (exit, share) = (*focus.graph[test].successors.iter().find(|&&to| to != focus.latch)?, focus.trips().recip());
    focus.graph.jump(block, focus.header, &values, origin);
    focus.graph.jump(test, exit, &[], origin);
    focus.blocks.iter().for_each(|&block| focus.graph[block].frequency *= share);
    focus.decide("loop unrolled entirely");
    Some(())
}

fn constant_trips(focus: &Focus, counter: &Counter) -> Option<i64> {
    let [initial, _] = focus.incoming(counter.param)?;
    let (step, limit) = (i128::from(counter.step.as_constant()?), focus.graph.as_integer(counter.limit)?);
    let first = i128::from(focus.graph.as_integer(initial)?) + i128::from(counter.offset);
    let gap = |trips: i64| (i128::from(limit) - first - step * i128::from(trips)) * i128::from(counter.direction);
    let trips = (1..=MAX_FULL_TRIPS).find(|&trips| gap(trips) < i128::from(!counter.is_inclusive))?;
    let fits = |count: i128| count.try_into().is_ok_and(|count| Range::full(counter.ty).contains(count));
    (gap(0) >= i128::from(!counter.is_inclusive) && fits(first) && fits(first + step * i128::from(trips)))
        .then_some(trips)
}

fn has(focus: &Focus, is_wanted: fn(Op) -> bool) -> bool {
    focus.nodes().any(|node| is_wanted(focus.graph[node].op))
}

/// `None` for a loop whose time goes elsewhere than into its own instructions.
fn size(focus: &Focus) -> Option<u32> {
    use Function::{Cos, Exp, Log, Log10, Pow, Sin, Tan};
    let cost = |node: Value| match focus.graph[node].op {
        Op::Refine | Op::Anchor | Op::Jump | Op::Poll => Some(0),
        Op::Guard { .. } | Op::Branch => Some(3),
        Op::Store { barrier: true, .. } | Op::Binary(classfile::BinaryOp::Div | classfile::BinaryOp::Rem) => Some(8),
        Op::Function(Sin | Cos | Tan | Exp | Log | Log10 | Pow) => None,
        op if op.is_condition() => Some(0),
        op => (op.is_pure() || matches!(op, Op::Load(_) | Op::Store { .. })).then_some(1),
    };
    focus.nodes().map(cost).sum()
}

/// The blocks that can leave the loop, apart from its counter's test.
fn side_exits(focus: &Focus) -> impl Iterator<Item = Block> {
    let test = focus.bottom_test();
    let leaves = move |&block: &Block| focus.graph[block].successors.iter().any(|&to| !focus.contains(to));
    focus.blocks.iter().copied().filter(leaves).filter(move |&block| Some(block) != test)
}

fn exits_come_first(focus: &Focus) -> bool {
    let has_effect =
        |&&block: &&Block| focus.graph[block].nodes.iter().any(|&node| focus.graph[node].op.has_side_effect());
    let first_effect = focus.blocks.iter().find(has_effect).map_or(usize::MAX, |&block| focus.cfg.rank(block));
    side_exits(focus).all(|block| focus.cfg.rank(block) < first_effect)
}

/// Appends an iteration that is known not to be the last to `start`. Returns where it ends, and the values that the
/// next one starts with.
fn copy_iteration(focus: &mut Focus, start: Block, values: &[Value], front: Option<&Front>) -> (Block, Args) {
    let (test, origin) = (focus.bottom_test(), focus.origin());
    let share = focus.graph[start].frequency / focus.graph[focus.header].frequency;
    let mut stand_ins = Substitution::of(&focus.graph[focus.header].params, values);
    let mut copies = FxHashMap::from_iter([(focus.header, start)]);
    for &block in &focus.blocks[1..] {
        let copy = focus.graph.add_block(focus.graph[block].frequency * share);
        for param in focus.graph[block].params.clone() {
            let (ty, stamp) = (focus.graph[param].ty, focus.graph[param].stamp);
            stand_ins.set(param, focus.graph.add_param(copy, ty, stamp, origin));
        }
        copies.insert(block, copy);
    }
    for &block in focus.blocks {
        let mut nodes = focus.graph[block].nodes.clone();
        nodes.retain(|&node| focus.graph[node].op != Op::Poll);
        nodes.into_iter().for_each(|node| _ = stand_ins.copy(focus.graph, node, copies[&block]));
        if Some(block) == test {
            focus.graph.jump(copies[&block], copies[&focus.latch], &[], origin);
        } else if block != focus.latch {
            let targets = focus.graph[block].successors.clone().into_iter().map(|to| {
                copies.get(&to).copied().unwrap_or_else(|| {
                    let detour = focus.graph.add_block(focus.graph[to].frequency * share);
                    front.expect("only a front loop may have side exits").leave(focus, detour, values);
                    detour
                })
            });
            let targets: SmallVec<[Block; 2]> = targets.collect();
            stand_ins.copy_end(focus.graph, block, copies[&block], &targets);
        }
    }
    let last = copies[&focus.latch];
    focus.graph[last].frequency = focus.graph[start].frequency;
    (last, focus.graph.end(focus.latch).args.iter().map(|&next| stand_ins.get(focus.graph, next)).collect())
}
