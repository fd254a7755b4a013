//! The facts of a class.

use classfile::descriptor::dotted;
use classfile::{Access, ClassFile, Constant, ConstantPool, FieldType, Member, MethodType};
use regcode::verify::{self, Findings, Unloaded};
use runtime::{Class, Env, linking};
use serde::Serialize;

use super::method::{self, Body};
use crate::names::MethodName;
use crate::{Result, bytecode};

#[derive(Serialize)]
pub struct Report {
    pub class: String,
    pub flags: Flags,
    pub version: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub source_file: Option<String>,
    /// Why the VM does not load it.
    pub problem: Option<String>,
    /// For one method, only the entries that its instructions name.
    pub constants: Vec<PoolEntry>,
    pub fields: Vec<Declaration>,
    pub methods: Vec<MethodFacts>,
}

#[derive(Serialize)]
pub struct Flags {
    pub bits: u16,
    pub words: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct PoolEntry {
    pub index: u16,
    pub tag: &'static str,
    /// The indices and numbers that the entry consists of.
    pub parts: String,
    pub meaning: String,
}

#[derive(Serialize)]
pub struct Declaration {
    pub name: String,
    pub descriptor: String,
    /// In Java's words.
    pub declaration: String,
    pub flags: Flags,
}

#[derive(Serialize)]
pub struct MethodFacts {
    #[serde(flatten)]
    pub declared: Declaration,
    /// `None` for an abstract or native method.
    pub code: Option<Body>,
}

/// The words for the sixteen bits, lowest first.
type FlagWords = [&'static str; 16];

#[rustfmt::skip]
const CLASS_FLAGS: FlagWords =
    ["public", "", "", "", "final", "super", "", "", "", "interface", "abstract", "", "synthetic", "annotation", "enum", "module"];
#[rustfmt::skip]
const FIELD_FLAGS: FlagWords =
    ["public", "private", "protected", "static", "final", "", "volatile", "transient", "", "", "", "", "synthetic", "", "enum", ""];
#[rustfmt::skip]
const METHOD_FLAGS: FlagWords = [
    "public", "private", "protected", "static", "final", "synchronized", "bridge", "varargs", "native", "", "abstract",
    "strictfp", "synthetic", "", "", "",
];

fn flags(access: Access, words: FlagWords) -> Flags {
    let set = words.into_iter().enumerate().filter(|(bit, word)| access.bits() >> bit & 1 != 0 && !word.is_empty());
    Flags { bits: access.bits(), words: set.map(|(_, word)| word).collect() }
}

pub fn describe(
    env: &mut Env,
    file: &ClassFile,
    loaded: std::result::Result<Class, String>,
    only: Option<&MethodName>,
) -> Result<Report> {
    let (pool, class) = (file.pool(), dotted(file.name()?));
    let signature = |member: &Member| Ok((pool.text(member.name)?, pool.text(member.descriptor)?));
    let signatures = file.methods.iter().map(signature).collect::<Result<Vec<_>>>()?;
    let chosen = only.map_or(Ok((0..signatures.len()).collect()), |name| name.choose(&class, &signatures))?;
    let mut methods = Vec::new();
    for index in chosen {
        let (member, (name, descriptor)) = (&file.methods[index], signatures[index]);
        let mut code = method::describe(file, member, examine(env, file, member, loaded.as_ref().ok()))?;
        if let (Some(code), Some(caller)) =
            (&mut code, loaded.as_ref().ok().and_then(|class| class.declared_method(name, descriptor)))
        {
            code.mark_calls(env, caller);
        }
        methods.push(MethodFacts { declared: declaration(pool, member, METHOD_FLAGS)?, code });
    }
    let used = methods
        .iter()
        .flat_map(|method| &method.code)
        .flat_map(|code| &code.instructions)
        .filter_map(|line| line.pool_index);
    let used: Option<Vec<u16>> = only.map(|_| used.collect());
    let mut constants = pool.entries().map(|entry| Ok(pool_entry(pool, entry?))).collect::<Result<Vec<_>>>()?;
    constants.retain(|entry| used.as_ref().is_none_or(|used| used.contains(&entry.index)));
    let fields = file.fields.iter().filter(|_| only.is_none()).map(|field| declaration(pool, field, FIELD_FLAGS));
    let class_name = |&index: &u16| pool.class_name(index).map(dotted);
    Ok(Report {
        class,
        flags: flags(file.access, CLASS_FLAGS),
        version: format!("{}.{}", file.version.major, file.version.minor),
        superclass: class_name(&file.super_class).ok(),
        interfaces: file.interfaces.iter().map(class_name).collect::<classfile::Result<_>>()?,
        source_file: file
            .attributes
            .index(pool, "SourceFile")?
            .map(|index| pool.text(index).map(str::to_owned))
            .transpose()?,
        problem: loaded.err(),
        constants,
        fields: fields.collect::<Result<_>>()?,
        methods,
    })
}

/// Where a class that it needs does not load, the verifier takes any object to fit any class.
fn examine<'a>(env: &mut Env, file: &'a ClassFile<'a>, method: &Member<'a>, class: Option<&Class>) -> Findings<'a> {
    let env = &mut env.scope();
    let exact = class
        .and_then(|&class| linking::verify::examine(env, class, file, method).map_err(|throw| env.discard(throw)).ok());
    exact.unwrap_or_else(|| verify::examine(file, method, &mut Unloaded))
}

