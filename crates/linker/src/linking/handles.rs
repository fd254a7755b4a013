//! The VM's side of `java.lang.invoke`: what a `MemberName` points to, and the calls that go through one.

use classfile::HandleKind;
use execution::{Env, Slot, faults};
use heap::ObjRef;
use meta::known::OBJECT;
use meta::{Class, Field, Id, KnownClass, KnownField, Method, Reference, Result, exception, throw};

use super::{agreement, resolve};
use crate::prelude::*;

pub static METHOD_HANDLE: KnownClass = KnownClass::new("java/lang/invoke/MethodHandle");
pub static MEMBER_NAME: KnownClass = KnownClass::new("java/lang/invoke/MemberName");
static LAMBDA_FORM: KnownClass = KnownClass::new("java/lang/invoke/LambdaForm");

pub static HANDLE_FORM: KnownField<Reference> = METHOD_HANDLE.field("form");
pub static FORM_ENTRY: KnownField<Reference> = LAMBDA_FORM.field("vmentry");
/// The bits of the `Method` or `Field` that a `MemberName` was resolved to.
pub static MEMBER_TARGET: KnownField<i32> = MEMBER_NAME.field("vmtarget");

const NATIVE_ENTRY_POINT_NAME: &str = "jdk/internal/foreign/abi/NativeEntryPoint";
static NATIVE_ENTRY_POINT: KnownClass = KnownClass::new(NATIVE_ENTRY_POINT_NAME);
/// The bits of the static native method that makes a downcall, in the low half.
static DOWNCALL: KnownField<i64> = NATIVE_ENTRY_POINT.field("downcallStubAddress");

/// Where the last argument of `linkToStatic`, or of one of its kin, has the bits of the method to run.
pub fn target_offset(linker: Method) -> usize {
    if linker.name() == "linkToNative" { DOWNCALL.get() } else { MEMBER_TARGET.get() }.offset()
}

/// On whose behalf the member of a method handle is resolved.
#[derive(Clone, Copy)]
pub enum Requester {
    /// The JDK's, which needs no checks.
    Trusted,
    /// A public lookup in this class. It passes no values to the class's code, so no loaders need to agree.
    Public(Class),
    Class(Class),
}

/// The JDK checks access to a field by itself.
pub fn resolve_field(env: &mut Env, by: Requester, referenced: Class, name: &str, descriptor: &str) -> Result<Field> {
    let referenced = if referenced.is_array() { OBJECT.get() } else { referenced };
    referenced.link(env)?;
    let field = resolve::field_in(Some(env), None, referenced, name, descriptor)?;
    if let Requester::Class(from) = by {
        agreement::require_for_field(from, field)?;
    }
    Ok(field)
}

pub fn resolve_method(
    env: &mut Env,
    by: Requester,
    kind: HandleKind,
    referenced: Class,
    name: &str,
    descriptor: &str,
) -> Result<Method> {
    if !referenced.is_array() {
        referenced.link(env)?;
    }
    let from = if let Requester::Public(from) | Requester::Class(from) = by { Some(from) } else { None };
    let method = resolve::method_in(Some(env), from, referenced, name, descriptor)?;
    if let Requester::Class(from) = by {
        agreement::require_for_method(from, method)?;
    }
    if name == "<clinit>" || method.is_signature_polymorphic() && HandleCall::of(method).is_none() {
        throw!(NoSuchMethodError, "method resolution failed");
    }
    match (kind, method.is_static()) {
        (HandleKind::InvokeStatic, false) => throw!(IncompatibleClassChangeError, "Expected static method '{method}'"),
        (HandleKind::InvokeStatic, true) | (HandleKind::InvokeVirtual | HandleKind::InvokeInterface, false) => {
            Ok(method)
        }
        (HandleKind::InvokeVirtual, true) => {
            throw!(IncompatibleClassChangeError, "Expecting non-static method '{method}'")
        }
        (_, true) => throw!(IncompatibleClassChangeError, "Expected instance not static method '{method}'"),
        _ if method.is_abstract() => throw!(AbstractMethodError, "'{method}'"),
        _ => Ok(method),
    }
}

