//! `java.lang.reflect.Array`.

use std::sync::atomic::Ordering::Relaxed;

use classfile::BasicType;
use classfile::descriptor::MAX_DIMENSIONS;
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use runtime::native::Native;
use runtime::objects::Primitive;
use runtime::objects::memory::Place;
use runtime::{Class, Env, Obj, Result, Value, exception, faults, natives, throw};

use super::conversion::{mismatch, unbox_as, widen};

pub static NATIVES: &[Native] = natives![
    "newArray" => new_array,
    "multiNewArray" => new_multi_array,
    "getLength" => |_: &mut Env, array: Obj| component_of(array).map(|_| array.length() as i32),
    "get" => get,
    "getBoolean" => get_primitive::<bool>,
    "getByte" => get_primitive::<i8>,
    "getChar" => get_primitive::<u16>,
    "getShort" => get_primitive::<i16>,
    "getInt" => get_primitive::<i32>,
    "getLong" => get_primitive::<i64>,
    "getFloat" => get_primitive::<f32>,
    "getDouble" => get_primitive::<f64>,
    "set" => set,
    "setBoolean" => set_primitive::<bool>,
    "setByte" => set_primitive::<i8>,
    "setChar" => set_primitive::<u16>,
    "setShort" => set_primitive::<i16>,
    "setInt" => set_primitive::<i32>,
    "setLong" => set_primitive::<i64>,
    "setFloat" => set_primitive::<f32>,
    "setDouble" => set_primitive::<f64>,
];

/// The class of arrays with that many more dimensions than `component`.
fn array_class(component: Class, dimensions: usize) -> Result<Class> {
    let existing = component.name().bytes().take_while(|&byte| byte == b'[').count();
    if component.basic().is_none() || existing + dimensions > MAX_DIMENSIONS {
        throw!(IllegalArgumentException);
    }
    Ok((0..dimensions).fold(component, |class, _| class.array_class()))
}

fn new_array<'s>(env: &mut Env<'s>, component: Class, length: i32) -> Result<Obj<'s>> {
    if length < 0 {
        return Err(faults::negative_array_size(length));
    }
    array_class(component, 1)?;
    env.new_array(component, length)
}

fn new_multi_array<'s>(env: &mut Env<'s>, component: Class, lengths: Obj) -> Result<Obj<'s>> {
    let lengths = lengths.elements::<i32>(env).to_vec();
    if lengths.is_empty() {
        throw!(IllegalArgumentException);
    }
    env.new_multi_array(array_class(component, lengths.len())?, &lengths)
}

fn component_of(array: Obj) -> Result<Class> {
    array.class().component().ok_or_else(|| exception!(IllegalArgumentException, "Argument is not an array"))
}

/// An element that is known to exist.
#[derive(Clone, Copy)]
struct Element<'a> {
    array: Obj<'a>,
    index: usize,
    ty: BasicType,
}

impl<'a> Element<'a> {
    fn at(array: Obj<'a>, index: i32) -> Result<Self> {
        let ty = component_of(array)?.basic().ok_or_else(mismatch)?;
        let index = usize::try_from(index).ok().filter(|&index| index < array.length());
        Ok(Element { array, ty, index: index.ok_or_else(|| exception!(ArrayIndexOutOfBoundsException))? })
    }

    fn primitive_at(array: Obj<'a>, index: i32) -> Result<Self> {
        if !component_of(array)?.is_primitive() {
            throw!(IllegalArgumentException, "Argument is not an array of primitive type");
        }
        Self::at(array, index)
    }

    fn place(self) -> Place {
        // SAFETY: each caller uses the place at once.
        unsafe { Place::of(Some(self.array), ARRAY_ELEMENTS_OFFSET + self.index * self.ty.size() as usize) }
    }

    fn read<'s>(self, env: &Env<'s>) -> Value<'s> {
        // SAFETY: the element exists and has this type.
        unsafe { Value::of_kind(env, self.ty.kind(), self.place().load(self.ty, Relaxed)) }
    }

    fn write(self, env: &Env, value: Value) {
        assert!(value.kind() == self.ty.kind());
        // SAFETY: the element exists, and the value is of its kind.
        unsafe { self.place().store(&env.thread().mutator, self.ty, value.slot(), Relaxed) }
    }
}

fn get<'s>(env: &mut Env<'s>, array: Obj, index: i32) -> Result<Option<Obj<'s>>> {
    let element = Element::at(array, index)?;
    env.boxed(element.ty, element.read(env))
}

fn get_primitive<T: Primitive>(env: &mut Env, array: Obj, index: i32) -> Result<T> {
    let element = Element::primitive_at(array, index)?;
    Ok(widen(element.read(env), element.ty, T::BASIC)?.slot().into())
}

fn set(env: &mut Env, array: Obj, index: i32, value: Option<Obj>) -> Result<()> {
    let (component, element) = (component_of(array)?, Element::at(array, index)?);
    if component.is_primitive() {
        element.write(env, unbox_as(env, value, element.ty)?);
    } else if value.is_none_or(|value| value.is_instance(component)) {
        element.write(env, value.into());
    } else {
        throw!(IllegalArgumentException, "array element type mismatch");
    }
    Ok(())
}

fn set_primitive<T: Primitive + Into<Value<'static>>>(env: &mut Env, array: Obj, index: i32, value: T) -> Result<()> {
    let element = Element::primitive_at(array, index)?;
    element.write(env, widen(value.into(), T::BASIC, element.ty)?);
    Ok(())
}
