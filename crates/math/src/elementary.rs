//! The functions of `Math` that a library already computes quickly and almost correctly rounded.

/// `Math.tan`.
#[inline]
pub fn tan(x: f64) -> f64 {
    x.tan()
}

/// `Math.exp`.
#[inline]
pub fn exp(x: f64) -> f64 {
    x.exp()
}

/// `Math.log`.
#[inline]
pub fn log(x: f64) -> f64 {
    x.ln()
}

/// `Math.log10`, exact for powers of ten. The C library's can be more than one ulp out.
#[inline]
pub fn log10(x: f64) -> f64 {
    libm::log10(x)
}

/// `Math.pow`. Unlike C's, it gives NaN for `1^NaN` and for `(±1)^(±∞)`.
///
/// `pow(x, 2.0)` is always `x * x`, so a compiler may substitute the product.
#[inline]
pub fn pow(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        x * x
    } else if y.is_nan() || (y.is_infinite() && x.abs() == 1.0) {
        f64::NAN
    } else if y == 0.0 {
        1.0
    } else {
        x.powf(y)
    }
}
