//! Heap dumps, read back by a parser that is not ours.

mod dump;
#[path = "../support/mod.rs"]
pub mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use dump::Dump;
use support::folder::Folder;
use support::process::{self, Outcome};
use support::program::Program;
use support::{compile, jdks};
use vm::Jdk;

fn hoard() -> Program {
    Program::at(&support::repository().join("tests/heap_dump/Hoard.java"))
}

fn run(jdk: &Jdk, folder: &Folder, options: &str, words: &str) -> Outcome {
    let classes = compile::classes(jdk, &hoard());
    process::run(folder.command_on(jdk, options).arg("-cp").arg(classes).arg("Hoard").args(words.split(' ')))
}

/// How the line that has `text` is named in a frame of `method`.
fn frame(method: &str, text: &str) -> String {
    format!("{method}:{}", include_str!("Hoard.java").lines().position(|line| line.contains(text)).unwrap() + 1)
}

#[track_caller]
fn assert_is_hoard(dump: &Dump, call: &str) {
    let counts = ["Link", "Base", "InFrame", "InThread", "Garbage", "Weakly", "Isolating"];
    assert_eq!(counts.map(|name| dump.instances(&format!("Hoard${name}")).len()), [1000, 0, 1, 1, 0, 0, 1]);
    assert_eq!(["[LHoard$Link;", "[[LHoard$Link;"].map(|name| dump.instances(name).len()), [3, 1]);
    let reachable = dump.reachable();
    assert!(dump.nodes.iter().all(|(id, node)| reachable.contains(id) || node.class.is_none()));

    let (links, hoard) = (dump.instances("Hoard$Link"), &dump.nodes[&dump.class("Hoard")]);
    let values = ["wide", "letter", "half", "is"].map(|name| dump.nodes[&links[0]].values[name].as_str());
    assert_eq!(values, ["Long(-2)", "Char(233)", "Double(0.5)", "Boolean(true)"]);
    assert_eq!(hoard.values["small"], "Byte(-3)");
    let head = hoard.references.iter().copied().find(|id| links.contains(id));
    assert_eq!(std::iter::successors(head, |id| dump.nodes[id].references.first().copied()).count(), 1000);
    assert!(dump.int_arrays.iter().any(|ints| ints.len() == 400_000 && ints[399_998..] == [0, 0x0102_0304]));

    // A static field's value is held by its class, and a class that can be unloaded by its loader.
    let plugin = dump.class("Hoard$Plugin");
    assert!(dump.holders(head.unwrap()).is_empty() && dump.holders(plugin).is_empty() && reachable.contains(&plugin));
    assert!(dump.holders(dump.class("Hoard")).contains(&"class"));
    let held = dump.nodes[&plugin].references.iter().find_map(|id| dump.nodes[id].values.get("shorts"));
    assert_eq!(held.unwrap(), "[7, -7]");

    let (act, main) = (frame("act", call), frame("main", "act(args)"));
    assert!(dump.holders(dump.instances("Hoard$InFrame")[0]).contains(&act.as_str()));
    assert!(dump.holders(dump.instances("Hoard$InThread")[0]).iter().any(|holder| holder.starts_with("waitWith:")));
    assert!(dump.stacks.iter().any(|stack| stack.ends_with(&format!("{act} {main}"))), "{:#?}", dump.stacks);
}

#[test]
fn the_bean_dumps_each_live_object_with_its_values_and_its_roots() {
    let compiled = "-Xcomp -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Hoard::* -XX:CompileCommand=dontinline,Hoard::*";
    for (jdk, options) in jdks::all().iter().map(|jdk| (jdk, "")).chain([(jdks::newest(), compiled)]) {
        let folder = Folder::new();
        assert_eq!(run(jdk, &folder, options, "é.hprof").success(), "dumped\n");
        assert_is_hoard(&Dump::read(&folder.path().join("é.hprof")), "else dump(word)");
    }
}

