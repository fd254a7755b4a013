//! Describes the fields and methods of a class file.

use classfile::{Access, Attributes, ClassFile, Code, FieldType, Member, MethodType};
use regcode::Intrinsic;

use super::Identity;
use crate::arena::{Link, Slice, Text};
use crate::field::FieldInfo;
use crate::member_key;
use crate::method::MethodInfo;
use crate::{Loader, Owner, Result, throw};

/// The fields that the VM keeps in the JDK's objects. One that this JDK declares itself is not added again.
fn injected_fields(class: &str) -> &'static [(&'static str, &'static str)] {
    const OBJECT: &str = "Ljava/lang/Object;";
    match class {
        "java/lang/Class" => &[("vmclass", "I"), ("protectionDomain", OBJECT), ("signers", OBJECT)],
        "java/lang/Thread" => &[("vmScopedValueCache", OBJECT)],
        "java/lang/invoke/CallSite" => &[("vmassumed", "I")],
        "java/lang/ClassLoader" => &[("vmloader", "I")],
        "java/lang/invoke/MemberName" | "java/lang/invoke/ResolvedMethodName" => &[("vmtarget", "I")],
        _ => &[],
    }
}

/// Whether the VM answers in place of a method that the JDK has written in Java.
fn is_made_native(class: &str, method: &str) -> bool {
    match class {
        "sun/awt/PlatformGraphicsInfo" => method.starts_with("getDefaultHeadless"),
        // Unlike compiled code, a native method keeps its arguments where a walk of the stack finds them.
        "java/security/AccessController" => method == "executePrivileged",
        // It registers the object, if that has a finalizer. The thread that runs them starts with the first such object.
        "java/lang/Object" => method == "<init>",
        "java/lang/ref/Finalizer" => method == "startFinalizerThread",
        _ => false,
    }
}

fn field(owner: Owner, name: &str, descriptor: &str, member: Option<&Member>) -> Result<FieldInfo> {
    Ok(FieldInfo {
        holder: Link::empty(),
        offset: 0,
        name: Text::keep(owner, name),
        descriptor: Text::keep(owner, descriptor),
        attributes: member.map(|member| Slice::keep(owner, member.attributes.bytes())).unwrap_or_default(),
        access: member.map_or(Access::PRIVATE, |member| member.access),
        constant: 0,
        basic: FieldType::parse(descriptor)?.basic(),
        injected: member.is_none(),
    })
}

pub fn fields(file: &ClassFile, Identity { name, loader, owner }: Identity) -> Result<Vec<FieldInfo>> {
    let (class, pool) = (name.get(), file.pool());
    let declared = |member: &Member| {
        let constant =
            member.attributes.index(pool, "ConstantValue")?.filter(|_| member.access.contains(Access::STATIC));
        Ok(FieldInfo {
            constant: constant.unwrap_or(0),
            ..field(owner, pool.text(member.name)?, pool.text(member.descriptor)?, Some(member))?
        })
    };
    let mut fields = file.fields.iter().map(declared).collect::<Result<Vec<_>>>()?;
    for &(name, descriptor) in injected_fields(class).iter().filter(|_| loader == Loader::BOOT) {
        if fields.iter().all(|field| field.name.get() != name) {
            fields.push(field(owner, name, descriptor, None)?);
        }
    }
    Ok(fields)
}

pub fn methods(file: &ClassFile, Identity { name, loader, owner }: Identity) -> Result<Vec<MethodInfo>> {
    let (class, pool) = (name.get(), file.pool());
    let intrinsics = Intrinsic::of_class(class).filter(|_| loader == Loader::BOOT);
    let method = |member: &Member| {
        let (name, descriptor) = (pool.text(member.name)?, pool.text(member.descriptor)?);
        // The flags of a class initialiser are ignored (JVMS 4.6).
        let access = if name == "<clinit>" { Access::STATIC } else { member.access };
        let access =
            if loader == Loader::BOOT && is_made_native(class, name) { access | Access::NATIVE } else { access };
        let signature = MethodType::parse(descriptor)?;
        let argument_slots = signature.parameter_slots.saturating_add((!access.contains(Access::STATIC)).into());
        if argument_slots > u8::MAX.into() {
            throw!(ClassFormatError, "Too many arguments in method signature in class file {class}");
        }
        Ok(MethodInfo {
            holder: Link::empty(),
            key: member_key(name, descriptor),
            name: Text::keep(owner, name),
            descriptor: Text::keep(owner, descriptor),
            attributes: Slice::keep(owner, member.attributes.bytes()),
            access,
            argument_slots,
            result: signature.result.map(|result| result.kind()),
            packed_kinds: 0.into(),
            vtable_index: None,
            intrinsic: intrinsics.and_then(|recognise| recognise(name, descriptor)),
            annotations: 0.into(),
            translation: 0.into(),
        })
    };
    file.methods.iter().map(method).collect()
}

/// Whether the class's own `finalize` method does anything, if it has one.
pub fn declares_finalizer(file: &ClassFile, methods: &[MethodInfo]) -> Option<bool> {
    let key = member_key("finalize", "()V");
    let method = methods.iter().find(|it| it.matches(key, "finalize", "()V") && !it.access.contains(Access::STATIC))?;
    let code = Code::of(Attributes::from_bytes(method.attributes.get()), file.pool()).ok().flatten();
    Some(code.is_none_or(|code| code.bytes != [classfile::opcode::RETURN]))
}
