//! `explain`.

use serde_json::Value;

use crate::support::repository;
use crate::{CASES, assert_has, items, json, plain, text};

const LOOPS: &str = "tests/study/programs/Loops.java";

fn pane<'a>(report: &'a Value, part: &str) -> &'a [Value] {
    items(&items(&report["panes"]).iter().find(|pane| pane["part"] == part).unwrap()["lines"])
}

/// Every stage has lines that belong to real bytecodes, and every place lies on instruction boundaries.
#[track_caller]
fn assert_is_linked(report: &Value) {
    assert!(report["refusal"].is_null(), "{}: {}", report["method"], report["refusal"]);
    let offsets: Vec<&Value> = pane(report, "bytecode").iter().map(|line| &line["offsets"][0]).collect();
    for part in ["registers", "graph", "cranelift", "machine"] {
        let used: Vec<&Value> = pane(report, part).iter().flat_map(|line| items(&line["offsets"])).collect();
        assert!(
            !used.is_empty() && used.iter().all(|offset| offsets.contains(offset)),
            "{part} of {}",
            report["method"]
        );
    }
    let addresses: Vec<String> = pane(report, "machine").iter().map(|line| plain(&line["label"])).collect();
    let places = items(&report["variables"])
        .iter()
        .flat_map(|variable| items(&variable["values"]))
        .flat_map(|value| items(&value["places"]));
    for place in places {
        assert!(
            addresses.contains(&format!("{:#x}", place["start"].as_u64().unwrap())),
            "{place} in {}",
            report["method"]
        );
    }
}

#[test]
fn the_textbook_cases_and_a_method_of_the_jdk_compile_for_both_targets() {
    let textbook =
        ["FiveSlots", "SlotReuse", "OverloadsAndOverrides"].map(|name| format!("tests/java/lang/{name}.java main"));
    for method in textbook.into_iter().chain([format!("{CASES} leftOver"), "java.util.HashMap.putVal".into()]) {
        for options in ["--target x86_64", "--target aarch64", "--no-passes"] {
            assert_is_linked(&json(&format!("explain {options} {method}")));
        }
    }
}

#[test]
fn the_hottest_method_of_each_kind_of_workload_is_explained_with_its_profile() {
    let table = std::fs::read_to_string(repository().join("benches/workloads/workloads.tsv")).unwrap();
    let mut rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    rows.dedup_by_key(|row| row[1]);
    for row in rows {
        let program = format!("--run benches/workloads/{}.java {}", row[0], row[2]);
        let ranking = json(&format!("explain {program}"));
        let hottest = items(&ranking["methods"]).iter().find(|hot| hot["compilations"] != 0).unwrap();
        let report = json(&format!("explain --passes '{}' {program}", plain(&hottest["method"])));
        assert_has(&plain(&report["basis"]), &["with the profile"]);
        assert_is_linked(&report);
    }
}

/// The registers that are reported for the operands and the result must be those of the instruction that adds them.
#[test]
fn a_variable_is_in_the_register_that_the_code_uses() {
    for (target, narrow) in [("x86_64", "e"), ("aarch64", "w")] {
        let report = json(&format!("explain --no-passes --target {target} {CASES} 'add(II)'"));
        let add = pane(&report, "machine")
            .iter()
            .find(|line| line["offsets"][0] == 2)
            .map(|line| plain(&line["text"]))
            .unwrap();
        for name in ["a", "b", "c"] {
            let variable = items(&report["variables"]).iter().find(|variable| variable["name"] == name).unwrap();
            let register = plain(&variable["values"][0]["places"][0]["place"]);
            assert!(
                add.contains(&register) || add.contains(&format!("{narrow}{}", &register[1..])),
                "{name} in {register}: {add}"
            );
        }
    }
}

#[test]
fn decisions_come_in_words() {
    let output = text(&format!("explain distance --passes -Xbatch --run {CASES}"));
    assert_has(
        &output,
        &[
            "Cases$Point.x() inlined",
            "allocation of Cases$Point removed by the pass \"escape\"",
            "other code could see it. @",
        ],
    );
    assert_has(
        &text(&format!("explain sign -Xbatch -XX:CompileCommand=exclude,Cases::main --run {CASES}")),
        &["a guard failed at @1 of Cases.sign(int) (new branch taken)"],
    );
    let output = text(&format!("explain {CASES} divide"));
    assert_has(&output, &["division check kept as a branch: nothing proves that the divisor is not zero"]);
    assert_has(&text(&format!("explain 'add(JJ)' --run {CASES}")), &["as it never ran", "the second half of a long"]);
}

#[test]
fn without_passes_nothing_is_folded_and_the_code_is_that_of_the_direct_jit() {
    let stage = |options: &str, part: &str| {
        let report = json(&format!("explain {options} {LOOPS} constants"));
        pane(&report, part).iter().map(|line| plain(&line["text"]) + "\n").collect::<String>()
    };
    assert_has(&stage("--no-passes", "graph"), &["add 6, 1", "mul", "branch"]);
    assert_has(&stage("", "graph"), &["x1.00 return 42"]);
    assert_eq!(stage("--no-passes", "machine"), stage("--jit direct", "machine"));

    let size = text(&format!("explain --no-passes --show machine {LOOPS} constants"));
    let size = size.split(" bytes)").next().and_then(|title| title.rsplit('(').next()).unwrap();
    let run = text(&format!("--jit direct -Xcomp -XX:+PrintCompilation --stats {LOOPS}"));
    let compiled = run.lines().find(|line| line.contains("Loops::constants")).unwrap();
    assert_has(compiled, &[&format!(" {size} bytes of code")]);
}
