//! Checks `strict` against recorded results of the JDK, chosen to reach each approximation's range.

use stacklift_math::strict::*;

fn evaluate(function: &str, arguments: &[f64]) -> f64 {
    match (function, arguments) {
        ("sin", &[x]) => sin(x),
        ("cos", &[x]) => cos(x),
        ("tan", &[x]) => tan(x),
        ("asin", &[x]) => asin(x),
        ("acos", &[x]) => acos(x),
        ("atan", &[x]) => atan(x),
        ("exp", &[x]) => exp(x),
        ("log", &[x]) => log(x),
        ("log10", &[x]) => log10(x),
        ("log1p", &[x]) => log1p(x),
        ("expm1", &[x]) => expm1(x),
        ("sinh", &[x]) => sinh(x),
        ("cosh", &[x]) => cosh(x),
        ("tanh", &[x]) => tanh(x),
        ("atan2", &[y, x]) => atan2(y, x),
        ("remainder", &[x, y]) => ieee_remainder(x, y),
        _ => panic!("no function {function} of {} arguments", arguments.len()),
    }
}

#[test]
fn results_match_the_jdk_bit_for_bit() {
    for line in include_str!("strict_vectors.txt").lines().filter(|line| !line.starts_with('#')) {
        let (function, numbers) = line.split_once(' ').unwrap();
        let numbers: Vec<f64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
        let (expected, arguments) = numbers.split_last().unwrap();
        // The shortest decimal form tells any two numbers apart, and makes all NaNs equal.
        assert_eq!(format!("{:?}", evaluate(function, arguments)), format!("{expected:?}"), "{line}");
    }
}
