//! Sine, cosine and tangent: polynomials on `[-π/4, π/4]`, applied to a reduced angle `x + tail`. Also `atan2`.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::reduction::{Angle, reduce};
use super::{atan, from_upper_word, magnitude, upper_half};
use crate::horner;

/// Below 2^-27, the sine is the angle and the cosine is one.
const TINY: u32 = 0x3e40_0000;
/// What rounding π to a double leaves out.
const PI_LOW: f64 = f64::from_bits(0x3ca1_a626_3314_5c07);

const SIN_CUBIC: f64 = f64::from_bits(0xbfc5_5555_5555_5549);
const SIN_SERIES: [u64; 5] =
    [0x3f81_1111_1110_f8a6, 0xbf2a_01a0_19c1_61d5, 0x3ec7_1de3_57b1_fe7d, 0xbe5a_e5e6_8a2b_9ceb, 0x3de5_d93a_5acf_d57c];
const COS_SERIES: [u64; 6] = [
    0x3fa5_5555_5555_554c,
    0xbf56_c16c_16c1_5177,
    0x3efa_01a0_19cb_1590,
    0xbe92_7e4f_809c_52ad,
    0x3e21_ee9e_bdb4_b1c4,
    0xbda8_fae9_be88_38d4,
];
const TAN_CUBIC: f64 = f64::from_bits(0x3fd5_5555_5555_5563);
/// The coefficients of x⁵, x⁹, ... and of x⁷, x¹¹, ...
const TAN_SERIES: [[u64; 6]; 2] = [
    [
        0x3fc1_1111_1110_fe7a,
        0x3f96_64f4_8406_d637,
        0x3f6d_6d22_c956_0328,
        0x3f43_44d8_f2f2_6501,
        0x3f14_7e88_a037_92a6,
        0xbef3_75cb_db60_5373,
    ],
    [
        0x3fab_a1ba_1bb3_41fe,
        0x3f82_26e3_e96e_8493,
        0x3f57_dbc8_fee0_8315,
        0x3f30_26f7_1a8d_1068,
        0x3f12_b80f_32f0_a7e9,
        0x3efb_2a70_74bf_7ad4,
    ],
];

/// `StrictMath.sin`.
pub fn sin(x: f64) -> f64 {
    reduce(x).map_or(f64::NAN, |angle| turned_sine(&angle, 0))
}

/// `StrictMath.cos`.
pub fn cos(x: f64) -> f64 {
    reduce(x).map_or(f64::NAN, |angle| turned_sine(&angle, 1))
}

/// `StrictMath.tan`.
pub fn tan(x: f64) -> f64 {
    reduce(x).map_or(f64::NAN, |angle| tangent(angle.head, angle.tail.unwrap_or(0.0), angle.quarters & 1 == 1))
}

/// `StrictMath.atan2`.
pub fn atan2(y: f64, x: f64) -> f64 {
    if x == 0.0 || y == 0.0 || !x.is_finite() || !y.is_finite() {
        return libm::atan2(y, x);
    }
    let angle = match (magnitude(y) as i32 - magnitude(x) as i32) >> 20 {
        61.. if x != 1.0 => FRAC_PI_2 + 0.5 * PI_LOW,
        ..-60 if x < 0.0 => 0.0,
        _ => atan((y / x).abs()),
    };
    if x < 0.0 { PI - (angle - PI_LOW) } else { angle }.copysign(y)
}

/// The sine of `angle` plus a number of quarter turns.
fn turned_sine(angle: &Angle, quarters: i32) -> f64 {
    let quarters = angle.quarters + quarters;
    let value =
        if quarters & 1 == 0 { sine(angle.head, angle.tail) } else { cosine(angle.head, angle.tail.unwrap_or(0.0)) };
    if quarters & 2 == 0 { value } else { -value }
}

fn sine(x: f64, tail: Option<f64>) -> f64 {
    if magnitude(x) < TINY {
        return x;
    }
    let square = x * x;
    let cube = square * x;
    let series = horner(square, SIN_SERIES.map(f64::from_bits));
    match tail {
        None => x + cube * (SIN_CUBIC + square * series),
        Some(tail) => x - ((square * (0.5 * tail - cube * series) - tail) - cube * SIN_CUBIC),
    }
}

fn cosine(x: f64, tail: f64) -> f64 {
    // About x²/2, with so few bits that taking it from both 1 and x²/2 is exact.
    let bulk = match magnitude(x) {
        ..TINY => return 1.0,
        TINY..0x3fd3_3333 => 0.0,
        size @ 0x3fd3_3333..=0x3fe9_0000 => from_upper_word(size - 0x20_0000),
        _ => 0.28125,
    };
    let square = x * x;
    let series = square * horner(square, COS_SERIES.map(f64::from_bits));
    (1.0 - bulk) - ((0.5 * square - bulk) - (square * series - x * tail))
}

/// The tangent, or when `turned` that of a quarter turn more: `-1 / tan`.
fn tangent(x: f64, tail: f64, turned: bool) -> f64 {
    if magnitude(x) >= 0x3fe5_9428 {
        // The series converges too slowly near π/4, so expand the distance from there.
        let sign = x.signum();
        let distance = (FRAC_PI_4 - x.abs()) + (0.25 * PI_LOW - sign * tail);
        let excess = tangent_excess(distance, 0.0);
        let t = distance + excess;
        let one = if turned { -1.0 } else { 1.0 };
        return sign * (one - 2.0 * (distance - (t * t / (t + one) - excess)));
    }
    match (magnitude(x) < 0x3e30_0000, turned) {
        (true, false) => x,
        (true, true) => negative_reciprocal(x, tail),
        (false, false) => x + tangent_excess(x, tail),
        (false, true) => negative_reciprocal(x, tangent_excess(x, tail)),
    }
}

/// `tan(x + tail) - x`.
fn tangent_excess(x: f64, tail: f64) -> f64 {
    let square = x * x;
    let cube = square * x;
    let [first, second] = TAN_SERIES.map(|series| horner(square * square, series.map(f64::from_bits)));
    (tail + square * (cube * (first + square * second) + tail)) + TAN_CUBIC * cube
}

/// `-1 / (head + tail)`, refined by one Newton step.
fn negative_reciprocal(head: f64, tail: f64) -> f64 {
    let sum = head + tail;
    let high = upper_half(sum);
    let low = tail - (high - head);
    let quotient = -1.0 / sum;
    let estimate = upper_half(quotient);
    estimate + quotient * ((1.0 + estimate * high) + estimate * low)
}
