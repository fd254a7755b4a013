//! `java.lang.SecurityManager` and `java.security.AccessController`, which JDK 24 emptied.

use std::ops::ControlFlow;

use runtime::native::Native;
use runtime::objects::known::{PROTECTION_DOMAIN, THREAD};
use runtime::prelude::*;
use runtime::{Class, Env, KnownClass, KnownField, KnownMethod, Method, Obj, Reference, Result, natives};

use super::class::{class_array, protection_domain};
use super::reflect::machinery::is_call_machinery;

static CONTROLLER: KnownClass = KnownClass::new("java/security/AccessController");

pub static NATIVES: &[Native] = natives![
    "getClassContext" => class_context,
    "getProtectionDomain" => protection_domain,
    "getStackAccessControlContext" => stack_context,
    "getInheritedAccessControlContext" => inherited_context,
    "executePrivileged" => execute_privileged,
];

/// The JDK's own method is replaced with this one, whose arguments are the action, the context and the caller.
fn is_privileged_call(method: Method) -> bool {
    method.name() == "executePrivileged" && method.holder() == CONTROLLER.get()
}

fn execute_privileged<'s>(env: &mut Env<'s>, action: Obj) -> Result<Option<Obj<'s>>> {
    static ACTION: KnownClass = KnownClass::new("java/security/PrivilegedAction");
    static THROWING_ACTION: KnownClass = KnownClass::new("java/security/PrivilegedExceptionAction");
    static RUN: KnownMethod = ACTION.only_method("run");
    static RUN_THROWING: KnownMethod = THROWING_ACTION.only_method("run");
    // One method serves an action of both kinds.
    let run = if action.is_instance(ACTION.get()) { &RUN } else { &RUN_THROWING };
    env.call_virtual(run.get(), &[action.into()])
}

fn class_context<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let mut classes = Vec::new();
    env.thread().walk::<()>(|frame| {
        let method = frame.method;
        let is_shown = is_privileged_call(method) || !(method.is_native() || is_call_machinery(method));
        classes.extend(is_shown.then(|| method.holder()));
        ControlFlow::Continue(())
    });
    class_array(env, &classes)
}

/// The protection domains on the stack, down to the caller of the innermost `doPrivileged`, and its context.
fn stack_context<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    static DOMAIN: KnownClass = KnownClass::new("java/security/ProtectionDomain");
    static CONTEXT: KnownClass = KnownClass::new("java/security/AccessControlContext");
    static DOMAINS: KnownField<Reference> = CONTEXT.field("context");
    static IS_PRIVILEGED: KnownField<bool> = CONTEXT.field("isPrivileged");
    static IS_AUTHORIZED: KnownField<bool> = CONTEXT.field("isAuthorized");
    static PRIVILEGED_CONTEXT: KnownField<Reference> = CONTEXT.field("privilegedContext");
    let mut classes = Vec::<Class>::new();
    env.thread().walk(|frame| {
        classes.push(frame.method.holder());
        if is_privileged_call(frame.method) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let call = env.native_arguments(is_privileged_call);
    let [given_context, caller] = [1, 2].map(|index| call.as_ref().and_then(|arguments| arguments[index].object()));
    classes.extend(caller.map(Class::of_mirror));
    let mut domains = Vec::new();
    for class in classes {
        // A deep stack would otherwise use up the handles.
        // SAFETY: it gets a handle before anything can collect.
        let domain = domain_of(&mut env.scope(), class)?.map(|domain| unsafe { domain.raw() });
        if let Some(domain) = domain.filter(|&domain| domains.iter().all(|known: &Obj| known.bits() != domain.bits())) {
            domains.push(env.handle(domain));
        }
    }
    if domains.is_empty() && call.is_some() && given_context.is_none() {
        return Ok(None);
    }
    let context = env.new_object(CONTEXT.get())?;
    if !domains.is_empty() {
        let domains = env.new_array_of(DOMAIN.get(), &domains, |env, domain| Ok(Some(env.keep(*domain))))?;
        context.set_object(env, &DOMAINS, domains);
    }
    context.set_object(env, &PRIVILEGED_CONTEXT, given_context);
    context.set(&IS_PRIVILEGED, call.is_some());
    context.set(&IS_AUTHORIZED, true);
    Ok(Some(context))
}

/// A class that the VM wrote for a lambda has its host's domain, but may have no `Class` object yet.
fn domain_of<'s>(env: &mut Env<'s>, class: Class) -> Result<Option<Obj<'s>>> {
    let mirror = if class.is_hidden() { Some(class.mirror(env)?) } else { class.mirror_root().get(env) };
    Ok(mirror.and_then(|mirror| mirror.get_object(env, &PROTECTION_DOMAIN)))
}

fn inherited_context<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    static INHERITED: KnownField<Reference> = THREAD.field("inheritedAccessControlContext");
    Ok(env.current_thread().get_object(env, &INHERITED))
}
