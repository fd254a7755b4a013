//! Resolves the classes, fields and methods that a constant pool names (JVMS 5.4.3), once each.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use classfile::{Access, Constant, FieldType, MemberRef, MethodType, Version};
use execution::{Env, faults, vm};
use meta::{Class, Field, Id, Method, Result, Throw, exception, throw};

use super::attempt::Attempt;
use super::{access, agreement};
use crate::loading;

pub(super) fn cell(from: Class, index: u16) -> &'static AtomicU32 {
    &from.resolved()[usize::from(index)]
}

/// Whether a class, field, method or string constant has been resolved so far.
pub fn is_resolved(from: Class, index: u16) -> bool {
    cell(from, index).load(Acquire) != 0
}

/// Whether the class that a constant names, or whose member it names, has been loaded, if there is one.
pub fn needs_no_loading(from: Class, index: u16) -> bool {
    let pool = from.pool();
    let is_loaded = |name| loading::already_loaded(from.loader(), name).is_some();
    is_resolved(from, index)
        || match pool.get(index) {
            Ok(Constant::Class { .. }) => pool.class_name(index).is_ok_and(is_loaded),
            Ok(Constant::Field { .. }) => pool.field(index).is_ok_and(|field| is_loaded(field.class)),
            Ok(Constant::Method { .. }) => pool.method(index).is_ok_and(|method| is_loaded(method.class)),
            _ => true,
        }
}

/// # Safety
/// The constant must be of the one kind that resolves to a `T`.
unsafe fn cached<T: Id>(from: Class, index: u16, resolve: impl FnOnce() -> Result<T>) -> Result<T> {
    // SAFETY: the caller's promise.
    if let Some(known) = unsafe { T::from_optional_bits(cell(from, index).load(Acquire)) } {
        return Ok(known);
    }
    resolve().inspect(|resolved| cell(from, index).store(resolved.bits(), Release))
}

pub fn class(mut env: Option<&mut Env>, from: Class, index: u16) -> Result<Class> {
    let name = from.pool().class_name(index)?;
    if !is_resolved(from, index) {
        let attempt = Attempt::Constant(from, index);
        attempt.begin(env.as_deref_mut())?;
        let outcome = class_named(env.as_deref_mut(), from, name);
        attempt.end(
            env,
            outcome,
            || is_resolved(from, index),
            |class| cell(from, index).store(class.bits(), Release),
        )?;
    }
    // SAFETY: the constant is a class, and resolved.
    Ok(unsafe { Class::from_bits(cell(from, index).load(Acquire)) })
}

/// Loads a class, checking that `from` may use it.
pub(super) fn class_named(mut env: Option<&mut Env>, from: Class, name: &str) -> Result<Class> {
    let class = loading::load_referenced(env.as_deref_mut(), from.loader(), name)?;
    access::check_class(env, from, class).map(|()| class)
}

/// Likewise the class of a field descriptor, or with `None` that of `void`.
pub(super) fn type_of(mut env: Option<&mut Env>, from: Class, ty: Option<FieldType>) -> Result<Class> {
    let class = loading::load_type(env.as_deref_mut(), from.loader(), ty)?;
    access::check_class(env, from, class).map(|()| class)
}

/// The classes of a method descriptor.
pub(super) struct Signature {
    pub parameters: Vec<Class>,
    pub result: Class,
}

/// Resolves a method descriptor as a method type (JVMS 5.4.3.5).
pub(super) fn signature(mut env: Option<&mut Env>, from: Class, descriptor: &str) -> Result<Signature> {
    let ty = MethodType::parse(descriptor)?;
    let parameters = ty.parameters().map(|ty| type_of(env.as_deref_mut(), from, Some(ty))).collect::<Result<_>>()?;
    Ok(Signature { parameters, result: type_of(env, from, ty.result)? })
}

pub fn field(mut env: Option<&mut Env>, from: Class, index: u16) -> Result<Field> {
    let MemberRef { class_index, name, descriptor, .. } = from.pool().field(index)?;
    let resolve = || {
        let referenced = class(env.as_deref_mut(), from, class_index)?;
        let field = field_in(env, Some(from), referenced, name, descriptor)?;
        agreement::require_for_field(from, field).map(|()| field)
    };
    // SAFETY: the constant is a field.
    unsafe { cached(from, index, resolve) }
}

