//! Which loops become kernels on each vector unit, and what stops the others.

use insta::assert_snapshot;
use stacklift_optimizer::ir::kernel::VectorUnit;

use crate::fixture::Fixture;

/// Methods whose first loop runs a thousand times. The number is that of their other branches, which go both ways.
const METHODS: [(&str, usize); 16] = [
    ("storeIfLarge", 1),
    ("upperCase", 1),
    ("descend", 0),
    ("interleave", 0),
    ("translate", 0),
    ("remainder", 0),
    ("indexOfLeast", 1),
    ("hash", 0),
    ("runningTotal", 0),
    ("filter", 1),
    ("floatingSum", 0),
    ("square", 0),
    ("nearby", 0),
    ("histogram", 0),
    ("column", 0),
    ("calling", 0),
];

fn long_loop(method: &str) -> Fixture {
    Fixture::of("Vectors", method).branch(0, [10, 10_000])
}

#[test]
fn each_loop_is_vectorised_or_says_why_not() {
    let mut table = String::new();
    for (method, branches) in METHODS {
        for unit in [VectorUnit::Avx512, VectorUnit::Avx2, VectorUnit::Baseline] {
            let fixture = (1..=branches).fold(long_loop(method).on(unit), |it, number| it.branch(number, [5000, 5000]));
            table += &format!("{method} {unit:?}: {}\n", fixture.verdicts().join("; "));
        }
    }
    assert_snapshot!(table);
}

#[test]
fn a_search_repeats_the_round_in_which_it_ends_under_a_mask() {
    assert_snapshot!(long_loop("copyUntilZero").branch(1, [10_000, 3]).on(VectorUnit::Avx512).listing());
}

#[test]
fn a_floating_point_sum_runs_in_the_lanes_of_the_loop_around_it() {
    let verdicts = long_loop("convolve").branch(1, [10_000, 300_000]).on(VectorUnit::Avx2).verdicts();
    assert_eq!(verdicts[0], "loop vectorised, with its inner loop in each lane");
}
