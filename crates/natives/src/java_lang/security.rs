//! `java.lang.SecurityManager` and `java.security.AccessController`, which JDK 24 emptied.

use std::ops::ControlFlow;

use runtime::native::{Native, nothing};
use runtime::objects::known::{PROTECTION_DOMAIN, THREAD};
use runtime::{Class, Env, KnownClass, KnownField, Method, Obj, Reference, Result, natives};

use super::class::{class_array, protection_domain};
use super::reflect::machinery::is_call_machinery;

pub static NATIVES: &[Native] = natives![
    "getClassContext" => class_context,
    "getProtectionDomain" => protection_domain,
    "getStackAccessControlContext" => stack_context,
    "getInheritedAccessControlContext" => inherited_context,
    "ensureMaterializedForStackWalk" => nothing,
];

fn class_context<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let mut classes = Vec::new();
    env.thread().walk::<()>(|frame| {
        classes.extend((!frame.method.is_native() && !is_call_machinery(frame.method)).then(|| frame.method.holder()));
        ControlFlow::Continue(())
    });
    class_array(env, &classes)
}

/// The protection domains on the stack, down to the caller of the innermost `doPrivileged`.
fn stack_context<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    static DOMAIN: KnownClass = KnownClass::new("java/security/ProtectionDomain");
    static CONTEXT: KnownClass = KnownClass::new("java/security/AccessControlContext");
    static DOMAINS: KnownField<Reference> = CONTEXT.field("context");
    static IS_PRIVILEGED: KnownField<bool> = CONTEXT.field("isPrivileged");
    static IS_AUTHORIZED: KnownField<bool> = CONTEXT.field("isAuthorized");
    let in_controller = |method: Method| method.holder().name() == "java/security/AccessController";
    let (mut classes, mut is_privileged) = (Vec::<Class>::new(), false);
    env.thread().walk(|frame| {
        let method = frame.method;
        is_privileged |= in_controller(method) && method.name() == "executePrivileged";
        classes.push(method.holder());
        let is_last = is_privileged && !in_controller(method) && !is_call_machinery(method);
        if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut domains = Vec::new();
    for class in classes {
        let domain = class.mirror_root().get(env).and_then(|mirror| mirror.get_object(env, &PROTECTION_DOMAIN));
        domains.extend(domain.filter(|domain| !domains.contains(domain)));
    }
    if domains.is_empty() && is_privileged {
        return Ok(None);
    }
    let context = env.new_object(CONTEXT.get())?;
    if !domains.is_empty() {
        let domains = env.new_array_of(DOMAIN.get(), &domains, |env, domain| Ok(Some(env.handle(domain.raw()))))?;
        context.set_object(env, &DOMAINS, domains);
    }
    context.set(&IS_PRIVILEGED, is_privileged);
    context.set(&IS_AUTHORIZED, true);
    Ok(Some(context))
}

fn inherited_context<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    static INHERITED: KnownField<Reference> = THREAD.field("inheritedAccessControlContext");
    Ok(env.current_thread().get_object(env, &INHERITED))
}
