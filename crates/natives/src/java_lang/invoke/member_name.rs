//! Ties a `MemberName` to the method or field that it names.

use classfile::{BasicType, HandleKind};
use runtime::linking::handles::{self, MEMBER_NAME, MEMBER_TARGET, Requester};
use runtime::meta::Annotations;
use runtime::objects::known::{CLASS, OBJECT, STRING};
use runtime::prelude::*;
use runtime::{
    Class, Env, Field, Id, KnownClass, KnownField, Method, Obj, Reference, Result, exception, loading, throw, vm,
};

use crate::java_lang::reflect::members;

static HOLDER: KnownField<Reference> = MEMBER_NAME.field("clazz");
static NAME: KnownField<Reference> = MEMBER_NAME.field("name");
static TYPE: KnownField<Reference> = MEMBER_NAME.field("type");
static FLAGS: KnownField<i32> = MEMBER_NAME.field("flags");

// The bits of `flags` above the member's modifiers.
const IS_METHOD: i32 = 1 << 16;
const IS_CONSTRUCTOR: i32 = 1 << 17;
const IS_FIELD: i32 = 1 << 18;
const CALLER_SENSITIVE: i32 = 1 << 20;
const TRUSTED_FINAL: i32 = 1 << 21;
const HIDDEN_MEMBER: i32 = 1 << 22;
const KIND_SHIFT: u32 = 24;

/// The bit of a lookup's modes that `publicLookup` has.
const UNCONDITIONAL_MODE: i32 = 0x20;

/// What `flags` says about a method, however it is called.
pub fn method_flags(method: Method) -> i32 {
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    members::method_modifiers(method)
        | flag(CALLER_SENSITIVE, method.annotations().contains(Annotations::CALLER_SENSITIVE))
        | flag(HIDDEN_MEMBER, vm().config.java_release > 21 && method.is_hidden())
        | if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD }
}

fn bind(env: &mut Env, member: Obj, holder: Class, target: impl Id, flags: i32, kind: HandleKind) -> Result<()> {
    let holder = holder.mirror(env)?;
    member.set_object(env, &HOLDER, holder);
    member.set(&FLAGS, flags | (kind as i32) << KIND_SHIFT);
    member.set(&MEMBER_TARGET, target.bits() as i32);
    Ok(())
}

/// `referenced` is the class through which the method was found, or `None` for a call that does not dispatch.
pub fn bind_method(env: &mut Env, member: Obj, method: Method, referenced: Option<Class>) -> Result<()> {
    let (kind, holder) = handles::binding(method, referenced);
    bind(env, member, holder, method, method_flags(method), kind)
}

fn bind_field(env: &mut Env, member: Obj, field: Field, writes: bool) -> Result<()> {
    let kind = match (field.is_static(), writes) {
        (false, false) => HandleKind::GetField,
        (false, true) => HandleKind::PutField,
        (true, false) => HandleKind::GetStatic,
        (true, true) => HandleKind::PutStatic,
    };
    let flags = members::field_modifiers(field) | IS_FIELD | if field.is_trusted_final() { TRUSTED_FINAL } else { 0 };
    bind(env, member, field.holder(), field, flags, kind)
}

/// Binds to a `Field`, `Method` or `Constructor`. The JDK deals with signature-polymorphic methods by itself.
pub fn init(env: &mut Env, member: Obj, reflected: Obj) -> Result<()> {
    if reflected.class() == members::FIELD.class.get() {
        return bind_field(env, member, members::field_of(env, reflected)?, false);
    }
    let method = members::method_of(env, reflected)?;
    if method.is_signature_polymorphic() { Ok(()) } else { bind_method(env, member, method, Some(method.holder())) }
}

pub fn resolve<'s>(
    env: &mut Env<'s>,
    member: Obj<'s>,
    caller: Option<Class>,
    lookup_mode: i32,
    is_speculative: bool,
) -> Result<Option<Obj<'s>>> {
    if member.get(&MEMBER_TARGET) != 0 {
        return Ok(Some(member));
    }
    let requester = match caller {
        None => Requester::Trusted,
        Some(caller) if lookup_mode & UNCONDITIONAL_MODE != 0 => Requester::Public(caller),
        Some(caller) => Requester::Class(caller),
    };
    match find_and_bind(env, member, requester) {
        Ok(()) => Ok(Some(member)),
        Err(throw) if is_speculative => {
            env.discard(throw);
            Ok(None)
        }
        Err(throw) => Err(throw),
    }
}

