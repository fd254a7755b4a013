//! Objects, their monitors, and direct buffers.

use classfile::Access;
use runtime::objects::known::CLASS;
use runtime::{Class, Env, KnownClass, KnownField, Obj, Result, throw};

use super::function::Status;
use crate::attachment;

pub fn allocate<'s>(env: &mut Env<'s>, class: Class) -> Result<Obj<'s>> {
    if class.is_primitive() {
        throw!(InstantiationException);
    } else if class == CLASS.get() {
        throw!(IllegalAccessException, "{class}");
    } else if class.is_array() || class.access().intersects(Access::ABSTRACT | Access::INTERFACE) {
        throw!(InstantiationException, "{class}");
    }
    env.new_object(class)
}

pub fn class(_: &mut Env, object: Obj) -> Result<Class> {
    Ok(object.class())
}

pub fn is_instance(_: &mut Env, object: Option<Obj>, class: Class) -> Result<bool> {
    Ok(object.is_none_or(|object| !class.is_primitive() && object.is_instance(class)))
}

pub fn is_virtual_thread(_: &mut Env, object: Option<Obj>) -> Result<bool> {
    Ok(object
        .is_some_and(|object| object.class().ancestry().any(|class| class.name() == "java/lang/BaseVirtualThread")))
}

pub fn enter_monitor(env: &mut Env, object: Obj) -> Result<Status> {
    env.lock(object);
    attachment::note_locked(object);
    Ok(Status)
}

pub fn exit_monitor(env: &mut Env, object: Obj) -> Result<Status> {
    env.unlock(object)?;
    attachment::note_unlocked(env, object);
    Ok(Status)
}

static BUFFER: KnownClass = KnownClass::new("java/nio/Buffer");

pub fn new_direct_buffer<'s>(env: &mut Env<'s>, address: i64, capacity: i64) -> Result<Obj<'s>> {
    static DIRECT: KnownClass = KnownClass::new("java/nio/DirectByteBuffer");
    match DIRECT.get().declared_method("<init>", "(JJ)V") {
        Some(constructor) => env.construct(constructor, &[address.into(), capacity.into()]),
        None => env.construct_by(DIRECT.get(), "(JI)V", &[address.into(), (capacity as i32).into()]),
    }
}

fn if_direct(buffer: Option<Obj>) -> Option<Obj> {
    static DIRECT: KnownClass = KnownClass::new("sun/nio/ch/DirectBuffer");
    buffer.filter(|buffer| buffer.is_instance(DIRECT.get()) && buffer.is_instance(BUFFER.get()))
}

pub fn direct_buffer_address(_: &mut Env, buffer: Option<Obj>) -> Result<i64> {
    static ADDRESS: KnownField<i64> = BUFFER.field("address");
    Ok(if_direct(buffer).map_or(0, |buffer| buffer.get(&ADDRESS)))
}

pub fn direct_buffer_capacity(_: &mut Env, buffer: Option<Obj>) -> Result<i64> {
    static CAPACITY: KnownField<i32> = BUFFER.field("capacity");
    Ok(if_direct(buffer).map_or(-1, |buffer| buffer.get(&CAPACITY).into()))
}
