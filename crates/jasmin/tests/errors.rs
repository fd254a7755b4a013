//! Mistakes are reported by line, and none panics.

use stacklift_jasmin::{Dialect, Result, assemble, statements};

fn outcome(text: &str) -> Result<usize> {
    Ok(assemble(&statements(text)?, Dialect::Jasmin { file_name: "A.j" })?.len())
}

#[test]
fn a_mistake_in_a_method_names_its_line() {
    for (code, expected) in [
        ("iad", "3: there is no instruction `iad` (did you mean `iadd`?)"),
        ("iadd 1", "3: `iadd` takes no operands"),
        ("bipush 128", "3: expected a whole number from -128 to 127, not `128`"),
        ("iinc 1", "3: `iinc` is written like `iinc 4 -1`"),
        ("ldc 3000000000", "3: `3000000000` is not a constant that fits"),
        ("ldc \"open", "3: the string has no closing quote"),
        ("ldc \"\\é\"", "3: the string has an unknown escape"),
        ("nop\ngoto Nowhere", "4: the method has no label `Nowhere`"),
        ("A:\nA:", "4: the method already has a label `A`"),
        ("getstatic A/f String", "3: `String` is not a type's descriptor"),
        ("invokestatic f()V", "3: `f` needs its class"),
        ("invokestatic A/f(Ljava/lang/String)V", "3: `(Ljava/lang/String)V` is not a method's descriptor"),
        ("invokeinterface A/f(J)V 2", "3: the count must be 3"),
        ("tableswitch 0 5\nA\ndefault: A\nA:", "3: a `tableswitch` needs one label for each key"),
        ("lookupswitch\n1: A\niload 1", "3: a switch ends with"),
        (".var 1 is x I", "3: expected a whole number from 0 to 0"),
        (".stack\nlocals int\n.end stack", "4: a type is Top, Integer"),
        (".field x I", "3: `.field` is out of place in a method"),
        (&format!("goto A\n{}A:", "nop\n".repeat(40_000)), "3: `A` is too far away"),
        (&"nop\n".repeat(70_000), "65538: the method is longer than"),
        (&format!("ldc \"{}\"", "é".repeat(40_000)), "3: the string is longer than"),
    ] {
        let error = outcome(&format!(".class A\n.method static f()V\n{code}\nreturn\n.end method")).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn a_mistake_in_a_class_names_its_line() {
    let many_fields = String::from_iter((0..70_000).map(|number| format!(".field f{number} I\n")));
    for (text, expected) in [
        ("; nothing\nreturn", "2: a class starts with"),
        (".class ../Up", "1: `../Up` is not a class"),
        (".class /tmp/Up", "1: `/tmp/Up` is not a class"),
        (".class A\nreturn", "2: `return` belongs between"),
        (".class A\n.method f()V\nreturn", "2: the method has no `.end method`"),
        (".class A\n.method f()V\n.end method", "2: a method has instructions if"),
        (".class A\n.field x I\n.field x I", "3: the class already has `x I`"),
        (".class A\n.source A.j\n.class A", "3: the class A is defined twice"),
        (&format!(".class A\n{many_fields}"), "the constant pool is full"),
    ] {
        let error = outcome(text).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_file_with_any_word_missing_or_replaced_gives_an_answer() {
    let text = include_str!("../../../tests/study/programs/Shapes.j");
    assert_eq!(outcome(text), Ok(1));
    let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let mut errors = 0;
    for at in (0..words.len()).filter(|&at| words[at] != " ") {
        for other in ["", "\n", ": ", "\"é\" ", "-99999999999999999999 ", "(\n"] {
            let changed = [&words[..at], &[other], &words[at + 1..]].concat().concat();
            let Err(error) = outcome(&changed) else { continue };
            assert!((1..=changed.lines().count()).contains(&error.line), "{error}");
            errors += 1;
        }
    }
    assert!(errors > words.len());
}
