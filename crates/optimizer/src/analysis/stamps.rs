//! The stamp of a node, from the stamps of its arguments.

use classfile::{BasicType, BinaryOp};

use crate::ir::{Comparison, Function, Graph, Location, ObjectStamp, Op, Range, Stamp, Type, Value};
use crate::vm::Vm;

/// What the operation itself implies. A node's stamp may say more, from a declaration or a check.
pub fn infer_stamp(graph: &Graph, vm: &dyn Vm, op: Op, ty: Type, args: &[Value]) -> Stamp {
    let range = |index: usize| graph.range(args[index]);
    let integers = match op {
        Op::Select => return merged_stamp(graph, vm, args[1..].iter().copied()),
        Op::Refine => return graph[args[0]].stamp,
        Op::Guard { .. } => return args.get(1).map_or(Stamp::Any, |&subject| graph[subject].stamp),
        Op::New { class, .. } | Op::NewArray { class, .. } | Op::Box { class, .. } | Op::Pack { class, .. } => {
            return Stamp::Object(ObjectStamp::exactly(class));
        }
        Op::MirrorOf | Op::CurrentThread | Op::Caught => return Stamp::NON_NULL,
        Op::Load(access) if access.location == Location::Element && ty == Type::Reference => {
            let component = graph.object(args[0]).class.and_then(|array| vm.class(array).component);
            return Stamp::declared(access.ty, component, vm);
        }
        Op::Load(access) => return Stamp::declared(access.ty, None, vm),
        _ if !ty.is_integer() => None,
        Op::ArrayLength => Some(Range::LENGTH),
        Op::Binary(op) => of_binary(op, ty, range(0), range(1)),
        Op::Function(function) => of_function(function, graph[args[0]].ty, range(0), range(args.len() - 1)),
        Op::Convert(to) if graph[args[0]].ty.is_integer() && range(0).is_within(Range::of(to)) => Some(range(0)),
        Op::Convert(to) if to != BasicType::Long => Some(Range::of(to)),
        _ => None,
    };
    integers.filter(|range| range.is_within(Range::full(ty))).map_or(Stamp::Any, Stamp::Range)
}

/// What is known of a value that is one of these.
pub fn merged_stamp(graph: &Graph, vm: &dyn Vm, values: impl Iterator<Item = Value>) -> Stamp {
    let mut has_null = false;
    let stamps = values.filter_map(|value| {
        let is_null = graph.is_null(value);
        has_null |= is_null;
        (!is_null).then_some(graph[value].stamp)
    });
    match stamps.reduce(|a, b| a.or(b, vm)).unwrap_or_default() {
        Stamp::Object(object) if has_null => Stamp::Object(ObjectStamp { non_null: false, ..object }),
        stamp => stamp,
    }
}

/// What the outcome of a condition says of its first argument.
pub fn implied_stamp(graph: &Graph, vm: &dyn Vm, condition: Value, holds: bool) -> Option<Stamp> {
    let node = &graph[condition];
    let second = || graph.resolve(node.args[1]);
    Some(match (node.op, holds) {
        (Op::Compare(Comparison::Equal), false) if graph.is_null(second()) => Stamp::NON_NULL,
        (Op::InstanceOf { if_null: true, .. }, false) => Stamp::NON_NULL,
        (Op::InstanceOf { class, if_null }, true) => {
            Stamp::Object(ObjectStamp { non_null: !if_null, ..ObjectStamp::declared(Some(class), vm) })
        }
        (Op::HasClass(class), true) => Stamp::Object(ObjectStamp::exactly(class)),
        (Op::Assumed(assumption), true) => assumption.stamp(vm)?,
        (Op::Compare(Comparison::Below), true) if graph.range(second()).min >= 0 => {
            Stamp::Range(graph.range(second()).indexes())
        }
        (Op::Compare(Comparison::Less), false) if graph[second()].ty.is_integer() => {
            Stamp::Range(Range { min: graph.range(second()).min, ..Range::full(graph[second()].ty) })
        }
        _ => return None,
    })
}

/// The range of an operation that is monotonic in each operand, unless it overflows.
fn corners(a: Range, b: Range, apply: fn(i64, i64) -> Option<i64>) -> Option<Range> {
    let corners = [apply(a.min, b.min)?, apply(a.min, b.max)?, apply(a.max, b.min)?, apply(a.max, b.max)?];
    Some(Range::new(corners.into_iter().min()?, corners.into_iter().max()?))
}

fn of_binary(op: BinaryOp, ty: Type, a: Range, b: Range) -> Option<Range> {
    let is_shift_known = b.is_within(Range::new(0, i64::from(ty.bits()) - 1));
    match op {
        BinaryOp::Add => corners(a, b, i64::checked_add),
        BinaryOp::Sub => corners(a, b, i64::checked_sub),
        BinaryOp::Mul => corners(a, b, i64::checked_mul),
        BinaryOp::Div if b.min > 0 => corners(a, b, i64::checked_div),
        BinaryOp::Rem => {
            let limit = (b.min.unsigned_abs().max(b.max.unsigned_abs()).saturating_sub(1)) as i64;
            Some(Range::new(a.min.clamp(-limit, 0), a.max.clamp(0, limit)))
        }
        BinaryOp::Shl if is_shift_known && b.max < 63 => corners(a, b, |value, shift| value.checked_mul(1 << shift)),
        BinaryOp::Shr if is_shift_known => corners(a, b, |value, shift| Some(value >> shift)),
        BinaryOp::Ushr if is_shift_known && a.min >= 0 => corners(a, b, |value, shift| Some(value >> shift)),
        BinaryOp::Ushr if is_shift_known && b.min > 0 => Some(Range::new(0, Range::full(ty).max >> (b.min - 1))),
        BinaryOp::Shr | BinaryOp::Ushr if a.min >= 0 => Some(Range::new(0, a.max)),
        BinaryOp::And => {
            [a, b].into_iter().filter(|side| side.min >= 0).map(|side| side.max).min().map(|max| Range::new(0, max))
        }
        BinaryOp::Or | BinaryOp::Xor if a.min >= 0 && b.min >= 0 => {
            Some(Range::new(0, i64::MAX >> ((a.max | b.max).leading_zeros() - 1)))
        }
        _ => None,
    }
}

fn of_function(function: Function, operand: Type, a: Range, b: Range) -> Option<Range> {
    match function {
        Function::Negate => Some(Range::new(a.max.checked_neg()?, a.min.checked_neg()?)),
        Function::Abs => Some(Range::new(0, a.min.checked_abs()?.max(a.max.checked_abs()?))),
        Function::Min => Some(Range::new(a.min.min(b.min), a.max.min(b.max))),
        Function::Max => Some(Range::new(a.min.max(b.min), a.max.max(b.max))),
        Function::BitCount | Function::LeadingZeros | Function::TrailingZeros => {
            Some(Range::new(0, operand.bits().into()))
        }
        Function::ZeroExtend => Some(if a.min >= 0 { a } else { Range::new(0, u32::MAX.into()) }),
        _ => None,
    }
}
