//! `jdk.internal.misc.Unsafe`. Its loads, stores and atomic updates are intrinsics, and are not here.
//!
//! A static field has its class as its base, and its address as its offset.

use std::time::Duration;

use classfile::Access;
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use runtime::native::Native;
use runtime::objects::known::CLASS;
use runtime::prelude::*;
use runtime::{Class, Env, Field, Obj, Result, exception, natives, throw};

use super::unsafe_memory;
use crate::java_lang::class_loader::define_from_array;
use crate::java_lang::reflect::members::field_of;

pub static NATIVES: &[Native] = natives![
    "arrayBaseOffset0" => |_: &mut Env, _: Obj, class: Class| element_size(class).map(|_| ARRAY_ELEMENTS_OFFSET as i32),
    "arrayIndexScale0" => |_: &mut Env, _: Obj, class: Class| element_size(class),
    "objectFieldOffset0" => |env: &mut Env, _: Obj, field: Obj| reflected_offset(env, field, false),
    "staticFieldOffset0" => |env: &mut Env, _: Obj, field: Obj| reflected_offset(env, field, true),
    "staticFieldBase0" => |env: &mut Env, _: Obj, field: Obj| checked_field(env, field, true).map(Field::holder),
    "objectFieldOffset1" | "knownObjectFieldOffset0" => named_field_offset,
    "shouldBeInitialized0" => |_: &mut Env, _: Obj, class: Class| Ok(has_initializer(class) && !class.is_initialized()),
    "ensureClassInitialized0" => |env: &mut Env, _: Obj, class: Class| class.initialize(env),
    "allocateInstance" => allocate_instance,
    "defineClass0" => define_class,
    "throwException" => |env: &mut Env, _: Obj, exception: Obj| Err::<(), _>(env.throw(exception)),
    "park" => park,
    "unpark" => unpark,
    "getLoadAverage0" => load_average,
    "allocateMemory0" => unsafe_memory::allocate,
    "reallocateMemory0" => unsafe_memory::reallocate,
    "freeMemory0" => unsafe_memory::free,
    "setMemory0" => unsafe_memory::fill,
    "copyMemory0" => unsafe_memory::copy,
    "copySwapMemory0" => unsafe_memory::copy_swapping,
];

fn has_initializer(class: Class) -> bool {
    !class.is_array() && !class.is_primitive()
}

fn element_size(class: Class) -> Result<i32> {
    let size = class.component().and_then(Class::basic).map(|element| element.size() as i32);
    size.ok_or_else(|| exception!(IllegalArgumentException, "{class} is not an array class"))
}

fn checked_field(env: &Env, reflected: Obj, is_static: bool) -> Result<Field> {
    let field = field_of(env, reflected)?;
    if field.is_static() == is_static { Ok(field) } else { throw!(IllegalArgumentException) }
}

fn offset_of(env: &mut Env, field: Field) -> i64 {
    env.expose(field);
    field.offset() as i64
}

fn reflected_offset(env: &mut Env, reflected: Obj, is_static: bool) -> Result<i64> {
    checked_field(env, reflected, is_static).map(|field| offset_of(env, field))
}

fn named_field_offset(env: &mut Env, _: Obj, class: Class, name: String) -> Result<i64> {
    let field = class.fields().find(|field| field.name() == name);
    field.map(|field| offset_of(env, field)).ok_or_else(|| exception!(InternalError, "{name}"))
}

fn allocate_instance<'s>(env: &mut Env<'s>, _: Obj, class: Class) -> Result<Obj<'s>> {
    if class.access().intersects(Access::ABSTRACT | Access::INTERFACE) {
        throw!(InstantiationException, "{class}");
    } else if class == CLASS.get() {
        throw!(IllegalAccessException, "{class}");
    }
    env.new_object(class)
}

#[expect(clippy::too_many_arguments)]
fn define_class(
    env: &mut Env,
    _: Obj,
    name: Option<String>,
    array: Obj,
    offset: i32,
    length: i32,
    loader: Option<Obj>,
    domain: Option<Obj>,
) -> Result<Class> {
    define_from_array(env, loader, name, array, offset, length, domain, None)
}

/// `time` is a deadline in milliseconds of the epoch, or a timeout in nanoseconds where zero means none.
fn park(env: &mut Env, _: Obj, is_deadline: bool, time: i64) -> Result<()> {
    let timeout = match is_deadline {
        true => Some(i128::from(time) * 1_000_000 - i128::from(os::clocks::since_epoch())),
        false => (time != 0).then_some(time.into()),
    };
    env.park(timeout.map(|nanoseconds| Duration::from_nanos(nanoseconds.clamp(0, u64::MAX.into()) as u64)));
    Ok(())
}

fn unpark(env: &mut Env, _: Obj, thread: Option<Obj>) -> Result<()> {
    thread.inspect(|&thread| env.unpark(thread));
    Ok(())
}

fn load_average(env: &mut Env, _: Obj, array: Obj, count: i32) -> Result<i32> {
    let mut samples = vec![0.0; array.length().min(count as usize)];
    let found = os::machine::load_averages(&mut samples);
    array.elements(env).write(0, &samples[..found.max(0) as usize]);
    Ok(found)
}
