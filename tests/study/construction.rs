//! `explain`'s construction, its charts and its glossary.

use std::collections::HashMap;

use serde_json::Value;

use crate::{CASES, assert_has, items, json, plain, text};

const PATHS: &str = "tests/study/programs/Paths.java";

/// The values that a line of the graph defines.
fn defined(line: &str) -> impl Iterator<Item = String> {
    let left = line.split_once(" = ").map_or(if line.starts_with('b') { line } else { "" }, |(left, _)| left);
    left.split('%')
        .skip(1)
        .map(|rest| format!("%{}", rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap()))
}

/// Follows a real run through the steps. A value gets its number where it is made, and must then be the interpreter's
/// number in every slot and stack entry that is said to hold it.
#[test]
fn each_value_is_the_same_wherever_it_is_said_to_be_in_a_real_run() {
    for method in ["gcd", "choose", "recover"] {
        let construction = &json(&format!("explain --no-passes {PATHS} {method}"))["construction"];
        let (mut slots, mut steps) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (index, step) in items(&construction["steps"]).iter().enumerate() {
            slots.extend(items(&step["slots"]).iter().map(|slot| (slot["slot"].as_u64(), slot)));
            let made = items(&construction["graph"]).iter().filter(|line| line["step"] == index);
            let made = Vec::from_iter(made.flat_map(|line| defined(line["text"].as_str().unwrap())));
            steps.entry(step["offset"].as_u64()).or_default().push((step, slots.clone(), made));
        }
        let (mut numbers, mut compared) = (HashMap::new(), 0);
        let trace = json(&format!("trace --method {method} {PATHS}"));
        let events = items(&trace["events"]);
        for pair in events.windows(2).filter(|pair| pair[0]["kind"] == "step") {
            let (event, here) = (&pair[0], &steps[&pair[0]["offset"].as_u64()]);
            here.iter().flat_map(|step| &step.2).for_each(|value| _ = numbers.remove(value));
            // The trace shows a call, a return or a throw with its operands. A jump may have a step for each path.
            let own = Vec::from_iter(here.iter().filter(|step| step.0["kind"] == "bytecode"));
            if pair[1]["kind"] != "step" || own.len() > 1 && plain(&event["text"]).starts_with("goto") {
                continue;
            }
            let [(step, slots, _)] = own[..] else { panic!("{event} has {} steps", own.len()) };
            assert_eq!(items(&step["stack"]).len(), items(&event["stack"]).len(), "{step} against {event}");
            let live = slots.values().filter(|slot| slot["is_live"] == true).filter_map(|&slot| {
                let local = items(&event["locals"]).iter().find(|local| local["slot"] == slot["slot"]);
                // A slot may be live on only one way of a branch.
                assert!(local.is_some() || plain(&step["text"]).starts_with("if"), "{step} against {event}");
                Some((slot, local?))
            });
            for (said, real) in items(&step["stack"]).iter().zip(items(&event["stack"])).chain(live) {
                let (said, real) = (plain(&said["value"]), plain(&real["value"]));
                if !said.starts_with("the comparison") {
                    let known = if said.starts_with('%') { numbers.entry(said).or_insert(real.clone()) } else { &said };
                    assert_eq!(*known, real, "{method}: {step} against {event}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 50, "{method}: {compared}");
    }
}

#[test]
fn each_parameter_has_its_reason() {
    assert_has(
        &text(&format!("explain {PATHS} gcd --show construction")),
        &["for l0 a: the loop assigns it, and its old value may be read. It starts as %0.", "In the next round"],
    );
    for subject in [format!("{PATHS} choose"), format!("{PATHS} recover"), "java.util.HashMap.putVal".into()] {
        let construction = &json(&format!("explain --no-passes {subject}"))["construction"];
        let headers = items(&construction["graph"]).iter().skip(1).filter(|line| plain(&line["text"]).starts_with('b'));
        for header in headers {
            let reasons = construction["steps"][header["step"].as_u64().unwrap() as usize]["reasons"].to_string();
            defined(&plain(&header["text"]))
                .for_each(|value| assert_has(&reasons, &[&format!("New parameter {value} ")]));
        }
    }
}

#[test]
fn every_operation_that_is_shown_is_explained() {
    let subjects = [
        format!("{PATHS} choose"),
        format!("{PATHS} recover"),
        format!("distance --run {CASES}"),
        "sum --run docs/tutorial/Sum.java 5000".into(),
        "java.util.concurrent.ConcurrentHashMap.putVal".into(),
        "java.lang.StrictMath.floorOrCeil".into(),
    ];
    for subject in subjects {
        let report = json(&format!("explain {subject}"));
        let has_words = |pane: &&Value| ["registers", "graph", "cranelift"].contains(&&*plain(&pane["part"]));
        let lines = items(&report["panes"]).iter().filter(has_words).flat_map(|pane| items(&pane["lines"]));
        for line in lines.chain(items(&report["construction"]["graph"])) {
            let text = plain(&line["text"]);
            let action = text.split(" ;").next().unwrap().split_once(" = ").map_or(text.trim(), |(_, action)| action);
            let operation = action.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            let explains = |index: &Value| {
                let word = plain(&report["glossary"][index.as_u64().unwrap() as usize]["word"]);
                let is_numbered = word.strip_suffix("<n>") == Some(operation.trim_end_matches(char::is_numeric));
                word == operation
                    || is_numbered
                    || word.starts_with('`') && operation.contains(word.trim_matches(['`', ' ']))
            };
            let is_plain = !operation.starts_with(char::is_alphabetic) || operation == "null";
            assert!(is_plain || items(&line["words"]).iter().any(explains), "glossary.txt lacks `{operation}`: {text}");
        }
    }
}

#[test]
fn a_slot_is_live_from_its_store_to_its_last_load() {
    let report = json(&format!("explain {PATHS} gcd"));
    let chart = items(&report["panes"]).iter().find(|pane| pane["part"] == "liveness").unwrap();
    let rows = Vec::from_iter(items(&chart["lines"]).iter().map(|line| plain(&line["text"])));
    let column = rows[0].find("l2").unwrap();
    let cells = rows[1..].iter().map(|row| row.chars().nth(column).unwrap_or(' '));
    assert_eq!(String::from_iter(cells), " t│┴  ", "{rows:#?}");
}

#[test]
fn a_call_is_one_step_whether_or_not_it_is_inlined() {
    for options in ["", "--no-passes"] {
        let report = json(&format!("explain {options} {CASES} distance"));
        let steps = items(&report["construction"]["steps"]);
        let call = steps.iter().rfind(|step| plain(&step["text"]).starts_with("invokevirtual")).unwrap();
        assert!(items(&call["stack"]).len() == 2 && items(&call["reasons"]).is_empty(), "{call}");
    }
}

#[test]
fn no_value_is_shown_before_the_step_that_makes_it() {
    for method in ["java.lang.String.hashCode", "java.util.Hashtable.put", "java.util.TreeMap.fixAfterDeletion"] {
        let construction = &json(&format!("explain {method}"))["construction"];
        let mut made = Vec::new();
        for (index, step) in items(&construction["steps"]).iter().enumerate() {
            let lines = items(&construction["graph"]).iter().filter(|line| line["step"] == index);
            made.extend(lines.flat_map(|line| defined(line["text"].as_str().unwrap())));
            let shown = items(&step["stack"]).iter().chain(items(&step["slots"])).map(|held| plain(&held["value"]));
            for value in shown.filter(|value| value.starts_with('%') || value == "nothing") {
                assert!(made.contains(&value), "{value} in {method}: {step}");
            }
        }
    }
}
