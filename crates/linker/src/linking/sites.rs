//! Call sites that the class library links: `invokedynamic`, and calls of method handles and variable handles.

use classfile::HandleKind;
use execution::{Env, Obj, Value};
use meta::known::OBJECT;
use meta::owner::Swept;
use meta::{Class, KnownMethod, Method, Owner, Result, Root, exception};
use rustc_hash::FxHashMap;

use super::attempt::Attempt;
use super::constants::{self, LINKER};
use super::handles::method_of;
use crate::prelude::*;

/// A static method that takes the call's arguments, and then the appendix if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub target: Method,
    pub appendix: Option<Root>,
}

static SITES: Swept<FxHashMap<Attempt, Site>> = Attempt::table();

fn cached(env: Option<&mut Env>, attempt: Attempt, link: impl FnOnce(&mut Env) -> Result<Site>) -> Result<Site> {
    let known = || SITES.lock().get(&attempt).copied();
    if let Some(site) = known() {
        return Ok(site);
    }
    let env = &mut env.ok_or_else(|| exception!(LinkageError))?.scope();
    attempt.begin(Some(env))?;
    let outcome = link(env);
    attempt.end(Some(env), outcome, || known().is_some(), |site| _ = SITES.lock().insert(attempt, site))?;
    Ok(known().expect("the attempt has succeeded"))
}

/// Each `invokedynamic` instruction is a site of its own, even if it shares its constant.
pub fn dynamic(env: Option<&mut Env>, caller: Method, offset: u16, index: u16) -> Result<Site> {
    static LINK: KnownMethod = LINKER.only_method("linkCallSite");
    cached(env, Attempt::Site(caller, offset), |env| {
        let from = caller.holder();
        let site = from.pool().call_site(index)?;
        let (bootstrap, static_arguments) = constants::bootstrap(env, from, site.bootstrap)?;
        let (name, ty) = (env.intern(site.name)?, constants::method_type(env, from, site.descriptor)?);
        let appendix = env.new_array(OBJECT.get(), 1)?;
        let arguments = [bootstrap.into(), name.into(), ty.into(), static_arguments.into(), appendix.into()];
        let member = constants::call_linker(env, LINK.get(), from, index, &arguments)?;
        linked(env, from.owner(), member, appendix)
    })
}

pub fn polymorphic(env: Option<&mut Env>, from: Class, index: u16, method: Method) -> Result<Site> {
    static LINK: KnownMethod = LINKER.only_method("linkMethod");
    cached(env, Attempt::Constant(from, index), |env| {
        let ty = constants::method_type(env, from, from.pool().method(index)?.descriptor)?;
        let (caller, holder, name) = (from.mirror(env)?, method.holder().mirror(env)?, env.intern(method.name())?);
        let appendix = env.new_array(OBJECT.get(), 1)?;
        let kind = Value::from(HandleKind::InvokeVirtual as i32);
        let member =
            env.call(LINK.get(), &[caller.into(), kind, holder.into(), name.into(), ty.into(), appendix.into()])?;
        linked(env, from.owner(), member, appendix)
    })
}

fn linked(env: &mut Env, owner: Owner, member: Option<Obj>, appendix: Obj) -> Result<Site> {
    let member = member.ok_or_else(|| exception!(LinkageError, "the call site was not linked"))?;
    // SAFETY: it is used at once.
    let target = method_of(unsafe { member.raw() })?;
    owner.keep(target.owner());
    target.holder().initialize(env)?;
    Ok(Site { target, appendix: appendix.element(env, 0).map(|appendix| Root::holding_for(owner, appendix)) })
}
