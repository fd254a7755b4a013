//! `explain`.

use serde_json::Value;

use crate::support::repository;
use crate::{CASES, assert_fails_with, assert_has, items, json, plain, text};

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
    assert_has(&output, &["division check kept as a branch: nothing proves that", "is not zero"]);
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

/// Options with which each method of `Loops` is compiled in the run, and with all passes.
const WARM: &str = "-Xbatch -XX:CompileThreshold=30 -XX:CompileCommand=exclude,Loops::main --run";

/// The places that a variable has for its value from the assignment at this source text.
fn places<'a>(report: &'a Value, name: &str, statement: &str) -> Vec<&'a Value> {
    let variable = items(&report["variables"]).iter().find(|variable| variable["name"] == name).unwrap();
    let offsets = items(&source_line(report, statement)["offsets"]);
    let values = items(&variable["values"]).iter().filter(|value| offsets.contains(&value["offset"]));
    values.flat_map(|value| items(&value["places"])).collect()
}

fn source_line<'a>(report: &'a Value, statement: &str) -> &'a Value {
    pane(report, "source").iter().find(|line| plain(&line["text"]).contains(statement)).unwrap()
}

/// The machine code that is credited to a source line.
fn code_of(report: &Value, statement: &str) -> Vec<String> {
    let offsets = items(&source_line(report, statement)["offsets"]);
    let lines = pane(report, "machine").iter().filter(|line| offsets.contains(&line["offsets"][0]));
    lines.map(|line| plain(&line["text"])).collect()
}

/// `--test steps` checks the values, but only for the processor that it runs on.
#[test]
fn variables_of_different_values_never_share_a_place() {
    for options in ["--target x86_64", "--target aarch64", "--no-passes"] {
        for (method, first, second) in
            [("gcd", ("t", "int t = b"), ("b", "b = a % b")), ("fibonacci", ("a", "a = b"), ("b", "b = next"))]
        {
            let report = json(&format!("explain {options} {LOOPS} {method}"));
            let [first, second] = [first, second].map(|(name, statement)| places(&report, name, statement));
            assert!(!first.is_empty() && !second.is_empty(), "{method} with {options}");
            for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                let is_apart = a["end"].as_u64() <= b["start"].as_u64() || b["end"].as_u64() <= a["start"].as_u64();
                assert!(is_apart || a["place"] != b["place"], "{method} with {options}: {a} and {b}");
            }
        }
    }
}

#[test]
fn each_statement_of_a_vector_loop_is_credited_with_its_own_code() {
    for (target, vector_sum) in [("x86_64", "paddd"), ("aarch64", "add v")] {
        let report = json(&format!("explain sum --target {target} {WARM} {LOOPS}"));
        let has = |statement, text: &str| code_of(&report, statement).iter().any(|line| line.contains(text));
        assert!(has("total += a[i]", vector_sum) && !has("while", vector_sum), "{target}");
        assert!(has("i++", "add") || has("i++", "lea"), "{target}: {:?}", code_of(&report, "i++"));
        assert!(has("int total = 0", "xor") || has("int total = 0", "#0"), "{target}");
    }
    let report = json(&format!("explain {LOOPS} gcd"));
    assert_eq!(source_line(&report, "int t = b")["note"], "needs no code of its own");
}

#[test]
fn a_hot_loop_that_stays_scalar_has_its_reason() {
    let report = json(&format!("explain fibonacci {WARM} {LOOPS}"));
    let decisions: Vec<String> = items(&report["decisions"]).iter().map(|decision| plain(&decision["text"])).collect();
    assert_has(&decisions.join("\n"), &["loop stays scalar: each iteration needs a result of the one before"]);
}

#[test]
fn after_a_run_the_code_is_that_which_was_installed() {
    for (option, number) in [("", 2), ("--compilation 1", 1)] {
        let report = json(&format!("explain recursive {option} -Xbatch --run {LOOPS} 32"));
        let shown = items(&report["history"]).iter().map(|entry| plain(&entry["text"])).find(|it| it.contains("shown"));
        let title = plain(&items(&report["panes"]).iter().find(|pane| pane["part"] == "machine").unwrap()["title"]);
        let size = title.split(['(', ')']).nth(1).unwrap();
        assert_has(&shown.unwrap(), &[&format!("compilation {number} (shown here): {size}")]);
    }
    assert_has(&text(&format!("explain gcd --run {LOOPS}")), &["this code has not run"]);
    assert_fails_with(&format!("explain gcd --compilation 3 --run {LOOPS}"), &["no compilation 3"]);
}

#[test]
fn each_check_that_vanished_and_each_call_has_its_reason() {
    let decisions = |line: String| text(&format!("explain --show decisions {line}"));
    assert_has(
        &decisions(format!("sum {WARM} {LOOPS}")),
        &[
            "bounds check removed by the pass \"predicate\": i stays between 0 and a.length - 1",
            "null check not needed: a has passed the test at @",
            "a is the same in every round",
        ],
    );
    assert_has(
        &decisions(format!("checks {WARM} {LOOPS}")),
        &[
            "division check not needed: it uses the constant 3",
            "null check not needed: table is a new object",
            "k & 63 stays between 0 and 63, and the length of table is 64",
            "nothing proves that k is within a",
            "the same test is made earlier, at @",
            "Math.max(int, int) replaced by a few instructions",
            "Integer.valueOf(int) replaced by a box",
        ],
    );
    for options in ["", "--no-passes"] {
        let report = json(&format!("explain {options} java.util.HashMap.putVal"));
        let needs_one = |line: &&Value| {
            ["invoke", "aaload", "aastore", "checkcast", "getfield"]
                .iter()
                .any(|it| plain(&line["text"]).starts_with(it))
        };
        for line in pane(&report, "bytecode").iter().filter(needs_one) {
            let is_decided =
                items(&report["decisions"]).iter().any(|decision| decision["offset"] == line["offsets"][0]);
            assert!(is_decided, "{line} with {options:?}");
        }
    }
}
