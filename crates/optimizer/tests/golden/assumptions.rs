//! What is assumed of the class hierarchy, and where the code must test that it is still valid.

use insta::assert_snapshot;

use crate::fixture::Fixture;

#[test]
fn only_the_first_new_object_after_a_call_needs_a_guard() {
    assert_snapshot!(Fixture::of("Assumptions", "aroundCall").listing());
}

#[test]
fn a_loop_is_tested_before_it_starts_and_in_its_poll() {
    assert_snapshot!(Fixture::of("Assumptions", "walk").listing());
}

#[test]
fn the_one_implementation_of_an_abstract_method_is_inlined() {
    assert_snapshot!(Fixture::of("Assumptions", "sides").listing());
}
