//! Applies [`Number`], and the functions of `Math`, to constants.

use classfile::{BasicType, BinaryOp};
use regcode::Number;

use crate::ir::{Comparison, Constant, Function, Type};

fn floating(ty: Type, value: f64) -> Constant {
    if ty == Type::Float { (value as f32).into() } else { value.into() }
}

fn unsigned(ty: Type, value: i64) -> u64 {
    value as u64 & (u64::MAX >> (64 - ty.bits()))
}

/// The bits of a NaN are the processor's to choose, so none is folded.
fn unless_nan(constant: Constant) -> Option<Constant> {
    (!constant.as_floating().is_some_and(f64::is_nan)).then_some(constant)
}

pub fn binary(op: BinaryOp, left: Constant, right: Constant) -> Option<Constant> {
    unless_nan(match (left, right) {
        (Constant::Int(a), Constant::Int(b)) => a.binary(op, b)?.into(),
        (Constant::Long(a), _) => a.binary(op, right.as_integer()?)?.into(),
        (Constant::Float(a), Constant::Float(b)) => f32::from_bits(a).binary(op, f32::from_bits(b))?.into(),
        (Constant::Double(a), Constant::Double(b)) => f64::from_bits(a).binary(op, f64::from_bits(b))?.into(),
        _ => return None,
    })
}

pub fn convert(to: BasicType, value: Constant) -> Option<Constant> {
    unless_nan(match value {
        Constant::Int(value) => value.convert(to),
        Constant::Long(value) => value.convert(to),
        Constant::Float(bits) => f32::from_bits(bits).convert(to),
        Constant::Double(bits) => f64::from_bits(bits).convert(to),
        _ => return None,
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
            Function::Negate => a.negate(),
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
        return unless_nan(floating(ty, result));
    }
    let (a, b) = (first.as_integer()?, last.as_integer()?);
    let (bits, width) = (unsigned(first.ty(), a), first.ty().bits());
    let result = match function {
        Function::Negate => a.negate(),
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
