//! `Math.sin`, `cos` and `tan`, from a table and with no branch on the quadrant.
//!
//! The argument is split as `a + r`, where `a` is one of 256 points on the circle, and the sine is
//! `sin a · cos r + cos a · sin r`. The two leading terms are added exactly, which leaves an error below 0.55 ulp. The
//! tangent divides two such sums before either is rounded.

use crate::angle::{Angle, POINTS, STEP};
use crate::fixed::{self, ONE, table, to_fixed, to_float};
use crate::{horner, upper_bits};

const QUARTER: usize = POINTS / 4;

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

static TABLE: [Point; POINTS] = table!(point, POINTS);

/// `Math.sin`.
#[inline]
pub fn sin(x: f64) -> f64 {
    evaluate(x, x, |angle| sine(angle, 0))
}

/// `Math.cos`.
#[inline]
pub fn cos(x: f64) -> f64 {
    evaluate(x, 1.0, |angle| sine(angle, QUARTER))
}

/// `Math.tan`.
#[inline]
pub fn tan(x: f64) -> f64 {
    evaluate(x, x, tangent)
}

/// `function` gives its result, and about how far the angle is from a zero or a pole, where its last bits matter.
#[inline(always)]
fn evaluate(x: f64, at_zero: f64, function: impl Fn(Angle) -> (f64, f64)) -> f64 {
    if x.abs() < Angle::QUICK_LIMIT {
        let (result, clearance) = function(Angle::quickly(x));
        if x.abs() * Angle::QUICK_CLEARANCE < clearance {
            return result;
        }
    }
    evaluate_exactly(x, at_zero, function)
}

#[inline(never)]
fn evaluate_exactly(x: f64, at_zero: f64, function: impl Fn(Angle) -> (f64, f64)) -> f64 {
    match x {
        0.0 => at_zero,
        _ if x.is_finite() => function(Angle::exactly(x)).0,
        _ => f64::NAN,
    }
}

#[inline(always)]
fn sine(angle: Angle, phase: usize) -> (f64, f64) {
    let (head, tail) = sine_terms(angle, phase);
    (head + tail, head.abs())
}

#[inline(always)]
fn tangent(angle: Angle) -> (f64, f64) {
    let ((sin_head, sin_tail), (cos_head, cos_tail)) = (sine_terms(angle, 0), sine_terms(angle, QUARTER));
    let cos = cos_head + cos_tail;
    let (reciprocal, cos_high) = (1.0 / cos, upper_bits(cos, 26));
    let estimate = upper_bits((sin_head + sin_tail) * reciprocal, 26);
    let remainder = ((sin_head - estimate * cos_high) + sin_tail) - estimate * ((cos_head - cos_high) + cos_tail);
    (estimate + remainder * reciprocal, (sin_head * cos_head).abs())
}

/// Two numbers whose sum is the sine of `angle` plus `phase` steps. The first is nearly all of it.
#[inline(always)]
fn sine_terms(Angle { steps, rest: r, rest_error }: Angle, phase: usize) -> (f64, f64) {
    let at = &TABLE[steps.wrapping_add(phase) % POINTS];
    let square = r * r;
    let sin_r_tail = rest_error + r * square * horner(square, [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let cos_r_tail = horner(square, [-0.5, 1.0 / 24.0, -1.0 / 720.0]);

    let linear = at.cos_whole * r;
    let head = at.sin_high + linear;
    let head_error = (at.sin_high - head) + linear;
    let small_terms = (head_error + at.sin_low) + at.cos_rest * r + at.sin_high * square * cos_r_tail;
    (head, small_terms + (at.cos_whole + at.cos_rest) * sin_r_tail)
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
    let square = fixed::product(angle, angle);
    let (mut sum, mut term, mut degree) = (0, angle, 1);
    while term != 0 {
        sum += if degree % 4 == 1 { term } else { -term };
        term = fixed::product(term, square) / ((degree + 1) * (degree + 2));
        degree += 2;
    }
    if index % POINTS == within_half { sum } else { -sum }
}
