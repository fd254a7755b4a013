//! No bytes may make the parser, the verifier or the translator panic, and each must keep its promise to the next.
#![no_main]

use classfile::{Access, ClassFile, Code, Member, MethodType};
use regcode::verify::{Unloaded, verify};
use regcode::{Folding, Liveness, Reg, SlotKinds, Source, translate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(file) = ClassFile::parse(bytes) else { return };
    if file.check_format().is_ok() && verify(&file, file.name().unwrap(), &mut Unloaded).is_ok() {
        file.methods.iter().for_each(|method| check_register_form(&file, method));
    }
});

/// A verified method has a register form, unless it is past a limit, and that reads only what it has written.
fn check_register_form(file: &ClassFile, method: &Member) {
    let pool = file.pool();
    let Some(code) = Code::of(method.attributes, pool).unwrap() else { return };
    let descriptor = MethodType::parse(pool.text(method.descriptor).unwrap()).unwrap();
    let access = if pool.text(method.name) == Ok("<clinit>") { Access::STATIC } else { method.access };
    let source = Source { pool, this_class: file.this_class, access, descriptor, code };
    for folding in [Folding::Full, Folding::Literal] {
        let body = match translate(&source, folding) {
            Ok(body) => body,
            Err(error) => return assert!(error.to_string().contains("limit"), "{error}"),
        };
        // A step shows even entries that a stack map has given up. And what follows takes quadratic time.
        if folding == Folding::Literal || body.instrs.len() > 1000 || body.frame_size > 300 {
            continue;
        }
        let (kinds, liveness) = (SlotKinds::of(&body), Liveness::of(&body));
        let mut is_reached = vec![false; body.instrs.len()];
        let mut pending = vec![0];
        while let Some(position) = pending.pop() {
            if std::mem::replace(&mut is_reached[position as usize], true) {
                continue;
            }
            body.for_each_successor(position, |successor| pending.push(successor));
            pending.extend(body.handlers_at(position).map(|handler| handler.target));
            let held = kinds.at(&body, position);
            let is_second_half = |reg: Reg| reg.0 > 0 && held[reg.index() - 1].is_some_and(|kind| kind.slots() == 2);
            for reg in liveness.before(position).iter() {
                assert!(
                    held[reg.index()].is_some() || is_second_half(reg),
                    "{reg:?} is unset at {position} in\n{body}"
                );
            }
        }
    }
}
