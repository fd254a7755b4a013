//! Takes the safepoint poll out of innermost loops, without letting any of them keep the collector waiting for long.
//!
//! A loop needs no poll if it has few iterations, or if it walks along an array and the profile says that it is short:
//! at worst it takes time in proportion to that array, as a copy would. A longer counted loop is cut into strips, with
//! an outer loop that polls between them, and so is any loop on lanes. Any other keeps its poll. See Lin and others, "Stop and Go:
//! Understanding Yieldpoint Behavior".

use classfile::BinaryOp;

use super::focus::{Focus, Order, for_each_loop};
use super::front::{branch, copy_params};
use super::induction::Counter;
use super::sum::Sum;
use crate::ir::{Comparison, Function, Graph, Op, Range, Stamp, Type, Value};
use crate::passes::Context;
use crate::passes::copy::Substitution;

/// Iterations from one poll to the next.
const STRIP: i64 = 1 << 13;
/// With fewer iterations, setting up a strip costs more than the polls.
const MIN_TRIPS: f32 = 12.0;
/// Bounds the search through merges for what is added to an index.
const MAX_WAYS: usize = 48;

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| {
        let has = |is_wanted: fn(Op) -> bool| focus.nodes().any(|node| is_wanted(focus.graph[node].op));
        if has(Op::is_call) || !has(|op| op == Op::Poll) {
            return;
        }
        let (has_lanes, counter) = (has(Op::is_on_lanes), focus.counter());
        let is_steady = |counter: &&Counter| counter.step.as_constant().is_some();
        let strippable = counter.as_ref().filter(is_steady).filter(|_| focus.is_hot() && focus.trips() >= MIN_TRIPS);
        if has_few_iterations(focus) || (!(focus.is_long() && strippable.is_some()) && walks_array(focus, &counter)) {
            remove_poll(focus);
        } else if let Some(counter) = strippable {
            cut_into_strips(focus, counter, STRIP);
        } else if has_lanes {
            count_down_to_poll(focus);
        }
    });
}

/// Whether the loop takes no longer than a walk along an array.
pub fn is_brief(focus: &mut Focus) -> bool {
    has_few_iterations(focus) || walks_array(focus, &None)
}

fn remove_poll(focus: &mut Focus) {
    let mut nodes = std::mem::take(&mut focus.graph[focus.latch].nodes);
    nodes.retain(|&node| focus.graph[node].op != Op::Poll);
    focus.graph[focus.latch].nodes = nodes;
}

fn has_few_iterations(focus: &Focus) -> bool {
    focus.graph[focus.header].params.iter().any(|&param| {
        let Range { min, max } = focus.graph.range(param);
        let step = focus.step_of(param).and_then(|step| step.as_constant());
        let is_clear_of_wrapping = |step: i64| step.unsigned_abs() < 1 << 16;
        step.is_some_and(|step| is_clear_of_wrapping(step) && max.abs_diff(min) / step.unsigned_abs() <= STRIP as u64)
    })
}

/// Whether each iteration uses an index that has moved on in the same direction.
fn walks_array(focus: &mut Focus, counter: &Option<Counter>) -> bool {
    let blocks = focus.blocks.iter().filter(|&&block| focus.always_runs(block));
    let nodes = blocks.flat_map(|&block| &focus.graph[block].nodes);
    let index = |&node: &Value| match focus.graph[node].op {
        // Under a mask the index may be anything, but a counter ends.
        Op::LoadLanes(access) | Op::StoreLanes(access) if access.location.is_element() && counter.is_some() => {
            Some(focus.graph[node].args[1]).filter(|&index| focus.graph[index].ty == Type::Int)
        }
        _ => focus.element_of(node).map(|[_, index]| index),
    };
    let indexes = nodes.filter_map(index).map(|index| Sum::wrapping(focus.graph, index));
    let indexes: Vec<Sum> = indexes.collect();
    if indexes.iter().any(|index| matches!(index.terms[..], [(cursor, 1)] if always_advances(focus, cursor))) {
        return true;
    }
    let steps: Vec<Sum> = indexes.iter().filter_map(|index| focus.step_of_sum(index)).collect();
    steps.iter().any(|step| step.as_constant().is_some_and(|step| step as i32 != 0))
        || counter.as_ref().is_some_and(|counter| {
            steps.contains(&counter.step) && focus.extent(counter, &focus.facts(), true).is_some()
        })
}

