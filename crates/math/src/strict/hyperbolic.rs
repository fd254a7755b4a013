//! The hyperbolic functions, in terms of `exp` and `expm1`.

use super::{exp, expm1, magnitude};

/// From 22 on, `e^-x` no longer shows in a sum with `e^x`.
const ONE_SIDED: f64 = 22.0;

/// `StrictMath.sinh`.
pub fn sinh(x: f64) -> f64 {
    let size = x.abs();
    if magnitude(x) < 0x3e30_0000 {
        return x;
    }
    let result = if size < ONE_SIDED {
        let t = expm1(size);
        0.5 * if size < 1.0 { 2.0 * t - t * t / (t + 1.0) } else { t + t / (t + 1.0) }
    } else {
        half_exp(size)
    };
    result.copysign(x)
}

/// `StrictMath.cosh`.
pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    if magnitude(x) < 0x3fd6_2e43 {
        let t = expm1(size);
        1.0 + t * t / (2.0 * (1.0 + t))
    } else if size < ONE_SIDED {
        let t = exp(size);
        0.5 * t + 0.5 / t
    } else {
        half_exp(size)
    }
}

/// `StrictMath.tanh`.
pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let result = if magnitude(x) < 0x3c80_0000 {
        size
    } else if size >= ONE_SIDED {
        1.0
    } else if size >= 1.0 {
        1.0 - 2.0 / (expm1(2.0 * size) + 2.0)
    } else {
        let t = expm1(-2.0 * size);
        -t / (t + 2.0)
    };
    result.copysign(x)
}

/// `e^x / 2`, which is still finite a little beyond the point where `e^x` overflows.
fn half_exp(x: f64) -> f64 {
    if magnitude(x) < 0x4086_2e42 {
        0.5 * exp(x)
    } else {
        let root = exp(0.5 * x);
        0.5 * root * root
    }
}
