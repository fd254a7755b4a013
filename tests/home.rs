//! The folder that `stacklift home` prints, and Stacklift in the place of `java`. Most run on every JDK.

pub mod support;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use vm::Jdk;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks, process, repository};

/// Without the options of `stacklift`, since a command of Stacklift's must be the first word.
fn home_by(stacklift: &Command) -> PathBuf {
    process::run(like(stacklift, stacklift.get_program().as_ref()).arg("home")).success().trim_end().into()
}

/// Another program, with the environment and the folder of `model`.
fn like(model: &Command, program: &Path) -> Command {
    let mut command = process::isolated(program);
    command.envs(model.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(model.get_current_dir().unwrap_or(Path::new(".")));
    command
}

/// A tool of the home, in an environment that names no JDK.
fn tool(jdk: &Jdk, folder: &Folder, line: &str) -> Command {
    let mut words = line.split(' ');
    let stacklift = folder.command_on(jdk, "");
    let mut command = like(&stacklift, &home_by(&stacklift).join("bin").join(words.next().unwrap()));
    command.env("JAVA_HOME", "/nowhere").args(words);
    command
}

/// Runs `Fork`, which prints its VM and release, then those of the `bin/java` under its `java.home`.
fn forks(command: &mut Command) -> String {
    let classes = compile::classes(&jdks::all()[0], &Program::at(&repository().join("tests/system/Fork.java")));
    process::run(command.arg("-cp").arg(classes).arg("Fork")).success().to_owned()
}

fn twice_stacklift(jdk: &Jdk) -> String {
    format!("Stacklift for OpenJDK {}\n", jdk.feature_version()).repeat(2)
}

#[test]
fn a_program_that_starts_java_gets_stacklift_unless_it_is_given_the_real_home() {
    let folder = Folder::new();
    for jdk in jdks::all() {
        assert_eq!(forks(&mut folder.command_on(jdk, "")), twice_stacklift(jdk));
        assert_eq!(forks(&mut tool(jdk, &folder, "java")), twice_stacklift(jdk));
        let home = home_by(&folder.command_on(jdk, ""));
        assert_eq!(forks(folder.command("").env("JAVA_HOME", home)), twice_stacklift(jdk));
        let mixed = forks(folder.command_on(jdk, "").arg(format!("-Djava.home={}", jdk.home().display())));
        assert_eq!(mixed.matches("Stacklift").count(), 1, "{mixed}");
    }
}

#[test]
fn the_version_starts_with_the_jdks_own_line() {
    let folder = Folder::new();
    let first_line = |text: &str| text.lines().next().unwrap().replace("java ", "openjdk ");
    for jdk in jdks::all() {
        for option in ["-version", "--version"] {
            let theirs = process::run(process::isolated(jdk.tool("java")).arg(option));
            let ours = process::run(tool(jdk, &folder, "java").arg(option));
            assert_eq!(ours.stdout.is_empty(), theirs.stdout.is_empty(), "{ours}");
            let [ours, theirs] = [ours, theirs].map(|outcome| outcome.stdout + &outcome.stderr);
            assert_eq!(first_line(&ours), first_line(&theirs));
            assert!(ours.lines().nth(1).unwrap().starts_with("Stacklift"), "{ours}");
        }
    }
}

#[test]
fn under_the_name_java_it_finds_the_real_jdk_and_has_no_commands_of_its_own() {
    let (folder, jdk) = (Folder::new(), &jdks::all()[0]);
    let (stacklift, bin) = (folder.command_on(jdk, ""), folder.path().join("bin"));
    fs::create_dir(&bin).unwrap();
    symlink(stacklift.get_program(), bin.join("java")).unwrap();
    for path in [vec![bin.clone(), jdk.home().join("bin")], vec![home_by(&stacklift).join("bin")]] {
        let java = || {
            let mut java = like(&stacklift, Path::new("java"));
            java.env_remove("JAVA_HOME").env("PATH", std::env::join_paths(&path).unwrap());
            java
        };
        assert_eq!(forks(&mut java()), twice_stacklift(jdk));
        assert!(process::run(java().arg("cache")).stderr.contains("Could not find or load main class cache"));
    }
}

#[test]
fn the_tools_run_on_stacklift() {
    for jdk in jdks::all() {
        let folder = Folder::new();
        let run = |line: &str| process::run(&mut tool(jdk, &folder, line));
        folder.write("Lib.java", "package p; public class Lib { public static int answer() { return 42; } }");
        folder.write("Use.java", "class Use { int answer = p.Lib.answer(); }");
        let javac = run("javac -J--stats -d out Lib.java");
        assert!(javac.success().is_empty() && javac.stderr.contains("peak memory"), "{javac}");
        run("jar -c -f lib.jar -C out .").success();
        run("javac -cp * Use.java").success();
        assert!(run("javap --class-path=* p.Lib").success().contains("public static int answer();"));
        assert_eq!(run("javac Absent.java").exit_code(), Some(2));
        folder.write(
            "script.jsh",
            "System.out.println(System.getProperty(\"java.vm.name\") + p.Lib.answer())\n/exit 3\n",
        );
        let jshell = run("jshell -J-Djava.util.prefs.userRoot=. --class-path lib.jar script.jsh");
        assert!(jshell.stdout == "Stacklift for OpenJDK42\n" && jshell.exit_code() == Some(3), "{jshell}");
    }
}

#[test]
fn any_path_may_hold_the_executable_and_a_damaged_home_is_mended() {
    let (folder, jdk) = (Folder::new(), jdks::newest());
    let copy = folder.path().join("it's stacklift");
    // A copy that this process wrote could still be open in a child that another test is starting.
    process::run(Command::new("cp").arg(folder.command("").get_program()).arg(&copy)).success();
    let stacklift = || {
        let mut command = like(&folder.command(""), &copy);
        command.env("XDG_DATA_HOME", folder.path()).env("XDG_CACHE_HOME", folder.path().join("cache"));
        command
    };
    assert_eq!(forks(&mut stacklift()), twice_stacklift(jdk));
    let home = home_by(&stacklift());
    assert!(home.starts_with(folder.path()));
    process::run(stacklift().args(["cache", "clear"])).success();
    fs::remove_file(home.join("lib")).unwrap();
    assert!(home_by(&stacklift()).join("lib/modules").is_file());
}

#[test]
fn without_a_folder_for_data_the_home_is_a_temporary_one_that_must_be_private() {
    let (folder, jdk) = (Folder::new(), jdks::newest());
    let stacklift = || {
        let mut command = folder.command("");
        command.env("XDG_DATA_HOME", folder.write("a file", "")).env("TMPDIR", folder.path());
        command
    };
    assert_eq!(forks(&mut stacklift()), twice_stacklift(jdk));
    let parent = home_by(&stacklift()).parent().unwrap().to_owned();
    assert_eq!(parent.parent(), Some(folder.path()));
    fs::rename(&parent, folder.path().join("moved")).unwrap();
    symlink("moved", &parent).unwrap();
    let refused = process::run(like(&stacklift(), stacklift().get_program().as_ref()).arg("home"));
    assert!(refused.stderr.contains("is not a folder that only this user can write"), "{refused}");
}
