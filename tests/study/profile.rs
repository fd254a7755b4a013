//! `profile`, on programs whose split is known. They measure out processor time, so load changes no share.
//!
//! These tests also run under an emulator, and with `STACKLIFT_TEST_FLAGS`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::program::Program;
use crate::support::{self, compile, jdks, process};
use crate::{assert_has, items, plain};

/// Options that get the leaves inlined whatever the load, and one that keeps them in the interpreter.
const TIERS: [(&str, &str); 2] = [("-Xbatch -XX:CompileThreshold=20", "inlined"), ("-Xint", "interpreted")];
const STRESS: &str = "-XX:+StressGuards -XX:+VerifyIR -XX:+AssertFacts -XX:+StressGC -XX:+VerifyHeap";

fn command(options: &str, case: &str) -> Command {
    static CLASSES: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
        compile::classes(jdks::newest(), &Program::at(&support::repository().join("tests/study/programs/Shares.java")))
    });
    let (plain, mut command) =
        (process::stacklift(jdks::newest()), process::emulated(env!("CARGO_BIN_EXE_stacklift-study").into()));
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(support::repository());
    let flags = std::env::var("STACKLIFT_TEST_FLAGS").unwrap_or_default();
    command.args(format!("profile --source-path tests/study/programs {flags} {options} -cp").split_whitespace());
    command.arg(&*CLASSES).args(["Shares", case]);
    command
}

fn profile(options: &str, case: &str) -> Value {
    serde_json::from_str(process::run(&mut command(&format!("--json {options}"), case)).success()).unwrap()
}

fn row<'a>(report: &'a Value, name: &str) -> &'a Value {
    items(&report["methods"]).iter().find(|row| row["method"] == name).unwrap_or(&Value::Null)
}

