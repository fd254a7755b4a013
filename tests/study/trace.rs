//! `trace`.

use crate::support::{jdks, process};
use crate::{CASES, assert_fails_with, assert_has, folder_of, items, json, plain, run, text};

#[test]
fn operands_are_pushed_added_and_stored() {
    let output = text(&format!("trace --method main --method 'add(int, int)' --limit 12 {CASES}"));
    assert_has(
        &output,
        &[
            "bipush 98 [PrintStream#2, 100, 98]",
            "resolves to method int Cases.add(int, int) push Cases.add(int, int) [] a=100 b=98",
            "its l0..l1 overlap the caller's s1..s2; returns to Cases.main(String[]) at 10",
            "0 iload_0 [100] 1 iload_1 [100, 98] 2 iadd [198] 3 istore_2 [] a=100 b=98 c=198",
            "pop Cases.add(int, int) returns 198 [PrintStream#2, 198]",
            "Stopped after 12 bytecodes, and the program runs on",
            "198 -1 17",
        ],
    );
}

#[test]
fn an_exception_pops_a_synchronized_frame_and_is_caught() {
    let expected = "pop Cases.divide(int, int) throws ArithmeticException#1";
    for methods in ["--method recover --method divide", "--method recover"] {
        let output = text(&format!("trace {methods} {CASES}"));
        assert_has(&output, &[expected, "ArithmeticException#1 is caught at 6 [ArithmeticException#1]", "returns -1"]);
    }
}

#[test]
fn a_virtual_call_names_the_declared_method_and_the_selected_one() {
    let output = text("trace tests/java/lang/OverloadsAndOverrides.java").replace("OverloadsAndOverrides$", "");
    assert_has(&output, &["declared Animal.meet(Animal); the receiver's class Dog selects Dog.meet(Animal)"]);
    assert_has(&output, &["declared Animal.meet(Dog); the receiver's class Animal selects Animal.meet(Dog)"]);
}

#[test]
fn a_left_over_array_is_kept_until_its_slot_is_reused_and_the_tracer_keeps_nothing() {
    let output = text(&format!("trace --method leftOver -verbose:gc {CASES}"));
    assert_has(&output, &["l0=byte[67108864]#1", "later=0"]);
    let full = output.lines().filter(|line| line.contains("System.gc()") && line.contains("->"));
    let kilobytes: Vec<u32> =
        full.map(|line| line.split("->").nth(1).unwrap().split('K').next().unwrap().parse().unwrap()).collect();
    assert!(matches!(kilobytes[..], [kept, freed] if kept >= 64 << 10 && freed < 64 << 10), "{output}");
}

#[test]
fn values_stay_right_while_objects_move() {
    let trace = |flags| json(&format!("trace {flags} --method main tests/java/lang/SlotReuse.java"))["events"].clone();
    let events = trace("");
    assert!(
        items(&events).iter().flat_map(|event| items(&event["locals"])).any(|local| local["value"] == "\"second1\"")
    );
    assert_eq!(events, trace("-XX:+StressGC"));
}

#[test]
fn a_method_of_the_jdk_is_traced_and_the_exit_code_is_the_programs() {
    let report = json("trace --method java.util.HashMap.putVal --limit 300 benches/workloads/WordFrequency.java 20");
    assert!(plain(&report["frames"][0]["method"]).starts_with("HashMap.putVal("));
    assert_eq!(items(&report["events"]).iter().filter(|event| event["kind"] == "step").count(), 300);
    assert_eq!(run(&format!("trace --method recover {CASES} a --limit c")).exit_code(), Some(3));
}

#[test]
fn a_jar_is_traced_and_inspected() {
    // The manifest breaks so long a line.
    let main = "Main".repeat(20);
    let source = format!("class {main} {{ public static void main(String[] a) {{ int x = 7; }} }} class Other {{}}");
    let (_folder, at) = folder_of(&[("Main.java", source.as_bytes())]);
    let pack = format!("jar cfe DIR/app.jar {main} -C DIR/out .");
    for line in ["javac -d DIR/out DIR/Main.java", &pack, "jar cf DIR/lib.jar -C DIR/out Other.class"].map(&at) {
        let (tool, words) = line.split_once(' ').unwrap();
        process::run(process::isolated(jdks::newest().tool(tool)).args(words.split(' '))).success();
    }
    assert_has(&text(&at("trace -jar DIR/app.jar")), &["0 bipush 7 [7]"]);
    assert_has(&text(&at("inspect DIR/app.jar")), &[&format!("class {main}"), "class Other"]);
    assert_has(&text(&at("inspect DIR/app.jar main")), &["bipush 7 [int]"]);
    assert_has(&text(&at("inspect DIR/lib.jar")), &["class Other"]);
    assert_fails_with(&at("trace -jar DIR/lib.jar"), &["names no Main-Class"]);
}

#[test]
fn an_option_after_the_program_gets_a_note() {
    let outcome = run(&format!("explain sign --run {CASES} --html sign.html"));
    assert_has(&outcome.stderr, &["--html follows the program", "put it before --run"]);
}
