//! `inspect`, on the textbook cases and on class files that do not load.

use classfile::{Access, ClassWriter, Kind, Version, opcode};

use crate::{CASES, assert_has, folder_of, text};

#[test]
fn a_double_takes_two_of_five_slots() {
    let output = text("inspect tests/java/lang/FiveSlots.java main");
    assert_has(&output, &["max_stack 2, max_locals 5", "0 args String[]", "2-3 ratio double", "4 now Date"]);
    assert_has(
        &output,
        &["dup [uninitialized(6), uninitialized(6)]", "Date.<init>() [Date] bound at link time (constructor)"],
    );
}

#[test]
fn the_chart_shows_reuse_and_what_is_left_in_a_slot() {
    assert_has(
        &text("inspect tests/java/lang/SlotReuse.java main"),
        &["2 first String", "2-3 wide long", "reuses the slot of"],
    );
    assert_has(
        &text(&format!("inspect {CASES} leftOver")),
        &["out of scope, but still in its slot 0 later int", "reuses the slot of block"],
    );
}

#[test]
fn overloads_are_chosen_already_and_overrides_are_not() {
    let output = text("inspect tests/java/lang/OverloadsAndOverrides.java main");
    assert_has(&output, &["$Animal.meet(OverloadsAndOverrides$Dog) [PrintStream, String] dispatched on the receiver"]);
    let output = text("inspect java.util.HashMap.putVal");
    assert_has(&output, &["0 this HashMap", "bound at link time (final method)", "dispatched on the receiver"]);
}

#[test]
fn a_class_that_neither_loads_nor_verifies_is_still_shown() {
    let mut class = ClassWriter::new(Version::of_java(17), Access::SUPER, "Orphan", "Missing", &[]);
    class.method(Access::STATIC, "wrong", "()I", |code| _ = code.op(opcode::ACONST_NULL).return_value(Some(Kind::Int)));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Orphan.class"), class.finish()).unwrap();
    let output = text(&format!("inspect {}/Orphan.class", folder.path().display()));
    assert_has(&output, &["does not load java.lang.NoClassDefFoundError: Missing", "does not verify", "aconst_null"]);
}

#[test]
fn stack_map_frames_are_shown_whole() {
    let output = text("inspect docs/tutorial/Sum.java sum");
    assert_has(&output, &["4 [int[], int, int] [] append 22 [int[], int] [] chop"]);
}

#[test]
fn the_stack_is_shown_up_to_a_fault_that_only_the_class_hierarchy_reveals() {
    let code = ".class Wrong\n.method static f()I\n.limit stack 2\niconst_1\nldc \"x\"\n\
                invokevirtual java/lang/Integer/intValue()I\nireturn\n.end method";
    let (_folder, at) = folder_of(&[("Wrong.j", code.as_bytes())]);
    assert_has(
        &text(&at("inspect DIR/Wrong.j")),
        &[
            "does not verify at offset 3",
            "0 iconst_1 [int]",
            "[int, String]",
            "^ Bad type on operand stack. Type java.lang.String",
        ],
    );
}
