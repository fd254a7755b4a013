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
fn a_plan_makes_several_comparisons_in_one_run() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("suite")).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("suite/A.java", &program("A", "System.exit(args.length - 1);"));
    write("suite/B.java", &program("B", ""));
    write("suite/workloads.tsv", "name\tgood\nA\tone\nB\n");
    let titles = "\u{feff}title\tfolder\tsize\trow\tbaseline\truns\r\n";
    write("plan.tsv", &format!("{titles}First\tsuite\tgood\tjit\thotspot\t2\r\nOwn\tsuite\tgood\tjit\tinterpreter\t1"));
    let at = folder.path().display();
    let report = json(&format!("bench {at} --markdown {at}/out.md"));
    let facts = |it: &serde_json::Value| format!("{} {} {}", plain(&it["title"]), plain(&it["baseline"]), it["runs"]);
    assert_eq!(items(&report).iter().map(facts).collect::<Vec<_>>(), ["First hotspot 2", "Own interpreter 1"]);
    assert_has(&fs::read_to_string(folder.path().join("out.md")).unwrap(), &["| First | 2 |", "## Own", "| B |"]);
    assert_fails_with(&format!("bench {at} --rows jit"), &["not a plan.tsv"]);
    assert_fails_with(&format!("bench --rows jit,hotspot-repeat {at}/suite/B.java"), &["needs the program in jars"]);
    let alone = json(&format!("bench {at}/suite --only B --size good --runs 1 --no-details --rows jit,hotspot"));
    assert_eq!(items(&alone["means"]).len(), 1);
    write("plan.tsv", &format!("{titles}First\tsuite\tgood\tjti\thotspot\t2"));
    assert_fails_with(&format!("bench {at}"), &["no row by `jti`"]);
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
