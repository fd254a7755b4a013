//! The methods of `java.lang.Class` that relate one class to another: inner classes, nests and sealing.

use runtime::linking::resolve;
use runtime::objects::known::OBJECT;
use runtime::prelude::*;
use runtime::{Class, Env, Obj, Result, throw};

use super::class::class_array;

pub fn declared_classes<'s>(env: &mut Env<'s>, this: Class) -> Result<Obj<'s>> {
    let mut members = Vec::new();
    for entry in this.attributes().inner_classes(this.pool())? {
        if this.pool().class_name(entry.outer) == Ok(this.name()) {
            let inner = resolve::class(Some(env), this, entry.inner)?;
            check_agreement(env, this, inner)?;
            members.push(inner);
        }
    }
    class_array(env, &members)
}

pub fn declaring_class(env: &mut Env, this: Class) -> Result<Option<Class>> {
    let Some(entry) = this.own_inner_class_entry().filter(|entry| entry.outer != 0) else { return Ok(None) };
    let outer = resolve::class(Some(env), this, entry.outer)?;
    check_agreement(env, outer, this).map(|()| Some(outer))
}

/// The names alone do not show it: another loader may have made a copy of the inner class.
fn check_agreement(env: &mut Env, outer: Class, inner: Class) -> Result<()> {
    let names = |index, class: Class| outer.pool().class_name(index) == Ok(class.name());
    let entries = outer.attributes().inner_classes(outer.pool())?;
    match entries.iter().find(|entry| names(entry.inner, inner) && names(entry.outer, outer)) {
        Some(entry) if resolve::class(Some(env), outer, entry.inner)? == inner => Ok(()),
        _ => throw!(IncompatibleClassChangeError, "{outer} and {inner} disagree on InnerClasses attribute"),
    }
}

pub fn simple_name(_: &mut Env, this: Class) -> Result<Option<&'static str>> {
    Ok(this.own_inner_class_entry().and_then(|entry| this.pool().text(entry.simple_name).ok()))
}

/// The class, and the name and descriptor of the method if there is one.
pub fn enclosing_method<'s>(env: &mut Env<'s>, this: Class) -> Result<Option<Obj<'s>>> {
    let Some(enclosing) = this.attributes().enclosing_method(this.pool())? else { return Ok(None) };
    let class = resolve::class(Some(env), this, enclosing.class)?.mirror(env)?;
    let parts = env.new_array(OBJECT.get(), 3)?;
    parts.set_element(env, 0, class);
    if enclosing.name_and_type != 0 {
        let (name, descriptor) = this.pool().name_and_type(enclosing.name_and_type)?;
        let (name, descriptor) = (env.intern(name)?, env.intern(descriptor)?);
        parts.set_element(env, 1, name);
        parts.set_element(env, 2, descriptor);
    }
    Ok(Some(parts))
}

pub fn nest_host(env: &mut Env, this: Class) -> Result<Class> {
    this.nest_host(Some(env))
}

pub fn nest_members<'s>(env: &mut Env<'s>, this: Class) -> Result<Obj<'s>> {
    let host = nest_host(env, this)?;
    let mut members = vec![host];
    for member in loadable(env, host, host.nest_members())? {
        members.extend((nest_host(env, member)? == host).then_some(member));
    }
    class_array(env, &members)
}

pub fn permitted_subclasses<'s>(env: &mut Env<'s>, this: Class) -> Result<Option<Obj<'s>>> {
    let Some(indices) = this.permitted_subclasses() else { return Ok(None) };
    let classes = loadable(env, this, indices)?;
    class_array(env, &classes).map(Some)
}

/// The classes at these pool indices, without those that cannot be loaded.
fn loadable(env: &mut Env, class: Class, indices: Vec<u16>) -> Result<Vec<Class>> {
    let load = |index| match resolve::class(Some(env), class, index) {
        Ok(listed) => Some(Ok(listed)),
        Err(throw) => env.ignore_unless_exhausted(throw).err().map(Err),
    };
    indices.into_iter().filter_map(load).collect()
}
