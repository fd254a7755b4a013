//! The values of loadable constants (JVMS 5.1): what `ldc` pushes and what a bootstrap method receives.

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use classfile::{BasicType, Constant, FieldType, HandleKind, MemberRef, MethodType};
use execution::{Env, Obj, Value, faults};
use meta::known::{CLASS, OBJECT};
use meta::owner::Swept;
use meta::{Class, Id, KnownClass, KnownMethod, Method, Result, Root, exception, throw};
use rustc_hash::FxHashMap;

use super::attempt::Attempt;
use super::handles::{self, Requester};
use super::resolve;
use crate::loading;
use crate::prelude::*;

pub(super) static LINKER: KnownClass = KnownClass::new("java/lang/invoke/MethodHandleNatives");

/// The dynamic constants that came out as null, which an empty root cannot tell from those not yet resolved.
static NULL_CONSTANTS: Swept<FxHashMap<Attempt, ()>> = Attempt::table();

/// The root that holds a constant once it has been loaded; for a dynamic constant of primitive type, its box.
pub fn root(env: Option<&mut Env>, from: Class, index: u16) -> Result<Root> {
    match from.pool().get(index)? {
        Constant::Class { .. } => Ok(resolve::class(env, from, index)?.mirror_root()),
        Constant::String { .. }
        | Constant::MethodType { .. }
        | Constant::MethodHandle { .. }
        | Constant::Dynamic { .. } => {
            let cell = resolve::cell(from, index);
            if cell.load(Acquire) == 0 {
                _ = cell.compare_exchange(0, Root::owned_by(from.owner()).bits(), AcqRel, Acquire);
            }
            // SAFETY: constants of these kinds resolve to nothing but a root.
            Ok(unsafe { Root::from_bits(cell.load(Acquire)) })
        }
        _ => throw!(ClassFormatError, "Constant pool index {index} of {from} is not a loadable constant"),
    }
}

/// What [`root`] has returned for a string constant, if it has been asked.
pub fn existing_root(from: Class, index: u16) -> Option<Root> {
    (resolve::cell(from, index).load(Acquire) != 0).then(|| root(None, from, index).ok())?
}

pub fn load<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Value<'s>> {
    let object = match from.pool().get(index)? {
        Constant::Integer(value) => return Ok(value.into()),
        Constant::Long(value) => return Ok(value.into()),
        Constant::Float(value) => return Ok(value.into()),
        Constant::Double(value) => return Ok(value.into()),
        _ => load_object(env, from, index)?,
    };
    let boxed = object.filter(|_| is_primitive_dynamic(from, index));
    Ok(boxed.and_then(|boxed| env.unbox(boxed)).map_or(object.into(), |(_, value)| value))
}

pub fn is_primitive_dynamic(from: Class, index: u16) -> bool {
    from.pool().dynamic_constant(index).is_ok_and(|constant| !constant.descriptor.starts_with(['L', '[']))
}

/// Like [`load`], with primitives boxed.
pub fn load_object<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Option<Obj<'s>>> {
    let pool = from.pool();
    let constant = match pool.get(index)? {
        Constant::Integer(_) | Constant::Long(_) | Constant::Float(_) | Constant::Double(_) => {
            let value = load(env, from, index)?;
            return env.boxed(value.kind().basic(), value);
        }
        Constant::Class { .. } => return resolve::class(Some(env), from, index)?.mirror(env).map(Some),
        other => other,
    };
    let (root, attempt) = (root(None, from, index)?, Attempt::Constant(from, index));
    let is_resolved = || !root.is_empty() || NULL_CONSTANTS.lock().contains_key(&attempt);
    if let Constant::String { text } = constant
        && root.is_empty()
    {
        root.set(env.intern_utf16(&pool.utf16(text)?)?);
    } else if !is_resolved() {
        let env = &mut env.scope();
        attempt.begin(Some(env))?;
        let outcome = match constant {
            Constant::MethodType { descriptor } => method_type(env, from, pool.text(descriptor)?).map(Some),
            Constant::MethodHandle { kind, member } => method_handle(env, from, index, kind, member).map(Some),
            _ => dynamic_constant(env, from, index),
        };
        attempt.end(Some(env), outcome, is_resolved, |value| match value {
            Some(value) => root.set(value),
            None => _ = NULL_CONSTANTS.lock().insert(attempt, ()),
        })?;
    }
    Ok(root.get(env))
}

pub fn mirror_of_type<'s>(env: &mut Env<'s>, from: Class, ty: Option<FieldType>) -> Result<Obj<'s>> {
    loading::load_type(Some(env), from.loader(), ty)?.mirror(env)
}

