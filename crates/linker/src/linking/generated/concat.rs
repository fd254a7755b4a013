//! String concatenation, on the JDK's own helpers: measure every part, allocate once, and fill from the end.

use classfile::opcode::*;
use classfile::{Assembler, BasicType, InvokeKind, Kind};

use super::{Request, STRING, with_slots};

const HELPER: &str = "java/lang/StringConcatHelper";
const TEXT: &str = "Ljava/lang/String;";

/// A recipe's marks for the next argument and for the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// The JDK refuses a site whose arguments take more.
const MAX_SLOTS: u16 = 200;

/// Constant text, and the value in a local slot that follows it.
pub struct Part {
    pub prefix: Vec<u16>,
    pub ty: BasicType,
    pub slot: u16,
}

pub fn write(site: &Request) -> Option<Vec<u8>> {
    let (mut constants, mut parameters) = (site.arguments.iter(), with_slots(site.ty, 0));
    let (mut parts, mut text) = (Vec::new(), Vec::new());
    for unit in site.string(*constants.next()?)? {
        match unit {
            ARGUMENT => parts.push(parameters.next().map(|(ty, slot)| Part {
                prefix: std::mem::take(&mut text),
                ty: ty.basic(),
                slot,
            })?),
            CONSTANT => text.extend(site.string(*constants.next()?)?),
            _ => text.push(unit),
        }
    }
    let is_whole =
        constants.next().is_none() && parameters.next().is_none() && site.ty.result?.class_name() == Some(STRING);
    let fits = parts.iter().map(|part| &part.prefix).chain([&text]).all(|text| fits_in_pool(text));
    (is_whole && fits && site.ty.parameter_slots <= MAX_SLOTS)
        .then(|| site.class_of_entry("StringConcat", |code| concatenate(code, parts, text)))
}

fn fits_in_pool(text: &[u16]) -> bool {
    text.len() * 3 <= u16::MAX.into()
}

/// Returns the parts and then `suffix` as one string. The parts' slots are overwritten.
pub fn concatenate(code: &mut Assembler, mut parts: Vec<Part>, suffix: Vec<u16>) {
    let helper =
        |code: &mut Assembler, name, descriptor: &str| _ = code.invoke(InvokeKind::Static, HELPER, name, descriptor);
    for part in &mut parts {
        match part.ty {
            BasicType::Byte | BasicType::Short => part.ty = BasicType::Int,
            BasicType::Float | BasicType::Double | BasicType::Reference => {
                let (class, name) =
                    if part.ty == BasicType::Reference { (HELPER, "stringOf") } else { (STRING, "valueOf") };
                code.load(part.ty.kind(), part.slot).invoke(
                    InvokeKind::Static,
                    class,
                    name,
                    &format!("({}){TEXT}", part.ty.descriptor()),
                );
                code.store(Kind::Reference, part.slot);
                part.ty = BasicType::Reference;
            }
            _ => {}
        }
    }
    if !suffix.is_empty() {
        let slot = code.max_locals;
        code.string(suffix).store(Kind::Reference, slot);
        parts.push(Part { prefix: Vec::new(), ty: BasicType::Reference, slot });
    }
    let descriptor = |part: &Part| if part.ty == BasicType::Reference { TEXT } else { part.ty.descriptor() };

    // The running `long` holds a length in its low half, and in its high half whether a character needs two bytes.
    let prefixes = || parts.iter().flat_map(|part| &part.prefix);
    let start = code.pool.long(prefixes().count() as i64 | i64::from(prefixes().any(|&unit| unit > 0xff)) << 32);
    code.max_stack += 4;
    code.indexed(LDC2_W, start);
    for part in &parts {
        helper(code.load(part.ty.kind(), part.slot), "mix", &format!("(J{})J", descriptor(part)));
    }
    let (bytes, remaining) = (code.max_locals, code.max_locals + 1);
    helper(code.op(DUP2), "newArray", "(J)[B");
    code.store(Kind::Reference, bytes);
    for part in parts.iter().rev() {
        code.load(Kind::Reference, bytes).load(part.ty.kind(), part.slot).string(part.prefix.iter().copied());
        helper(code, "prepend", &format!("(J[B{}{TEXT})J", descriptor(part)));
    }
    code.store(Kind::Long, remaining).load(Kind::Reference, bytes).load(Kind::Long, remaining);
    helper(code, "newString", &format!("([BJ){TEXT}"));
    code.op(ARETURN);
}
