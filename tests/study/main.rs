//! The study tools, as a user meets them.

mod barriers;
mod bench;
mod construction;
mod explain;
mod inspect;
mod jasmin;
mod javap;
mod profile;
#[path = "../support/mod.rs"]
pub mod support;
mod trace;
mod tutorial;
mod warm;

use std::process::Command;

use serde_json::Value;

use support::jdks;
use support::process::{self, Outcome};

const CASES: &str = "tests/study/programs/Cases.java";

/// A tool's name must come first, so `STACKLIFT_TEST_FLAGS` is left out.
fn command() -> Command {
    let (plain, mut command) = (process::stacklift(jdks::newest()), process::isolated(env!("CARGO_BIN_EXE_stacklift")));
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(support::repository());
    command
}

fn run(line: &str) -> Outcome {
    process::run(command().args(shlex::split(line).unwrap()))
}

#[track_caller]
fn text(line: &str) -> String {
    run(line).success().to_owned()
}

#[track_caller]
fn json(line: &str) -> Value {
    serde_json::from_str(&text(&line.replacen(' ', " --json ", 1))).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A value without the quotes of a string.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A new folder with these files, and a function that puts its path in place of `DIR`.
fn folder_of(files: &[(&str, &[u8])]) -> (tempfile::TempDir, impl Fn(&str) -> String + use<>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, contents)| std::fs::write(folder.path().join(name), contents).unwrap());
    let path = folder.path().display().to_string();
    (folder, move |line: &str| line.replace("DIR", &path))
}

/// Compares without regard to how the columns are padded.
#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    let squeezed = output.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(squeezed.contains(part), "no {part:?} in:\n{output}");
    }
}

#[track_caller]
fn assert_fails_with(line: &str, parts: &[&str]) {
    let outcome = run(line);
    assert!(matches!(outcome.exit_code(), Some(1 | 2)) && !outcome.stderr.contains("panicked"), "{outcome}");
    assert_has(&outcome.stderr, parts);
}

#[test]
fn a_wrong_name_lists_the_candidates() {
    for tool in ["inspect CASES NAME", "explain CASES NAME", "trace --method NAME CASES"] {
        let line = |name| tool.replace("CASES", CASES).replace("NAME", name);
        assert_fails_with(&line("Cases.add"), &["overloaded", "Cases.add(II)I Cases.add(JJ)J"]);
        assert_fails_with(&line("recovr"), &["Did you mean: Cases.recover()I"]);
        assert_fails_with(&line("HashMap.get"), &["no class HashMap", "java.util.HashMap"]);
    }
    assert_fails_with("explain java.lang.Object.hashCode", &["has no bytecode"]);
    assert_fails_with("profile", &["name the program"]);
    assert_fails_with("profile --alloc --wall Main", &["--alloc", "cannot be used with", "--wall"]);
    assert_fails_with("trace --limt 5 Main", &["--limit"]);
}

#[test]
fn text_from_the_program_cannot_control_the_terminal() {
    for line in ["inspect CASES", "explain CASES awkward", "trace --method awkward CASES"] {
        let output = text(&line.replace("CASES", CASES));
        assert!(output.contains("</script>") && !output.contains(['\x1b', '\u{202e}']), "{output}");
    }
}

#[test]
fn an_output_option_replaces_only_an_earlier_report_of_its_kind() {
    let folder = support::folder::Folder::new();
    let run = |line: &str| process::run(command().current_dir(folder.path()).args(line.split(' ')));
    let bench = "bench --rows jit --runs 1 --no-details";
    folder.write("A.java", "class A { public static void main(String[] args) {} }");
    folder.write("notes.md", "# Notes\n");
    folder.write("index.html", "<!doctype html><title>Mine</title>");
    folder.write("empty", "");
    std::os::unix::fs::symlink("A.java", folder.path().join("link.html")).unwrap();
    for _ in 0..2 {
        run(&format!("{bench} --html page.html --markdown tables.md A.java")).success();
    }
    let tables = std::fs::read_to_string(folder.path().join("tables.md")).unwrap();
    folder.write("edited.md", tables.replacen("- ", "- On my laptop: ", 1));
    folder.write("table.md", "## Mine\n\n| a | b |\n| --- | --: |\n| x | 1 |\n\n- A note.\n");
    folder.write("resaved.md", format!("\u{feff}{}", tables.replace('\n', "\r\n")));
    run(&format!("{bench} --markdown resaved.md A.java")).success();
    run("explain A.java main --html page.html").success();
    for _ in 0..2 {
        run("profile --alloc --collapsed stacks.txt --html page.html A.java").success();
    }
    run("trace --html /dev/null A.java").success();
    for (line, file) in [
        ("explain A.java main --html A.java", "A.java"),
        ("explain A.java main --html=link.html", "link.html"),
        ("trace --html index.html A.java", "index.html"),
        ("trace --html tables.md A.java", "tables.md"),
        ("trace --html page.html A.java ./page.html", "page.html"),
        ("profile --collapsed notes.md A.java", "notes.md"),
        ("profile --html stacks.txt A.java", "stacks.txt"),
        ("bench --markdown notes.md A.java", "notes.md"),
        ("bench --markdown table.md A.java", "table.md"),
        ("bench --markdown edited.md A.java", "edited.md"),
        ("bench --markdown page.html A.java", "page.html"),
        ("bench --stdin empty --markdown empty A.java", "empty"),
        ("bench --html new --markdown new A.java", "new"),
    ] {
        let contents = || std::fs::read(folder.path().join(file)).ok();
        let (before, outcome) = (contents(), run(line));
        assert!(outcome.exit_code() == Some(1) && outcome.stderr.contains(&format!("overwrite {file}")), "{outcome}");
        assert!(contents() == before, "{line}");
    }
}
