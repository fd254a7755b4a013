//! Divides an `int` by a divisor that a loop does not change with one multiplication.
//!
//! With `m = ⌈2⁶³ / d⌉`, the upper word of `m × 2n` is `⌊n / d⌋` for all `n` and `d` up to `2³¹`: `m × d` exceeds `2⁶³` by
//! less than `d`, and that times `n` is below `2⁶³`. See Lemire, Kaser and Kurz, "Faster Remainder by Direct Computation".

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashMap;

use super::focus::{Focus, Order, for_each_loop};
use crate::fold::Emitter;
use crate::ir::{Function, Graph, Op, Type, Value};
use crate::passes::Context;

/// Divisions for each entry into the loop, which must pay for the longer one that finds the reciprocal.
const MIN_DIVISIONS: f32 = 8.0;

#[derive(Clone, Copy)]
struct Divisor {
    /// Its magnitude, as a `long`.
    size: Value,
    reciprocal: Value,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::OuterFirst, |focus| {
        let mut divisors = FxHashMap::default();
        for &block in focus.blocks {
            let is_frequent = focus.graph[block].frequency >= focus.graph[focus.preheader].frequency * MIN_DIVISIONS;
            if !is_frequent || !focus.graph[block].nodes.iter().any(|&node| invariant_divisor(focus, node).is_some()) {
                continue;
            }
            for node in std::mem::take(&mut focus.graph[block].nodes) {
                focus.graph.resolve_args(node);
                let Some(divisor) = invariant_divisor(focus, node) else {
                    focus.graph.place(block, node);
                    continue;
                };
                let divisor = *divisors.entry(divisor).or_insert_with(|| prepare(&mut focus.emit(), divisor));
                let origin = focus.graph[node].origin;
                divide(&mut Emitter { origin, ..focus.emit_in(block) }, node, divisor);
            }
        }
        if !divisors.is_empty() {
            focus.decide("division made a multiplication: the loop does not change its divisor");
        }
    });
}

fn invariant_divisor(focus: &Focus, value: Value) -> Option<Value> {
    let node = &focus.graph[value];
    let is_division = matches!(node.op, Op::Binary(BinaryOp::Div | BinaryOp::Rem)) && node.ty == Type::Int;
    let divisor = is_division.then(|| focus.graph.resolve(node.args[1]))?;
    let divisor = focus.graph.refinements(divisor).find(|&form| focus.is_invariant(form))?;
    focus.graph.as_integer(divisor).is_none().then_some(divisor)
}

fn magnitude(emit: &mut Emitter, value: Value) -> Value {
    let wide = emit.convert(BasicType::Long, value);
    emit.function(Function::Abs, &[wide])
}

/// The divisor may be zero here, if the loop never gets past its check.
fn prepare(emit: &mut Emitter, divisor: Value) -> Divisor {
    let (size, [one, most]) = (magnitude(emit, divisor), [1, i64::MAX].map(|it| emit.graph.integer(Type::Long, it)));
    let size = emit.function(Function::Max, &[size, one]);
    let floor = emit.binary(BinaryOp::Div, most, size);
    Divisor { size, reciprocal: emit.binary(BinaryOp::Add, floor, one) }
}

fn divide(emit: &mut Emitter, node: Value, Divisor { size, reciprocal }: Divisor) {
    let [dividend, divisor] = [0, 1].map(|side| emit.graph[node].args[side]);
    let amount = magnitude(emit, dividend);
    let doubled = emit.binary(BinaryOp::Add, amount, amount);
    let quotient = emit.function(Function::UnsignedMultiplyHigh, &[doubled, reciprocal]);
    let [dividend_sign, divisor_sign] = [dividend, divisor].map(|it| emit.binary_with(BinaryOp::Shr, it, 31));
    let (result, sign) = if emit.graph[node].op == Op::Binary(BinaryOp::Div) {
        (quotient, emit.binary(BinaryOp::Xor, dividend_sign, divisor_sign))
    } else {
        let product = emit.binary(BinaryOp::Mul, quotient, size);
        (emit.binary(BinaryOp::Sub, amount, product), dividend_sign)
    };
    let result = emit.convert(BasicType::Int, result);
    let flipped = emit.binary(BinaryOp::Xor, result, sign);
    let result = emit.binary(BinaryOp::Sub, flipped, sign);
    emit.replace(node, result);
}
