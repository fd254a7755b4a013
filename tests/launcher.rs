//! The `stacklift` command as a user meets it: the ways to name a program, and the messages for mistakes.

pub mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use support::process::{self, Outcome};
use support::program::Program;
use support::{compile, jdks};

const ECHO: &str = r#"package app;
public class Echo {
    public static void main(String[] args) {
        System.out.println(System.getProperty("who") + " " + String.join("|", args));
        System.exit(args.length);
    }
}"#;

/// A working folder, with a space and an accent in its name.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::with_prefix("my café").unwrap())
    }

    /// With `app.Echo` as a source in `src/` and as a class in `out/`.
    fn with_echo() -> Folder {
        let folder = Folder::new();
        let classes = compile::classes(jdks::newest(), &Program::at(&folder.write("src/app/Echo.java", ECHO)));
        folder.write("out/app/Echo.class", fs::read(classes.join("app/Echo.class")).unwrap());
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().join(name);
        vm::cache_dir::write_atomically(&file, contents.as_ref()).unwrap();
        file
    }

    fn command(&self, line: &str) -> Command {
        let mut command = process::stacklift(jdks::newest());
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) -> Outcome {
        process::run(&mut self.command(line))
    }
}

#[track_caller]
fn assert_fails_with(outcome: Outcome, message: &str) {
    assert!(outcome.exit_code() == Some(1) && outcome.stdout.is_empty(), "{outcome}");
    assert!(outcome.stderr.contains(message) && !outcome.stderr.contains("panicked"), "{outcome}");
}

#[test]
fn help_and_version_go_to_the_streams_that_java_uses() {
    let folder = Folder::new();
    assert!(folder.run("--help").success().contains("-Xmx<size>"));
    assert_fails_with(folder.run(""), "Usage: stacklift");
    let version = folder.run("--version");
    assert!(version.success().contains(jdks::newest().version()));
    assert_eq!(folder.run("-version").stderr, version.stdout);
}

#[test]
fn a_missing_or_unsupported_jdk_is_explained() {
    let folder = Folder::new();
    assert_fails_with(process::run(folder.command("Main").env_remove("JAVA_HOME").env("PATH", "")), "no JDK found");
    assert_fails_with(folder.run("--java-home nowhere Main"), "nowhere is not a JDK");
    folder.write("old/release", "JAVA_VERSION=\"11.0.2\"\n");
    assert_fails_with(folder.run("--java-home old Main"), "version 11.0.2, which is not supported");
}

#[test]
fn a_bad_option_exits_with_1() {
    assert_fails_with(Folder::new().run("--bogus Main"), "unrecognized option --bogus");
}

#[test]
fn compile_errors_name_the_users_files() {
    let folder = Folder::new();
    folder.write("src/lesson.java", "\u{FEFF}public class Main {\r\n  int x = \"\";\r\n  Other other;\r\n}");
    folder.write("src/Other.java", "\u{FEFF}class Other { int y = \"\"; }");
    let outcome = folder.run("src/lesson.java");
    assert!(outcome.stderr.starts_with("src/lesson.java:2: error: incompatible types"), "{outcome}");
    assert_fails_with(outcome, "/src/Other.java:1: error: incompatible types");
    assert_fails_with(folder.run("Absent.java"), "cannot read Absent.java");
}

#[test]
fn a_class_file_that_cannot_run_is_explained() {
    let folder = Folder::with_echo();
    let class = fs::read(folder.0.path().join("out/app/Echo.class")).unwrap();
    folder.write("Echo.class", &class);
    assert_fails_with(folder.run("Echo.class"), "its path must end in app/Echo.class");
    folder.write("Short.class", &class[..40]);
    assert_fails_with(folder.run("Short.class"), "cannot run Short.class");
}

#[test]
fn the_vm_reports_a_missing_class_or_main_method() {
    let folder = Folder::new();
    assert_fails_with(folder.run("Absent"), "Could not find or load main class Absent");
    folder.write("Idle.java", "class Idle {}");
    assert_fails_with(folder.run("Idle.java"), "Main method not found in class Idle");
}

#[test]
fn the_vm_runs_a_program_however_it_is_named() {
    let folder = Folder::with_echo();
    fs::create_dir(folder.0.path().join("lib")).unwrap();
    let mut jar = process::isolated(jdks::newest().tool("jar"));
    process::run(jar.current_dir(&folder.0).args("-c -f lib/echo.jar -e app.Echo -C out .".split(' '))).success();
    folder.write("options", "\u{FEFF}# saved on Windows\r\n-cp \"out\"\r\napp.Echo\r\n");
    folder.write("script", format!("#!/usr/bin/env -S stacklift --source 17\n{ECHO}"));
    for program in [
        "-cp out app.Echo",
        "-server -XX:+UseG1GC -cp lib/* app/Echo",
        "out/app/Echo.class",
        "-jar lib/echo.jar",
        "-p lib -m echo/app.Echo",
        "src/app/Echo.java",
        "--source 17 script",
        "@options",
    ] {
        let outcome = folder.run(&format!("-Dwho=Zoë {program} é -cp"));
        assert!(outcome.stdout == "Zoë é|-cp\n" && outcome.exit_code() == Some(2), "{program}: {outcome}");
    }
    let from_environment = [("CLASSPATH", "out"), ("JAVA_TOOL_OPTIONS", "-Dwho='Ada L'")];
    assert_eq!(process::run(folder.command("app.Echo").envs(from_environment)).success(), "Ada L \n");
}
