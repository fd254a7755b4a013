//! Java's `%` on floats: the exact remainder of a truncating division, with the dividend's sign.

use crate::power_of_two;

/// `frem`. Widening is exact, and so is the remainder.
#[inline]
pub fn rem_f32(x: f32, y: f32) -> f32 {
    rem_f64(f64::from(x), f64::from(y)) as f32
}

/// `drem`. For a quotient of ordinary size it is one division, where `fmod` takes a step for each of its bits.
#[inline]
pub fn rem_f64(x: f64, y: f64) -> f64 {
    let (dividend, divisor) = (x.abs(), y.abs());
    if dividend < divisor {
        return x;
    }
    let quotient = dividend / divisor;
    if !(..power_of_two(52)).contains(&quotient) {
        return x % y;
    }
    // Rounding may have made the whole quotient one too large. Either way the difference is smaller than the divisor
    // and a multiple of its last place, so it is exact.
    let remainder = (-(quotient as i64) as f64).mul_add(divisor, dividend);
    (if remainder < 0.0 { remainder + divisor } else { remainder }).copysign(x)
}
