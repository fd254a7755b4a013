//! The three forms in which native code passes the arguments of a Java method.

use std::ops::Range;

use classfile::BasicType;
use codegen::Arrival;
use runtime::{Env, Result, Slot};

use super::function::FromC;
use super::references::Reference;

pub trait Arguments {
    /// The next argument, in the low part of a word.
    ///
    /// # Safety
    /// There must be one, of this type.
    unsafe fn next_word(&mut self, ty: BasicType) -> u64;

    /// # Safety
    /// As for [`Self::next_word`]. A reference goes stale at the next safepoint.
    #[inline]
    unsafe fn next(&mut self, ty: BasicType) -> Slot {
        // SAFETY: the caller's promise.
        unsafe {
            match (ty, self.next_word(ty)) {
                (BasicType::Reference, word) => Reference(word as usize).object().into(),
                (BasicType::Boolean, word) => (word as u8 != 0).into(),
                (BasicType::Byte | BasicType::Char | BasicType::Short, word) => ty.narrow(word as i32).into(),
                (_, word) => Slot(word),
            }
        }
    }
}

/// A `const jvalue *`.
pub struct Array(*const u64);

impl FromC<'_> for Array {
    type C = *const u64;

    unsafe fn from_c(_: &Env, first: *const u64) -> Result<Array> {
        Ok(Array(first))
    }
}

impl Arguments for Array {
    unsafe fn next_word(&mut self, _: BasicType) -> u64 {
        let next = self.0.wrapping_add(1);
        // SAFETY: the caller's promise. Of a narrow value's union, the rest holds some bits or other.
        unsafe { std::mem::replace(&mut self.0, next).read_volatile() }
    }
}

/// The arguments that are left of a variadic call: those in saved registers of each class, and then those on the stack.
pub struct Variadic {
    integers: Range<usize>,
    floats: Range<usize>,
    /// How far apart the floating-point registers have been saved.
    float_size: usize,
    stack: Array,
}

impl Variadic {
    /// Starts with the first argument.
    pub fn of(arrival: &Arrival) -> Variadic {
        let addresses = |words: &[u64]| words.as_ptr() as usize..words.as_ptr_range().end as usize;
        let (integers, floats) = (addresses(&arrival.integers), addresses(&arrival.floats));
        Variadic { integers, floats, float_size: 8, stack: Array(arrival.stack) }
    }
}

impl Arguments for Variadic {
    #[inline]
    unsafe fn next_word(&mut self, ty: BasicType) -> u64 {
        let (saved, size) =
            if ty.kind().is_floating() { (&mut self.floats, self.float_size) } else { (&mut self.integers, 8) };
        // SAFETY: the caller's promise.
        let word =
            unsafe { if saved.start < saved.end { *(saved.start as *const u64) } else { self.stack.next_word(ty) } };
        saved.start += size;
        // C has passed it as a `double`.
        if ty == BasicType::Float { Slot::from(Slot(word).double() as f32).0 } else { word }
    }
}

/// A `va_list`, which is passed by its address on both targets.
#[cfg(target_arch = "x86_64")]
#[repr(C)]
pub struct VaList {
    integer_offset: u32,
    float_offset: u32,
    stack: *const u64,
    registers: usize,
}

#[cfg(target_arch = "x86_64")]
impl VaList {
    fn saved_registers(&self) -> [Range<usize>; 2] {
        let integers_end = self.registers + codegen::C_INTEGER_REGISTERS * 8;
        let floats_end = integers_end + codegen::C_FLOAT_REGISTERS * 16;
        [(self.integer_offset, integers_end), (self.float_offset, floats_end)]
            .map(|(offset, end)| self.registers + offset as usize..end)
    }
}

#[cfg(target_arch = "aarch64")]
#[repr(C)]
pub struct VaList {
    stack: *const u64,
    integers_end: usize,
    floats_end: usize,
    integer_offset: i32,
    float_offset: i32,
}

#[cfg(target_arch = "aarch64")]
impl VaList {
    fn saved_registers(&self) -> [Range<usize>; 2] {
        [(self.integer_offset, self.integers_end), (self.float_offset, self.floats_end)]
            .map(|(offset, end)| end.wrapping_add_signed(offset as isize)..end)
    }
}

impl FromC<'_> for Variadic {
    type C = *const VaList;

    unsafe fn from_c(_: &Env, list: *const VaList) -> Result<Variadic> {
        // SAFETY: the caller's promise.
        let list = unsafe { &*list };
        let [integers, floats] = list.saved_registers();
        Ok(Variadic { integers, floats, float_size: 16, stack: Array(list.stack) })
    }
}
