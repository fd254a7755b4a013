//! Logarithms. With `x = 2^k · (1 + f)` and `s = f / (2 + f)`, `log(1 + f)` is `2s` plus a series in `s²`.

use super::magnitude;
use crate::{horner, power_of_two};

const LN2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
const LN2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);
const LOG10_2_HIGH: f64 = f64::from_bits(0x3fd3_4413_509f_6000);
const LOG10_2_LOW: f64 = f64::from_bits(0x3d59_fef3_11f1_2b36);

const SERIES: [f64; 7] = [
    f64::from_bits(0x3fe5_5555_5555_5593),
    f64::from_bits(0x3fd9_9999_9997_fa04),
    f64::from_bits(0x3fd2_4924_9422_9359),
    f64::from_bits(0x3fcc_71c5_1d8e_78af),
    f64::from_bits(0x3fc7_4664_96cb_03de),
    f64::from_bits(0x3fc3_9a09_d078_c69f),
    f64::from_bits(0x3fc2_f112_df3e_5244),
];

/// `StrictMath.log`.
pub fn log(x: f64) -> f64 {
    if let Some(result) = special_case(x) {
        return result;
    }
    let (significand, exponent) = normalize(x);
    let top = top_fraction_bits(significand);
    let (f, k) =
        if top >= 0x6_a09c { (0.5 * significand - 1.0, exponent + 1.0) } else { (significand - 1.0, exponent) };
    if (top + 2) & 0xf_ffff < 3 {
        let correction = f * f * (0.5 - (1.0 / 3.0) * f);
        return k * LN2_HIGH - ((correction - k * LN2_LOW) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let [c1, c2, c3, c4, c5, c6, c7] = SERIES;
    let series = z * horner(w, [c1, c3, c5, c7]) + w * horner(w, [c2, c4, c6]);
    let correction = if (0x6_147a..=0x6_b851).contains(&top) {
        let half_square = 0.5 * f * f;
        half_square - (s * (half_square + series) + k * LN2_LOW)
    } else {
        s * (f - series) - k * LN2_LOW
    };
    k * LN2_HIGH - (correction - f)
}

/// `StrictMath.log10`.
pub fn log10(x: f64) -> f64 {
    if let Some(result) = special_case(x) {
        return result;
    }
    let (significand, exponent) = normalize(x);
    let (m, k) = if exponent < 0.0 { (0.5 * significand, exponent + 1.0) } else { (significand, exponent) };
    (k * LOG10_2_LOW + std::f64::consts::LOG10_E * log(m)) + k * LOG10_2_HIGH
}

/// `StrictMath.log1p`.
pub fn log1p(x: f64) -> f64 {
    if let Some(result) = special_case(1.0 + x) {
        return result;
    }
    match magnitude(x) {
        ..0x3c90_0000 => return x,
        0x3c90_0000..0x3e20_0000 => return x - x * x * 0.5,
        size if size < if x > 0.0 { 0x3fda_827a } else { 0x3fd2_bec4 } => return log1p_reduced(x, 0.0, 0.0),
        _ => {}
    }
    let sum = if x < power_of_two(53) { 1.0 + x } else { x };
    let (significand, exponent) = normalize(sum);
    let lost = match exponent {
        53.0.. => 0.0,
        1.0.. => 1.0 - (sum - x),
        _ => x - (sum - 1.0),
    };
    let top = top_fraction_bits(significand);
    let (f, k) =
        if top >= 0x6_a09e { (0.5 * significand - 1.0, exponent + 1.0) } else { (significand - 1.0, exponent) };
    let low = k * LN2_LOW + lost / sum;
    if top == 0 || top > 0xf_fffc {
        let correction = 0.5 * f * f * (1.0 - (2.0 / 3.0) * f);
        k * LN2_HIGH - ((correction - low) - f)
    } else {
        log1p_reduced(f, k, if k == 0.0 { 0.0 } else { low })
    }
}

/// `k · LN2_HIGH + low + log(1 + f)`.
fn log1p_reduced(f: f64, k: f64, low: f64) -> f64 {
    let half_square = 0.5 * f * f;
    let s = f / (2.0 + f);
    let z = s * s;
    k * LN2_HIGH - ((half_square - (s * (half_square + z * horner(z, SERIES)) + low)) - f)
}

/// The logarithm of anything but a positive finite number.
fn special_case(x: f64) -> Option<f64> {
    if x == 0.0 {
        Some(f64::NEG_INFINITY)
    } else if x < 0.0 {
        Some(f64::NAN)
    } else {
        (!x.is_finite()).then_some(x)
    }
}

/// Splits a positive number into a significand in `[1, 2)` and an exponent.
fn normalize(x: f64) -> (f64, f64) {
    let (fraction, exponent) = libm::frexp(x);
    (2.0 * fraction, f64::from(exponent - 1))
}

fn top_fraction_bits(x: f64) -> u32 {
    magnitude(x) & 0xf_ffff
}
