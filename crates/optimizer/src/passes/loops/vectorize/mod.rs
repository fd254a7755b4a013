//! Runs several iterations of a hot, straight, counted loop at once, in the lanes of 128-bit vectors.
//!
//! The loop must have no check left in it, and each access must move on by one element. A round runs the first access
//! for all its iterations, then the second, and so on. That is wrong only if a later access of one iteration meets an
//! earlier one of an iteration soon after, so the distances are checked: now if they are constant, and otherwise before
//! the vector loop, which is a [`Front`] and may be skipped. Integers may be summed in any order. Floating-point
//! numbers may not, so such a sum keeps its loop scalar. See Allen and Kennedy, "Automatic Translation of FORTRAN
//! Programs to Vector Form".

mod lanes;
mod reduction;

use classfile::{BasicType, BinaryOp};
use regcode::MemoryOrder;

use super::focus::{Focus, Order, for_each_loop};
use super::front::Front;
use super::sum::Sum;
use crate::ir::{Access, Args, Block, Comparison, Graph, Op, Type, VECTOR_BYTES, Value};
use crate::passes::Context;
use crate::passes::copy::Substitution;
use lanes::Lanes;
use reduction::Reduction;

const MIN_TRIPS: f32 = 12.0;
const MAX_NODES: usize = 160;
const MAX_OVERLAP_CHECKS: usize = 12;

/// A load or a store whose index goes up by one in each iteration.
struct Stream {
    node: Value,
    access: Access,
    array: Value,
    index: Sum,
    is_store: bool,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| {
        let is_straight = focus.blocks.len() == 2 && focus.graph[focus.header].nodes.len() <= MAX_NODES;
        if is_straight
            && focus.is_hot()
            && focus.trips() >= MIN_TRIPS
            && let Some(streams) = streams(focus)
            && let Some(narrowest) = streams.iter().map(|stream| stream.access.ty.size()).min()
        {
            // What is computed may be narrower than all that is loaded and stored.
            let width = VECTOR_BYTES / narrowest;
            _ = vectorize(focus, &streams, width).or_else(|| (width == 2).then(|| vectorize(focus, &streams, 4))?);
        }
    });
}

/// `None` if the loop does anything but compute and stream.
fn streams(focus: &Focus) -> Option<Vec<Stream>> {
    let mut streams = Vec::new();
    for node in focus.nodes() {
        match focus.graph[node].op {
            op @ (Op::Load(access) | Op::Store { access, .. }) => {
                let is_plain = access.order == MemoryOrder::Plain && access.ty != BasicType::Reference;
                let (array, index) = focus.unit_stride(node).filter(|_| is_plain)?;
                streams.push(Stream { node, access, array, index, is_store: matches!(op, Op::Store { .. }) });
            }
            op if op.is_pure() || matches!(op, Op::Anchor | Op::Branch | Op::Jump) => {}
            _ => return None,
        }
    }
    Some(streams)
}