/// How a handle calls a method, and the class that it says the method is in.
///
/// `referenced` is the class through which the method was found, or `None` for a call that does not dispatch.
pub fn binding(method: Method, referenced: Option<Class>) -> (HandleKind, Class) {
    let holder = method.holder();
    match referenced.filter(|_| !method.is_statically_bound()) {
        None if method.is_static() => (HandleKind::InvokeStatic, holder),
        None => (HandleKind::InvokeSpecial, holder),
        Some(_) if !holder.is_interface() => (HandleKind::InvokeVirtual, holder),
        Some(referenced) if referenced.is_interface() => (HandleKind::InvokeInterface, holder),
        Some(referenced) => (HandleKind::InvokeVirtual, referenced),
    }
}

/// The signature-polymorphic methods that the JDK builds all others from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandleCall {
    /// `invokeBasic`: runs the lambda form of the handle that is the first argument.
    Basic,
    /// `linkToStatic` and `linkToSpecial`: runs the method of the `MemberName` that is the last argument.
    /// `linkToNative` has a `NativeEntryPoint` there.
    Exact,
    /// `linkToVirtual` and `linkToInterface`: likewise, as selected by the first argument.
    Selected,
}

impl HandleCall {
    pub fn of(method: Method) -> Option<HandleCall> {
        match method.is_signature_polymorphic().then(|| method.name())? {
            "invokeBasic" => Some(HandleCall::Basic),
            "linkToStatic" | "linkToSpecial" | "linkToNative" => Some(HandleCall::Exact),
            "linkToVirtual" | "linkToInterface" => Some(HandleCall::Selected),
            _ => None,
        }
    }

    pub(super) fn target(self, arguments: &[Slot]) -> Result<Method> {
        // SAFETY: only the JDK can call these methods, and it passes references in these places.
        let object =
            |slot: Option<&Slot>| slot.and_then(|slot| unsafe { slot.reference() }).ok_or_else(faults::null_pointer);
        let method = match self {
            HandleCall::Basic => method_of(entry_of(object(arguments.first())?)?)?,
            HandleCall::Exact => method_of(object(arguments.last())?)?,
            HandleCall::Selected => {
                Class::of(object(arguments.first())?).select(method_of(object(arguments.last())?)?)?
            }
        };
        if !method.is_static() {
            object(arguments.first())?;
        }
        // A handle can have `invokeBasic` itself as its target.
        match HandleCall::of(method) {
            Some(inner) => inner.target(&arguments[..arguments.len() - 1]),
            None => Ok(method),
        }
    }
}

/// The `MemberName` of a method handle's lambda form.
pub fn entry_of(handle: ObjRef) -> Result<ObjRef> {
    assert!(Class::of(handle).is_subtype_of(METHOD_HANDLE.get()));
    let follow = |object: ObjRef, field: &KnownField<Reference>| {
        // SAFETY: the first field is a handle's, and the second that of the form which it holds.
        unsafe { object.get::<Option<ObjRef>>(field.get().offset()) }.ok_or_else(faults::null_pointer)
    };
    follow(follow(handle, &HANDLE_FORM)?, &FORM_ENTRY)
}

/// Whether [`method_of`] takes the object.
pub fn names_method(object: ObjRef) -> bool {
    let class = Class::of(object);
    class == MEMBER_NAME.get() || class.loader() == meta::Loader::BOOT && class.name() == NATIVE_ENTRY_POINT_NAME
}

/// The method that a resolved `MemberName`, or a `NativeEntryPoint`, stands for.
pub fn method_of(member: ObjRef) -> Result<Method> {
    let field = if Class::of(member) == MEMBER_NAME.get() { MEMBER_TARGET.get() } else { DOWNCALL.get() };
    assert!(Class::of(member) == field.holder());
    // SAFETY: the object has the field, and the JDK calls through a `MemberName` only if it names a method.
    let method = unsafe { Method::from_optional_bits(member.get(field.offset())) };
    method.ok_or_else(|| exception!(InternalError, "MemberName is not resolved"))
}
