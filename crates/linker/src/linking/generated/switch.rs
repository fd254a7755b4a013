//! Pattern switches, as `SwitchBootstraps` specifies them: the index of the first label from a given one on that
//! matches, -1 for null, and the number of labels if none does.

use classfile::opcode::*;
use classfile::{Access, Constant, InvokeKind, Kind};
use execution::{Env, vm};
use meta::{Class, Result};

use super::{OBJECT, OBJECTS, Request, STRING};
use crate::linking::resolve;

const ENUM: &str = "java/lang/Enum";

enum Label {
    Type(Class),
    /// A string, or the name of an enum constant.
    Text(Vec<u16>),
}

pub fn write(mut env: Option<&mut Env>, site: &Request, on_enum: bool) -> Result<Option<Vec<u8>>> {
    let signature = resolve::signature(env.as_deref_mut(), site.host, site.descriptor)?;
    let mut labels = Vec::new();
    for &index in &site.arguments {
        labels.push(match (site.pool.get(index)?, site.string(index)) {
            (Constant::Class { .. }, _) => Label::Type(resolve::class(env.as_deref_mut(), site.host, index)?),
            (_, Some(text)) => Label::Text(text),
            _ => return Ok(None),
        });
    }
    // A label takes some twenty bytes, and a branch reaches 32 KB.
    let is_plain = site.ty.argument_kinds(false).eq([Kind::Reference, Kind::Int]) && site.descriptor.ends_with("I)I");
    if !is_plain || !(1..1000).contains(&labels.len()) || !suits(signature.parameters[0], &labels, on_enum) {
        return Ok(None);
    }
    Ok(Some(site.class_of_entry("TypeSwitch", |code| {
        let tests: Vec<_> = (0..=labels.len()).map(|_| code.label()).collect();
        let (none, is_unusual) = (tests[labels.len()], code.label());
        let is_beyond = if vm().config.java_release < 21 { none } else { is_unusual };
        code.load(Kind::Reference, 0).branch(IFNULL, is_unusual).load(Kind::Int, 1).table_switch(0, &tests, is_beyond);
        for (index, label) in labels.into_iter().enumerate() {
            code.bind(tests[index]);
            match label {
                Label::Type(class) => _ = code.load(Kind::Reference, 0).on_class(INSTANCEOF, class.name()),
                Label::Text(text) => {
                    code.string(text).load(Kind::Reference, 0);
                    if on_enum {
                        code.on_class(CHECKCAST, ENUM).invoke(
                            InvokeKind::Virtual,
                            ENUM,
                            "name",
                            "()Ljava/lang/String;",
                        );
                    }
                    code.invoke(InvokeKind::Virtual, STRING, "equals", "(Ljava/lang/Object;)Z");
                }
            }
            code.branch(IFEQ, tests[index + 1]).int(index as i32).op(IRETURN);
        }
        code.bind(none).int(tests.len() as i32 - 1).op(IRETURN);
        // The selector is null, unless the index to start from is out of range.
        code.bind(is_unusual).load(Kind::Int, 1).int(tests.len() as i32);
        code.invoke(InvokeKind::Static, OBJECTS, "checkIndex", "(II)I").op(POP).int(-1).op(IRETURN);
    })))
}

/// Whether the bootstrap accepts a selector of this class.
fn suits(selector: Class, labels: &[Label], on_enum: bool) -> bool {
    if !on_enum {
        return selector.name() == OBJECT || vm().config.java_release > 21;
    }
    let is_enum = selector.access().contains(Access::ENUM) && selector.superclass().is_some_and(|it| it.name() == ENUM);
    is_enum && labels.iter().all(|label| !matches!(label, Label::Type(class) if *class != selector))
}