/// `width` iterations make a round.
fn vectorize(focus: &mut Focus, streams: &[Stream], width: u32) -> Option<()> {
    let counter = focus.counter().filter(|_| focus.trips() >= 1.5 * width as f32)?;
    let mut front = Front::new(focus, &counter, i64::from(width))?;
    require_no_overlap(focus, &mut front, streams, i64::from(width))?;
    let (header, params) = (front.header(focus), focus.graph[focus.header].params.clone());
    let initial = focus.initial_values();
    let mut lanes = Lanes::new(focus, front.before, header, width);

    // Each parameter either steps or is reduced.
    let (mut first, mut reductions) = (Args::new(), Vec::new());
    for (&param, initial) in params.iter().zip(initial) {
        let reduction = lanes.focus.step_of(param).is_none().then(|| Reduction::new(&mut lanes, param));
        let reduction = reduction.map_or(Some(None), |found| found.map(Some))?;
        first.push(reduction.as_ref().map_or(initial, |reduction| reduction.start(&mut lanes)));
        lanes.add_param(param, first[first.len() - 1]);
        reductions.push(reduction);
    }
    for stream in streams {
        lanes
            .in_place_of(stream.node, |lanes| lanes.access(stream.node, stream.access, stream.array, &stream.index))?;
    }
    let advance = |(&param, reduction): (&Value, &Option<Reduction>)| match reduction {
        Some(reduction) => reduction.advance(&mut lanes),
        None => {
            let (step, [_, next]) = (lanes.focus.step_of(param)? * i64::from(width), lanes.focus.incoming(param)?);
            let (sum, ty) = (Sum::term(lanes.focus.graph, param) + step, lanes.focus.graph[param].ty);
            Some(lanes.in_place_of(next, |lanes| lanes.scalar(&sum, ty)))
        }
    };
    let next = params.iter().zip(&reductions).map(advance).collect::<Option<Args>>()?;
    if !lanes.is_cheaper() {
        return None;
    }

    share_moment(focus, header);
    let exit = front.close(focus, [header, header], &first, &next);
    let finish = |(value, reduction): (Value, Option<Reduction>)| match reduction {
        Some(reduction) => reduction.finish(&mut focus.emit_in(exit), value),
        None => value,
    };
    let last: Args = next.into_iter().zip(reductions).map(finish).collect();
    front.leave(focus, exit, &last);
    front.attach(focus, (width + 1) as f32 / 2.0);
    focus.decide("loop vectorised");
    Some(())
}

/// A round runs in the first moment of its first iteration, less the variables that have become vectors.
fn share_moment(focus: &mut Focus, header: Block) {
    let graph = &mut *focus.graph;
    let Some(first) = graph.moments_in(focus.header).first() else { return };
    let mut moment = Substitution::of(&graph[focus.header].params, &graph[header].params).moment(graph, first);
    moment.registers.retain(|&(_, value)| !matches!(graph[value].ty, Type::Vector(_)));
    graph.add_moments(header, vec![moment]);
}

fn require_no_overlap(focus: &mut Focus, front: &mut Front, streams: &[Stream], width: i64) -> Option<()> {
    // Pairs of arrays, and how far the later access is ahead of the earlier one.
    let mut hazards: Vec<([Value; 2], Option<Sum>)> = Vec::new();
    for (at, later) in streams.iter().enumerate() {
        let may_meet = |earlier: &&Stream| earlier.access.memory() == later.access.memory();
        for earlier in streams[..at].iter().filter(may_meet).filter(|earlier| earlier.is_store || later.is_store) {
            let distance = (later.index.clone() - earlier.index.clone()).wrapped(Type::Int);
            let mut arrays = [earlier.array, later.array].map(|array| focus.graph.base(array));
            arrays.sort_unstable();
            let hazard = match distance.as_constant() {
                _ if earlier.access != later.access => (arrays, None),
                Some(distance) if !(1..width).contains(&distance) => continue,
                Some(_) => (arrays, None),
                None => (arrays, Some(distance)),
            };
            if !hazards.contains(&hazard) {
                hazards.push(hazard);
            }
        }
    }
    if hazards.len() > MAX_OVERLAP_CHECKS || hazards.iter().any(|([a, b], distance)| a == b && distance.is_none()) {
        return None;
    }
    for ([a, b], distance) in hazards {
        let distance = distance.map(|distance| focus.at_first_iteration(&distance));
        let mut emit = focus.emit_in(front.before);
        let mut is_unsafe = emit.compare(Comparison::Equal, a, b);
        if let Some(distance) = distance {
            let (distance, zero, most) = (distance.emit(&mut emit, Type::Int), emit.int(0), emit.int(width as i32 - 1));
            let distance = emit.select(is_unsafe, distance, zero);
            let less_one = emit.binary_with(BinaryOp::Sub, distance, 1);
            is_unsafe = emit.compare(Comparison::Below, less_one, most);
        }
        let is_safe = emit.not(is_unsafe);
        front.require(focus, is_safe);
    }
    Some(())
}
