//! What `-XX:CompileCommand` does to compiled code. Its syntax has unit tests.

pub mod support;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks, process, repository};

/// What `Commanded` prints. The runs in one folder share their caches.
fn run(folder: &Folder, options: &str) -> String {
    let classes = compile::classes(jdks::newest(), &Program::at(&repository().join("tests/system/Commanded.java")));
    let mut command = folder.command(&format!("-Xbatch -XX:CompileThreshold=200 {options}"));
    process::run(command.arg("-cp").arg(classes).arg("Commanded")).success().to_owned()
}

#[test]
fn an_unused_object_is_made_only_for_a_blackhole_or_a_real_call_whatever_code_is_cached() {
    let folder = Folder::new();
    folder.write("commands", "quiet\nblackhole Commanded.consume\n");
    for (options, bytes) in [
        ("", 0),
        ("-XX:CompileCommandFile=commands", 24),
        ("-XX:CompileCommand=dontinline,Commanded::consume", 24),
        ("-XX:CompileCommand=dontinline,Commanded::consume(I)", 0),
        ("-XX:CompileCommand=exclude,Commanded::round", 24),
    ] {
        let output = run(&folder, options);
        assert!(output.ends_with(&format!("bytes each: {bytes}\n")), "{options}: {output}");
    }
    folder.write("commands", "quiet\n");
    assert_eq!(run(&folder, "-XX:CompileCommandFile=commands"), "bytes each: 0\n");
}

#[test]
fn a_blackhole_is_no_call_and_only_an_empty_method_can_be_one() {
    let output =
        run(&Folder::new(), "-XX:CompileCommand=print,Commanded::round -XX:CompileCommand=blackhole,Commanded::*");
    let last_graph = output.rsplit("\n== ").next().unwrap();
    assert!(last_graph.matches("blackhole").count() == 1 && !last_graph.contains("consume"), "{last_graph}");
    assert!(output.contains("Commanded::small inlined"), "{output}");
}

#[test]
fn inline_and_dontinline_overrule_the_optimizer() {
    let decide = |command: &str| {
        run(&Folder::new(), &format!("-XX:CompileCommand=print,Commanded::round -XX:CompileCommand={command},*::small"))
    };
    assert!(decide("inline").contains("Commanded::small inlined: it is marked so"));
    assert!(decide("dontinline").contains("Commanded::small not inlined: it is marked so"));
}

#[test]
fn compileonly_leaves_the_other_methods_to_the_interpreter_or_to_inlining() {
    let options = "--no-code-cache -XX:+PrintCompilation -XX:CompileCommand=compileonly,Commanded::repeat";
    let output = run(&Folder::new(), options);
    let compiled: Vec<_> = output.lines().filter(|line| line.contains("::") && !line.contains("excluded")).collect();
    assert!(!compiled.is_empty() && compiled.iter().all(|line| line.contains("Commanded::repeat")), "{output}");
    assert!(output.starts_with("CompileCommand: compileonly Commanded.repeat") && output.ends_with("bytes each: 0\n"));
}
