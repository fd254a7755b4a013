//! Any method that the verifier accepts has a register form, which does what the bytecode does.
//!
//! A method grows by random snippets, each of which is kept if the method still verifies.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stacklift_regcode::Folding;

use crate::machines::{run_bytecode, run_registers};
use crate::method::Method;

const SLOTS: u8 = 5;
const LABELS: u8 = 6;

/// `N` is a local slot or a small number, and `X` and `Y` are labels.
#[rustfmt::skip]
const SNIPPETS: &[&str] = &[
    "iconst_N", "lconst_1", "iload N", "iload N", "iload N", "lload N", "lload N", "istore N", "lstore N", "iinc N -1",
    "pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2", "swap", "nop", "iadd", "isub", "ishl",
    "idiv", "idiv, istore N", "ladd", "lsub", "lshl", "ldiv", "i2l", "l2i", "l2i, istore N", "i2l, lstore N", "lcmp",
    "print i", "print l", "invokestatic T.f (IJ)I", "invokestatic T.f (I)J", "invokestatic T.f ()I, istore N",
    "X:", "X:", "X:", "ifle X", "if_icmplt X", "lcmp, ifgt X", "iload N, ifeq X", "goto X, Y:",
    "iload N, tableswitch X Y X, Y:", "jsr add", "jsr nested", "jsr abandon", "catch X Y recover",
];

/// The subroutines keep their addresses, and count their calls, above the slots of the snippets.
const START: &str =
    "iconst_3, istore_0, iconst_0, istore_1, bipush -9, istore_2, lconst_1, lstore_3, iconst_2, istore 9";
const END: &str = "return
    add: astore 7, iinc 9 1, iconst_1, iload 9, iconst_4, isub, idiv, print i, ret 7
    nested: astore 8, jsr add, jsr escape, iinc 9 -3, ret 8
    escape: astore 7, iload 9, iconst_5, if_icmpge both, ret 7, both: ret 8
    abandon: astore 7, iload 9, ifle L0, iinc 9 -1, ret 7
    recover: pop, iload 9, print i, iinc 9 1, goto L1";

fn snippet() -> impl Strategy<Value = String> {
    (prop::sample::select(SNIPPETS), 0..SLOTS, 0..LABELS, 0..LABELS).prop_map(|(text, number, first, second)| {
        text.replace('N', &number.to_string()).replace('X', &format!("L{first}")).replace('Y', &format!("L{second}"))
    })
}

/// The whole method, if no label is bound twice and it verifies. A label that is not yet bound leads to a `return`.
fn complete(body: &str) -> Option<Method> {
    let mut text = format!("{START}\n{body}\n{END}");
    for label in (0..LABELS).map(|number| format!("L{number}:")) {
        match body.matches(&label).count() {
            0 => text += &format!("\n{label} return"),
            1 => {}
            _ => return None,
        }
    }
    Some(Method::assemble(&text)).filter(|method| method.verify().is_ok())
}

fn grow(snippets: &[String]) -> Method {
    // Whatever is left on the stack or in the locals is printed, so that no mistake goes unseen.
    let stack = ["print i", "print l"].repeat(8).into_iter().map(String::from);
    let locals = (0..SLOTS).flat_map(|slot| ['i', 'l'].map(|kind| format!("{kind}load {slot}, print {kind}")));
    let extend = |body: String, snippet: String| {
        Some(format!("{body}\n{snippet}")).filter(|longer| complete(longer).is_some()).unwrap_or(body)
    };
    complete(&snippets.iter().cloned().chain(stack).chain(locals).fold(String::new(), extend)).unwrap()
}

/// A fixed seed, unless `PROPTEST_RNG_SEED` gives another.
fn config() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    Config { rng_seed: if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed }, ..config }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_register_form_does_what_the_bytecode_does(snippets in prop::collection::vec(snippet(), 0..120)) {
        let method = grow(&snippets);
        let (expected, reference_ended) = run_bytecode(&method.file());
        for folding in [Folding::Full, Folding::Literal] {
            let body = method.translate(folding).unwrap();
            let (actual, ended) = run_registers(&body);
            // A run that is cut short in a loop must agree as far as it got.
            let lengths = [(expected.len(), reference_ended), (actual.len(), ended)];
            let length = lengths.iter().filter(|(_, ended)| !ended).map(|&(length, _)| length).min().unwrap_or(usize::MAX);
            let [actual, expected] = [&actual, &expected].map(|passed| &passed[..length.min(passed.len())]);
            prop_assert_eq!(actual, expected, "{:?}\n{}", folding, body);
        }
    }
}
