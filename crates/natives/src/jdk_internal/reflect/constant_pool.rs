//! `jdk.internal.reflect.ConstantPool`, through which the JDK reads the values of annotations.
//!
//! Each method gets the `Class` of the pool after the receiver.

use classfile::Constant;
use runtime::linking::{constants, resolve};
use runtime::native::Native;
use runtime::{Class, Env, Obj, Result, Throw, exception, natives, throw};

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
    "getClassAt0" => class,
];

fn wrong_type() -> Throw {
    exception!(IllegalArgumentException, "Wrong type at constant pool index")
}

fn entry(class: Class, index: i32) -> Result<Constant<'static>> {
    if !(1..class.pool().count().into()).contains(&index) {
        throw!(IllegalArgumentException, "Constant pool index out of bounds");
    }
    class.pool().get(index as u16).map_err(|_| wrong_type())
}

fn text<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Obj<'s>> {
    let Constant::Utf8(_) = entry(class, index)? else { return Err(wrong_type()) };
    env.new_string_utf16(&class.pool().utf16(index as u16)?)
}

fn string<'s>(env: &mut Env<'s>, _: Obj, class: Class, index: i32) -> Result<Option<Obj<'s>>> {
    let Constant::String { .. } = entry(class, index)? else { return Err(wrong_type()) };
    constants::load_object(env, class, index as u16)
}

fn class(env: &mut Env, _: Obj, class: Class, index: i32) -> Result<Class> {
    let Constant::Class { .. } = entry(class, index)? else { return Err(wrong_type()) };
    resolve::class(Some(env), class, index as u16)
}
