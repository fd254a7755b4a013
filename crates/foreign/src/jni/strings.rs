//! Strings, as UTF-16 and as modified UTF-8. Native code always gets a copy.

use std::ops::Range;

use classfile::text;
use runtime::objects::known::STRING;
use runtime::{Env, Obj, Result, exception};

use super::function::{FromC, Pointer, Text, copy_to_c, misuse};
use super::references::Reference;

pub struct JavaString<'s>(Obj<'s>);

impl<'s> FromC<'s> for JavaString<'s> {
    type C = Reference;

    unsafe fn from_c(env: &Env<'s>, reference: Reference) -> Result<Self> {
        // SAFETY: the caller's promise.
        let object = unsafe { Obj::from_c(env, reference) }?;
        if object.class() == STRING.get() { Ok(JavaString(object)) } else { Err(misuse("a String")) }
    }
}

impl JavaString<'_> {
    fn units(&self) -> Vec<u16> {
        self.0.string_units(0..self.0.string_length())
    }

    fn region(&self, start: i32, length: i32) -> Result<Vec<u16>> {
        let range = checked_range(start, length, self.0.string_length());
        Ok(self.0.string_units(range.ok_or_else(|| exception!(StringIndexOutOfBoundsException))?))
    }
}

pub fn checked_range(start: i32, length: i32, limit: usize) -> Option<Range<usize>> {
    let (start, length) = (usize::try_from(start).ok()?, usize::try_from(length).ok()?);
    (start + length <= limit).then_some(start..start + length)
}

pub fn new<'s>(env: &mut Env<'s>, units: Pointer<u16>, length: i32) -> Result<Obj<'s>> {
    // SAFETY: native code passes that many units.
    let unit = |index| unsafe { units.get().add(index).read_unaligned() };
    env.new_string_utf16(&(0..length.max(0) as usize).map(unit).collect::<Vec<_>>())
}

pub fn new_from_utf<'s>(env: &mut Env<'s>, text: Text) -> Result<Option<Obj<'s>>> {
    match text.0.and_then(|bytes| str::from_utf8(bytes).ok()) {
        Some(text) => env.new_string(text).map(Some),
        None => text.units().map(|units| env.new_string_utf16(&units)).transpose(),
    }
}

pub fn length(_: &mut Env, string: JavaString) -> Result<i32> {
    Ok(string.0.string_length() as i32)
}

pub fn long_utf_length(_: &mut Env, string: JavaString) -> Result<i64> {
    Ok(text::encode(string.units()).len() as i64)
}

pub fn utf_length(env: &mut Env, string: JavaString) -> Result<i32> {
    Ok(long_utf_length(env, string)?.min(i64::from(i32::MAX - 1)) as i32)
}

pub fn units(_: &mut Env, string: JavaString, is_copy: Pointer<bool>) -> Result<usize> {
    copy_to_c(&string.units(), is_copy)
}

pub fn utf(_: &mut Env, string: JavaString, is_copy: Pointer<bool>) -> Result<usize> {
    copy_to_c(&text::encode(string.units()), is_copy)
}

pub fn region(_: &mut Env, string: JavaString, start: i32, length: i32, to: Pointer<u8>) -> Result<()> {
    let units = string.region(start, length)?;
    // SAFETY: native code passes room for that many units.
    unsafe { to.get().copy_from_nonoverlapping(units.as_ptr().cast(), size_of_val(&*units)) };
    Ok(())
}

/// Like HotSpot, it writes a zero after the bytes.
pub fn utf_region(_: &mut Env, string: JavaString, start: i32, length: i32, to: Pointer<u8>) -> Result<()> {
    let mut bytes = text::encode(string.region(start, length)?);
    bytes.extend((!to.get().is_null()).then_some(0));
    // SAFETY: native code passes room for them.
    unsafe { to.get().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(())
}
