//! `bench`. No test looks at how long anything took.

use std::fs;

use crate::{assert_fails_with, assert_has, items, json, plain, run};

fn program(name: &str, body: &str) -> String {
    format!("public class {name} {{ public static void main(String[] args) throws Exception {{ {body} }} }}")
}

#[test]
fn a_suite_is_measured_in_each_row_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    // Both fail unless they get their arguments and their input.
    write(
        "Loop.java",
        &program(
            "Loop",
            "long sum = 0; for (int i = Integer.parseInt(args[0]); i > 0; i--) sum += i; System.out.println(sum);",
        ),
    );
    write("Read.java", &program("Read", "System.exit(System.in.read() - 'x' + args.length);"));
    write("workloads.tsv", "name\tgroup\tsmall\tlarge\nLoop\tone\tno\t100000\nRead\ttwo\tno\t-\n");
    write("input", "x");
    let at = folder.path().display();
    let options = format!("--size large --runs 2 --stdin {at}/input --markdown {at}/out.md -Xbatch");
    let report = json(&format!("bench {at} --rows interpreter,jit,jit-repeat,hotspot {options}"));
    let results: Vec<_> = items(&report["programs"]).iter().flat_map(|program| items(&program["results"])).collect();
    assert_eq!(results.len(), 8);
    for result in &results {
        let measured = &result["measurement"];
        assert!(result["problem"].is_null() && items(&measured["samples"]).len() == 2, "{result}");
        assert!(
            measured["peak_bytes"].as_f64() > Some(1e6) && measured["details"]["gc_seconds"].is_number(),
            "{result}"
        );
    }
    let compiles_main = |row: usize| {
        items(&results[row]["measurement"]["details"]["timeline"])
            .iter()
            .any(|event| plain(&event["method"]).starts_with("Loop.main"))
    };
    assert_eq!([compiles_main(0), compiles_main(1)], [false, true]);
    assert!(items(&results[2]["measurement"]["details"]["timeline"]).iter().any(|event| event["outcome"] == "reused"));
    assert!(items(&results[1]["measurement"]["details"]["timeline"]).iter().all(|event| event["outcome"] != "reused"));
    assert_eq!(items(&report["means"]).len(), 9);
    assert_has(
        &fs::read_to_string(folder.path().join("out.md")).unwrap(),
        &["| Loop 100000 | interpreter |", "| all (2 of 2) | jit |"],
    );
    assert_fails_with(&format!("bench {at} --size huge"), &["no column huge"]);
    assert_fails_with(&format!("bench {at} --only Lop"), &["It has: Loop Read"]);
}

#[test]
fn a_different_output_a_failure_and_an_endless_run_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |name: &str, body: &str, options: &str| {
        let file = folder.path().join(format!("{name}.java"));
        fs::write(&file, program(name, body)).unwrap();
        let outcome = run(&format!("bench --runs 1 --no-details --rows jit,hotspot {options} {}", file.display()));
        (outcome.exit_code(), outcome.stdout)
    };
    let (code, output) = bench("Name", "System.out.println(System.getProperty(\"java.vm.name\"));", "");
    assert_eq!(code, Some(1));
    assert_has(&output, &["Name, jit: its output differs from the first of hotspot: line 1 is"]);
    let (code, output) = bench("Fail", "throw new Error(\"no\");", "");
    assert_eq!(code, Some(1));
    assert_has(&output, &["failed with exit status: 1", "java.lang.Error: no"]);
    let (code, output) = bench("Wait", "Thread.sleep(Long.MAX_VALUE);", "--budget 0.2");
    assert_eq!(code, Some(0));
    assert_has(&output, &["Wait, hotspot: a run took more than the budget of 200ms"]);
}
