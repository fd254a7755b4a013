//! What small methods become. `INSTA_UPDATE=always` rewrites the snapshots.

use insta::assert_snapshot;
use stacklift_regcode::verify::{Unloaded, examine};
use stacklift_regcode::{Body, Folding, Liveness, Reg, SlotKinds};

use crate::method::Method;

fn body(text: &str, folding: Folding) -> Body {
    let method = Method::assemble(text);
    method.verify().unwrap_or_else(|error| panic!("{error}"));
    method.translate(folding).unwrap()
}

fn folded(text: &str) -> Body {
    body(text, Folding::Full)
}

/// Each instruction, with the registers that `registers` lists for it.
fn annotated(body: &Body, registers: impl Fn(u32) -> Vec<Reg>) -> String {
    let line = |position| {
        let names = Vec::from_iter(registers(position).into_iter().map(|reg| body.reg_name(reg)));
        format!("{position:>2} {:<36} [{}]\n", body.describe(position), names.join(" "))
    };
    body.positions().map(line).collect()
}

fn types(text: &str) -> String {
    let method = Method::assemble(text);
    let file = method.file();
    let findings = examine(&file, &file.methods[0], &mut Unloaded);
    assert_eq!(findings.fault, None);
    findings.frames_after.iter().map(|(offset, frame)| format!("@{offset:<2} {frame}\n")).collect()
}

#[test]
fn loads_constants_and_stores_fold_into_arithmetic() {
    assert_snapshot!(folded(
        "method static f (II)I, iconst_2, iload_0, imul, iload_1, iadd, istore_2, iconst_2, iload_2, isub, ireturn"
    ));
}

#[test]
fn a_comparison_fuses_with_its_branch() {
    assert_snapshot!(folded(
        "method static f (DJ)V
         dload_0, dconst_1, dcmpg, ifge out, dconst_1, dload_0, dcmpg, iflt out, lconst_0, lload_2, lcmp, ifgt out
         dload_0, dload_0, dcmpl, print i, out: return"
    ));
}

#[test]
fn a_pending_load_is_written_out_before_its_local_changes() {
    assert_snapshot!(folded(
        "method static f (II)I, iload_0, iload_1, iinc 0 1, iload_0, ineg, istore_1, iadd, ireturn"
    ));
}

#[test]
fn nothing_folds_across_a_join() {
    assert_snapshot!(folded(
        "method static f (I)I, iload_0, iload_0, ifeq join, ineg, join: istore_1, iload_1, ireturn"
    ));
}

#[test]
fn the_dup_forms_move_only_computed_values() {
    let form = |name| {
        let with = |operation: &str| {
            let push = (0..4).map(|slot| format!("iload_{slot}, {operation}")).collect::<String>();
            folded(&format!("method static f (IIII)I, {push} {name}, isub, isub, isub, ireturn"))
        };
        format!("{name} of locals\n{}{name} of results\n{}", with(""), with("ineg, "))
    };
    assert_snapshot!(["dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2", "swap"].map(form).concat());
}

#[test]
fn a_subroutine_is_copied_for_each_call() {
    assert_snapshot!(folded(
        "jsr outer, jsr inner, return
         outer: astore_0, jsr inner, ret 0
         inner: astore_1, a: invokestatic T.test ()V, b: ret 1, c: athrow, catch a b c"
    ));
}

#[test]
fn code_after_an_abandoned_subroutine_is_not_copied() {
    assert_snapshot!(folded(
        "method static f (I)V, jsr sub, after: iinc 0 1, return, sub: astore_1, iload_0, ifeq after, ret 1"
    ));
}

#[test]
fn a_synchronized_method_unlocks_on_every_path() {
    let body = "a: invokestatic T.g ()I, b: ireturn, c: iconst_0, ireturn, catch a b c java/lang/Throwable";
    let of = |flags| folded(&format!("method {flags} f ()I, {body}")).to_string();
    assert_snapshot!([of("synchronized"), of("static synchronized")].join("\n"));
}

#[test]
fn the_literal_form_has_a_step_for_each_bytecode() {
    assert_snapshot!(body(
        "method static f (J)I, lload_0, lconst_1, lcmp, ifeq out, nop, iconst_1, dup, pop, istore_2, out: iconst_0, ireturn",
        Folding::Literal
    ));
}

#[test]
fn what_a_handler_reads_is_live_in_its_range() {
    let body = folded(
        "method static f (III)I
         loop: iload_0, iload_1, idiv, istore_0, end: iload_0, ifne loop, iload_1, ireturn
         handler: pop, iload_2, ireturn, catch loop end handler",
    );
    let liveness = Liveness::of(&body);
    assert_snapshot!(annotated(&body, |position| liveness.before(position).iter().collect()));
}

#[test]
fn a_frame_map_lists_only_references_that_were_written() {
    let body = folded(
        "method static f (Ljava/lang/Object;I)V
         aload_0, ldc \"kept\", invokestatic T.test ()V, invokestatic T.g (Ljava/lang/Object;Ljava/lang/Object;)V
         aload_0, astore_2, aload_0, astore_3, iload_1, ifeq join, iconst_0, istore_2
         join: invokestatic T.test ()V, lconst_0, lstore_2, invokestatic T.test ()V, return",
    );
    let (kinds, liveness) = (SlotKinds::of(&body), Liveness::of(&body));
    assert_snapshot!(annotated(&body, |position| kinds.references(&body, &liveness, position)));
}

#[test]
fn the_verifier_reports_the_types_after_each_instruction() {
    let text = "method static f ([[J)Ljava/lang/Object;
        aload_0, iconst_0, aaload, iconst_0, laload, lstore_1, new T, dup, invokespecial T.<init> ()V
        aload_0, ifnull join, iconst_0, istore_2, join: frame [[J / T, areturn";
    let [checked, inferred] = [61, 49].map(|version| types(&format!("version {version}, {text}")));
    assert_snapshot!(format!("with stack maps\n{checked}by inference\n{inferred}"));
}

#[test]
fn an_error_names_the_class_the_method_the_offset_and_the_cause() {
    let method = Method::assemble("version 61, method static f (F)V, iconst_1, fload_0, iadd, return");
    assert_snapshot!(method.verify().unwrap_err());
}

#[test]
fn unverified_code_is_an_error_and_no_panic() {
    for (text, cause) in [
        ("pop, return", "Operand stack underflow at offset 0"),
        ("stack 1, iconst_0, dup, return", "Operand stack overflow at offset 1"),
        ("iconst_0, lneg, return", "Bad type on operand stack at offset 1"),
        ("top: iconst_0, goto top", "Inconsistent stack at a branch target at offset 1"),
        ("locals 1, lload_0, return", "Illegal local variable number at offset 0"),
        ("nop", "Control flow falls through code end at offset 0"),
        ("ret 0", "ret outside a subroutine at offset 0"),
    ] {
        assert_eq!(Method::assemble(text).translate(Folding::Full).unwrap_err().to_string(), cause);
    }
}
