//! The checker finds a node that has lost the link to its check, before any pass has moved it.

use stacklift_optimizer::Graph;
use stacklift_optimizer::ir::{Op, Reason, Stamp, Value};

use crate::fixture::Fixture;

fn find(graph: &Graph, is_wanted: impl Fn(Op) -> bool) -> Value {
    graph.nodes.iter().find(|(_, node)| is_wanted(node.op)).expect("the graph has such a node").0
}

/// The guard stays where it is, so each node still stands below it.
fn bypass(graph: &mut Graph, reason: Reason) {
    let guard = find(graph, |op| matches!(op, Op::Guard { reason: own, .. } if own == reason));
    graph.replace(guard, graph.subject(guard).expect("it yields what it checked"));
}

fn assert_ends(fault: String, expected: &str) {
    assert!(fault.ends_with(expected), "{fault}");
}

fn assert_bypass_is_found(method: &str, reason: Reason, expected: &str) {
    assert_ends(Fixture::of("Links", method).fault_after(|graph| bypass(graph, reason)), expected);
}

#[test]
fn a_load_needs_its_null_check() {
    assert_bypass_is_found("element", Reason::NullCheck, "reads an object that may be null");
}

#[test]
fn a_load_needs_its_bounds_check() {
    assert_bypass_is_found("element", Reason::BoundsCheck, "reads an element without a check of its index");
}

#[test]
fn a_division_needs_its_zero_check() {
    assert_bypass_is_found("quotient", Reason::DivisionByZero, "divides by what may be zero");
}

#[test]
fn a_range_needs_the_check_that_gave_it() {
    assert_bypass_is_found("halfLength", Reason::NegativeSize, "says more than its arguments prove");
}

#[test]
fn a_guard_cannot_inherit_a_class_from_a_cast_that_it_has_left() {
    assert_bypass_is_found("field", Reason::CastCheck, "says more than its arguments prove");
}

#[test]
fn a_load_needs_its_cast() {
    let fault = Fixture::of("Links", "field").fault_after(|graph| {
        bypass(graph, Reason::CastCheck);
        let null_check = find(graph, |op| matches!(op, Op::Guard { reason: Reason::NullCheck, .. }));
        graph[null_check].stamp = Stamp::NON_NULL;
    });
    assert_ends(fault, "reads an object without the cast that it relies on");
}

#[test]
fn an_assumed_class_needs_the_cast_that_bounds_it() {
    let fault = Fixture::of("Assumptions", "cast").fault_after(|graph| {
        bypass(graph, Reason::CastCheck);
        let null_check = find(graph, |op| matches!(op, Op::Guard { reason: Reason::NullCheck, .. }));
        graph[null_check].stamp = Stamp::NON_NULL;
    });
    assert_ends(fault, "assumes the class of an object without the checks that it relies on");
}

#[test]
fn a_call_inside_a_handler_needs_its_state() {
    let fault = Fixture::of("Links", "handled").fault_after(|graph| {
        let call = find(graph, |op| matches!(op, Op::Call(..)));
        graph[call].state = None;
    });
    assert_ends(fault, "throws past its handlers");
}
