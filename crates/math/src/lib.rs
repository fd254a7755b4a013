//! The arithmetic of `java.lang.Math`, `StrictMath`, `BigInteger` and Poly1305, with no knowledge of the VM.
//!
//! The functions at the top level are those of `Math`. There is one routine for each, which the interpreter, compiled
//! code and constant folding all call, so a result never depends on the tier. Each is within one ulp, and
//! uses only operations whose results IEEE 754 fixes, so it depends on neither the C library nor the processor.

#![forbid(unsafe_code)]

mod angle;
pub mod big;
mod exponential;
mod fixed;
mod logarithm;
mod order;
pub mod poly1305;
mod power;
mod remainder;
mod sine;
pub mod strict;

pub use exponential::exp;
pub use logarithm::{log, log10};
pub use order::{max_f32, max_f64, min_f32, min_f64};
pub use power::pow;
pub use remainder::{rem_f32, rem_f64};
pub use sine::{cos, sin, tan};

/// `2^exponent`, for an exponent in the normal range.
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// `x` with only so many leading bits of its significand, which makes products exact.
#[inline(always)]
const fn upper_bits(x: f64, count: u32) -> f64 {
    f64::from_bits(x.to_bits() >> (53 - count) << (53 - count))
}

/// The integer nearest to a small `x`: as a float, and in the low bits of a word.
#[inline(always)]
fn nearest_integer(x: f64) -> (f64, u64) {
    const ROUNDER: f64 = 1.5 * power_of_two(52);
    let sum = x + ROUNDER;
    (sum - ROUNDER, sum.to_bits())
}

/// Evaluates a polynomial by Horner's rule. The constant term comes first.
#[inline(always)]
fn horner<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients[..N - 1].iter().rfold(coefficients[N - 1], |sum, coefficient| coefficient + x * sum)
}
