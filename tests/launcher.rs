//! The `stacklift` command as a user meets it: the ways to name a program, and the messages for mistakes.

pub mod support;

use std::fs;

use support::folder::Folder;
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

const MAIN: &str = "public static void main(String[] args) throws Exception";
const OPEN_STRING: &str = "String.class.getDeclaredField(\"value\").setAccessible(true);";

/// With `app.Echo` as a source in `src/` and as a class in `out/`.
fn folder_with_echo() -> Folder {
    let folder = Folder::new();
    let classes = compile::classes(jdks::newest(), &Program::at(&folder.write("src/app/Echo.java", ECHO)));
    folder.write("out/app/Echo.class", fs::read(classes.join("app/Echo.class")).unwrap());
    folder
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
    let as_java = folder.run("-version").stderr;
    assert!(as_java.starts_with("openjdk version \"") && as_java.contains("Stacklift"), "{as_java}");
    assert_eq!(folder.run("--show-version Missing").stdout, version.stdout);
    assert!(folder.run("-showversion Missing").stderr.starts_with(&as_java));
    assert!(folder.run("cache --help").success().contains("stacklift cache clear"));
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
fn the_jdks_modules_can_be_patched() {
    let folder = Folder::new();
    let void = "package java.lang; public final class Void { \
                public static final Class<?> TYPE = Class.getPrimitiveClass(\"void\"); public static int mark; }";
    folder.write("base/java/lang/Void.java", void);
    folder.write("base/extra/Added.java", "package extra; public class Added {}");
    folder.write(
        "logging/java/util/logging/Filter.java",
        "package java.util.logging; interface Filter { int mark = 1; }",
    );
    folder.write("sql/java/sql/Ref.java", "package java.sql; interface Ref { int mark = 1; }");
    for (name, sources) in [
        ("base", "base/java/lang/Void.java base/extra/Added.java"),
        ("logging", "logging/java/util/logging/Filter.java"),
        ("sql", "sql/java/sql/Ref.java"),
    ] {
        folder.tool(&format!(
            "javac -nowarn -source 17 -target 17 --patch-module java.{name}={name} -d {name} {sources}"
        ));
    }
    folder.tool("jar cf logging.jar -C logging java");
    let report = "for (String name : args) try { Class<?> found = Class.forName(name); \
                  System.out.print(found.getModule().getName() + \":\" + found.getFields().length + \" \"); \
                  } catch (ClassNotFoundException error) { System.out.print(\"none \"); }";
    let source = folder.write("Report.java", format!("public class Report {{ {MAIN} {{ {report} }} }}"));
    for jdk in jdks::all() {
        let classes = compile::classes(jdk, &Program::at(&source));
        let run = |patches: &str| {
            let names = ["Report", "java.lang.Void", "extra.Added", "java.util.logging.Filter", "java.sql.Ref"];
            process::run(folder.command_on(jdk, patches).arg("-cp").arg(&classes).args(names))
        };
        assert_eq!(run("").success(), "java.base:1 none java.logging:0 java.sql:0 ");
        let others = "--patch-module java.logging=absent:logging.jar --patch-module=java.sql=sql";
        assert_eq!(run(others).success(), "java.base:1 none java.logging:1 java.sql:1 ");
        assert_eq!(
            run("--patch-module java.base=base").success(),
            "java.base:2 java.base:0 java.logging:0 java.sql:0 "
        );
    }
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
    let folder = folder_with_echo();
    let class = fs::read(folder.path().join("out/app/Echo.class")).unwrap();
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
    let folder = folder_with_echo();
    fs::create_dir(folder.path().join("lib")).unwrap();
    folder.tool("jar -c -f lib/echo.jar -e app.Echo -C out .");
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

#[test]
fn a_manifest_sets_the_class_path_the_releases_and_what_is_open() {
    let folder = Folder::new();
    let edition = |name| format!("public class Edition {{ static String name() {{ return \"{name}\"; }} }}");
    folder.write("old/Edition.java", edition("old"));
    folder.write("new/Edition.java", edition("new"));
    folder.write(
        "app/Main.java",
        format!("public class Main {{ {MAIN} {{ {OPEN_STRING} System.out.print(Edition.name()); }} }}"),
    );
    folder.write("manifest", "Main-Class: Main\nClass-Path: my%20libs/édition.jar\nAdd-Opens: java.base/java.lang\n");
    folder.tool("javac --release 17 old/Edition.java app/Main.java");
    folder.tool("javac --release 17 new/Edition.java");
    folder.tool("jar -c -f edition.jar -C old Edition.class --release 17 -C new Edition.class");
    folder.tool("jar -c -f app.jar -m manifest -C app Main.class");
    folder.write("my libs/édition.jar", fs::read(folder.path().join("edition.jar")).unwrap());
    for jdk in jdks::all() {
        assert_eq!(process::run(&mut folder.command_on(jdk, "-jar app.jar")).success(), "new");
        let single_release = "-Djdk.util.jar.enableMultiRelease=false -jar app.jar";
        assert_eq!(process::run(&mut folder.command_on(jdk, single_release)).success(), "old");
    }
}

#[test]
fn modules_are_resolved_opened_and_exported_as_asked() {
    let folder = Folder::new();
    folder.write("src/lib/module-info.java", "module lib { provides Runnable with lib.Job; }");
    let job = "package lib; public class Job implements Runnable { public void run() { System.out.print(\"ran\"); } }";
    folder.write("src/lib/lib/Job.java", job);
    folder.write("src/app/module-info.java", "module app { requires lib; uses Runnable; }");
    let body = "java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); new lib.Job().run();";
    folder.write(
        "src/app/app/Main.java",
        format!("package app; public class Main {{ {MAIN} {{ {OPEN_STRING} {body} }} }}"),
    );
    folder.tool("javac --release 17 --add-exports lib/lib=app -d mods --module-source-path src -m app,lib");
    for jdk in jdks::all() {
        let run = |options| process::run(&mut folder.command_on(jdk, &format!("{options} -p mods -m app/app.Main")));
        assert_eq!(run("--add-opens java.base/java.lang=app --add-exports lib/lib=app").success(), "ranran");
        assert_fails_with(run(""), "module java.base does not \"opens java.lang\" to module app");
        let unexported = run("--add-opens=java.base/java.lang=app");
        assert!(unexported.stderr.contains("module lib does not export lib to module app"), "{unexported}");
        let missing = run("--add-modules absent");
        assert!(missing.exit_code() == Some(1) && missing.stdout.contains("Module absent not found"), "{missing}");
    }
}

#[test]
fn a_source_file_uses_its_neighbours_and_the_options() {
    let folder = Folder::new();
    folder.write(
        "Count.java",
        "class Count { static int cores() { return Runtime.getRuntime().availableProcessors(); } }",
    );
    folder.write("Main.java", format!("class Main {{ {MAIN} {{ {OPEN_STRING} System.out.print(Count.cores()); }} }}"));
    for jdk in jdks::all() {
        let line = "-XX:ActiveProcessorCount=7 --add-opens java.base/java.lang=ALL-UNNAMED Main.java";
        assert_eq!(process::run(&mut folder.command_on(jdk, line)).success(), "7");
    }
}

#[test]
fn a_thread_that_the_system_refuses_is_an_error_that_the_program_can_catch() {
    let folder = Folder::new();
    let body = "try { for (int i = 0; i < 5000; i++) new Thread(() -> { for (;;) LockSupport.park(); }).start(); }
        catch (OutOfMemoryError error) { System.out.println(error.getMessage()); }
        System.exit(0);";
    let source = format!("import java.util.concurrent.locks.*; public class Many {{ {MAIN} {{ {body} }} }}");
    let classes = compile::classes(jdks::newest(), &Program::at(&folder.write("Many.java", source)));
    // Without the snapshot, the JDK's image is mapped while there is still room for it.
    let (plain, mut limited) = (folder.command("-Xint -Xmx32m -Xshare:off"), process::isolated("sh"));
    limited.args(["-c", "ulimit -v 6000000; exec \"$@\"", "sh"]).arg(plain.get_program()).args(plain.get_args());
    limited.envs(plain.get_envs().filter_map(|(key, value)| Some((key, value?))));
    let outcome = process::run(limited.arg("-cp").arg(classes).arg("Many"));
    assert!(outcome.success().starts_with("unable to create native thread") && outcome.stderr.is_empty(), "{outcome}");
}

#[test]
fn an_unknown_pass_is_named_beside_the_known_ones() {
    let outcome = folder_with_echo().run("-XX:DisablePass=simplify,magic -cp out app.Echo");
    assert_fails_with(outcome, "`magic`, which is no pass.\nThe passes are: inlining, ");
}

#[test]
fn a_method_that_only_compiled_code_calls_is_compiled_too() {
    let (folder, source) = (Folder::new(), include_str!("java/jit/LateCallees.java"));
    let classes = compile::classes(jdks::newest(), &Program::at(&folder.write("src/LateCallees.java", source)));
    let outcome =
        folder.run(&format!("-Xbatch --no-code-cache -XX:+PrintCompilation -cp {} LateCallees", classes.display()));
    assert!(outcome.success().contains("LateCallees$Last::apply"), "{outcome}");
}
