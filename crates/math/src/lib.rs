//! The arithmetic of `java.lang.Math`, `StrictMath` and `BigInteger`, with no knowledge of the VM.
//!
//! The functions at the top level are those of `Math`. There is one routine for each, which the interpreter, compiled
//! code and constant folding all call, so a result never depends on the tier. Each is within one ulp.

#![forbid(unsafe_code)]

pub mod big;
mod elementary;
mod order;
mod remainder;
mod sine;
pub mod strict;

pub use elementary::{exp, log, log10, pow, tan};
pub use order::{max_f32, max_f64, min_f32, min_f64};
pub use remainder::{rem_f32, rem_f64};
pub use sine::{cos, sin};

/// `2^exponent`, for an exponent in the normal range.
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Evaluates a polynomial by Horner's rule. The constant term comes first.
#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients[..N - 1].iter().rfold(coefficients[N - 1], |sum, coefficient| coefficient + x * sum)
}
