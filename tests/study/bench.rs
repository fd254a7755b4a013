//! `bench`. No test looks at how long anything took.

use std::fs;
use std::process::Command;

use crate::support::{jdks, process};
use crate::{assert_fails_with, assert_has, folder_of, items, json, plain, run, text};

pub fn program(name: &str, body: &str) -> String {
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
    ["suite", "warm"].iter().for_each(|name| fs::create_dir(folder.path().join(name)).unwrap());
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
    assert_has(&fs::read_to_string(folder.path().join("out.md")).unwrap(), &[r"| First | 2 | \~", "## Own", "| B |"]);
    assert_fails_with(&format!("bench {at} --rows jit"), &["not a plan.tsv"]);
    assert_fails_with(&format!("bench --rows jit,hotspot-repeat {at}/suite/B.java"), &["needs the program in jars"]);
    let alone = json(&format!("bench {at}/suite --only B --size good --runs 1 --no-details --rows jit,hotspot"));
    assert_eq!(items(&alone["means"]).len(), 1);
    let titles = "title\tfolder\tsize\trow\tbaseline\truns\tsection\twarm\n";
    write("warm/A.java", &program("A", ""));
    write("plan.tsv", &format!("{titles}No\tgone\t-\tjit\tjit\t1\ta\t-\nHot\twarm\t-\tjit\thotspot\t1\tb\t0.02"));
    assert_has(&text(&format!("bench {at} --only b")), &["Hot 1 ~", "program speed-up a call HotSpot settled ms"]);
    assert_fails_with(&format!("bench {at} --only c"), &["no section c. It has: a b"]);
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

#[test]
fn a_wrong_row_is_no_baseline_and_a_dropped_one_stays_in_the_summary() {
    let on_stacklift = r#"System.getProperty("java.vm.name").contains("Stacklift")"#;
    let (folder, at) = folder_of(&[
        ("Name.java", program("Name", &format!("System.out.println({on_stacklift});")).as_bytes()),
        ("Fine.java", program("Fine", "").as_bytes()),
    ]);
    let options = "--runs 1 --no-details --rows hotspot,jit";
    let outcome = run(&at(&format!("bench DIR {options} --json --html DIR/page.html")));
    assert_eq!(outcome.exit_code(), Some(1));
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let [right, wrong] = items(&report["programs"][1]["results"]) else { panic!("{report}") };
    assert!(right["measurement"].is_object() && right["measurement"]["speedup"].is_null(), "{right}");
    assert!(wrong["is_wrong"] == true && wrong["measurement"].is_null(), "{wrong}");
    assert_eq!(report["means"][0]["programs"], 1);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert_eq!([r#"<rect class="peer""#, r#"<rect class="method""#].map(|bar| page.matches(bar).count()), [2, 1]);
    assert_has(&page, &[r#"<span class="problem">wrong: its output differs"#]);

    let (_folder, at) = folder_of(&[("Wait.java", program("Wait", "Thread.sleep(Long.MAX_VALUE);").as_bytes())]);
    let output = text(&at(&format!("bench DIR {options} --budget 0.1")));
    assert_has(&output, &["Wait hotspot dropped", "all (0 of 1) hotspot - - Wait dropped", "budget of 100ms"]);
}

#[test]
fn only_classes_with_a_main_method_are_a_suites_programs() {
    let (_folder, at) = folder_of(&[
        ("Helper.java", b"class Helper { static int one() { return 1; } }"),
        ("Base.java", b"abstract class Base { public static void main(String[] args) { Helper.one(); } }"),
        ("Heir.java", b"class Heir extends Base {}"),
        ("Packed.java", format!("package app; {}", program("Packed", "")).as_bytes()),
    ]);
    let report = json(&at("bench DIR --runs 1 --no-details --rows jit"));
    assert_eq!(
        items(&report["programs"]).iter().map(|it| plain(&it["name"])).collect::<Vec<_>>(),
        ["Heir", "app.Packed"]
    );
}

#[test]
fn main_gives_the_options_class_and_first_arguments_and_runs_in_a_copy_of_the_suite() {
    // The Vector API is there only with its option, for javac too.
    let body = r#"var script = java.nio.file.Path.of(args[0]);
        String seen = java.nio.file.Files.readString(script) + System.getProperty("word") + args[1] + args.length;
        if (!seen.equals("abc2") || jdk.incubator.vector.IntVector.SPECIES_128.length() != 4) throw new Error(seen);
        java.nio.file.Files.writeString(script.resolveSibling("written"), seen);"#;
    let table =
        "name\tsmall\tmain\nscript\tc\t--add-modules jdk.incubator.vector -Dword=b Shell data/script\nPlain\t-\t-";
    let (folder, at) = folder_of(&[
        ("Shell.java", program("Shell", body).as_bytes()),
        ("Plain.java", program("Plain", r#"new java.io.FileReader("Cargo.toml").close();"#).as_bytes()),
        ("workloads.tsv", table.as_bytes()),
    ]);
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/script"), "a").unwrap();
    for mode in ["", "--warm --seconds 0.02"] {
        let report = json(&at(&format!("bench DIR --runs 1 --no-details --rows jit,hotspot {mode}")));
        assert_eq!(report["programs"][0]["name"], "script");
        assert_eq!(report["means"][0]["programs"], 2, "{report}");
    }
    assert!(!folder.path().join("data/written").exists());
}

#[test]
fn a_program_gets_its_jars_and_is_dropped_if_one_is_missing() {
    let (folder, at) = folder_of(&[
        ("Tool.java", program("Tool", "").as_bytes()),
        ("User.java", program("User", "Tool.main(args);").as_bytes()),
        ("Needy.java", program("Needy", "absent.Library.call();").as_bytes()),
    ]);
    for (tool, line) in [("javac", "Tool.java"), ("jar", "cf tool.jar Tool.class")] {
        let mut command = Command::new(jdks::newest().tool(tool));
        process::run(command.current_dir(folder.path()).args(line.split(' '))).success();
    }
    let remove = |names: &[&str]| names.iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
    let list = |lines: &str| {
        fs::write(folder.path().join("workloads.tsv"), format!("name\tsmall\tjars\tpackages\n{lines}")).unwrap()
    };
    remove(&["Tool.java", "Tool.class"]);
    list("User\t-\t./tool.jar\t-\nNeedy\t-\t./tool.jar stacklift-absent.jar\tlibabsent-java");
    let bench = at("bench DIR --runs 1 --no-details --rows jit,hotspot");
    let reason = "Needy, jit: /usr/share/java/stacklift-absent.jar is missing; install libabsent-java";
    for mode in ["", "--method main --seconds 0.02"] {
        assert_has(&text(&format!("{bench} {mode}")), &["Needy jit dropped", "all (1 of 2)", reason]);
    }

    // All of a suite's code may be in jars.
    remove(&["User.java", "Needy.java"]);
    list("Tool\t-\t./tool.jar\nGone\t-\tlib/gone.jar");
    assert_has(&text(&bench), &["all (1 of 2)", &at("Gone, hotspot: DIR/lib/gone.jar is missing")]);
}

#[test]
fn each_pass_is_left_out_in_turn_and_the_direct_jit_has_a_row() {
    let body = r#"var options = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
        try (var log = new java.io.FileWriter(args[0], true)) { log.write(options + "\n"); }"#;
    let (folder, at) = folder_of(&[("Options.java", program("Options", body).as_bytes())]);
    let report = json(&at("bench --passes --runs 1 --no-details --markdown DIR/out.md DIR/Options.java DIR/log"));
    let rows: Vec<_> = items(&report["rows"]).iter().map(|facts| plain(&facts["row"])).collect();
    assert_eq!(rows[..3], ["jit-direct", "jit", "without inlining"]);
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log.lines().count(), rows.len());
    for (row, options) in rows.iter().zip(log.lines()).skip(2) {
        assert_eq!(options, format!("[{}]", row.replace("without ", "-XX:DisablePass=")));
    }
    assert!(log.starts_with("[--jit") && log.contains("direct]\n[]\n") && report["baseline"] == "jit", "{log}");
    assert_has(&fs::read_to_string(folder.path().join("out.md")).unwrap(), &["| worth |", "| hoist |"]);
}

#[test]
fn a_bad_output_path_is_refused_before_the_runs_and_trying_one_destroys_nothing() {
    let marks = r#"new java.io.File(args[0]).createNewFile();"#;
    let (folder, at) = folder_of(&[("A.java", program("A", marks).as_bytes())]);
    let bench = |options: &str| at(&format!("bench --rows jit --runs 1 --no-details {options}"));
    for path in ["DIR/missing/out", "DIR", "DIR/A.java/out", "DIR/new/"] {
        for option in ["--html", "--markdown"] {
            assert_fails_with(&bench(&format!("{option} {path} DIR/A.java DIR/ran")), &["cannot write"]);
        }
    }
    assert!(!folder.path().join("ran").exists());

    text(&bench("--html DIR/old.html --markdown DIR/old.md DIR/A.java DIR/ran"));
    std::os::unix::fs::symlink("nowhere", folder.path().join("link")).unwrap();
    let state = || {
        let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let facts =
            |path: &std::path::Path| (fs::read(path).ok(), path.symlink_metadata().unwrap().modified().unwrap());
        paths.map(|path| (path.clone(), facts(&path))).collect::<std::collections::BTreeMap<_, _>>()
    };
    let before = state();
    // These fail after their paths have been tried.
    for files in ["--html DIR/old.html --markdown DIR/old.md", "--html DIR/new --markdown DIR/link"] {
        assert_fails_with(&bench(&format!("{files} --stdin DIR/gone DIR/A.java DIR/ran")), &["cannot read"]);
        assert!(state() == before, "{files}");
    }

    // The program stands for a user who saves notes under the report's name while it is being made.
    let writes = r#"java.nio.file.Files.writeString(java.nio.file.Path.of(args[0], "late.md"), "Mine");"#;
    fs::write(folder.path().join("B.java"), program("B", writes)).unwrap();
    assert_fails_with(&bench("--markdown DIR/late.md DIR/B.java DIR"), &["is left alone"]);
    assert_eq!(fs::read_to_string(folder.path().join("late.md")).unwrap(), "Mine");
}
