//! Repeats the body of a small, hot, counted loop, so that one test and one step serve several iterations.
//!
//! The copies make a [`Front`] loop. A `break` in a copy hands its whole iteration to the original loop, which is why
//! nothing before it may have had an effect. A loop with a few iterations, known in number, is unrolled entirely. See
//! Dongarra and Hinds, "Unrolling Loops in FORTRAN".

use super::focus::{Focus, Order, for_each_loop};
use super::front::{Front, copy_params};
use super::induction::Counter;
use crate::ir::{Args, Block, Function, Graph, Op, Range, Value};
use crate::passes::Context;
use crate::passes::copy::Substitution;

/// The size that a round may have, roughly in instructions.
const ROUND_SIZE: u32 = 64;
const MAX_WIDTH: u32 = 4;
/// A loop must run this many rounds to make up for the original's share.
const MIN_ROUNDS: f32 = 6.0;
const FULL_SIZE: u32 = 160;
/// People count to ten, and such a loop can only fold, or vanish if its result is unused, once it is unrolled.
const MAX_FULL_TRIPS: i64 = 10;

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
    let mut front = Front::new(focus);
    let rounds = front.require_round(focus, &counter, width)?;
    let header = rounds.header(focus);
    let (mut block, mut values) = (header, copy_params(focus, header));
    for _ in 0..width {
        (block, values) = copy_iteration(focus, block, &values, Some(&front));
    }
    let exit = rounds.close(focus, &front, [header, block], &values);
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
        op => (op.is_pure() || matches!(op, Op::Load(_) | Op::Store { .. }) || op.is_on_lanes()).then_some(1),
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
    let (params, mut emit) = (focus.graph[focus.header].params.clone(), focus.emit_in(start));
    let vouched: Args =
        values.iter().zip(&params).map(|(&value, &param)| emit.vouch(value, emit.graph[param].known())).collect();
    let mut stand_ins = Substitution::of(&params, &vouched);
    let copies = stand_ins.copy_blocks(focus.graph, focus.blocks, start);
    let last = copies[&focus.latch];
    test.into_iter().for_each(|test| focus.graph.jump(copies[&test], last, &[], origin));
    for (block, front) in side_exits(focus).filter_map(|block| Some((block, front?))).collect::<Vec<_>>() {
        for (side, to) in focus.graph[block].successors.clone().into_iter().enumerate() {
            if !focus.contains(to) {
                let share = focus.graph[to].frequency / focus.graph[block].frequency;
                let detour = focus.graph.add_block(focus.graph[copies[&block]].frequency * share);
                front.leave(focus, detour, values);
                focus.graph[copies[&block]].successors[side] = detour;
            }
        }
    }
    let mut nodes = std::mem::take(&mut focus.graph[last].nodes);
    nodes.retain(|&node| focus.graph[node].op != Op::Poll);
    (focus.graph[last].nodes, focus.graph[last].frequency) = (nodes, focus.graph[start].frequency);
    (last, focus.graph.end(last).args.clone())
}
