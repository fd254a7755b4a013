//! A record's `equals`, `hashCode` and `toString`, as `ObjectMethods` specifies them.

use classfile::opcode::*;
use classfile::{Assembler, BasicType, FieldType, HandleKind, InvokeKind, Kind, MemberRef};
use execution::Env;
use meta::Result;

use super::concat::{Part, concatenate};
use super::{OBJECTS, Request};

/// As many as a constructor can take.
const MAX_COMPONENTS: usize = 254;

struct Component {
    field: MemberRef<'static>,
    ty: BasicType,
}

impl Component {
    fn load<'a, 'c>(&self, code: &'a mut Assembler<'c>, record: u16) -> &'a mut Assembler<'c> {
        code.load(Kind::Reference, record).on_field(GETFIELD, self.field.class, self.field.name, self.field.descriptor)
    }
}

pub fn write(mut env: Option<&mut Env>, site: &Request) -> Result<Option<Vec<u8>>> {
    // Resolving a getter loads the type of its field.
    for (_, _, field) in site.arguments.iter().filter_map(|&getter| site.handle(getter)) {
        site.resolve(env.as_deref_mut(), &["()", field.descriptor].concat())?;
    }
    Ok(write_method(site))
}

fn write_method(site: &Request) -> Option<Vec<u8>> {
    let ([class, names], getters) =
        site.arguments.split_first_chunk().filter(|(_, all)| all.len() <= MAX_COMPONENTS)?;
    let record = site.pool.class_name(*class).ok().filter(|&class| class == site.host.name())?;
    let component = |&getter: &u16| {
        let (_, _, field) =
            site.handle(getter).filter(|(kind, _, field)| *kind == HandleKind::GetField && field.class == record)?;
        site.host.declared_field(field.name, field.descriptor).filter(|field| !field.is_static())?;
        Some(Component { field, ty: FieldType::parse(field.descriptor).ok()?.basic() })
    };
    let components: Vec<Component> = getters.iter().map(component).collect::<Option<_>>()?;
    let names = site.string(*names)?;
    let mut names: Vec<&[u16]> = names.split(|&unit| unit == u16::from(b';')).collect();
    // So does `String.split`.
    while names.pop_if(|name| name.is_empty()).is_some() {}
    let rest = site.descriptor.strip_prefix("(L")?.strip_prefix(record)?;
    Some(match (site.name, rest) {
        ("equals", ";Ljava/lang/Object;)Z") => site.class_of_entry("Equals", |code| equals(code, record, &components)),
        ("hashCode", ";)I") => site.class_of_entry("HashCode", |code| hash_code(code, &components)),
        ("toString", ";)Ljava/lang/String;") if names.len() == components.len() => {
            site.class_of_entry("ToString", |code| to_string(code, record, &names, &components))
        }
        _ => return None,
    })
}

fn equals(code: &mut Assembler, record: &str, components: &[Component]) {
    let (same, different) = (code.label(), code.label());
    code.load(Kind::Reference, 0).load(Kind::Reference, 1).branch(IF_ACMPEQ, same);
    code.load(Kind::Reference, 1).on_class(INSTANCEOF, record).branch(IFEQ, different);
    // The JDK compares the last component first.
    for component in components.iter().rev() {
        let (code, ty) = (component.load(component.load(code, 0), 1), component.ty);
        match ty {
            BasicType::Reference => code
                .invoke(InvokeKind::Static, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z")
                .branch(IFEQ, different),
            BasicType::Float | BasicType::Double => code
                .invoke(InvokeKind::Static, ty.box_class(), "compare", &format!("({0}{0})I", ty.descriptor()))
                .branch(IFNE, different),
            BasicType::Long => code.op(LCMP).branch(IFNE, different),
            _ => code.branch(IF_ICMPNE, different),
        };
    }
    code.bind(same).int(1).op(IRETURN).bind(different).int(0).op(IRETURN);
}

fn hash_code(code: &mut Assembler, components: &[Component]) {
    code.int(0);
    for component in components {
        let class = if component.ty == BasicType::Reference { OBJECTS } else { component.ty.box_class() };
        component.load(code.int(31).op(IMUL), 0);
        code.invoke(InvokeKind::Static, class, "hashCode", &format!("({})I", component.ty.descriptor())).op(IADD);
    }
    code.op(IRETURN);
}

fn to_string(code: &mut Assembler, record: &str, names: &[&[u16]], components: &[Component]) {
    let keep = |code: &mut Assembler, prefix, ty: BasicType| {
        let slot = code.max_locals;
        code.store(ty.kind(), slot);
        Part { prefix, ty, slot }
    };
    code.on_class(LDC_W, record).invoke(
        InvokeKind::Virtual,
        "java/lang/Class",
        "getSimpleName",
        "()Ljava/lang/String;",
    );
    let mut parts = vec![keep(code, Vec::new(), BasicType::Reference)];
    for (number, (name, component)) in names.iter().zip(components).enumerate() {
        let prefix =
            if number == 0 { "[" } else { ", " }.encode_utf16().chain(name.iter().copied()).chain("=".encode_utf16());
        parts.push(keep(component.load(code, 0), prefix.collect(), component.ty));
    }
    concatenate(code, parts, if components.is_empty() { "[]" } else { "]" }.encode_utf16().collect());
}
