//! The passes over loops.

use insta::assert_snapshot;
use stacklift_optimizer::ir::Reason;

use crate::fixture::Fixture;

const CHECKS: &[&str] = &["rotate", "hoist", "ranges", "predicate"];

/// A method whose first loop runs a hundred times.
fn with(method: &str, passes: &[&[&str]]) -> Fixture {
    Fixture::of("Loops", method).only(&passes.concat()).branch(0, [10, 1000])
}

#[test]
fn rotation_joins_the_values_of_several_exits() {
    assert_snapshot!(with("find", &[&["rotate"]]).branch(1, [1000, 5]).listing());
}

#[test]
fn a_loop_that_never_ended_is_still_counted() {
    assert_snapshot!(with("sum", &[CHECKS]).branch(0, [0, 1000]).osr().listing());
}

#[test]
fn rows_are_hoisted_and_told_apart() {
    assert_snapshot!(with("scaleRow", &[&["rotate", "hoist"]]).listing());
}

#[test]
fn a_walk_over_a_whole_array_needs_no_predicate() {
    assert_snapshot!(with("sumAll", &[CHECKS]).listing());
}

#[test]
fn neighbours_share_their_predicates() {
    assert_snapshot!(with("smooth", &[CHECKS]).listing());
}

#[test]
fn a_variable_step_must_be_positive_and_not_overflow() {
    assert_snapshot!(with("cross", &[CHECKS, &["polls"]]).listing());
}

#[test]
fn a_product_becomes_a_counter_of_its_own() {
    assert_snapshot!(with("column", &[CHECKS, &["polls", "widen", "sink"]]).listing());
}

#[test]
fn a_check_behind_a_test_of_the_counter_stays() {
    assert_snapshot!(with("previous", &[CHECKS]).branch(1, [10, 990]).listing());
}

#[test]
fn a_failed_predicate_is_not_made_again() {
    assert_snapshot!(with("sum", &[CHECKS]).having_failed(Reason::LoopPredicate).listing());
}

#[test]
fn nothing_is_assumed_without_guards() {
    for method in ["sum", "smooth", "cross", "column", "scaleRow", "prefix", "addAt", "sumBytes"] {
        let listing = Fixture::of("Loops", method).branch(0, [10, 1000]).without_guards().listing();
        assert!(!listing.contains("guard") && !listing.contains("deoptimize"), "{listing}");
    }
}

#[test]
fn a_stored_element_is_carried_to_the_next_iteration() {
    assert_snapshot!(with("prefix", &[CHECKS, &["carry"]]).listing());
}

#[test]
fn a_field_is_carried() {
    assert_snapshot!(with("tally", &[CHECKS, &["carry"]]).listing());
}

#[test]
fn a_counted_loop_polls_between_strips() {
    assert_snapshot!(with("spin", &[CHECKS, &["polls"]]).listing());
}

#[test]
fn an_uncounted_loop_keeps_its_poll_and_selects() {
    assert_snapshot!(Fixture::of("Loops", "collatz").branch(0, [10, 1000]).branch(1, [400, 600]).listing());
}

#[test]
fn a_biased_branch_stays() {
    let listing = Fixture::of("Loops", "collatz").branch(0, [10, 1000]).branch(1, [10, 990]).listing();
    assert!(!listing.contains("select"), "{listing}");
}

#[test]
fn an_unrolled_search_breaks_into_the_original() {
    assert_snapshot!(with("find", &[CHECKS, &["polls", "unroll", "widen", "sink"]]).branch(1, [1000, 5]).listing());
}

#[test]
fn a_short_loop_is_unrolled_entirely() {
    assert_snapshot!(with("three", &[CHECKS, &["unroll-fully"]]).branch(0, [100, 300]).listing());
}

#[test]
fn arrays_that_may_overlap_are_checked_before_the_vector_loop() {
    assert_snapshot!(with("addAt", &[CHECKS, &["polls", "vectorize", "widen", "sink"]]).listing());
}

#[test]
fn bytes_are_widened_to_be_summed() {
    assert_snapshot!(with("sumBytes", &[CHECKS, &["polls", "vectorize"]]).listing());
}

#[test]
fn a_conditional_count_is_a_reduction() {
    assert_snapshot!(with("countAbove", &[CHECKS, &["select", "polls", "vectorize"]]).branch(1, [500, 500]).listing());
}

#[test]
fn a_copy_that_does_not_overtake_its_source_is_a_call() {
    assert_snapshot!(with("copy", &[CHECKS, &["polls", "idioms"]]).listing());
}

#[test]
fn a_fill_with_equal_bytes_is_a_call() {
    assert_snapshot!(with("clear", &[CHECKS, &["polls", "idioms"]]).listing());
}

#[test]
fn an_unrolled_hash_waits_for_one_product() {
    assert_snapshot!(with("hash", &[CHECKS, &["polls", "unroll", "widen", "reassociate", "sink"]]).listing());
}

#[test]
fn a_masked_index_is_checked_once() {
    assert_snapshot!(with("lookUp", &[CHECKS, &["masks"]]).listing());
}

#[test]
fn an_invariant_branch_splits_the_loop() {
    assert_snapshot!(with("either", &[CHECKS, &["unswitch"]]).branch(1, [300, 700]).listing());
}

#[test]
fn a_returned_end_mark_leaves_the_loop_directly() {
    assert_snapshot!(with("drain", &[CHECKS, &["thread", "carry"]]).listing());
}
