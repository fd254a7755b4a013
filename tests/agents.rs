//! `-javaagent` and `-Xbootclasspath/a`, against HotSpot on every JDK.

pub mod support;

use std::fs;

use vm::Jdk;

use support::folder::Folder;
use support::process::{self, Outcome};
use support::{jdks, repository};

/// Has `app/` with `Subject`, `extra/` and `extra.jar` with `Extra`, and `agent.jar` with a manifest of these lines.
fn project(manifest: &str) -> Folder {
    let folder = Folder::new();
    for name in ["Agent.java", "Subject.java", "Extra.java"] {
        folder.write(name, fs::read(repository().join("tests/agents").join(name)).unwrap());
    }
    folder.write("manifest", format!("{manifest}\n"));
    folder.tool("javac -J-XX:TieredStopAtLevel=1 --release 17 -d app Agent.java Subject.java Extra.java");
    fs::create_dir(folder.path().join("extra")).unwrap();
    fs::rename(folder.path().join("app/extra"), folder.path().join("extra/extra")).unwrap();
    folder.tool("jar -c -f agent.jar -m manifest -C app .");
    folder.tool("jar -c -f extra.jar -C extra .");
    fs::remove_file(folder.path().join("app/Agent.class")).unwrap();
    folder
}

/// Compiles early, so that the code cache holds what an earlier run saw.
fn run(folder: &Folder, jdk: &Jdk, line: &str) -> Outcome {
    process::run(&mut folder.command_on(jdk, &format!("-Xbatch {line}")))
}

/// Runs each line on both VMs. Its output must be the same, and must hold the text beside it.
#[track_caller]
fn compare(folder: &Folder, cases: &[(&str, &str)]) {
    for jdk in jdks::all() {
        for (line, text) in cases {
            let theirs = process::run(process::hotspot(jdk).current_dir(folder.path()).args(line.split(' ')));
            assert_eq!(run(folder, jdk, line).success(), theirs.success(), "{line}");
            assert!(theirs.stdout.contains(text), "{line}: {theirs}");
        }
    }
}

const AGENT: &str = "Premain-Class: Agent\nCan-Retransform-Classes: true\nCan-Redefine-Classes: true";

#[test]
fn transformers_change_classes_as_they_load_whatever_is_cached() {
    let two_agents = "-javaagent:agent.jar=Subject$Word:early:later:late -javaagent:agent.jar=Subject$Word:plain:early";
    compare(
        &project(AGENT),
        &[
            ("-cp app Subject words", "plain"),
            ("-javaagent:agent.jar=Subject$Word:plain:other -cp app Subject words", "other"),
            ("-javaagent:agent.jar=java/util/concurrent/Phaser:number:amount -cp app Subject words", "amount of"),
            (&format!("{two_agents} -cp app Subject words"), "\nlater"),
            ("-javaagent:agent.jar=Subject$Word:plain:throw -cp app Subject words", "\nplain"),
            ("-javaagent:agent.jar=Subject$Word:plain:garbage -cp app Subject words", "malformed"),
            ("-javaagent:agent.jar -cp app Subject queries", "premain null"),
            ("-javaagent:agent.jar -cp app Subject append extra.jar", "null"),
        ],
    );
}

#[test]
fn a_jar_may_bring_its_own_agent() {
    let folder = project("Main-Class: Subject\nLauncher-Agent-Class: Agent");
    compare(&folder, &[("-cp agent.jar Subject words", "plain"), ("-jar agent.jar words", "\ninner")]);
}

#[test]
fn the_boot_class_path_takes_folders_and_jars() {
    let folder = project("Premain-Class: Agent\nBoot-Class-Path: absent.jar extr%61.jar");
    folder.write("broken.jar", "not a jar");
    compare(
        &folder,
        &[
            ("-Xbootclasspath/a:extra -cp app Subject extra", "null false package extra\ntrue"),
            ("-Xbootclasspath/a:absent:broken.jar -Xbootclasspath/a:extra.jar -cp app Subject extra", "first 100000"),
            ("-javaagent:agent.jar=extra/Extra:first:again -cp app Subject extra", "again 100000"),
        ],
    );
}

#[test]
fn what_an_agent_cannot_do_is_named() {
    let folder = project(AGENT);
    for jdk in jdks::all() {
        for (options, message) in [
            ("-javaagent:agent.jar", "does not support redefinition"),
            ("-javaagent:agent.jar=fail", "IllegalStateException: the agent gives up"),
            ("-javaagent:absent.jar", "Error opening zip file or JAR manifest missing : absent.jar"),
            ("-javaagent:extra.jar", "Failed to find Premain-Class manifest attribute"),
        ] {
            let outcome = run(&folder, jdk, &format!("{options} -cp app Subject change"));
            assert!(outcome.exit_code() == Some(1) && outcome.stderr.contains(message), "{options}: {outcome}");
            assert_eq!(outcome.stdout.contains("does not support retransformation"), message.contains("redefinition"));
        }
    }
}
