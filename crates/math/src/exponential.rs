//! `Math.exp`, by Tang's method: `e^x` is `2^(n/256) · e^r`, a table's entry times a short series. The error is below
//! 0.51 ulp, and below one ulp for a subnormal result.

use crate::fixed::{self, LN_2, table, to_fixed, to_float};
use crate::{nearest_integer, power_of_two};

const INDEX_BITS: u32 = 8;
const POINTS: usize = 1 << INDEX_BITS;
const STEP: i128 = LN_2 >> INDEX_BITS;

/// `2^(index/256)`.
#[derive(Clone, Copy)]
struct Point {
    /// Its bits, less the index in the place where adding `n` to the exponent leaves it.
    bits: u64,
    relative_error: f64,
}

static TABLE: [Point; POINTS] = table!(point, POINTS);

const fn point(index: usize) -> Point {
    let exact = fixed::exponential(STEP * index as i128);
    let rounded = to_float(exact);
    let bits = rounded.to_bits() - ((index as u64) << (52 - INDEX_BITS));
    Point { bits, relative_error: to_float(exact - to_fixed(rounded)) / rounded }
}

/// `Math.exp`.
#[inline]
pub fn exp(x: f64) -> f64 {
    // Adding a negative zero changes nothing, so it costs nothing.
    exp_of_sum(x, -0.0)
}

/// `e^(head + tail)`, where `tail` is less than a step.
#[inline(always)]
pub(crate) fn exp_of_sum(head: f64, tail: f64) -> f64 {
    // With a smaller result, its last bits would be subnormal before they are added.
    if head.abs() < 650.0 { scaled(head, tail, 0) } else { near_limits(head, tail) }
}

#[inline(never)]
fn near_limits(head: f64, tail: f64) -> f64 {
    const SHIFT: i32 = 200;
    match head {
        710.0.. => f64::INFINITY,
        0.0.. => scaled(head, tail, -SHIFT) * power_of_two(SHIFT),
        ..-746.0 => 0.0,
        ..0.0 => scaled(head, tail, SHIFT) * power_of_two(-SHIFT),
        _ => head,
    }
}

/// `e^(head + tail) · 2^shift`.
#[inline(always)]
fn scaled(head: f64, tail: f64, shift: i32) -> f64 {
    // The first part has 33 bits, so its product with the number of steps is exact.
    const PARTS: (f64, f64) = fixed::split(STEP, 41);
    let (count, n) = nearest_integer(head * const { 1.0 / to_float(STEP) });
    let r = (head - count * PARTS.0) + (tail - count * PARTS.1);
    let at = &TABLE[n as usize % POINTS];
    let power = f64::from_bits(at.bits.wrapping_add(n << (52 - INDEX_BITS)).wrapping_add((shift as u64) << 52));
    let square = r * r;
    let series = square * (0.5 + r * (1.0 / 6.0)) + square * square * (1.0 / 24.0 + r * (1.0 / 120.0));
    power + power * ((at.relative_error + r) + series)
}
