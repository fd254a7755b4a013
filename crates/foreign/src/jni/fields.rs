//! Reads and writes fields.

use classfile::BasicType;
use runtime::objects::memory::Place;
use runtime::{Env, Field, Obj, Result, Slot};

use super::calls::{Register, to_register};
use super::function::misuse;

/// Only an instance field needs `holder`, so a static one may come with any class or null.
#[inline]
fn place(holder: Option<Obj>, field: Field) -> Result<Place> {
    let holder = match holder {
        _ if field.is_static() => None,
        // SAFETY: each caller uses the place at once.
        Some(object) if object.is_instance(field.holder()) => Some(unsafe { object.raw() }),
        None => return Err(runtime::faults::null_pointer()),
        _ => return Err(misuse(format_args!("an object that has the field {field:?}"))),
    };
    Ok(Place { holder, offset: field.offset() })
}

pub fn get<R: Register>(env: &mut Env, holder: Option<Obj>, field: Field) -> Result<R> {
    let place = place(holder, field)?;
    // SAFETY: the field is there, and nothing collects between the load and the reference.
    unsafe { to_register(env, Some(field.basic().kind()), place.load(field.basic(), field.order())) }
}

/// The value is narrowed to the field's type.
pub fn set<T: Into<Slot>>(env: &mut Env, holder: Option<Obj>, field: Field, value: T) -> Result<()> {
    env.expose(field);
    store(env, holder, field, value.into(), false)
}

pub fn set_object(env: &mut Env, holder: Option<Obj>, field: Field, value: Option<Obj>) -> Result<()> {
    env.expose(field);
    store(env, holder, field, value.into(), true)
}

#[inline]
fn store(env: &Env, holder: Option<Obj>, field: Field, value: Slot, is_reference: bool) -> Result<()> {
    if is_reference != (field.basic() == BasicType::Reference) {
        return Err(misuse(format_args!("a value of the type of {field:?}")));
    }
    // SAFETY: the field is there, and takes a reference only if the value is one.
    unsafe { place(holder, field)?.store(&env.thread().mutator, field.basic(), value, field.order()) };
    Ok(())
}
