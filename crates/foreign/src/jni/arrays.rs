//! Arrays. Those of a primitive type are handled as bytes, so one function serves for all eight.

use classfile::BasicType;
use runtime::prelude::*;
use runtime::{Class, Env, Obj, Result, faults, throw};

use super::function::{FromC, Pointer, copy_to_c, misuse};
use super::references::Reference;
use super::strings::checked_range;

/// The modes of `Release<Type>ArrayElements`.
const COMMIT: i32 = 1;
const ABORT: i32 = 2;

pub struct Array<'s, const OF_OBJECTS: bool>(Obj<'s>);
type Primitives<'s> = Array<'s, false>;
type Objects<'s> = Array<'s, true>;

impl<'s, const OF_OBJECTS: bool> FromC<'s> for Array<'s, OF_OBJECTS> {
    type C = Reference;

    #[inline]
    unsafe fn from_c(env: &Env<'s>, reference: Reference) -> Result<Self> {
        // SAFETY: the caller's promise.
        let object = unsafe { Obj::from_c(env, reference) }?;
        match object.class().shape() {
            shape if shape.is_array() && shape.is_reference_array() == OF_OBJECTS => Ok(Array(object)),
            _ => Err(misuse(if OF_OBJECTS { "an array of objects" } else { "an array of a primitive type" })),
        }
    }
}

impl Primitives<'_> {
    /// Where some elements lie until the next safepoint.
    fn bytes(&self, elements: std::ops::Range<usize>) -> *mut [u8] {
        let shift = self.0.class().shape().element_shift();
        let start = (self.0.address() + heap::layout::ARRAY_ELEMENTS_OFFSET + (elements.start << shift)) as *mut u8;
        std::ptr::slice_from_raw_parts_mut(start, elements.len() << shift)
    }

    fn all(&self) -> *mut [u8] {
        self.bytes(0..self.0.length())
    }

    fn region(&self, start: i32, length: i32) -> Result<*mut [u8]> {
        let (limit, end) = (self.0.length(), i64::from(start) + i64::from(length));
        match checked_range(start, length, limit) {
            Some(range) => Ok(self.bytes(range)),
            None if length < 0 => throw!(ArrayIndexOutOfBoundsException, "Length {length} is negative"),
            None => {
                throw!(ArrayIndexOutOfBoundsException, "Array region {start}..{end} out of bounds for length {limit}")
            }
        }
    }
}

impl Objects<'_> {
    fn checked(&self, index: i32) -> Result<usize> {
        // SAFETY: it is used at once.
        runtime::objects::arrays::check_index(Some(unsafe { self.0.raw() }), index).map(|_| index as usize)
    }
}

pub fn length(_: &mut Env, array: Obj) -> Result<i32> {
    if array.class().is_array() { Ok(array.length() as i32) } else { Err(misuse("an array")) }
}

/// `LETTER` is the descriptor of the elements.
pub fn new<'s, const LETTER: u8>(env: &mut Env<'s>, length: i32) -> Result<Obj<'s>> {
    env.new_array(Class::primitive(BasicType::from_letter(LETTER)), length)
}

pub fn new_of_objects<'s>(env: &mut Env<'s>, length: i32, component: Class, element: Option<Obj>) -> Result<Obj<'s>> {
    if component.is_primitive() {
        return Err(misuse("the class of objects"));
    }
    component.element().initialize(env)?;
    let array = env.new_array(component, length)?;
    match element {
        Some(element) if !element.is_instance(component) => return Err(faults::array_store(element.class())),
        Some(element) => (0..array.length()).for_each(|index| array.set_element(env, index, element)),
        None => {}
    }
    Ok(array)
}

pub fn element<'s>(env: &mut Env<'s>, array: Objects, index: i32) -> Result<Option<Obj<'s>>> {
    Ok(array.0.element(env, array.checked(index)?))
}

pub fn set_element(env: &mut Env, array: Objects, index: i32, value: Option<Obj>) -> Result<()> {
    let (position, class) = (array.checked(index)?, array.0.class());
    if let Some(value) = value.filter(|value| class.component().is_some_and(|component| !value.is_instance(component)))
    {
        let inner = "[]".repeat(class.name().bytes().take_while(|&letter| letter == b'[').count() - 1);
        throw!(
            ArrayStoreException,
            "type mismatch: can not store {} to {}[{index}]{inner}",
            value.class(),
            class.element()
        );
    }
    array.0.set_element(env, position, value);
    Ok(())
}

pub fn elements(_: &mut Env, array: Primitives, is_copy: Pointer<bool>) -> Result<usize> {
    // SAFETY: the array does not move while this thread runs.
    copy_to_c(unsafe { &*array.all() }, is_copy)
}

pub fn release_elements(_: &mut Env, array: Primitives, copy: Pointer<u8>, mode: i32) -> Result<()> {
    // SAFETY: native code passes what `elements` has returned for this array, which does not move meanwhile.
    unsafe {
        if mode != ABORT {
            array.all().cast::<u8>().copy_from_nonoverlapping(copy.get(), array.all().len());
        }
        if mode != COMMIT {
            os::allocator::free(copy.get().cast());
        }
    }
    Ok(())
}

pub fn region(_: &mut Env, array: Primitives, start: i32, length: i32, to: Pointer<u8>) -> Result<()> {
    // SAFETY: native code passes room for that many elements, and the array does not move meanwhile.
    array.region(start, length).map(|bytes| unsafe { to.get().copy_from(bytes.cast(), bytes.len()) })
}

pub fn set_region(_: &mut Env, array: Primitives, start: i32, length: i32, from: Pointer<u8>) -> Result<()> {
    // SAFETY: native code passes that many elements, and the array does not move meanwhile.
    array.region(start, length).map(|bytes| unsafe { from.get().copy_to(bytes.cast(), bytes.len()) })
}

pub fn enter_critical(env: &mut Env, array: Primitives, is_copy: Pointer<bool>) -> Result<usize> {
    env.hold_objects();
    is_copy.give(false);
    Ok(array.all().addr())
}

/// It touches no object, so the thread stays blocked.
pub extern "C" fn leave_critical(context: &runtime::threads::NativeContext) {
    context.thread().release_objects();
}
