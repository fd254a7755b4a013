//! Checks `Math`'s functions against their specification: special cases, exact cases, accuracy and monotonicity.

use std::f64::consts::{FRAC_PI_2, LN_2};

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

/// Where these change table points, nothing else in their arithmetic keeps them in order.
#[test]
fn the_other_functions_are_monotonic_where_they_change_table_points() {
    let rises_around = |function: &dyn Fn(f64) -> f64, x: f64| {
        let start = (0..40).fold(x, |x, _| x.next_down());
        std::iter::successors(Some(start), |x| Some(x.next_up())).take(80).map(function).is_sorted()
    };
    for half_steps in (-4001..4001).step_by(2).map(f64::from) {
        assert!(rises_around(&tan, half_steps * FRAC_PI_2 / 128.0), "tan at {half_steps}");
        assert!(rises_around(&exp, half_steps * LN_2 / 512.0), "exp at {half_steps}");
        assert!(rises_around(&|y| pow(2.0, y), half_steps / 512.0), "pow at {half_steps}");
    }
    for x in (256..4096).flat_map(|n| [1.0, 1024.0, 1.0 / 1024.0].map(|scale| f64::from(n) / 1024.0 * scale)) {
        assert!(rises_around(&log, x) && rises_around(&log10, x), "logarithms at {x}");
        assert!([0.01, 0.3, 1.5, 40.0].iter().all(|&y| rises_around(&|x| pow(x, y), x)), "pow at {x}");
    }
}

fn are_neighbours(a: f64, b: f64) -> bool {
    same(a, b) || a.to_bits().abs_diff(b.to_bits()) <= 1
}

fn assert_trigonometry_at(x: f64) {
    for (ours, strict) in [(sin(x), strict::sin(x)), (cos(x), strict::cos(x)), (tan(x), strict::tan(x))] {
        assert!(are_neighbours(ours, strict), "{ours:?} is not next to {strict:?}, at {x:?}");
    }
}

#[test]
fn trigonometry_holds_at_the_doubles_nearest_to_multiples_of_a_quarter_turn() {
    // Numerators of the continued fraction of π/2, and the nearest double of all.
    let numerators = [11.0, 344.0, 355.0, 51819.0, 52174.0, 573204.0, 5419351.0, 122925461.0, 21053343141.0];
    let others = [1783366216531.0, 214112296674652.0, 6134899525417045.0, libm::scalbn(6381956970095103.0, 797)];
    for x in numerators.into_iter().chain(others) {
        [x, -x, 2.0 * x, 4.0 * x].into_iter().for_each(assert_trigonometry_at);
    }
}

#[test]
fn powers_of_unusual_numbers() {
    let sizes = [0.0, 5e-324, 1e-310, 0.25, 0.5, 1.0, 1.5, 3.0, 4.0, 1074.0, 9007199254740991.0, 1e18, 1e300, INFINITY];
    let numbers = || sizes.iter().flat_map(|&size| [size, -size]);
    for (x, y) in numbers().flat_map(|x| numbers().map(move |y| (x, y))) {
        let expected = if x.abs() == 1.0 && y.is_infinite() { NAN } else { libm::pow(x, y) };
        let is_exact = expected == 0.0 || !expected.is_finite();
        assert!(if is_exact { same } else { are_neighbours }(pow(x, y), expected), "{x:?} to the {y:?}");
    }
    assert!((-1074..1024).all(|exponent| pow(2.0, exponent.into()) == libm::scalbn(1.0, exponent)));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn trigonometry_is_next_to_the_strict_results(
        x in prop_oneof![-7.0..7.0, -4e4..4e4, -1e9..1e9, any::<f64>(), quarter_turns()],
    ) {
        assert_trigonometry_at(x);
    }

    #[test]
    fn exponentials_and_logarithms_are_next_to_fdlibms(x in prop_oneof![operand(), -750.0..750.0, 0.99..1.01]) {
        prop_assert!(are_neighbours(exp(x), strict::exp(x)));
        prop_assert!(are_neighbours(log(x), strict::log(x)));
        prop_assert!(are_neighbours(log10(x), libm::log10(x)));
    }

    #[test]
    fn powers_are_next_to_fdlibms(x in prop_oneof![operand(), 0.99..1.01], y in operand(), size in -750.0..750.0) {
        for y in [y, size / log(x.abs())].into_iter().filter(|y| y.is_finite()) {
            prop_assert!(are_neighbours(pow(x, y), libm::pow(x, y)), "to the {y:?}");
        }
        prop_assert!(same(pow(x.abs(), 0.5), x.abs().sqrt()) && same(pow(x, 1.0), x));
    }

    #[test]
    fn remainder_is_exact(x in operand(), y in operand()) {
        prop_assert!(same(rem_f64(x, y), x % y));
        prop_assert!(same(rem_f32(x as f32, y as f32).into(), (x as f32 % y as f32).into()));
    }
}

fn quarter_turns() -> impl Strategy<Value = f64> {
    any::<i16>().prop_map(|count| f64::from(count) * FRAC_PI_2)
}

fn operand() -> impl Strategy<Value = f64> {
    prop_oneof![proptest::num::f64::ANY, -1e9..1e9, -9.0..9.0, (-99..99).prop_map(f64::from)]
}
