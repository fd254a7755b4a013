//! `Math.min` and `Math.max` for floats: a NaN argument is the result, and `-0.0` is below `0.0`.

macro_rules! min_and_max {
    ($float:ty, $min:ident, $max:ident) => {
        /// `Math.min`.
        #[inline]
        pub fn $min(a: $float, b: $float) -> $float {
            if a == b {
                <$float>::from_bits(a.to_bits() | b.to_bits())
            } else if a < b || a.is_nan() {
                a
            } else {
                b
            }
        }

        /// `Math.max`.
        #[inline]
        pub fn $max(a: $float, b: $float) -> $float {
            if a == b {
                <$float>::from_bits(a.to_bits() & b.to_bits())
            } else if a > b || a.is_nan() {
                a
            } else {
                b
            }
        }
    };
}

min_and_max!(f32, min_f32, max_f32);
min_and_max!(f64, min_f64, max_f64);
