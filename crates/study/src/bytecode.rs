//! Instructions, constants and local variables in words.

use classfile::descriptor::{dotted, of_class};
use classfile::{Bytecode, Code, Constant, ConstantPool, FieldType, InvokeKind, MethodType, opcode};
use serde::Serialize;

use crate::names;
use crate::terminal::quoted;

#[derive(Clone, Serialize)]
pub struct Instruction {
    pub offset: u16,
    pub mnemonic: String,
    pub operands: String,
    /// What the pool index among the operands stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constant: Option<String>,
}

impl Instruction {
    pub fn of(code: &Code, pool: ConstantPool, offset: u32, bytecode: Bytecode) -> Instruction {
        let bytes = &code.bytes[offset as usize..];
        let name = |opcode| opcode::mnemonic(opcode).unwrap_or_default();
        let mnemonic = if bytes[0] == opcode::WIDE { name(bytes[1]) + "_w" } else { name(bytes[0]) };
        let is_short_form = Bytecode::decode(&bytes[..1], 0).is_ok();
        let operands = if is_short_form { String::new() } else { operands(bytecode, bytes) };
        let constant =
            pool_index(bytecode).map(|index| constant(pool, index, true).unwrap_or_else(|error| error.to_string()));
        Instruction { offset: offset as u16, mnemonic, operands, constant }
    }

    /// Without the offset and the constant.
    pub fn text(&self) -> String {
        format!("{} {}", self.mnemonic, self.operands).trim_end().into()
    }

    /// With the constant in place of its index.
    pub fn resolved_text(&self) -> String {
        self.constant.as_ref().map_or_else(|| self.text(), |constant| format!("{} {constant}", self.mnemonic))
    }
}

fn operands(bytecode: Bytecode, bytes: &[u8]) -> String {
    match bytecode {
        Bytecode::Int(value) => value.to_string(),
        Bytecode::Load { slot, .. } | Bytecode::Store { slot, .. } | Bytecode::Ret { slot } => slot.to_string(),
        Bytecode::Increment { slot, by } => format!("{slot}, {by}"),
        Bytecode::If { target, .. }
        | Bytecode::IfZero { target, .. }
        | Bytecode::Goto(target)
        | Bytecode::Jsr(target) => target.to_string(),
        Bytecode::Switch(switch) => {
            let cases: String = switch.cases().map(|(key, target)| format!("{key}: {target}, ")).collect();
            format!("{{{cases}default: {}}}", switch.default)
        }
        Bytecode::NewPrimitiveArray(element) => element.to_string(),
        Bytecode::Invoke(InvokeKind::Interface, index) | Bytecode::NewMultiArray { class: index, .. } => {
            format!("#{index}, {}", bytes[3])
        }
        _ => pool_index(bytecode).map_or(String::new(), |index| format!("#{index}")),
    }
}

pub fn pool_index(bytecode: Bytecode) -> Option<u16> {
    use Bytecode::*;
    match bytecode {
        Ldc { index, .. } | Invoke(_, index) | NewMultiArray { class: index, .. } => Some(index),
        GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => Some(index),
        New(index) | NewReferenceArray(index) | CheckCast(index) | InstanceOf(index) => Some(index),
        _ => None,
    }
}

/// The class or array type that a `Class` constant names.
pub fn class_words(name: &str) -> String {
    FieldType::parse(&of_class(name)).map_or_else(|_| dotted(name), |ty| ty.to_string())
}

/// A constant in Java's words; if `is_short`, without packages and the types of fields and results.
pub fn constant(pool: ConstantPool, index: u16, is_short: bool) -> classfile::Result<String> {
    let class = |name| if is_short { names::short(&class_words(name)).to_owned() } else { class_words(name) };
    let member = |name: String, descriptor: &str| {
        Ok(match (descriptor.starts_with('('), is_short) {
            (true, true) => name + &names::parameters(descriptor, true),
            (true, false) => MethodType::parse(descriptor)?.declaration(&name),
            (false, true) => name,
            (false, false) => format!("{} {name}", FieldType::parse(descriptor)?),
        })
    };
    Ok(match pool.get(index)? {
        Constant::Utf8(_) => pool.text(index)?.into(),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) => format!("{value:?}f"),
        Constant::Long(value) => format!("{value}L"),
        Constant::Double(value) => format!("{value:?}"),
        Constant::Class { name } => class(pool.text(name)?),
        Constant::String { text } => quoted(pool.text(text)?, '"'),
        Constant::Field { class: holder, name_and_type } | Constant::Method { class: holder, name_and_type, .. } => {
            let (name, descriptor) = pool.name_and_type(name_and_type)?;
            return member(format!("{}.{name}", class(pool.class_name(holder)?)), descriptor);
        }
        Constant::NameAndType { name, descriptor } => return member(pool.text(name)?.into(), pool.text(descriptor)?),
        Constant::MethodHandle { kind, member } => {
            // Checking the kind of entry first keeps a handle that names itself from recursing.
            if kind.is_field_access() { pool.field(member) } else { pool.method(member) }?;
            format!("{kind:?} {}", constant(pool, member, is_short)?)
        }
        Constant::MethodType { descriptor } => MethodType::parse(pool.text(descriptor)?)?.declaration(""),
        Constant::Dynamic { name_and_type, .. } | Constant::InvokeDynamic { name_and_type, .. } => {
            let (name, descriptor) = pool.name_and_type(name_and_type)?;
            return member(name.into(), descriptor);
        }
        Constant::Module { name } | Constant::Package { name } => dotted(pool.text(name)?),
    })
}

/// The name and the descriptor that the local variable table gives a slot at an offset.
pub fn local_variable<'a>(
    code: &Code<'a>,
    pool: ConstantPool<'a>,
    slot: u16,
    offset: u16,
) -> Option<(&'a str, &'a str)> {
    let mut variables = code.local_variables(pool);
    let found = variables
        .find(|local| local.slot == slot && offset.checked_sub(local.start).is_some_and(|past| past < local.length))?;
    pool.text(found.name).ok().zip(pool.text(found.descriptor).ok())
}
