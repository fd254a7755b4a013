//! Java's `%` on floats: the exact remainder of a truncating division, with the dividend's sign.

use crate::power_of_two;

/// `frem`. Widening is exact, and so is the remainder.
#[inline]
pub fn rem_f32(x: f32, y: f32) -> f32 {
    rem_f64(f64::from(x), f64::from(y)) as f32
}

/// `drem`. For operands of ordinary sizes it is one integer division, where `fmod` takes a step for each quotient bit.
#[inline]
pub fn rem_f64(x: f64, y: f64) -> f64 {
    if x.abs() < y.abs() {
        return x;
    }
    if !x.is_finite() || !(power_of_two(-970)..=f64::MAX).contains(&y.abs()) {
        return x % y;
    }
    let (dividend, x_exponent) = split(x);
    let (divisor, y_exponent) = split(y);
    // Dropping the divisor's trailing zeros keeps most dividends within 64 bits.
    let dropped = divisor.trailing_zeros().min((x_exponent - y_exponent) as u32);
    let (divisor, exponent) = (divisor >> dropped, y_exponent + dropped as i32);
    let remainder = match (x_exponent - exponent) as u32 {
        shift @ ..=11 => (dividend << shift) % divisor,
        shift => shifted_remainder(dividend, shift, divisor),
    };
    (remainder as i64 as f64 * power_of_two(exponent)).copysign(x)
}

/// The integer significand and the exponent of a normal number.
fn split(x: f64) -> (u64, i32) {
    let bits = x.abs().to_bits();
    (bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52) as i32 - 1075)
}

/// `(value << shift) % divisor`, without overflow.
fn shifted_remainder(mut value: u64, mut shift: u32, divisor: u64) -> u64 {
    while shift > 0 {
        let step = shift.min(64);
        value = ((u128::from(value) << step) % u128::from(divisor)) as u64;
        shift -= step;
    }
    value
}