/// The `java.lang.invoke.MethodType` of a descriptor, as `from` sees it.
pub(super) fn method_type<'s>(env: &mut Env<'s>, from: Class, descriptor: &str) -> Result<Obj<'s>> {
    static FIND: KnownMethod = LINKER.only_method("findMethodHandleType");
    let signature = resolve::signature(Some(env), from, descriptor)?;
    let parameters = env.new_array_of(CLASS.get(), &signature.parameters, |env, class| class.mirror(env).map(Some))?;
    let result = signature.result.mirror(env)?;
    env.call(FIND.get(), &[result.into(), parameters.into()])
}

fn method_handle<'s>(env: &mut Env<'s>, from: Class, index: u16, kind: HandleKind, member: u16) -> Result<Obj<'s>> {
    static LINK: KnownMethod = LINKER.only_method("linkMethodHandleConstant");
    let member = if kind.is_field_access() { from.pool().field(member) } else { from.pool().method(member) }?;
    let MemberRef { name, descriptor, .. } = member;
    let holder = resolve::class(Some(env), from, member.class_index)?;
    // The JDK resolves the member again, but would word its errors otherwise.
    let requester = Requester::Class(from);
    let ty = if kind.is_field_access() {
        handles::resolve_field(env, requester, holder, name, descriptor)?;
        mirror_of_type(env, from, Some(FieldType::parse(descriptor)?))?
    } else {
        check_reference_kind(index, member, holder)?;
        if !holder.find_method(name, descriptor).is_some_and(Method::is_signature_polymorphic) {
            handles::resolve_method(env, requester, kind, holder, name, descriptor)?;
        }
        method_type(env, from, descriptor)?
    };
    let (caller, holder, name) = (from.mirror(env)?, holder.mirror(env)?, env.intern(name)?);
    env.call(LINK.get(), &[caller.into(), (kind as i32).into(), holder.into(), name.into(), ty.into()])
}

fn check_reference_kind(index: u16, member: MemberRef, holder: Class) -> Result<()> {
    if member.in_interface == holder.is_interface() {
        return Ok(());
    }
    let tag = |in_interface| if in_interface { "CONSTANT_InterfaceMethodRef" } else { "CONSTANT_MethodRef" };
    throw!(
        IncompatibleClassChangeError,
        "Inconsistent constant pool data in classfile for class {}. Method '{}' at index {index} is {} and \
         should be {}",
        holder.name(),
        MethodType::parse(member.descriptor)?.declaration(member.name),
        tag(member.in_interface),
        tag(holder.is_interface())
    )
}

fn dynamic_constant<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Option<Obj<'s>>> {
    static LINK: KnownMethod = LINKER.only_method("linkDynamicConstant");
    // A constant can be among its own arguments.
    if env.thread().native_stack_is_full() {
        return Err(faults::stack_overflow());
    }
    let constant = from.pool().dynamic_constant(index)?;
    let (bootstrap, arguments) = bootstrap(env, from, constant.bootstrap)?;
    let ty = resolve::type_of(Some(env), from, Some(FieldType::parse(constant.descriptor)?))?;
    let (name, ty) = (env.intern(constant.name)?, ty.mirror(env)?);
    call_linker(env, LINK.get(), from, index, &[bootstrap.into(), name.into(), ty.into(), arguments.into()])
}

/// A bootstrap method's handle, and its static arguments as an `Object[]`.
pub(super) fn bootstrap<'s>(env: &mut Env<'s>, from: Class, number: u16) -> Result<(Option<Obj<'s>>, Obj<'s>)> {
    let methods = from.attributes().bootstrap_methods(from.pool())?;
    let method = methods
        .get(usize::from(number))
        .ok_or_else(|| exception!(ClassFormatError, "{from} has no bootstrap method {number}"))?;
    let handle = load_object(env, from, method.handle)?;
    Ok((handle, env.new_array_of(OBJECT.get(), &method.arguments, |env, &index| load_object(env, from, index))?))
}

/// Calls `linker` with the class, the pool index if this JDK wants it, and then `rest`.
pub(super) fn call_linker<'s>(
    env: &mut Env<'s>,
    linker: Method,
    from: Class,
    index: u16,
    rest: &[Value],
) -> Result<Option<Obj<'s>>> {
    let wants_index = linker.signature().parameters().nth(1).is_some_and(|second| second.basic() == BasicType::Int);
    let first = [from.mirror(env)?.into(), i32::from(index).into()];
    env.call(linker, &[&first[..1 + usize::from(wants_index)], rest].concat())
}
