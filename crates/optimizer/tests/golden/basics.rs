//! The builder, folding and value numbering.

use insta::assert_snapshot;

use crate::fixture::Fixture;

fn basics(method: &str) -> Fixture {
    Fixture::of("Basics", method).only(&[])
}

#[test]
fn checks_in_a_loop_are_guards_that_share_a_state() {
    assert_snapshot!(basics("sum").listing());
}

#[test]
fn without_guards_checks_are_branches() {
    assert_snapshot!(basics("sum").without_guards().listing());
}

#[test]
fn constants_fold_and_equal_expressions_merge() {
    assert_snapshot!(basics("algebra").listing());
}

#[test]
fn a_dominating_test_decides_a_later_one() {
    assert_snapshot!(basics("repeated").listing());
}

#[test]
fn a_boolean_from_an_inlined_call_never_becomes_a_value() {
    assert_snapshot!(basics("clamp").listing());
}

#[test]
fn inverted_comparisons_keep_their_meaning_for_nan() {
    assert_snapshot!(basics("notLess").listing());
}

#[test]
fn a_branch_that_was_never_taken_becomes_a_guard() {
    assert_snapshot!(basics("notLess").branch(0, [100_000, 0]).listing());
}

#[test]
fn two_receivers_are_both_inlined() {
    assert_snapshot!(basics("area").receivers(0, &[("Basics$Square", 70), ("Basics$Line", 30)], 0).listing());
}

#[test]
fn a_class_flows_through_a_constructor_to_a_call() {
    assert_snapshot!(basics("wrapped").listing());
}

#[test]
fn an_unused_handler_is_left_to_the_interpreter() {
    assert_snapshot!(basics("guarded").listing());
}

#[test]
fn a_used_handler_is_compiled() {
    assert_snapshot!(basics("guarded").having_thrown().listing());
}

#[test]
fn a_synchronized_block_unlocks_on_every_path() {
    assert_snapshot!(basics("locked").without_guards().listing());
}

#[test]
fn entering_an_inner_loop_peels_the_outer_one() {
    assert_snapshot!(basics("nested").osr().listing());
}

#[test]
fn a_switch_shares_its_targets() {
    assert_snapshot!(basics("choose").listing());
}
