//! Takes whole quarter turns off an angle: Cody and Waite's method for moderate angles, Payne and Hanek's for huge ones.

use super::magnitude;
use crate::angle::TWO_OVER_PI;

/// `quarters · π/2 + head + tail`, with `head` within π/4 of zero.
pub(super) struct Angle {
    pub quarters: i32,
    pub head: f64,
    /// Absent if the angle needed no reduction.
    pub tail: Option<f64>,
}

/// π/2 in pieces of 33 bits, each with the rounded sum of all that follows it.
const QUARTER_TURN_PIECES: [[u64; 2]; 3] = [
    [0x3ff9_21fb_5440_0000, 0x3dd0_b461_1a62_6331],
    [0x3dd0_b461_1a60_0000, 0x3ba3_198a_2e03_7073],
    [0x3ba3_198a_2e00_0000, 0x397b_839a_2520_49c1],
];

/// π/2 in pieces of 24 bits.
const QUARTER_TURN_DIGITS: [u64; 5] =
    [0x3ff9_21fb_4000_0000, 0x3e74_442d_0000_0000, 0x3cf8_4698_8000_0000, 0x3b78_cc51_6000_0000, 0x39f0_1b83_8000_0000];

const DIGIT_BITS: i32 = 24;
const DIGIT_MASK: i64 = (1 << DIGIT_BITS) - 1;
/// How many digits of the product must follow its leading zeros.
const SIGNIFICANT_DIGITS: usize = 4;
/// More digits than the double nearest to a multiple of π/2 needs.
const MAX_DIGITS: usize = 16;

/// Reduces a finite angle.
pub(super) fn reduce(x: f64) -> Option<Angle> {
    let (quarters, head, tail) = match magnitude(x) {
        ..=0x3fe9_21fb => return Some(Angle { quarters: 0, head: x, tail: None }),
        0x3fe9_21fc..=0x4139_21fb => reduce_moderate(x.abs()),
        0x7ff0_0000.. => return None,
        _ => reduce_huge(x.abs()),
    };
    let sign = x.signum();
    Some(Angle { quarters: sign as i32 * quarters, head: sign * head, tail: Some(sign * tail) })
}

/// Subtracts one piece of π/2 after another, until cancellation has left enough good bits.
fn reduce_moderate(x: f64) -> (i32, f64, f64) {
    let quarters = if magnitude(x) < 0x4002_d97c { 1 } else { (x * std::f64::consts::FRAC_2_PI + 0.5) as i32 };
    let count = f64::from(quarters);
    let [first, second, third] = QUARTER_TURN_PIECES.map(|piece| piece.map(|bits| count * f64::from_bits(bits)));
    let cancelled_bits =
        |(rest, pending): (f64, f64)| (magnitude(x) >> 20) as i32 - (magnitude(rest - pending) >> 20) as i32;
    let refine = |(rest, _): (f64, f64), [piece, following]: [f64; 2]| {
        let next = rest - piece;
        (next, following - ((rest - next) - piece))
    };

    let mut state = (x - first[0], first[1]);
    let near_multiple = magnitude(x) == magnitude(count * std::f64::consts::FRAC_PI_2);
    if quarters == 1 {
        if near_multiple {
            state = (state.0 - second[0], second[1]);
        }
    } else if (near_multiple || quarters >= 32) && cancelled_bits(state) > 16 {
        state = refine(state, second);
        if cancelled_bits(state) > 49 {
            state = refine(state, third);
        }
    }
    let (rest, pending) = state;
    let head = rest - pending;
    (quarters, head, (rest - head) - pending)
}

/// Multiplies by just those digits of 2/π that affect the product modulo 4, then turns its fraction back into an angle.
fn reduce_huge(x: f64) -> (i32, f64, f64) {
    let mut last = SIGNIFICANT_DIGITS;
    let product = loop {
        let product = QuarterTurns::of(x, last);
        let leading_zeros = product.fraction[2..=last + 1].iter().take_while(|&&digit| digit == 0).count();
        if product.fraction[..2] != [0, 0] || leading_zeros < last - SIGNIFICANT_DIGITS {
            break product;
        }
        last = SIGNIFICANT_DIGITS + leading_zeros + 1;
    };

    let digit = |index: usize| libm::scalbn(product.fraction[index] as f64, product.scale - DIGIT_BITS * index as i32);
    let mut terms = [0.0; MAX_DIGITS];
    let terms = &mut terms[..last + 2];
    for (index, term) in terms.iter_mut().enumerate() {
        *term =
            QUARTER_TURN_DIGITS.iter().zip((0..=index).rev()).map(|(&bits, at)| f64::from_bits(bits) * digit(at)).sum();
    }
    let head: f64 = terms.iter().rev().sum();
    let tail = terms.iter().fold(-head, |sum, term| sum + term);
    if product.rounded_up { (product.whole, -head, -tail) } else { (product.whole, head, tail) }
}

/// An angle in quarter turns, as the nearest integer (its low bits only) and the distance from it.
struct QuarterTurns {
    whole: i32,
    rounded_up: bool,
    /// Most significant digit first.
    fraction: [i64; MAX_DIGITS],
    /// The first digit counts multiples of `2^scale`.
    scale: i32,
}

impl QuarterTurns {
    /// Computes `x · 2/π`, down to the fraction digit at index `last + 1`.
    fn of(x: f64, last: usize) -> Self {
        let exponent = (magnitude(x) >> 20) as i32 - 1023 - 23;
        let significand = (x.to_bits() & ((1 << 52) - 1) | 1 << 52) as i64;
        let x_digits = [significand >> 29, (significand >> 5) & DIGIT_MASK, (significand << 19) & DIGIT_MASK];
        let skipped = (exponent - 3).max(0) / DIGIT_BITS;
        let scale = exponent - DIGIT_BITS * skipped;

        let mut fraction = [0; MAX_DIGITS];
        let mut carry = 0;
        for column in (0..=last).rev() {
            let factors = TWO_OVER_PI[..=skipped as usize + column].iter().rev();
            carry += x_digits.iter().zip(factors).map(|(a, b)| a * b).sum::<i64>();
            fraction[column + 1] = carry & DIGIT_MASK;
            carry >>= DIGIT_BITS;
        }

        // The binary point lies within the first three digits, so take them as one number.
        let point = 2 * DIGIT_BITS - scale;
        let mut top = i128::from(carry) << (2 * DIGIT_BITS) | i128::from(fraction[1] << DIGIT_BITS | fraction[2]);
        let rounded_up = (top >> (point - 1)) & 1 == 1;
        let whole = ((top >> point) & 3) as i32 + i32::from(rounded_up);
        if rounded_up {
            let mut borrow = 0;
            for digit in fraction[3..=last + 1].iter_mut().rev() {
                let negated = borrow - *digit;
                (*digit, borrow) = (negated & DIGIT_MASK, negated >> DIGIT_BITS);
            }
            top = i128::from(borrow) - top;
        }
        let top = (top & ((1 << point) - 1)) as i64;
        fraction[..3].copy_from_slice(&[2, 1, 0].map(|place| (top >> (DIGIT_BITS * place)) & DIGIT_MASK));
        Self { whole, rounded_up, fraction, scale }
    }
}
