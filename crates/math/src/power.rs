//! `Math.pow`, as `e^(y · log x)` with the logarithm and the product kept to more bits than a double has. The error is
//! below 0.53 ulp, so a result that a double can hold is exact.

use crate::exponential::exp_of_sum;
use crate::logarithm::{is_ordinary, long_logarithm, normalize};
use crate::{power_of_two, upper_bits};

/// To this power, any number but one overflows or vanishes.
const HUGE: f64 = power_of_two(64);

/// `Math.pow`.
///
/// As on HotSpot, `pow(x, 2.0)` is always `x * x`, so a compiler may substitute the product, and `pow(x, 0.5)` is the
/// square root of a positive `x`.
#[inline]
pub fn pow(x: f64, y: f64) -> f64 {
    match y {
        2.0 => x * x,
        0.5 if x > 0.0 => x.sqrt(),
        _ if is_ordinary(x) && y.abs() < HUGE => ordinary_power(x, 0, y),
        _ => unusual_power(x, y),
    }
}

/// `(x · 2^scale)^y`.
#[inline(always)]
fn ordinary_power(x: f64, scale: i64, y: f64) -> f64 {
    let (head, tail) = long_logarithm(x, scale);
    let (log_high, y_high) = (upper_bits(head, 26), upper_bits(y, 26));
    exp_of_sum(y_high * log_high, (y - y_high) * log_high + y * ((head - log_high) + tail))
}

/// Unlike C's, it gives NaN for `1^NaN` and for `(±1)^(±∞)`.
#[inline(never)]
fn unusual_power(x: f64, y: f64) -> f64 {
    let base = x.abs();
    let is_whole = |y: f64| y.abs() >= power_of_two(52) || y == y as i64 as f64;
    let size = match base {
        _ if y == 0.0 => return 1.0,
        _ if x.is_nan() || y.is_nan() || (base == 1.0 && y.is_infinite()) => return f64::NAN,
        _ if x < 0.0 && x.is_finite() && !is_whole(y) => return f64::NAN,
        1.0 => 1.0,
        _ if base == 0.0 || base.is_infinite() || y.abs() >= HUGE => {
            if (base > 1.0) == (y > 0.0) {
                f64::INFINITY
            } else {
                0.0
            }
        }
        _ => {
            let (normal, scale) = normalize(base);
            ordinary_power(normal, scale, y)
        }
    };
    if is_whole(y) && !is_whole(0.5 * y) { size.copysign(x) } else { size }
}
