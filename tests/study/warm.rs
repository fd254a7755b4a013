//! `bench --warm` and `--method`. No test looks at how long anything took, or at whether it settled.

use std::fs;
use std::process::Command;

use crate::bench::program;
use crate::support::{jdks, process};
use crate::{assert_fails_with, assert_has, folder_of, items, json, plain, run, text};

const BRIEFLY: &str = "--seconds 0.02 --runs 1";

const METHODS: &[u8] = br#"public class Methods {
    static int calls;
    private static double scale(int count, double factor, String text) {
        if (count != 3 || factor != 0.5 || !text.equals("x")) throw new AssertionError();
        return count * factor;
    }
    static long spoils() { return ++calls == 3 && System.getProperty("java.vm.name").contains("Stack") ? 0 : calls; }
    static int add(int a) { return a; }
    static int add(long a) { return 0; }
    int own() { return 0; }
    static class Inner { static Object make() { return new Object(); } }
    public static void main(String[] args) { System.exit(0); }
}"#;

#[test]
fn a_main_is_called_again_with_its_input_and_its_compilations_are_on_its_clock() {
    let body = r#"if (System.in.read() != 'x' || !args[0].equals("fresh")) throw new AssertionError();
        args[0] = "used";
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += i;
        System.out.println(sum);
        System.out.close();"#;
    let (_folder, at) = folder_of(&[("Loop.java", program("Loop", body).as_bytes()), ("input", b"x")]);
    let options = format!("--warm {BRIEFLY} --rows jit,hotspot --stdin DIR/input -Xbatch");
    let report = json(&at(&format!("bench {options} DIR/Loop.java fresh")));
    assert_eq!(items(&report["programs"][0]["results"]).len(), 2);
    for result in items(&report["programs"][0]["results"]) {
        let (curve, details) = (items(&result["measurement"]["warming"]["curve"]), &result["measurement"]["details"]);
        assert!(curve.len() >= 6 && curve[0]["start"] == 0.0 && curve[0]["calls"] == 1, "{result}");
        // The loop makes the first call wait for its code.
        let first = items(&details["timeline"]).iter().find(|event| plain(&event["method"]).starts_with("Loop.main"));
        assert!(first.is_some_and(|event| event["end"].as_f64() <= curve[0]["end"].as_f64()), "{result}");
    }
}

#[test]
fn a_static_method_gets_the_programs_arguments_and_its_later_results_are_compared() {
    let (_folder, at) = folder_of(&[("Methods.java", METHODS)]);
    let bench = |words: &str| at(&format!("bench {BRIEFLY} --no-details --rows jit,hotspot {words}"));
    assert_has(&text(&bench("--method scale DIR/Methods.java 3 0.5 x")), &["Methods.scale 3 0.5 x jit", "were equal"]);
    assert_has(&text(&bench("--method Methods.Inner.make DIR/Methods.java")), &["Inner.make jit", "were equal"]);
    for (words, problem) in [
        (
            "--method spoils DIR/Methods.java",
            "jit: its output differs from the first of hotspot: a result or an output among the first 4 calls",
        ),
        ("--method 'add(long)' DIR/Methods.java one", "the argument one is no long"),
        ("--warm DIR/Methods.java", "hotspot: it calls System.exit"),
    ] {
        let outcome = run(&bench(words));
        assert_eq!(outcome.exit_code(), Some(1), "{outcome}");
        assert_has(&outcome.stdout, &[problem]);
    }
    assert_fails_with(&bench("--method own DIR/Methods.java"), &["no static method own"]);
    assert_fails_with(&bench("DIR/Methods.java"), &["--warm"]);
}

#[test]
fn a_jar_keeps_what_its_manifest_opens_and_a_module_needs_to_open_nothing() {
    let body = r#"if (!Main.class.getModule().isNamed()) String.class.getDeclaredField("value").setAccessible(true);"#;
    let (folder, at) = folder_of(&[
        ("Main.java", format!("package app; {}", program("Main", body)).as_bytes()),
        ("module-info.java", b"module app {}"),
        ("manifest", b"Add-Opens: java.base/java.lang\n"),
    ]);
    fs::create_dir(folder.path().join("out")).unwrap();
    for line in ["javac -d out Main.java module-info.java", "jar -c -f app.jar -e app.Main -m manifest -C out ."] {
        let (tool, words) = line.split_once(' ').unwrap();
        process::run(Command::new(jdks::newest().tool(tool)).args(words.split(' ')).current_dir(&folder)).success();
    }
    for program in ["-jar DIR/app.jar", "-p DIR/app.jar -m app"] {
        let output = text(&at(&format!("bench --warm {BRIEFLY} --no-details --rows jit,hotspot {program}")));
        assert_has(&output, &["All outputs were equal"]);
    }
}