pub fn method(mut env: Option<&mut Env>, from: Class, index: u16) -> Result<Method> {
    let MemberRef { class_index, name, descriptor, in_interface, .. } = from.pool().method(index)?;
    let resolve = || {
        let referenced = class(env.as_deref_mut(), from, class_index)?;
        let method = match (referenced.is_interface(), in_interface) {
            (true, false) => {
                throw!(IncompatibleClassChangeError, "Found interface {referenced}, but class was expected")
            }
            (false, true) => {
                throw!(IncompatibleClassChangeError, "Found class {referenced}, but interface was expected")
            }
            _ => method_in(env, Some(from), referenced, name, descriptor)?,
        };
        agreement::require_for_method(from, method).map(|()| method)
    };
    // SAFETY: the constant is a method.
    unsafe { cached(from, index, resolve) }
}

/// Resolves a field by name, checking that `from` may use it.
pub(super) fn field_in(
    env: Option<&mut Env>,
    from: Option<Class>,
    referenced: Class,
    name: &str,
    descriptor: &str,
) -> Result<Field> {
    let Some(field) = referenced.find_field(name, descriptor).filter(|field| !field.is_injected()) else {
        match vm().config.java_release {
            ..21 => throw!(NoSuchFieldError, "{name}"),
            _ => throw!(
                NoSuchFieldError,
                "Class {referenced} does not have member field '{} {name}'",
                FieldType::parse(descriptor)?
            ),
        }
    };
    let Some(from) = from else { return Ok(field) };
    agreement::check_without_thread(env.as_deref(), from, field.holder(), field.descriptor())?;
    if !access::can_use_member(env, from, referenced, field.holder(), field.access())? {
        return Err(inaccessible(from, field.holder(), field.access(), format!("field {field:?}")));
    }
    Ok(field)
}

/// Resolves a method by name, checking that `from` may use it.
pub(super) fn method_in(
    env: Option<&mut Env>,
    from: Option<Class>,
    referenced: Class,
    name: &str,
    descriptor: &str,
) -> Result<Method> {
    let Some(method) = referenced.find_method(name, descriptor) else {
        throw!(NoSuchMethodError, "'{}'", MethodType::parse(descriptor)?.declaration(&format!("{referenced}.{name}")));
    };
    // Arrays have a public `clone`.
    let flags = if referenced.is_array() && name == "clone" { Access::PUBLIC } else { method.access() };
    let Some(from) = from else { return Ok(method) };
    agreement::check_without_thread(env.as_deref(), from, method.holder(), method.descriptor())?;
    if !access::can_use_member(env, from, referenced, method.holder(), flags)? {
        return Err(inaccessible(from, method.holder(), flags, format!("method '{method}'")));
    }
    Ok(method)
}

fn inaccessible(from: Class, holder: Class, flags: Access, member: String) -> Throw {
    let visibility = match flags {
        _ if flags.contains(Access::PRIVATE) => "private ",
        _ if flags.contains(Access::PROTECTED) => "protected ",
        _ => "",
    };
    exception!(
        IllegalAccessError,
        "class {from} tried to access {visibility}{member} ({})",
        faults::whereabouts(from, holder)
    )
}

/// What an instruction does with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldUse {
    pub is_static: bool,
    pub writes: bool,
}

/// Resolves the field of an instruction in `caller`. A static field's class is still to be initialised.
pub fn field_use(
    env: Option<&mut Env>,
    caller: Method,
    index: u16,
    FieldUse { is_static, writes }: FieldUse,
) -> Result<Field> {
    let from = caller.holder();
    let field = field(env, from, index)?;
    let kind = if is_static { "static" } else { "non-static" };
    if field.is_static() != is_static {
        throw!(IncompatibleClassChangeError, "Expected {kind} field {field:?}");
    }
    if writes && field.is_final() {
        let initializer = if is_static { "<clinit>" } else { "<init>" };
        if field.holder() != from {
            throw!(
                IllegalAccessError,
                "Update to {kind} final field {field:?} attempted from a different class ({from}) than the field's declaring class"
            );
        }
        if caller.name() != initializer && from.version() >= Version::of_java(9) {
            throw!(
                IllegalAccessError,
                "Update to {kind} final field {field:?} attempted from a different method ({}) than the initializer method {initializer} ",
                caller.name()
            );
        }
    }
    Ok(field)
}