/// Whether each way round the loop adds some small positive constant to a parameter, as a decoder does to its index.
fn always_advances(focus: &Focus, param: Value) -> bool {
    let Some([_, next]) = focus.incoming(param) else { return false };
    let (graph, mut work) = (&*focus.graph, vec![(next, 0)]);
    for _ in 0..MAX_WAYS {
        let Some((value, added)) = work.pop() else { return true };
        let sum = Sum::wrapping(graph, value);
        let ([(term, 1)], added) = (&sum.terms[..], added + sum.constant) else { return false };
        if *term == param && (1..1 << 16).contains(&added) {
            continue;
        }
        let merge = graph[*term].block.filter(|&block| block != focus.header && focus.contains(block));
        let index = merge.and_then(|merge| graph[merge].params.iter().position(|other| other == term));
        let Some((merge, index)) = merge.zip(index) else { return false };
        let sources = focus.cfg.predecessors(merge).iter();
        work.extend(sources.map(|&from| (graph.resolve(graph.end(from).args[index]), added)));
    }
    false
}

pub fn cut_into_strips(focus: &mut Focus, counter: &Counter, strip: i64) {
    let (Some(test), Some(step)) = (focus.bottom_test(), counter.step.as_constant()) else { return };
    let (entries, origin) = (focus.graph[focus.preheader].frequency, focus.origin());
    let [outer, between, again] = [1.1, 1.1, 0.1].map(|share| focus.graph.add_block(entries * share));
    let (limit, initial) = (exclusive_limit(focus, counter), focus.initial_values());
    focus.graph.jump(focus.preheader, outer, &initial, origin);
    let params = copy_params(focus, outer);
    focus.graph.jump(outer, focus.header, &params, origin);

    // Should this overflow, the strip has one iteration: slow, but right, and only near the edge of the type.
    let start = Substitution::of(&focus.graph[focus.header].params, &params).get(focus.graph, counter.param);
    let mut emit = focus.emit_in(outer);
    let reach = emit.binary_with(BinaryOp::Add, start, counter.offset.wrapping_add(step * strip));
    let strip_limit = emit.function(if step > 0 { Function::Min } else { Function::Max }, &[limit, reach]);

    let mut stand_ins = Substitution::default();
    let targets = focus.graph[test].successors.clone().into_iter().map(|to| if to == focus.latch { again } else { to });
    let targets: Vec<_> = targets.collect();
    stand_ins.copy_end(focus.graph, test, between, &targets);
    focus.graph[focus.latch].nodes.clone().into_iter().for_each(|node| _ = stand_ins.copy(focus.graph, node, again));
    stand_ins.copy_end(focus.graph, focus.latch, again, &[outer]);
    let is_in_strip = counter.precedes(&mut focus.emit_in(test), counter.tested, strip_limit);
    branch(focus, test, is_in_strip, [focus.latch, between]);
    remove_poll(focus);
    focus.decide("loop polls between strips");
}

/// For a loop that is to be a kernel, which cannot poll: strips by a counter of their own.
fn count_down_to_poll(focus: &mut Focus) {
    let (header, latch, origin) = (focus.header, focus.latch, focus.origin());
    let (entries, rounds) = (focus.graph[focus.preheader].frequency, focus.graph[latch].frequency);
    let [outer, again, onward] = [entries, entries * 0.1, rounds].map(|frequency| focus.graph.add_block(frequency));
    let (initial, mut next) = (focus.initial_values(), focus.graph.end(latch).args.clone());
    focus.graph.jump(focus.preheader, outer, &initial, origin);
    let mut first = copy_params(focus, outer);
    first.push(focus.graph.integer(Type::Long, STRIP));
    focus.graph.jump(outer, header, &first, origin);
    let nodes = &focus.graph[latch].nodes;
    let poll = nodes.iter().position(|&node| focus.graph[node].op == Op::Poll).expect("the poll is in the latch");
    let poll = focus.graph[latch].nodes.remove(poll);
    focus.graph.place(again, poll);
    focus.graph.jump(again, outer, &next, origin);

    let (left, zero) =
        (focus.graph.add_param(header, Type::Long, Stamp::Any, origin), focus.graph.integer(Type::Long, 0));
    let mut emit = focus.emit_in(latch);
    next.push(emit.binary_with(BinaryOp::Sub, left, 1));
    let is_due = emit.node(Op::Compare(Comparison::Equal), Type::Bool, &[next[next.len() - 1], zero]);
    branch(focus, latch, is_due, [again, onward]);
    focus.graph.jump(onward, header, &next, origin);
    focus.decide("loop polls between strips");
}

/// The loop goes on at least while its count is short of this.
fn exclusive_limit(focus: &mut Focus, counter: &Counter) -> Value {
    if !counter.is_inclusive {
        return counter.limit;
    }
    let (full, mut emit) = (Range::full(counter.ty), focus.emit());
    let (clamp, edge) = if counter.direction > 0 { (Function::Min, full.max) } else { (Function::Max, full.min) };
    let edge = emit.graph.integer(counter.ty, edge - counter.direction);
    let limit = emit.function(clamp, &[counter.limit, edge]);
    emit.binary_with(BinaryOp::Add, limit, counter.direction)
}