#[test]
fn a_dump_replaces_nothing_follows_no_link_and_is_its_owners_alone() {
    let folder = Folder::new();
    let path = |name: &str| folder.path().join(name);
    folder.write("mine.hprof", "mine");
    std::os::unix::fs::symlink("target", path("link.hprof")).unwrap();
    let output = run(jdks::newest(), &folder, "", "mine.hprof link.hprof gone/a.hprof new.hprof");
    let failure = |why| format!("java.io.IOException: {why}\n");
    assert_eq!(
        output.success(),
        ["File exists", "File exists", "No such file or directory"].map(failure).concat() + "dumped\n"
    );
    assert_eq!(path("new.hprof").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let output =
        run(jdks::newest(), &folder, "-Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=mine.hprof", "fill");
    assert!(output.success().ends_with("Unable to create mine.hprof: File exists\ncaught\n"), "{output}");
    assert!(fs::read(path("mine.hprof")).unwrap() == b"mine" && !path("target").exists());
}

#[test]
fn the_first_full_heap_is_dumped_before_anything_else_is_done_about_it() {
    let folder = Folder::new();
    fs::create_dir(folder.path().join("dumps")).unwrap();
    let options = "-Xmx32m -XX:+HeapDumpOnOutOfMemoryError";
    for (more, start, end) in [
        ("", "java_pid", "secs]\ncaught\ncaught\n"),
        ("-XX:HeapDumpPath=dumps", "dumps/java_pid", "secs]\ncaught\ncaught\n"),
        (
            "-XX:HeapDumpPath=at-%p -XX:+ExitOnOutOfMemoryError",
            "at-",
            "secs]\nTerminating due to java.lang.OutOfMemoryError: Java heap space\n",
        ),
    ] {
        let output = run(jdks::newest(), &folder, &format!("{options} {more}"), "fill fill");
        let rest = output.stdout.strip_prefix("java.lang.OutOfMemoryError: Java heap space\nDumping heap to ");
        let (name, rest) = rest.and_then(|rest| rest.split_once(" ...\n")).unwrap_or_else(|| panic!("{output}"));
        assert!(name.strip_prefix(start).unwrap().trim_end_matches(".hprof").parse::<u32>().is_ok(), "{output}");
        let file = folder.path().join(name);
        let created = format!("Heap dump file created [{} bytes in ", file.metadata().unwrap().len());
        assert!(rest.starts_with(&created) && rest.ends_with(end) && output.stderr.is_empty(), "{output}");
        let dump = Dump::read(&file);
        assert_is_hoard(&dump, "fill();");
        assert!(dump.roots.iter().any(|root| root.1 == frame("fill", "new long[50_000]")));
    }
}

#[test]
fn the_histogram_counts_the_live_objects_of_each_class() {
    let classes = compile::classes(jdks::newest(), &hoard());
    let profile = |words: &str| {
        // A tool's name must come first, so `STACKLIFT_TEST_FLAGS` is left out.
        let mut command = process::isolated(env!("CARGO_BIN_EXE_stacklift"));
        command.envs(process::stacklift(jdks::newest()).get_envs().filter_map(|(name, value)| Some((name, value?))));
        process::run(command.args(["profile", "--heap", "-cp"]).arg(&classes).args(words.split(' ')))
    };
    let outcome = profile("--json Hoard exit");
    assert_eq!(outcome.exit_code(), Some(4), "{outcome}");
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let lines = report["classes"].as_array().unwrap();
    let tally = |name: &str| {
        let line = lines.iter().find(|line| line["class"] == format!("Hoard${name}"))?;
        Some((line["objects"].as_u64()?, line["bytes"].as_u64()?))
    };
    let expected = [Some((1000, 32_000)), Some((3, 72)), Some((1, 8)), Some((1, 8)), None, None];
    assert_eq!(["Link", "Link[]", "InFrame", "InThread", "Garbage", "Weakly"].map(tally), expected);
    assert_eq!(report["bytes"], lines.iter().filter_map(|line| line["bytes"].as_u64()).sum::<u64>());

    let text = profile("Hoard exit").stdout;
    assert!(text.contains("were live after") && text.lines().nth(2).unwrap().ends_with("  byte[]"), "{text}");
}
