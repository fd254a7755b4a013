//! Hand-written bytecode, in every command.

use crate::support::repository;
use crate::{assert_fails_with, assert_has, folder_of, text};

const SHAPES: &str = "tests/study/programs/Shapes.j";

fn shapes() -> String {
    std::fs::read_to_string(repository().join(SHAPES)).unwrap()
}

#[test]
fn a_file_runs_however_it_was_saved_and_its_stack_traces_have_its_lines() {
    let division = shapes().lines().position(|line| line.trim() == "idiv").unwrap() + 1;
    let windows = format!("\u{feff}{}", shapes().replace('\n', "\r\n"));
    let (_folder, at) = folder_of(&[("saved as.j", windows.as_bytes())]);
    for line in [SHAPES.into(), at("'DIR/saved as.j'")] {
        assert_has(
            &text(&line),
            &["tab here; \"quoted\" éA", &format!("5.0000000071E9 -256.0 600.0 -2.0 {division}.0")],
        );
    }
}

#[test]
fn hotspot_agrees_and_explain_shows_the_text_as_the_source() {
    text(&format!("bench --runs 1 --no-details --rows interpreter,hotspot {SHAPES}"));
    assert_has(&text(&format!("explain {SHAPES} pick --show source,registers")), &["Source (Shapes.j)", "l0=key"]);
}

#[test]
fn a_return_address_is_shown_as_one() {
    assert_has(&text(&format!("inspect {SHAPES} twice")), &["0 jsr 8 [returnAddress]", "swap [null, returnAddress]"]);
    assert_has(
        &text(&format!("trace --method twice {SHAPES}")),
        &["0 jsr 8 [returnAddress(3)]", "swap [null, returnAddress(3)]", "astore_1 [null] l0=-256 l1=returnAddress(6)"],
    );
}

#[test]
fn a_class_beside_the_file_is_assembled_too_and_frames_can_be_declared() {
    let main = ".class Main\n.method public static main([Ljava/lang/String;)V\niconst_5\n\
                invokestatic Helper/exit(I)V\nreturn\n.end method";
    let helper = ".bytecode 61.0\n.class Helper\n.method static exit(I)V\nLoop:\n.stack\nlocals Integer\n.end stack\n\
                  iinc 0 -1\niload_0\nifgt Loop\nreturn\n.end method";
    let (_folder, at) = folder_of(&[("Main.j", main.as_bytes()), ("Helper.j", helper.as_bytes())]);
    assert_eq!(text(&at("DIR/Main.j")), "");
    assert_has(&text(&at("inspect DIR/Main.j Helper")), &["0 [int] [] full"]);
}

#[test]
fn code_that_does_not_verify_is_refused_at_its_line() {
    let wrong = shapes().replacen("    imul", "    fmul", 1);
    let line = wrong.lines().position(|line| line.trim() == "fmul").unwrap() + 1;
    let (_folder, at) = folder_of(&[("Shapes.j", wrong.as_bytes()), ("Typo.j", b".class A\n.supper B\x1b")]);
    for command in ["DIR/Shapes.j", "trace DIR/Shapes.j", "explain DIR/Shapes.j twice", "bench DIR/Shapes.j"] {
        assert_fails_with(&at(command), &[&format!("Shapes.j:{line}: the code does not verify: Bad type")]);
    }
    assert_fails_with(&at("inspect DIR/Typo.j"), &["Typo.j:2: there is no directive `.supper`"]);
}
