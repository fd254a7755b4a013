//! Java's arithmetic on constants.

use classfile::{BasicType, BinaryOp};

use crate::ir::{Comparison, Constant, Function, Type};

fn floating(ty: Type, value: f64) -> Constant {
    if ty == Type::Float { Constant::Float((value as f32).to_bits()) } else { Constant::Double(value.to_bits()) }
}

fn unsigned(ty: Type, value: i64) -> u64 {
    value as u64 & (u64::MAX >> (64 - ty.bits()))
}

pub fn binary(op: BinaryOp, left: Constant, right: Constant) -> Option<Constant> {
    let ty = left.ty();
    if let (Some(a), Some(b)) = (left.as_floating(), right.as_floating()) {
        // A double has over twice the precision of a float, so rounding twice gives the float operation's result.
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::Div => a / b,
            _ => math::rem_f64(a, b),
        };
        return (!result.is_nan()).then(|| floating(ty, result));
    }
    let (a, b) = (left.as_integer()?, right.as_integer()?);
    let shift = b as u32 & (ty.bits() - 1);
    let result = match op {
        BinaryOp::Div | BinaryOp::Rem if b == 0 => return None,
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.wrapping_div(b),
        BinaryOp::Rem => a.wrapping_rem(b),
        BinaryOp::Shl => a << shift,
        BinaryOp::Shr => a >> shift,
        BinaryOp::Ushr => (unsigned(ty, a) >> shift) as i64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
    };
    Some(Constant::integer(ty, result))
}

pub fn convert(to: BasicType, value: Constant) -> Option<Constant> {
    Some(match (to, value.as_integer(), value.as_floating()) {
        (BasicType::Float, Some(value), _) => Constant::Float((value as f32).to_bits()),
        (BasicType::Double, Some(value), _) => Constant::Double((value as f64).to_bits()),
        (BasicType::Long, Some(value), _) => Constant::Long(value),
        (_, Some(value), _) => Constant::Int(to.narrow(value as i32)),
        (BasicType::Int, _, Some(value)) => Constant::Int(value as i32),
        (BasicType::Long, _, Some(value)) => Constant::Long(value as i64),
        (_, _, value) => floating(to.into(), value.filter(|value| !value.is_nan())?),
    })
}

/// `ty` is the type of the result.
pub fn function(function: Function, ty: Type, first: Constant, last: Constant) -> Option<Constant> {
    if function == Function::Reinterpret {
        return Some(match first {
            Constant::Int(bits) => Constant::Float(bits as u32),
            Constant::Long(bits) => Constant::Double(bits as u64),
            Constant::Float(bits) => Constant::Int(bits as i32),
            Constant::Double(bits) => Constant::Long(bits as i64),
            _ => return None,
        });
    }
    if let (Some(a), Some(b)) = (first.as_floating(), last.as_floating()) {
        let result = match function {
            Function::Negate => -a,
            Function::Abs => a.abs(),
            Function::Min => math::min_f64(a, b),
            Function::Max => math::max_f64(a, b),
            Function::Sqrt => a.sqrt(),
            Function::Floor => a.floor(),
            Function::Ceil => a.ceil(),
            Function::Rint => a.round_ties_even(),
            Function::Sin => math::sin(a),
            Function::Cos => math::cos(a),
            Function::Tan => math::tan(a),
            Function::Exp => math::exp(a),
            Function::Log => math::log(a),
            Function::Log10 => math::log10(a),
            Function::Pow => math::pow(a, b),
            _ => return None,
        };
        return (!result.is_nan()).then(|| floating(ty, result));
    }
    let (a, b) = (first.as_integer()?, last.as_integer()?);
    let (bits, width) = (unsigned(first.ty(), a), first.ty().bits());
    let result = match function {
        Function::Negate => a.wrapping_neg(),
        Function::Abs => a.wrapping_abs(),
        Function::Min => a.min(b),
        Function::Max => a.max(b),
        Function::BitCount => bits.count_ones().into(),
        Function::LeadingZeros => (bits.leading_zeros() - (64 - width)).into(),
        Function::TrailingZeros => bits.trailing_zeros().min(width).into(),
        Function::ReverseBytes => (bits.swap_bytes() >> (64 - width)) as i64,
        Function::ZeroExtend => bits as i64,
        _ => return None,
    };
    Some(Constant::integer(ty, result))
}

pub fn compare(comparison: Comparison, left: Constant, right: Constant) -> bool {
    let order = match (left.as_integer().zip(right.as_integer()), left.as_floating().zip(right.as_floating())) {
        (Some((a, b)), _) if comparison == Comparison::Below => Some((a as u64).cmp(&(b as u64))),
        (Some((a, b)), _) => Some(a.cmp(&b)),
        (_, Some((a, b))) => a.partial_cmp(&b),
        _ => return left == right,
    };
    order.is_some_and(|order| match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::Less | Comparison::Below => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
    })
}
