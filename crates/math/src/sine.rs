//! `Math.sin` and `Math.cos`, from a table and with no branch on the quadrant.
//!
//! The argument is split as `a + r`, where `a` is one of 256 points on the circle, and the result is
//! `sin a · cos r + cos a · sin r`. The two leading terms are added exactly, which leaves an error below 0.55 ulp. Huge
//! arguments, and those that are very near a zero of the function, go to the C library.

use crate::{horner, power_of_two};

const POINTS: usize = 256;
const QUARTER: usize = POINTS / 4;

/// The table is computed at compile time in fixed point, with this many bits after the point.
const FRACTION_BITS: i32 = 124;
const ONE: i128 = 1 << FRACTION_BITS;
const PI: i128 = 0x3243f6a8885a308d313198a2e0370734;
const STEP: i128 = PI / (POINTS as i128 / 2);

/// The first 32 bits of the step, whose product with a step count is exact for arguments below `LIMIT`.
const STEP_HIGH: f64 = f64::from_bits(to_float(STEP).to_bits() >> 21 << 21);
const STEP_LOW: f64 = to_float(STEP - to_fixed(STEP_HIGH));
const LIMIT: f64 = 32768.0;

/// The sine and cosine at one point.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Point {
    sin_high: f64,
    sin_low: f64,
    /// The cosine rounded to -1, 0 or 1, so that multiplying by it is exact.
    cos_whole: f64,
    cos_rest: f64,
}

static TABLE: [Point; POINTS] = {
    let mut table = [point(0); POINTS];
    let mut index = 1;
    while index < POINTS {
        table[index] = point(index);
        index += 1;
    }
    table
};

/// `Math.sin`.
#[inline]
pub fn sin(x: f64) -> f64 {
    shifted_sine(x, 0).unwrap_or_else(|| rarely(f64::sin, x))
}

/// `Math.cos`.
#[inline]
pub fn cos(x: f64) -> f64 {
    shifted_sine(x, QUARTER).unwrap_or_else(|| rarely(f64::cos, x))
}

/// Keeps a call on its own branch: LLVM takes `sin` for cheap and pure, and would otherwise always evaluate it.
#[cold]
#[inline(never)]
fn rarely(function: fn(f64) -> f64, x: f64) -> f64 {
    function(x)
}

/// The sine of `x` plus `phase` steps, unless reducing `x` would lose too many bits.
#[inline(always)]
fn shifted_sine(x: f64, phase: usize) -> Option<f64> {
    // Adding this rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f64 = 1.5 * power_of_two(52);
    let rounded = x * (1.0 / STEP_HIGH) + ROUNDER;
    let steps = rounded - ROUNDER;
    let at = &TABLE[(rounded.to_bits() as usize).wrapping_add(phase) % POINTS];

    let (coarse, fine) = (x - steps * STEP_HIGH, steps * STEP_LOW);
    let r = coarse - fine;
    let r_error = (coarse - r) - fine;
    let square = r * r;
    let sin_r_tail = r_error + r * square * horner(square, [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let cos_r_tail = horner(square, [-0.5, 1.0 / 24.0, -1.0 / 720.0]);

    let linear = at.cos_whole * r;
    let head = at.sin_high + linear;
    let head_error = (at.sin_high - head) + linear;
    let small_terms = (head_error + at.sin_low) + at.cos_rest * r + at.sin_high * square * cos_r_tail;
    let result = head + (small_terms + (at.cos_whole + at.cos_rest) * sin_r_tail);
    // The reduction is out by at most |x| · 2^-85.
    (x.abs() < LIMIT && x.abs() * power_of_two(-24) < head.abs()).then_some(result)
}

const fn point(index: usize) -> Point {
    let (sin, cos) = (fixed_sine(index), fixed_sine(index + QUARTER));
    let sin_high = to_float(sin);
    let cos_whole = (cos + ONE / 2) & -ONE;
    Point {
        sin_high,
        sin_low: to_float(sin - to_fixed(sin_high)),
        cos_whole: to_float(cos_whole),
        cos_rest: to_float(cos - cos_whole),
    }
}

/// The sine of `index` steps, by its Taylor series in the first quadrant.
const fn fixed_sine(index: usize) -> i128 {
    let within_half = index % (2 * QUARTER);
    let angle = STEP * (QUARTER - QUARTER.abs_diff(within_half)) as i128;
    let square = fixed_product(angle, angle);
    let (mut sum, mut term, mut degree) = (0, angle, 1);
    while term != 0 {
        sum += if degree % 4 == 1 { term } else { -term };
        term = fixed_product(term, square) / ((degree + 1) * (degree + 2));
        degree += 2;
    }
    if index % POINTS == within_half { sum } else { -sum }
}

/// The product of two non-negative numbers, good to all but the last two bits.
const fn fixed_product(a: i128, b: i128) -> i128 {
    const HALF: i32 = FRACTION_BITS / 2;
    const LOW: i128 = (1 << HALF) - 1;
    (a >> HALF) * (b >> HALF) + (((a >> HALF) * (b & LOW)) >> HALF) + (((a & LOW) * (b >> HALF)) >> HALF)
}

const fn to_float(fixed: i128) -> f64 {
    fixed as f64 * power_of_two(-FRACTION_BITS)
}

const fn to_fixed(float: f64) -> i128 {
    (float * power_of_two(FRACTION_BITS)) as i128
}
