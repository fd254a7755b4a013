//! Splits an angle into whole steps around the circle and a rest.

use crate::fixed::{self, PI, table, to_float};
use crate::{nearest_integer, power_of_two};

pub const POINTS: usize = 256;
pub const STEP: i128 = PI / (POINTS as i128 / 2);

/// The fraction digits of 2/π in base 2^24.
pub const TWO_OVER_PI: [i64; 66] = [
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB, 0xC561B7,
    0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C,
    0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11,
    0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7,
    0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3, 0x91615E,
    0xE61B08, 0x659985, 0x5F14A0, 0x68408D, 0xFFD880, 0x4D7327, 0x310606, 0x1556CA, 0x73A8C9, 0x60E27B, 0xC08C6B,
];

/// The same in base 2^64, after one digit of zeros.
static TWO_OVER_PI_WORDS: [u64; 21] = table!(word, 21);

const fn word(index: usize) -> u64 {
    let (mut word, mut bit) = (0, 64 * index);
    while index > 0 && bit < 64 * (index + 1) {
        word = word << 1 | (TWO_OVER_PI[(bit - 64) / 24] as u64 >> (23 - (bit - 64) % 24)) & 1;
        bit += 1;
    }
    word
}

/// `steps · STEP + rest + rest_error`, up to whole turns, with `rest` within half a step of zero.
#[derive(Clone, Copy)]
pub struct Angle {
    pub steps: usize,
    pub rest: f64,
    pub rest_error: f64,
}

impl Angle {
    pub const QUICK_LIMIT: f64 = 32768.0;
    /// [`Angle::quickly`] is out by at most `|x| · 2^-85`. Rounding hides that in a result above `|x|` times this.
    pub const QUICK_CLEARANCE: f64 = power_of_two(-24);

    /// Cody and Waite's method, for `|x|` below [`Angle::QUICK_LIMIT`].
    #[inline(always)]
    pub fn quickly(x: f64) -> Angle {
        // The first part has 32 bits, so its product with the number of steps is exact.
        const PARTS: (f64, f64) = fixed::split(STEP, 37);
        let (count, steps) = nearest_integer(x * const { 1.0 / to_float(STEP) });
        let (coarse, fine) = (x - count * PARTS.0, count * PARTS.1);
        let rest = coarse - fine;
        Angle { steps: steps as usize, rest, rest_error: (coarse - rest) - fine }
    }

    /// Payne and Hanek's method, for a finite `|x|` of at least one. No double is within 2^-61 of a multiple of π/2, so
    /// 128 bits of a turn leave more than 60 good ones.
    #[inline]
    pub fn exactly(x: f64) -> Angle {
        let significand = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
        // The bits of 2/π before this one add only whole turns.
        let first = (x.abs().to_bits() >> 52) as usize - 1013;
        let words = &TWO_OVER_PI_WORDS[first / 64..][..4];
        let [high, middle, low] = [0, 1, 2].map(|index| {
            significand * ((u128::from(words[index]) << 64 | u128::from(words[index + 1])) << (first % 64) >> 64)
        });
        let turn = (high << 64).wrapping_add(middle).wrapping_add(low >> 64);
        let turn = if x < 0.0 { turn.wrapping_neg() } else { turn };

        let steps = (turn.wrapping_add(1 << 119) >> 120) as usize;
        let part_of_step = (turn << 8).cast_signed();
        let zeros = (part_of_step.unsigned_abs() | 1).leading_zeros();
        // `STEP` times 2^68 fills 63 bits.
        let radians = (((part_of_step.unsigned_abs() << zeros >> 64) * (STEP as u128 >> 56)) >> 64) as i64;
        let unit = power_of_two(-68 - zeros as i32).copysign(if part_of_step < 0 { -1.0 } else { 1.0 });
        Angle { steps, rest: (radians & !0x3ff) as f64 * unit, rest_error: (radians & 0x3ff) as f64 * unit }
    }
}
