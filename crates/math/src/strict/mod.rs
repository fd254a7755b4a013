//! The functions that are native methods of `StrictMath` in JDK 17 (later JDKs have them in Java).
//!
//! The specification fixes every result to that of fdlibm 5.3, so the thresholds, the coefficients and the order of
//! the operations here all matter, even where a better choice is known. The `libm` crate descends from fdlibm, and
//! supplies the functions whose results it has kept.

mod hyperbolic;
mod logarithm;
mod reduction;
mod trigonometry;

pub use hyperbolic::{cosh, sinh, tanh};
pub use libm::{acos, asin, atan, expm1, remainder as ieee_remainder};
pub use logarithm::{log, log1p, log10};
pub use trigonometry::{atan2, cos, sin, tan};

/// `StrictMath.exp`.
pub fn exp(x: f64) -> f64 {
    // Just above 2^-28, `libm` still returns `1 + x`, where fdlibm already has the quadratic term.
    if magnitude(x) == 0x3e30_0000 {
        let c = x - x * x * f64::from_bits(0x3fc5_5555_5555_553e);
        return 1.0 - (x * c / (c - 2.0) - x);
    }
    libm::exp(x)
}

/// The upper 32 bits of `|x|`, in which the thresholds between approximations are defined.
fn magnitude(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

/// The number whose upper 32 bits are `word` and whose lower bits are zero.
fn from_upper_word(word: u32) -> f64 {
    f64::from_bits(u64::from(word) << 32)
}

/// `x` with its lower 32 bits cleared, so that products of such numbers are exact.
fn upper_half(x: f64) -> f64 {
    crate::upper_bits(x, 21)
}
