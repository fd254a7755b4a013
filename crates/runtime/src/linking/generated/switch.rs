//! Pattern switches, as `SwitchBootstraps` specifies them: the index of the first label from a given one on that
//! matches, -1 for null, and the number of labels if none does.

use classfile::opcode::*;
use classfile::{Constant, InvokeKind, Kind};

use super::{Request, STRING};
use crate::linking::resolve;
use crate::{Env, Result};

enum Label {
    Type(&'static str),
    /// A string, or the name of an enum constant.
    Text(Vec<u16>),
}

pub fn write(mut env: Option<&mut Env>, site: &Request, on_enum: bool) -> Result<Option<Vec<u8>>> {
    let mut labels = Vec::new();
    for &index in &site.arguments {
        labels.push(match (site.pool.get(index)?, site.string(index)) {
            (Constant::Class { .. }, _) => Label::Type(resolve::class(env.as_deref_mut(), site.host, index)?.name()),
            (_, Some(text)) => Label::Text(text),
            _ => return Ok(None),
        });
    }
    // A label takes some twenty bytes, and a branch reaches 32 KB.
    let is_plain = site.ty.argument_kinds(false).eq([Kind::Reference, Kind::Int]) && site.descriptor.ends_with("I)I");
    if !is_plain || !(1..1000).contains(&labels.len()) {
        return Ok(None);
    }
    Ok(Some(site.class_of_entry("TypeSwitch", |code| {
        let (tests, is_null): (Vec<_>, _) = ((0..=labels.len()).map(|_| code.label()).collect(), code.label());
        let none = tests[labels.len()];
        code.load(Kind::Reference, 0).branch(IFNULL, is_null).load(Kind::Int, 1).table_switch(0, &tests, none);
        for (index, label) in labels.into_iter().enumerate() {
            code.bind(tests[index]);
            match label {
                Label::Type(class) => _ = code.load(Kind::Reference, 0).on_class(INSTANCEOF, class),
                Label::Text(text) => {
                    code.string(text).load(Kind::Reference, 0);
                    if on_enum {
                        code.on_class(CHECKCAST, "java/lang/Enum").invoke(
                            InvokeKind::Virtual,
                            "java/lang/Enum",
                            "name",
                            "()Ljava/lang/String;",
                        );
                    }
                    code.invoke(InvokeKind::Virtual, STRING, "equals", "(Ljava/lang/Object;)Z");
                }
            }
            code.branch(IFEQ, tests[index + 1]).int(index as i32).op(IRETURN);
        }
        code.bind(none).int(tests.len() as i32 - 1).op(IRETURN).bind(is_null).int(-1).op(IRETURN);
    })))
}