fn declaration(pool: ConstantPool, member: &Member, words: FlagWords) -> Result<Declaration> {
    let (name, descriptor) = (pool.text(member.name)?, pool.text(member.descriptor)?);
    let declaration = match descriptor.starts_with('(') {
        true => MethodType::parse(descriptor)?.declaration(name),
        false => format!("{} {name}", FieldType::parse(descriptor)?),
    };
    Ok(Declaration {
        name: name.into(),
        descriptor: descriptor.into(),
        declaration,
        flags: flags(member.access, words),
    })
}

fn pool_entry(pool: ConstantPool, (index, constant): (u16, Constant)) -> PoolEntry {
    let (tag, parts) = match constant {
        Constant::Utf8(_) => ("Utf8", String::new()),
        Constant::Integer(_) => ("Integer", String::new()),
        Constant::Float(_) => ("Float", String::new()),
        Constant::Long(_) => ("Long", String::new()),
        Constant::Double(_) => ("Double", String::new()),
        Constant::Class { name } => ("Class", format!("#{name}")),
        Constant::String { text } => ("String", format!("#{text}")),
        Constant::Field { class, name_and_type } => ("Fieldref", format!("#{class}.#{name_and_type}")),
        Constant::Method { class, name_and_type, in_interface } => {
            (if in_interface { "InterfaceMethodref" } else { "Methodref" }, format!("#{class}.#{name_and_type}"))
        }
        Constant::NameAndType { name, descriptor } => ("NameAndType", format!("#{name}:#{descriptor}")),
        Constant::MethodHandle { kind, member } => ("MethodHandle", format!("{}:#{member}", kind as u8)),
        Constant::MethodType { descriptor } => ("MethodType", format!("#{descriptor}")),
        Constant::Dynamic { bootstrap, name_and_type } => ("Dynamic", format!("#{bootstrap}:#{name_and_type}")),
        Constant::InvokeDynamic { bootstrap, name_and_type } => {
            ("InvokeDynamic", format!("#{bootstrap}:#{name_and_type}"))
        }
        Constant::Module { name } => ("Module", format!("#{name}")),
        Constant::Package { name } => ("Package", format!("#{name}")),
    };
    PoolEntry {
        index,
        tag,
        parts,
        meaning: bytecode::constant(pool, index, false).unwrap_or_else(|error| error.to_string()),
    }
}
