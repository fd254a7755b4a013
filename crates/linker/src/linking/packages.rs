//! The packages that a `SecurityManager` keeps from a class, on the JDKs that have one.

use std::ops::ControlFlow;

use classfile::BasicType;
use execution::objects::memory::Place;
use execution::{Env, vm};
use meta::known::{CLASS_LOADER, PROTECTION_DOMAIN, SYSTEM};
use meta::{Class, KnownField, KnownMethod, Loader, Reference, Result, throw};

use crate::prelude::*;

static CHECK: KnownMethod = CLASS_LOADER.only_method("checkPackageAccess");

fn has_security_manager() -> bool {
    static MANAGER: KnownField<Reference> = SYSTEM.field("security");
    vm().config.java_release < 24 && {
        let (field, place) = (MANAGER.get(), Place { holder: None, offset: MANAGER.get().offset() });
        // SAFETY: a static field's offset is its address, and the reference is not followed.
        unsafe { place.load(BasicType::Reference, field.order()) }.int() != 0
    }
}

/// Throws `SecurityException` if `from` may not use the package of `target`.
pub fn check_package_access(env: Option<&mut Env>, from: Class, target: Class) -> Result<()> {
    let target = target.element();
    if from.loader() == Loader::BOOT || target.is_primitive() || !has_security_manager() {
        return Ok(());
    }
    let Some(env) = env else { throw!(SecurityException) };
    let env = &mut env.scope();
    let domain_of = |class: Class| class.mirror_root().get(env)?.get_object(env, &PROTECTION_DOMAIN);
    let Some(domain) = domain_of(from).filter(|&domain| Some(domain) != domain_of(target)) else { return Ok(()) };
    // The manager's own code needs classes too.
    let is_check = |method| if method == CHECK.get() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    if env.thread().walk(|frame| is_check(frame.method)).is_some() {
        return Ok(());
    }
    let (loader, target) = (from.loader().object(env), target.mirror(env)?);
    env.call(CHECK.get(), &[loader.into(), target.into(), domain.into()])
}
