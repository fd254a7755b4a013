//! Java's arithmetic on slots. Every parameter but the values is a constant in the handler that inlines it.

use classfile::{BasicType, BinaryOp, Condition, Kind};
use runtime::Slot;

/// `None` for a division by zero.
#[inline(always)]
pub fn binary(op: BinaryOp, kind: Kind, left: Slot, right: Slot) -> Option<Slot> {
    macro_rules! integer {
        ($signed:ty, $unsigned:ty) => {{
            let (distance, left, right) = (right.int() as u32, <$signed>::from(left), <$signed>::from(right));
            Slot::from(match op {
                BinaryOp::Add => left.wrapping_add(right),
                BinaryOp::Sub => left.wrapping_sub(right),
                BinaryOp::Mul => left.wrapping_mul(right),
                BinaryOp::Div | BinaryOp::Rem if right == 0 => return None,
                BinaryOp::Div => left.wrapping_div(right),
                BinaryOp::Rem => left.wrapping_rem(right),
                BinaryOp::Shl => left.wrapping_shl(distance),
                BinaryOp::Shr => left.wrapping_shr(distance),
                BinaryOp::Ushr => (left as $unsigned).wrapping_shr(distance) as $signed,
                BinaryOp::And => left & right,
                BinaryOp::Or => left | right,
                BinaryOp::Xor => left ^ right,
            })
        }};
    }
    macro_rules! floating {
        ($float:ty, $remainder:path) => {{
            let (left, right) = (<$float>::from(left), <$float>::from(right));
            Slot::from(match op {
                BinaryOp::Add => left + right,
                BinaryOp::Sub => left - right,
                BinaryOp::Mul => left * right,
                BinaryOp::Div => left / right,
                _ => $remainder(left, right),
            })
        }};
    }
    Some(match kind {
        Kind::Long => integer!(i64, u64),
        Kind::Float => floating!(f32, math::rem_f32),
        Kind::Double => floating!(f64, math::rem_f64),
        Kind::Int | Kind::Reference => integer!(i32, u32),
    })
}

#[inline(always)]
pub fn negate(kind: Kind, value: Slot) -> Slot {
    match kind {
        Kind::Long => value.long().wrapping_neg().into(),
        Kind::Float => (-value.float()).into(),
        Kind::Double => (-value.double()).into(),
        Kind::Int | Kind::Reference => value.int().wrapping_neg().into(),
    }
}

#[inline(always)]
pub fn narrow(ty: BasicType, value: Slot) -> Slot {
    if ty.size() < 4 { ty.narrow(value.int()).into() } else { value }
}

/// Rust's casts saturate and turn NaN into zero, as Java's do.
#[inline(always)]
pub fn convert(from: Kind, to: BasicType, value: Slot) -> Slot {
    macro_rules! cast {
        ($value:expr) => {
            match to {
                BasicType::Long => ($value as i64).into(),
                BasicType::Float => ($value as f32).into(),
                BasicType::Double => ($value as f64).into(),
                _ => to.narrow($value as i32).into(),
            }
        };
    }
    match from {
        Kind::Long => cast!(value.long()),
        Kind::Float => cast!(value.float()),
        Kind::Double => cast!(value.double()),
        Kind::Int | Kind::Reference => cast!(value.int()),
    }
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
    inverted
        != match kind {
            Kind::Long => condition.holds(left.long(), right.long()),
            Kind::Float => condition.holds(left.float(), right.float()),
            Kind::Double => condition.holds(left.double(), right.double()),
            Kind::Int | Kind::Reference => condition.holds(left.int(), right.int()),
        }
}