fn find_and_bind(env: &mut Env, member: Obj, requester: Requester) -> Result<()> {
    let parts = [&HOLDER, &NAME, &TYPE].map(|field| member.get_object(env, field));
    let kind = HandleKind::from_number((member.get(&FLAGS) >> KIND_SHIFT & 0xf) as u8);
    let ([Some(holder), Some(name), Some(ty)], Some(kind)) = (parts, kind) else {
        throw!(IllegalArgumentException, "nothing to resolve");
    };
    let (holder, name, descriptor) = (Class::of_mirror(holder), name.to_rust_string(), descriptor_of(env, ty));
    if kind.is_field_access() {
        let field = handles::resolve_field(env, requester, holder, &name, &descriptor)?;
        return bind_field(env, member, field, matches!(kind, HandleKind::PutField | HandleKind::PutStatic));
    }
    let method = handles::resolve_method(env, requester, kind, holder, &name, &descriptor)?;
    let dispatches = matches!(kind, HandleKind::InvokeVirtual | HandleKind::InvokeInterface);
    bind_method(env, member, method, dispatches.then_some(holder))
}

/// `ty` is a `Class`, a `MethodType` or a descriptor.
fn descriptor_of(env: &Env, ty: Obj) -> String {
    static METHOD_TYPE: KnownClass = KnownClass::new("java/lang/invoke/MethodType");
    static RESULT: KnownField<Reference> = METHOD_TYPE.field("rtype");
    static PARAMETERS: KnownField<Reference> = METHOD_TYPE.field("ptypes");
    let of_mirror = |mirror: Obj| Class::of_mirror(mirror).descriptor();
    if ty.class() == CLASS.get() {
        return of_mirror(ty);
    } else if ty.class() == STRING.get() {
        return ty.to_rust_string();
    }
    let array = ty.get_object(env, &PARAMETERS);
    let parameters = array.iter().flat_map(|array| (0..array.length()).filter_map(|index| array.element(env, index)));
    let result = ty.get_object(env, &RESULT).map(of_mirror).unwrap_or_default();
    format!("({}){result}", parameters.map(of_mirror).collect::<String>())
}

fn field_of(member: Obj) -> Result<Field> {
    let bits = if member.get(&FLAGS) & IS_FIELD != 0 { member.get(&MEMBER_TARGET) } else { 0 };
    // SAFETY: `bind` writes the flags and the target together.
    unsafe { Field::from_optional_bits(bits as u32) }.ok_or_else(|| exception!(InternalError, "mname not resolved"))
}

pub fn field_offset(env: &mut Env, member: Obj) -> Result<i64> {
    let field = field_of(member)?;
    // No handle can write a static final.
    if !field.is_static() {
        env.expose(field);
    }
    Ok(field.offset() as i64)
}

pub fn field_holder(_: &mut Env, member: Obj) -> Result<Class> {
    field_of(member).map(Field::holder)
}

/// Fills in whichever of the class, name and type are still null.
pub fn expand(env: &mut Env, member: Obj) -> Result<()> {
    let (holder, name, ty) = match field_of(member) {
        Ok(field) => {
            let ty = loading::load_type(Some(env), field.holder().loader(), Some(field.field_type()))?;
            (field.holder(), field.name(), ty.mirror(env)?)
        }
        Err(_) => {
            // SAFETY: it is used at once.
            let method = handles::method_of(unsafe { member.raw() })?;
            (method.holder(), method.name(), env.new_string(method.descriptor())?)
        }
    };
    for (field, value) in [(&HOLDER, holder.mirror(env)?), (&NAME, env.intern(name)?), (&TYPE, ty)] {
        member.set_object(env, field, member.get_object(env, field).unwrap_or(value));
    }
    Ok(())
}

/// An index, which is negative for a call that does not dispatch, and the target. Only assertions ask for it.
pub fn vm_info<'s>(env: &mut Env<'s>, member: Obj<'s>) -> Result<Obj<'s>> {
    let kind = HandleKind::from_number((member.get(&FLAGS) >> KIND_SHIFT & 0xf) as u8);
    let (index, target) = match (field_of(member), kind) {
        (Ok(field), _) => (field.offset() as i64, member.get_object(env, &HOLDER)),
        (_, Some(HandleKind::InvokeVirtual | HandleKind::InvokeInterface)) => (0, Some(member)),
        _ => (-1, Some(member)),
    };
    let (index, info) = (env.boxed(BasicType::Long, index.into())?, env.new_array(OBJECT.get(), 2)?);
    info.set_element(env, 0, index);
    info.set_element(env, 1, target);
    Ok(info)
}
