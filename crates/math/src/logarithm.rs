//! `Math.log` and `log10`, and the longer logarithm that `pow` needs. The error is below 0.52 ulp.
//!
//! With `x = 2^k · z`, a table gives a number `c` near `z` whose reciprocal has so few bits that `r = z/c - 1` is
//! exact. The logarithm is `k · log 2 + log c` plus a short series in `r`.

use std::f64::consts::LOG10_E;

use crate::fixed::{self, LN_2, ONE, table};
use crate::{power_of_two, upper_bits};

const POINTS: usize = 256;
/// How many doubles share a point.
const SPAN: u64 = (1 << 52) / POINTS as u64;
/// The bits of the least `z`, about √½. One is the middle of a span, so nothing cancels in the logarithms near it.
const FIRST: u64 = 1.0f64.to_bits() - 150 * SPAN - SPAN / 2;
/// With this many bits after the point, `k · log 2 + log c` is exact.
const HIGH_BITS: i32 = 42;

#[derive(Clone, Copy)]
struct Point {
    reciprocal: f64,
    log_high: f64,
    log_low: f64,
}

static TABLE: [Point; POINTS] = table!(point, POINTS);

const fn point(index: usize) -> Point {
    let middle = f64::from_bits(FIRST + index as u64 * SPAN + SPAN / 2);
    let denominator = if middle < 1.0 { POINTS } else { 2 * POINTS } as f64;
    let numerator = (denominator / middle).round();
    let (log_high, log_low) = fixed::split(fixed::logarithm(denominator as i128, numerator as i128), HIGH_BITS);
    Point { reciprocal: numerator / denominator, log_high, log_low }
}

/// A logarithm is `head + tail - r²/2 + r³/3 - ...`.
struct Reduced {
    head: f64,
    tail: f64,
    r: f64,
    /// Its square is exact.
    r_high: f64,
}

/// For a positive normal number times `2^scale`.
#[inline(always)]
fn reduce(x: f64, scale: i64) -> Reduced {
    const LN_2_PARTS: (f64, f64) = fixed::split(LN_2, HIGH_BITS);
    let distance = x.to_bits().wrapping_sub(FIRST);
    let (at, k) = (&TABLE[(distance / SPAN) as usize % POINTS], ((distance.cast_signed() >> 52) + scale) as f64);
    let z = FIRST + distance % (1 << 52);
    let z_high = f64::from_bits((z + (1 << 31)) >> 32 << 32);
    let r_high = z_high * at.reciprocal - 1.0;
    let r = r_high + (f64::from_bits(z) - z_high) * at.reciprocal;
    let whole = k * LN_2_PARTS.0 + at.log_high;
    let head = whole + r;
    Reduced { head, tail: ((whole - head) + r) + (k * LN_2_PARTS.1 + at.log_low), r, r_high }
}

/// Whether `x` is positive, finite and not subnormal.
#[inline(always)]
pub(crate) fn is_ordinary(x: f64) -> bool {
    (1..0x7ff).contains(&(x.to_bits() >> 52))
}

/// A positive finite number as a normal one and the power of two that it must be multiplied by.
pub(crate) fn normalize(x: f64) -> (f64, i64) {
    if is_ordinary(x) { (x, 0) } else { (x * power_of_two(52), -52) }
}

/// `Math.log`.
#[inline]
pub fn log(x: f64) -> f64 {
    logarithm(x, |head, tail| head + tail)
}

/// `Math.log10`, exact for powers of ten.
#[inline]
pub fn log10(x: f64) -> f64 {
    const LN_10: i128 = 3 * LN_2 + fixed::logarithm(5, 4);
    const FACTOR_HIGH: f64 = upper_bits(LOG10_E, 26);
    const FACTOR_LOW: f64 = fixed::to_float(ONE - fixed::product(fixed::to_fixed(FACTOR_HIGH), LN_10)) * LOG10_E;
    logarithm(x, |head, tail| {
        let high = upper_bits(head, 26);
        high * FACTOR_HIGH + (high * FACTOR_LOW + ((head - high) + tail) * LOG10_E)
    })
}

/// `finish` gets two numbers whose sum is the natural logarithm, to about 60 bits.
#[inline(always)]
fn logarithm(x: f64, finish: impl Fn(f64, f64) -> f64) -> f64 {
    let (x, scale) = match x {
        _ if is_ordinary(x) => (x, 0),
        0.0 => return f64::NEG_INFINITY,
        ..0.0 => return f64::NAN,
        ..f64::MIN_POSITIVE => normalize(x),
        _ => return x,
    };
    let Reduced { head, tail, r, .. } = reduce(x, scale);
    let square = r * r;
    let higher = (-0.25 + r * 0.2) + square * (-1.0 / 6.0 + r * (1.0 / 7.0));
    finish(head, (tail + square * (-0.5 + r * (1.0 / 3.0))) + square * square * higher)
}

/// Two numbers whose sum is the logarithm of a positive normal number times `2^scale`, to about 69 bits.
#[inline(always)]
pub(crate) fn long_logarithm(x: f64, scale: i64) -> (f64, f64) {
    let Reduced { head, tail, r, r_high } = reduce(x, scale);
    let quadratic = -0.5 * r_high * r_high;
    let sum = head + quadratic;
    let errors = ((head - sum) + quadratic) + 0.5 * (r_high - r) * (r_high + r);
    let square = r * r;
    let series = (1.0 / 3.0 - r * 0.25) + square * ((0.2 - r * (1.0 / 6.0)) + square * (1.0 / 7.0 - r * 0.125));
    (sum, (tail + errors) + r * square * series)
}
