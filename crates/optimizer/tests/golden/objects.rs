//! Escape analysis, and the removal of loads, stores, barriers and locks.

use insta::assert_snapshot;

use crate::fixture::Fixture;

fn listing(method: &str, pass: &str) -> String {
    Fixture::of("Escapes", method).only(&[pass]).listing()
}

#[test]
fn an_object_is_allocated_only_where_it_escapes() {
    assert_snapshot!(listing("partial", "escape"));
}

#[test]
fn two_objects_merge_into_one() {
    assert_snapshot!(listing("merged", "escape"));
}

#[test]
fn an_object_with_a_second_name_does_not_merge() {
    assert_snapshot!(listing("aliased", "escape"));
}

#[test]
fn a_loop_carries_fields_and_the_last_object_is_published() {
    assert_snapshot!(listing("carried", "escape"));
}

#[test]
fn a_loop_that_starts_with_a_real_object_is_peeled() {
    assert_snapshot!(listing("peeled", "escape"));
}

#[test]
fn a_locked_cycle_is_described_to_the_interpreter() {
    assert_snapshot!(listing("cycle", "escape"));
}

#[test]
fn an_array_of_arguments_vanishes_once_its_loop_is_unrolled() {
    assert_snapshot!(Fixture::of("Escapes", "varargs").listing());
}

#[test]
fn a_removed_array_keeps_its_store_check() {
    assert_snapshot!(listing("storeCheck", "escape"));
}

#[test]
fn boxes_vanish_unless_their_identity_is_asked_for() {
    assert_snapshot!(listing("boxes", "escape"));
}

#[test]
fn an_allocation_stays_under_its_handler() {
    assert_snapshot!(listing("handled", "escape"));
}

#[test]
fn a_load_is_repeated_only_after_a_store_that_may_alias() {
    assert_snapshot!(listing("reloads", "loads"));
}

#[test]
fn a_load_is_repeated_after_a_volatile_one() {
    assert_snapshot!(listing("acquires", "loads"));
}

#[test]
fn a_fresh_object_needs_no_zeros_and_no_barrier_until_a_safepoint() {
    assert_snapshot!(listing("fresh", "stores"));
}

#[test]
fn a_nested_lock_is_taken_only_by_the_interpreter() {
    assert_snapshot!(listing("nested", "locks"));
}

#[test]
fn adjacent_locks_are_joined() {
    assert_snapshot!(listing("adjacent", "locks"));
}
