//! Native code that goes wrong, where HotSpot has no answer to compare with. `tests/java/native` has the rest.

pub mod support;

use vm::Jdk;

use support::process::{self, Outcome};
use support::program::Program;
use support::{compile, jdks, repository};

const CALLER: &str = "\tat Trouble.act(Native Method)\n\tat Trouble.call(Trouble.java:6)\n";

fn trouble(jdk: &Jdk, options: &[&str], arguments: &str) -> Outcome {
    let program = Program::at(&repository().join("tests/native/Trouble.java"));
    let (mut command, classes) = (process::stacklift(jdk), compile::classes(&jdks::all()[0], &program));
    process::run(program.launch(command.env("DISPLAY", ":99").args(options), &classes).args(arguments.split(' ')))
}

#[track_caller]
fn assert_aborts(outcome: &Outcome, parts: &[&str]) {
    assert!(outcome.ending.contains("SIGABRT") && parts.iter().all(|part| outcome.stderr.contains(part)), "{outcome}");
}

#[test]
fn a_crash_names_the_java_method_that_has_called_the_code() {
    let jdk = jdks::newest();
    for mode in ["-Xint", "-Xcomp"] {
        let parts = ["SIGSEGV on the address 0x10, at ", "libTrouble.so+0x", ", in Java_Trouble_act\n", CALLER];
        assert_aborts(&trouble(jdk, &[mode], "write"), &parts);
    }
    assert_aborts(&trouble(jdk, &[], "abort"), &["SIGABRT", CALLER]);
    assert_aborts(&trouble(jdk, &[], "fatal"), &["FATAL ERROR in native method: it is hopeless\n", CALLER]);
    assert_aborts(&trouble(jdk, &[], "thread"), &["SIGSEGV on the address 0x10", "libTrouble.so"]);
}

#[test]
fn native_code_cannot_overflow_its_stack_unnoticed() {
    let jdk = jdks::newest();
    for arguments in ["recurse"].into_iter().chain((jdk.feature_version() >= 21).then_some("recurse virtually")) {
        assert_aborts(&trouble(jdk, &[], arguments), &["native code has crashed", CALLER]);
    }
}

#[test]
fn a_misuse_of_jni_throws() {
    for (how, exception) in [("null", "NullPointerException"), ("mistake", "something other than an array")] {
        let outcome = trouble(jdks::newest(), &[], how);
        assert!(outcome.exit_code() == Some(1) && outcome.stderr.contains(exception), "{outcome}");
    }
}

#[test]
fn only_a_thread_without_java_frames_destroys_the_vm_and_hooks_run_once() {
    assert_eq!(trouble(jdks::newest(), &[], "destroy").success(), "-1\nhook\n");
}

#[test]
fn a_window_is_refused_by_name_although_there_is_a_display() {
    for jdk in jdks::all() {
        for (options, class) in
            [(&[][..], "HeadlessException"), (&["-Djava.awt.headless=false"], "UnsatisfiedLinkError")]
        {
            let outcome = trouble(jdk, options, "window");
            assert!(outcome.stderr.contains(&format!("{class}: Stacklift does not support windows")), "{outcome}");
        }
    }
}
