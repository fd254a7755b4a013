//! The programs that break assumptions do invalidate code, and unused code is freed.
//!
//! `--test java` checks their results.

pub mod support;

use std::path::Path;

use support::compilations::{Event, OPTIONS};
use support::folder::Folder;
use support::process::Outcome;

fn run(name: &str, options: &str) -> Outcome {
    let (folder, file) = (Folder::new(), format!("{name}.java"));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/java/jit").join(&file);
    folder.write(&file, std::fs::read(source).unwrap());
    folder.tool(&format!("javac -J-XX:TieredStopAtLevel=1 -d . {file}"));
    let outcome =
        folder.run(&format!("{} -XX:CompileCommand=exclude,{name}::main {options} {name}", OPTIONS.join(" ")));
    outcome.success();
    outcome
}

fn invalidations<'a>(outcome: &'a Outcome, cause: &'a str) -> impl Iterator<Item = Event<'a>> {
    let is_for_it = move |event: &Event| event.remark.strip_prefix("invalidated: ") == Some(cause);
    outcome.stderr.lines().filter_map(Event::parse).filter(is_for_it)
}

#[test]
fn a_subclass_invalidates_the_code_that_it_makes_wrong_and_no_other() {
    let outcome = run("LateSubclasses", "");
    let count = |class: &str| invalidations(&outcome, &format!("LateSubclasses${class} is initialised")).count();
    for class in ["Called", "Caught", "Early", "Shape", "Link", "Item", "Guarded", "Tree", "Plain"] {
        assert!(count(&format!("Late{class}")) > 0, "nothing had assumed that {class} has no subclass: {outcome}");
    }
    assert_eq!(count("Spiky"), 0, "it overrides nothing: {outcome}");
}

#[test]
fn a_final_field_is_folded_until_it_is_exposed() {
    let outcome = run("ExposedFinals", "");
    for field in ["reflected", "name", "handled", "offset", "around"] {
        let cause = format!("ExposedFinals$Settings.{field} may be written");
        assert!(invalidations(&outcome, &cause).count() > 0, "{field} was not folded: {outcome}");
    }
}

#[test]
fn a_call_site_is_folded_unless_it_keeps_changing() {
    let outcome = run("Retargeting", "");
    let count =
        |method| invalidations(&outcome, "a call site has a new target").filter(|it| it.method == method).count();
    for method in ["call", "sum", "spin", "guarded"] {
        assert_eq!(count(method), 1, "{method}: {outcome}");
    }
    assert!((1..=4).contains(&count("restless")), "{outcome}");
}

/// Freed code is overwritten with traps, so a frame that was overlooked would crash.
#[test]
fn code_is_freed_while_threads_wait_in_other_invalid_code() {
    let outcome = run("ParkedInOldCode", "--stats -XX:+StressGC");
    assert!(invalidations(&outcome, "ParkedInOldCode$Late is initialised").any(|it| it.method == "hold"), "{outcome}");
    assert!(outcome.stderr.contains(" KB freed") && !outcome.stderr.contains(" 0 KB freed"), "{outcome}");
}
