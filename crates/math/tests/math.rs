//! Checks `Math`'s functions against their specification: special cases, exact cases, accuracy and monotonicity.

use std::f64::consts::FRAC_PI_2;

use proptest::prelude::*;
use stacklift_math::*;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

#[test]
fn special_cases() {
    let cases = [
        (sin(-0.0), -0.0),
        (sin(0.0), 0.0),
        (sin(5e-324), 5e-324),
        (sin(INFINITY), NAN),
        (sin(FRAC_PI_2), 1.0),
        (cos(0.0), 1.0),
        (cos(NAN), NAN),
        (tan(-0.0), -0.0),
        (exp(-INFINITY), 0.0),
        (exp(0.0), 1.0),
        (log(1.0), 0.0),
        (log(-0.0), -INFINITY),
        (log(-1.0), NAN),
        (log10(0.0), -INFINITY),
        (pow(1.0, NAN), NAN),
        (pow(1.0, INFINITY), NAN),
        (pow(-1.0, -INFINITY), NAN),
        (pow(NAN, -0.0), 1.0),
        (pow(-0.0, -3.0), -INFINITY),
        (pow(-8.0, 0.5), NAN),
        (pow(-INFINITY, 0.5), INFINITY),
        (min_f64(0.0, -0.0), -0.0),
        (max_f64(-0.0, 0.0), 0.0),
        (min_f64(1.0, NAN), NAN),
        (max_f64(NAN, 1.0), NAN),
        (min_f32(2.0, -3.0).into(), -3.0),
        (max_f32(2.0, -3.0).into(), 2.0),
        (rem_f64(-4.0, 2.0), -0.0),
        (rem_f64(1.0, 0.0), NAN),
        (rem_f64(3.0, INFINITY), 3.0),
    ];
    for (index, (actual, expected)) in cases.into_iter().enumerate() {
        assert!(same(actual, expected), "case {index}: {actual:?} is not {expected:?}");
    }
}

#[test]
fn exact_powers_and_their_logarithms() {
    for base in -40i64..=40 {
        for exponent in 0..54 {
            if let Some(power) = base.checked_pow(exponent).filter(|power| power.unsigned_abs() < 1 << 53) {
                assert_eq!(pow(base as f64, exponent.into()), power as f64);
            }
        }
    }
    for exponent in -307..=308 {
        assert_eq!(log10(format!("1e{exponent}").parse().unwrap()), f64::from(exponent));
    }
}

#[test]
fn sine_is_monotonic_where_it_changes_table_points() {
    for half_steps in 1..2048 {
        let mut x = f64::from_bits((f64::from(half_steps) * FRAC_PI_2 / 128.0).to_bits() - 50);
        for _ in 0..100 {
            let next = x.next_up();
            assert!((sin(next) - sin(x)) * strict::cos(x) >= 0.0, "sin at {x}");
            assert!((cos(next) - cos(x)) * strict::sin(x) <= 0.0, "cos at {x}");
            x = next;
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn sine_and_cosine_are_next_to_the_strict_results(
        x in prop_oneof![-7.0..7.0, -4e4..4e4, any::<f64>(), (0..30_000).prop_map(|n| f64::from(n) * FRAC_PI_2)],
    ) {
        prop_assert!(sin(x).to_bits().abs_diff(strict::sin(x).to_bits()) <= 1);
        prop_assert!(cos(x).to_bits().abs_diff(strict::cos(x).to_bits()) <= 1);
    }

    #[test]
    fn remainder_is_exact(x in operand(), y in operand()) {
        prop_assert!(same(rem_f64(x, y), x % y));
        prop_assert!(same(rem_f32(x as f32, y as f32).into(), (x as f32 % y as f32).into()));
    }
}

fn operand() -> impl Strategy<Value = f64> {
    prop_oneof![proptest::num::f64::ANY, -1e9..1e9, -9.0..9.0, (-99..99).prop_map(f64::from)]
}
