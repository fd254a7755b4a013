//! Applies [`Number`] to slots. Every parameter but the values is a constant in the handler that inlines it.

use classfile::{BasicType, BinaryOp, Condition, Kind};
use regcode::Number;
use runtime::Slot;

/// Evaluates an expression with `$number` as the Rust type of a kind.
macro_rules! with_type {
    ($kind:expr, $number:ident => $value:expr) => {
        with_type!($kind, $number, $value, Kind::Long => i64, Kind::Float => f32, Kind::Double => f64, _ => i32)
    };
    ($kind:expr, $number:ident, $value:expr, $($pattern:pat => $ty:ty),*) => {
        match $kind {
            $($pattern => {
                type $number = $ty;
                $value
            })*
        }
    };
}

/// `None` for a division by zero.
#[inline(always)]
pub fn binary(op: BinaryOp, kind: Kind, left: Slot, right: Slot) -> Option<Slot> {
    with_type!(kind, N => N::from(left).binary(op, N::from(right)).map(Slot::from))
}

#[inline(always)]
pub fn negate(kind: Kind, value: Slot) -> Slot {
    with_type!(kind, N => N::from(value).negate().into())
}

#[inline(always)]
pub fn narrow(ty: BasicType, value: Slot) -> Slot {
    if ty.size() < 4 { ty.narrow(value.int()).into() } else { value }
}

#[inline(always)]
pub fn convert(from: Kind, to: BasicType, value: Slot) -> Slot {
    with_type!(from, N => N::from(value).convert(to))
}

#[inline(always)]
pub fn compare(kind: Kind, left: Slot, right: Slot, if_nan: i32) -> Slot {
    let order = match kind {
        Kind::Float => left.float().partial_cmp(&right.float()),
        Kind::Double => left.double().partial_cmp(&right.double()),
        _ => left.long().partial_cmp(&right.long()),
    };
    order.map_or(if_nan, |order| order as i32).into()
}

#[inline(always)]
pub fn holds(kind: Kind, condition: Condition, jumps_on_nan: bool, left: Slot, right: Slot) -> bool {
    // Of NaN, only `!=` is true; so to jump on NaN is to not jump on the opposite condition.
    let inverted = jumps_on_nan && condition != Condition::Ne;
    let condition = if inverted { condition.negated() } else { condition };
    inverted != with_type!(kind, N => condition.holds(N::from(left), N::from(right)))
}
