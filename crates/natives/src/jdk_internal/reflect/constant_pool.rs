//! `jdk.internal.reflect.ConstantPool`, through which the JDK reads the values of annotations, and some
//! libraries the types of a lambda.
//!
//! Each method gets the `Class` of the pool after the receiver.

use classfile::{Constant, MemberRef};
use runtime::linking::{constants, resolve};
use runtime::native::Native;
use runtime::objects::known::STRING;
use runtime::{Class, Env, Obj, Result, Throw, exception, loading, natives, throw};

use crate::java_lang::reflect::members::{new_executable, new_field};

macro_rules! number {
    ($kind:ident) => {
        |_: &mut Env, _: Obj, class: Class, index: i32| match entry(class, index)? {
            Constant::$kind(value) => Ok(value),
            _ => Err(wrong_type()),
        }
    };
}

pub static NATIVES: &[Native] = natives![
    "getSize0" => |_: &mut Env, _: Obj, class: Class| Ok(i32::from(class.pool().count())),
    "getIntAt0" => number!(Integer),
    "getLongAt0" => number!(Long),
    "getFloatAt0" => number!(Float),
    "getDoubleAt0" => number!(Double),
    "getUTF8At0" => text,
    "getStringAt0" => string,
    "getClassAt0" => class_at::<true>,
    "getClassAtIfLoaded0" => class_at::<false>,
    "getMethodAt0" => method::<true>,
    "getMethodAtIfLoaded0" => method::<false>,
    "getFieldAt0" => field::<true>,
    "getFieldAtIfLoaded0" => field::<false>,
    "getClassRefIndexAt0" => |_: &mut Env, _: Obj, class: Class, index: i32| {
        Ok(i32::from(member(class, index)?.class_index))
    },
    "getMemberRefInfoAt0" => member_texts,
    "getNameAndTypeRefIndexAt0" => name_and_type_index,
    "getNameAndTypeRefInfoAt0" => name_and_type_texts,
    "getTagAt0" => tag,
];

fn wrong_type() -> Throw {
    exception!(IllegalArgumentException, "Wrong type at constant pool index")
}

fn checked(class: Class, index: i32) -> Result<u16> {
    let is_within = (0..class.pool().count().into()).contains(&index);
    if is_within { Ok(index as u16) } else { throw!(IllegalArgumentException, "Constant pool index out of bounds") }
}

fn entry(class: Class, index: i32) -> Result<Constant<'static>> {
    class.pool().get(checked(class, index)?).map_err(|_| wrong_type())
}

/// Zero for the first index, and for the one after a `long` or a `double`.
fn tag(_: &mut Env, _: Obj, class: Class, index: i32) -> Result<i8> {
    Ok(class.pool().tag(checked(class, index)?).unwrap_or(0) as i8)
}

fn text<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Obj<'s>> {
    let Constant::Utf8(_) = entry(class, index)? else { return Err(wrong_type()) };
    env.new_string_utf16(&class.pool().utf16(index as u16)?)
}

fn string<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Option<Obj<'s>>> {
    let Constant::String { .. } = entry(class, index)? else { return Err(wrong_type()) };
    constants::load_object(env, class, index as u16)
}

/// Unless it `LOADS`, the result is null for a class that the pool's loader does not know yet.
fn class_at<const LOADS: bool>(env: &mut Env, _: Obj, class: Class, index: i32) -> Result<Option<Class>> {
    let Constant::Class { .. } = entry(class, index)? else { return Err(wrong_type()) };
    let (index, name) = (index as u16, class.pool().class_name(index as u16)?);
    if LOADS || resolve::is_resolved(class, index) {
        return resolve::class(Some(env), class, index).map(Some);
    }
    Ok(loading::already_loaded(class.loader(), name))
}

fn member(class: Class, index: i32) -> Result<MemberRef<'static>> {
    let index = checked(class, index)?;
    class.pool().method(index).or_else(|_| class.pool().field(index)).map_err(|_| wrong_type())
}

fn method<'s, const LOADS: bool>(env: &mut Env<'s>, this: Obj, class: Class, index: i32) -> Result<Option<Obj<'s>>> {
    let member = class.pool().method(checked(class, index)?).map_err(|_| wrong_type())?;
    let Some(named) = class_at::<LOADS>(env, this, class, member.class_index.into())? else { return Ok(None) };
    // As on HotSpot, an inherited method is not found.
    let method = named.declared_method(member.name, member.descriptor);
    let missing = || exception!(RuntimeException, "Unable to look up method in target class");
    new_executable(env, method.ok_or_else(missing)?).map(Some)
}

fn field<'s, const LOADS: bool>(env: &mut Env<'s>, this: Obj, class: Class, index: i32) -> Result<Option<Obj<'s>>> {
    let member = class.pool().field(checked(class, index)?).map_err(|_| wrong_type())?;
    let Some(named) = class_at::<LOADS>(env, this, class, member.class_index.into())? else { return Ok(None) };
    let field = named.find_field(member.name, member.descriptor).filter(|field| !field.is_injected());
    let missing = || exception!(RuntimeException, "Unable to look up field in target class");
    new_field(env, field.ok_or_else(missing)?).map(Some)
}

fn strings<'s>(env: &mut Env<'s>, texts: &[&str]) -> Result<Obj<'s>> {
    env.new_array_of(STRING.get(), texts, |env, text| env.new_string(text).map(Some))
}

fn member_texts<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Obj<'s>> {
    let member = member(class, index)?;
    // A hidden class has another name than its file gives it.
    let named = if member.class_index == class.own_pool_index() { class.name() } else { member.class };
    strings(env, &[named, member.name, member.descriptor])
}

fn name_and_type_index(_: &mut Env, _: Obj, class: Class, index: i32) -> Result<i32> {
    match entry(class, index)? {
        Constant::Field { name_and_type, .. }
        | Constant::Method { name_and_type, .. }
        | Constant::InvokeDynamic { name_and_type, .. } => Ok(name_and_type.into()),
        _ => Err(wrong_type()),
    }
}

fn name_and_type_texts<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Obj<'s>> {
    let (name, descriptor) = class.pool().name_and_type(checked(class, index)?).map_err(|_| wrong_type())?;
    strings(env, &[name, descriptor])
}
