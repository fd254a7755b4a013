//! Fixed-point numbers, in which the tables are computed at compile time.

use crate::power_of_two;

pub const FRACTION_BITS: i32 = 124;
pub const ONE: i128 = 1 << FRACTION_BITS;
pub const PI: i128 = 0x3243f6a8885a308d313198a2e0370734;
pub const LN_2: i128 = logarithm(2, 1);

/// An array of what a `const fn` gives for each index.
macro_rules! table {
    ($entry:ident, $length:expr) => {{
        let mut table = [$entry(0); $length];
        let mut index = 1;
        while index < $length {
            table[index] = $entry(index);
            index += 1;
        }
        table
    }};
}

pub(crate) use table;

/// The product of two non-negative numbers, good to all but the last two bits.
pub const fn product(a: i128, b: i128) -> i128 {
    const HALF: i32 = FRACTION_BITS / 2;
    const LOW: i128 = (1 << HALF) - 1;
    (a >> HALF) * (b >> HALF) + (((a >> HALF) * (b & LOW)) >> HALF) + (((a & LOW) * (b >> HALF)) >> HALF)
}

/// The natural logarithm of a ratio of small integers, as twice an inverse hyperbolic tangent.
pub const fn logarithm(numerator: i128, denominator: i128) -> i128 {
    let (difference, total) = (numerator - denominator, numerator + denominator);
    let (mut sum, mut power, mut degree) = (0, ONE / total * difference, 1);
    while power != 0 {
        sum += power / degree;
        power = power / (total * total) * (difference * difference);
        degree += 2;
    }
    2 * sum
}

/// `e^x` for `x` from zero to one, by its Taylor series.
pub const fn exponential(x: i128) -> i128 {
    let (mut sum, mut term, mut degree) = (0, ONE, 1);
    while term != 0 {
        sum += term;
        term = product(term, x) / degree;
        degree += 1;
    }
    sum
}

pub const fn to_float(fixed: i128) -> f64 {
    fixed as f64 * power_of_two(-FRACTION_BITS)
}

pub const fn to_fixed(float: f64) -> i128 {
    (float * power_of_two(FRACTION_BITS)) as i128
}

/// A number as the sum of a part with so many bits after the point, and the rest.
pub const fn split(fixed: i128, bits: i32) -> (f64, f64) {
    let unit = ONE >> bits;
    let high = (fixed + unit / 2) & -unit;
    (to_float(high), to_float(fixed - high))
}
