//! The barriers in AArch64 code. An emulator runs the same without them, so only the disassembly can show them.

use crate::{items, json, plain};

const BARRIERS: &str = "tests/study/programs/Barriers.java";

/// The instructions of a method's common path that order memory, and its stores outside the frame.
fn ordering(method: &str) -> String {
    let report = json(&format!("explain --target aarch64 {method}"));
    let machine = items(&report["panes"]).iter().find(|pane| pane["part"] == "machine").unwrap();
    let common = items(&machine["lines"]).iter().filter(|line| line["cold"] != true).map(|line| plain(&line["text"]));
    let shown = common.filter(|text| !text.contains("[sp")).filter_map(|text| {
        let mnemonic = text.split(' ').next()?;
        Some(match mnemonic {
            "dmb" => text,
            "ldar" | "ldarb" | "stlr" | "stlrb" | "ldaxr" | "stlxr" => mnemonic.into(),
            "str" | "stur" => "str".into(),
            // An AArch64 host may have one instruction for the loop.
            "casal" | "ldaddal" | "swpal" => "ldaxr, stlxr".into(),
            _ => return None,
        })
    });
    shown.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_orderings(prefix: &str, expected: &[(&str, &str)]) {
    for (method, instructions) in expected {
        assert_eq!(ordering(&format!("{prefix}{method}")), *instructions, "in {method}");
    }
}

#[test]
fn only_volatile_accesses_acquire_and_release() {
    let expected = [
        ("copyPlain", "str"),
        ("copyInt", "ldar, stlr"),
        ("copyByte", "ldarb, stlrb"),
        ("copyDouble", "ldar, stlr"),
        ("copyReference", "ldar, stlr"),
    ];
    assert_orderings(&format!("{BARRIERS} "), &expected);
}

#[test]
fn objects_are_fenced_before_they_can_be_published() {
    let expected = [
        // The buffer's top, the class and the length.
        ("newArray", "str, str, str, dmb ish"),
        // The state of the class; the top and the class; the final field.
        ("newFrozen", "ldarb, str, str, dmb ish, str, dmb ish"),
    ];
    assert_orderings(&format!("{BARRIERS} "), &expected);
}

#[test]
fn locking_acquires_and_unlocking_releases() {
    // Two of the plain stores count further entries.
    assert_orderings(&format!("{BARRIERS} "), &[("locked", "ldaxr, stlxr, str, str, str, stlr")]);
}

#[test]
fn atomic_updates_and_fences_are_ordered() {
    let expected = [
        ("compareAndSet", "ldaxr, stlxr"),
        ("getAndAdd", "ldaxr, stlxr"),
        ("getAndSet", "ldaxr, stlxr"),
        ("getAcquire", "ldar"),
        ("setRelease", "stlr"),
    ];
    assert_orderings("java.util.concurrent.atomic.AtomicInteger.", &expected);
    for fence in ["acquireFence", "releaseFence", "fullFence"] {
        assert!(ordering(&format!("java.lang.invoke.VarHandle.{fence}")).ends_with("dmb ish"), "in {fence}");
    }
}
