//! Replaces a long loop that only copies elements, or only sets their bytes, by a call of the C library's routine for
//! that, which has the processor's widest vectors.
//!
//! The call stands where a [`Front`] loop would, and does every iteration but the last. A copy that runs into its own
//! source is not a move, and is left to the original loop. See Pinter and Pinter, "Program Optimization and
//! Parallelization Using Idioms".

use classfile::{BasicType, BinaryOp};
use regcode::{Intrinsic, MemoryOrder};

use super::focus::{Focus, Order, for_each_loop};
use super::front::Front;
use super::sum::Sum;
use crate::fold::Emitter;
use crate::ir::{Access, Args, Comparison, Constant, Graph, Location, Op, Origin, Type, Value};
use crate::passes::Context;

/// The bytes that a typical run of the loop must cover.
const MIN_TYPICAL_BYTES: f32 = 256.0;
/// A run with fewer iterations makes no call.
const MIN_ITERATIONS: i64 = 12;

/// Where the first iteration goes.
#[derive(Clone)]
struct Start {
    array: Value,
    index: Sum,
}

enum Source {
    Elements(Start),
    /// An `int` whose lowest byte goes everywhere.
    Byte(Value),
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| _ = replace(focus));
}

fn replace(focus: &mut Focus) -> Option<()> {
    let counter = focus.counter().filter(|counter| focus.blocks.len() == 2 && counter.step == Sum::constant(1))?;
    let (access, origin, to, source) = recognize(focus)?;
    let params = focus.graph[focus.header].params.clone();
    let steps = params.iter().map(|&param| focus.step_of(param)?.as_constant()).collect::<Option<Vec<i64>>>()?;
    if focus.trips() * (access.ty.size() as f32) < MIN_TYPICAL_BYTES || !focus.is_hot() {
        return None;
    }

    let mut front = Front::new(focus);
    front.require_round(focus, &counter, MIN_ITERATIONS)?;
    let first = focus.at_first_iteration(&Sum::term(focus.graph, counter.param)) + Sum::constant(counter.offset);
    let count = Sum::term(focus.graph, counter.limit) - first - Sum::constant(!counter.is_inclusive);
    let mut emit = Emitter { origin, ..focus.emit_in(front.before) };
    let (count, start) = (count.emit(&mut emit, Type::Int), to.index.emit(&mut emit, Type::Int));
    match source {
        Source::Byte(byte) => _ = emit.node(Op::Fill(access.ty), Type::Void, &[to.array, start, count, byte]),
        Source::Elements(from) => {
            let (from_start, zero) = (from.index.emit(&mut emit, Type::Int), emit.int(0));
            let is_same = emit.compare(Comparison::Equal, from.array, to.array);
            let ahead = emit.binary(BinaryOp::Sub, start, from_start);
            let ahead = emit.select(is_same, ahead, zero);
            let overtakes = emit.compare(Comparison::Less, zero, ahead);
            let is_move = emit.not(overtakes);
            front.require(focus, is_move);

            let mut emit = Emitter { origin, ..focus.emit_in(front.before) };
            let op = Op::Leaf { routine: Intrinsic::ArrayCopy, reads: access.memory(), writes: access.memory() };
            let result = emit.node(op, Type::Long, &[from.array, from_start, to.array, start, count]);
            let declined = emit.graph.integer(Type::Long, Intrinsic::DECLINED);
            let has_declined = emit.compare(Comparison::Equal, result, declined);
            let is_done = emit.not(has_declined);
            front.require(focus, is_done);
        }
    }
    let (initial, mut emit) = (focus.initial_values(), focus.emit_in(front.before));
    let advance = |(value, step): (Value, i64)| {
        let (count, ty) = (Sum::term(emit.graph, count), emit.graph[value].ty);
        (Sum::term(emit.graph, value) + count * step).emit(&mut emit, ty)
    };
    let last: Args = initial.into_iter().zip(steps).map(advance).collect();
    front.leave(focus, front.before, &last);
    front.attach(focus, 1.0);
    focus.decide("loop replaced by a fill or a copy");
    Some(())
}

fn recognize(focus: &mut Focus) -> Option<(Access, Origin, Start, Source)> {
    let is_idle = |op: Op| op.is_pure() || matches!(op, Op::Anchor | Op::Branch | Op::Jump);
    let busy: Vec<Value> = focus.nodes().filter(|&node| !is_idle(focus.graph[node].op)).take(3).collect();
    let store = *busy.last()?;
    let Op::Store { access, .. } = focus.graph[store].op else { return None };
    let (to, value) = (start_of(focus, store, access)?, focus.graph.base(focus.graph[store].args[2]));
    let source = match busy[..] {
        [load, _] if load == value && focus.graph[load].op == Op::Load(access) => {
            Source::Elements(start_of(focus, load, access)?)
        }
        [_] if focus.is_invariant(value) && access.ty == BasicType::Byte => Source::Byte(value),
        [_] => {
            let byte = repeated_byte(focus.graph.as_constant(value)?, access.ty)?;
            Source::Byte(focus.graph.integer(Type::Int, byte.into()))
        }
        _ => return None,
    };
    Some((access, focus.graph[store].origin, to, source))
}

fn start_of(focus: &Focus, node: Value, access: Access) -> Option<Start> {
    let is_plain = access.order == MemoryOrder::Plain && access.location == Location::Element;
    let (array, index) = focus.unit_stride(node).filter(|_| is_plain)?;
    Some(Start { array, index: focus.at_first_iteration(&index) })
}

fn repeated_byte(constant: Constant, ty: BasicType) -> Option<u8> {
    let bits = match constant {
        Constant::Null => 0,
        Constant::Float(bits) => bits.into(),
        Constant::Double(bits) => bits,
        _ => constant.as_integer()? as u64,
    };
    let bytes = bits.to_le_bytes();
    bytes[..ty.size() as usize].iter().all(|&byte| byte == bytes[0]).then_some(bytes[0])
}