fn amount(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

/// Each amount's share of their sum must be within five points of what is expected.
#[track_caller]
fn assert_shares<const N: usize>(amounts: [f64; N], expected: [f64; N], context: &str) {
    let shares = amounts.map(|amount| 100.0 * amount / amounts.iter().sum::<f64>());
    assert!((0..N).all(|at| (shares[at] - expected[at]).abs() < 5.0), "{context}: {amounts:?} make {shares:?}");
}

/// The amount of the line of a method that has this text: its own, and with its callees.
fn line(method: &Value, text: &str) -> [f64; 2] {
    let found = items(&method["source"]).iter().find(|line| plain(&line["text"]).contains(text)).unwrap();
    [&found["own"], &found["total"]].map(amount)
}

/// The amount of the folded stacks that have all these parts.
fn stacks_with(folded: &str, parts: &[&str]) -> f64 {
    let lines = folded.lines().map(|line| line.split_once(' ').unwrap());
    lines.filter(|line| parts.iter().all(|part| line.0.contains(part))).map(|line| line.1.parse::<f64>().unwrap()).sum()
}

/// The report, and its folded stacks.
fn with_stacks(options: &str, case: &str) -> (Value, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = profile(&format!("--collapsed {} {options}", file.path().display()), case);
    (report, std::fs::read_to_string(file).unwrap())
}

#[test]
fn leaves_without_polls_get_their_share_in_each_tier_and_on_virtual_threads() {
    // With these, five points are five standard deviations.
    const SAMPLES: f64 = 1000.0;
    for (options, tier) in TIERS {
        let (mut own, mut calls, mut in_tier, mut samples) = ([0.0; 2], [0.0; 2], 0.0, 0.0);
        while samples < SAMPLES {
            let report = profile(options, "leaves");
            let in_leaves = amount(&row(&report, "Shares.leaves")["total"]) / amount(&report["total"]);
            assert!(in_leaves > 0.0, "{report}");
            samples += in_leaves * amount(&report["samples"]);
            for (at, name) in ["nineTenths", "oneTenth"].into_iter().enumerate() {
                let leaf = row(&report, &format!("Shares.{name}"));
                own[at] += line(leaf, "for (int i")[0];
                calls[at] += line(row(&report, "Shares.leaves"), name)[1];
                in_tier += amount(&leaf["tiers"][tier]);
            }
            let other = if jdks::newest().feature_version() < 21 { "Thread-0" } else { "[virtual threads]" };
            assert!(["main", other].iter().all(|name| amount(&row(&report, name)["total"]) > 0.0), "{report}");
        }
        assert_shares(own, [90.0, 10.0], options);
        assert_shares(calls, [90.0, 10.0], options);
        assert!(in_tier > 0.8 * (own[0] + own[1]), "{in_tier} of {own:?} were {tier}");
    }
}

#[test]
fn threads_get_their_share_in_java_in_an_intrinsic_and_in_a_native_method() {
    for (options, _) in TIERS {
        let (report, folded) = with_stacks(options, "phases");
        let threads =
            ["a thread with a long name", "sines", "deflate"].map(|name| amount(&row(&report, name)["total"]));
        let work = ["Shares.leaves", "Shares.sines", "Shares.deflate"]
            .map(|method| stacks_with(&folded, &["java.lang.Thread.run;", "Shares.spend;", method]));
        assert_shares(threads, [50.0, 33.3, 16.7], options);
        assert_shares(work, [50.0, 33.3, 16.7], options);
        assert!((threads.iter().sum::<f64>() / 1.8e6 - 1.0).abs() < 0.15, "{threads:?} are not microseconds");
        let native = amount(&row(&report, "java.util.zip.Deflater.deflateBytesBytes")["tiers"]["native"]);
        let intrinsic = amount(&row(&report, "java.lang.Math.sin")["tiers"]["intrinsic"]);
        assert!(native > work[2] / 2.0 && (options == "-Xint" || intrinsic > work[1] / 3.0), "{folded}");
    }
}

#[test]
fn threads_that_are_shorter_than_a_tick_get_their_time() {
    let report = profile("", "brief");
    // Starting and ending take time too, and much of it under an emulator.
    let [brief, long] = ["brief", "long"].map(|name| amount(&row(&report, name)["total"]));
    assert!(brief > 0.8 * long && long > 0.5e6, "{brief} and {long}");
}

#[test]
fn the_collector_and_the_compiler_are_counted() {
    let (report, folded) = with_stacks("-Xcomp", "garbage");
    assert!(stacks_with(&folded, &["Shares.garbage;", "java.lang.Runtime.gc;[collector]"]) > 0.0, "{folded}");
    for tier in ["collector", "compiler"] {
        assert!(
            amount(&report["tiers"][tier]) > 0.0 && report["tiers"][tier] == row(&report, &format!("[{tier}]"))["own"]
        );
    }
}

#[test]
fn allocation_is_shared_out_by_bytes() {
    for (options, _) in TIERS {
        let report = profile(&format!("--alloc {options}"), "allocations");
        let expected = [960.0, 640.0, 448.0];
        let sites = ["smallObjects", "smallArrays", "largeArray"].map(|name| row(&report, &format!("Shares.{name}")));
        let bytes = sites.map(|site| line(site, "kept = new")[0]);
        assert_shares(bytes, expected.map(|bytes| bytes / 20.48), options);
        assert!((bytes.iter().sum::<f64>() / (2048.0 * 20_000.0) - 1.0).abs() < 0.06, "{bytes:?}");
        // Loading the class makes a few other objects on that line.
        assert!((amount(&row(&report, "new Shares$Pair")["total"]) / bytes[0] - 1.0).abs() < 0.01, "{bytes:?}");
    }
    let output = process::run(&mut command("--alloc", "allocations"));
    assert_has(output.success(), &["MB allocated", "kept = new Pair(i, i);", "Classes", "MB int[]"]);
}

#[test]
fn wall_time_counts_threads_that_sleep_are_parked_or_compute() {
    let (_, folded) = with_stacks("--wall", "waits");
    let parts: [&[&str]; 3] = [&["Shares.nap", "[waiting]"], &["Shares.await", "[waiting]"], &["Shares.leaves"]];
    assert_shares(parts.map(|parts| stacks_with(&folded, parts)), [33.3; 3], &folded);
    assert!(!folded.contains("ReferenceHandler"), "{folded}");
}

#[test]
fn a_hot_method_has_its_decisions_and_the_cause_of_each_deoptimisation() {
    let report = profile("-Xbatch -XX:CompileCommand=exclude,Shares::shapes", "shapes");
    let method = row(&report, "Shares.measure");
    let remarks = |method: &Value, list: &str| -> String {
        let statement =
            |number| items(&method["source"]).iter().find(|line| line["line"] == number).map(|it| &it["text"]);
        let described =
            |it: &Value| format!("{} at {}\n", plain(&it["text"]), plain(statement(it["line"].clone()).unwrap_or(it)));
        items(&method[list]).iter().map(described).collect()
    };
    assert_has(
        &remarks(method, "history"),
        &[
            "(new class seen: Shares$Strip), so the code of Shares.measure(Shares$Shape, boolean) was retired at long area =",
            "(new branch taken), so the code of Shares.measure(Shares$Shape, boolean) was retired at if (isScaled)",
        ],
    );
    assert_has(
        &remarks(method, "decisions"),
        &[
            "Shares$Square.area() inlined",
            "allocation of Shares$Pair kept: it is stored in the heap at kept = new Pair",
        ],
    );
    assert_has(&remarks(row(&report, "Shares.count"), "history"), &["Shares$FastCounter", "the code was invalidated"]);
    assert_has(&remarks(row(&report, "Shares.fibonacci"), "decisions"), &["Shares.fibonacci(int) "]);
}

/// In methods this small, many samples fall before the frame is made or after it has gone.
#[test]
fn no_caller_is_lost_at_the_start_or_the_end_of_a_method() {
    let (_, folded) = with_stacks("-Xbatch -XX:CompileCommand=dontinline,Shares::*Call", "calls");
    for stack in ["Shares.calls;Shares.outerCall", "Shares.calls;Shares.outerCall;Shares.innerCall"] {
        let (whole, all) = (stacks_with(&folded, &[stack]), stacks_with(&folded, &[stack.rsplit(';').next().unwrap()]));
        assert!(whole > 0.98 * all, "{folded}");
    }
}

#[test]
fn the_first_run_makes_the_snapshot() {
    let cache = tempfile::tempdir().unwrap();
    let outcome = process::run(command("-Xshare:on", "exit").env("XDG_CACHE_HOME", cache.path()));
    assert_eq!(outcome.exit_code(), Some(7), "{outcome}");
}

#[test]
fn a_deep_stack_keeps_its_newest_frames_and_a_recursion_counts_once() {
    let (report, folded) = with_stacks("", "deep");
    assert!(stacks_with(&folded, &["[older_frames];Shares.deep;", "Shares.leaves;Shares.nineTenths"]) > 0.0);
    assert_eq!(amount(&row(&report, "Shares.deep")["total"]), stacks_with(&folded, &["Shares.deep"]));
}

#[test]
fn every_mode_works_under_the_stress_switches() {
    for (mode, case, hot) in
        [("", "leaves", "nineTenths"), ("--wall", "waits", "nap"), ("--alloc", "garbage", "garbage")]
    {
        let report = profile(&format!("{mode} {STRESS}"), case);
        assert!(amount(&row(&report, &format!("Shares.{hot}"))["total"]) > 0.0, "{report}");
    }
}

#[test]
fn the_profile_comes_however_the_program_ends() {
    let report = ["Hot methods", "Shares.nineTenths", "Shares.java:", "for (int i = 0; i < 900; i++)"];
    for (case, code) in [("exit", 7), ("halt", 8), ("throw", 1)] {
        let outcome = process::run(&mut command("", case));
        assert_eq!(outcome.exit_code(), Some(code), "{outcome}");
        assert_has(&outcome.stdout, &report);
    }
    // A shell ignores the interrupt in its background jobs, so the JDK would not answer it there.
    os::signals::set_disposition(os::constants::SIGINT, os::signals::Disposition::Default).unwrap();
    let mut child = command("", "forever").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "ready"));
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::INT).unwrap();
    assert_has(&lines.collect::<Vec<_>>().join("\n"), &report);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
