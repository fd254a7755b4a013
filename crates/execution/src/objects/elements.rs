//! The elements of a primitive array. Java threads may write them at any time, so Rust works on copies.

use std::marker::PhantomData;

use classfile::BasicType;
use meta::Class;

use super::Primitive;
use crate::{Env, Obj, Slot};

/// Some or all of an array. It borrows an [`Env`], which keeps the thread from any safepoint, so the array cannot move.
#[derive(Clone, Copy)]
pub struct Elements<'e, T> {
    span: *mut [T],
    env: PhantomData<&'e ()>,
}

impl Obj<'_> {
    pub fn elements<'e, T: Primitive>(self, _env: &'e Env) -> Elements<'e, T> {
        assert!(self.class().component().and_then(Class::basic) == Some(T::BASIC), "{self:?} holds no {}", T::BASIC);
        // SAFETY: the address is used only while `env` is borrowed.
        let start = unsafe { self.raw() }.elements();
        Elements { span: std::ptr::slice_from_raw_parts_mut(start, self.length()), env: PhantomData }
    }
}

impl<T: Primitive> Elements<'_, T> {
    /// `None` unless there are so many elements from `start` on.
    pub fn part(self, start: usize, length: usize) -> Option<Self> {
        let span = std::ptr::slice_from_raw_parts_mut(self.span.cast::<T>().wrapping_add(start), length);
        (length <= self.span.len().checked_sub(start)?).then_some(Elements { span, ..self })
    }

    pub fn as_ptr(self) -> *mut [T] {
        self.span
    }

    pub fn to_vec(self) -> Vec<T> {
        let mut copy = vec![T::from(Slot(0)); self.span.len()];
        self.read(0, &mut copy);
        copy
    }

    /// Fills `buffer` with those from `start` on, which must exist.
    pub fn read(self, start: usize, buffer: &mut [T]) {
        let part = self.part(start, buffer.len()).expect("the array is long enough").span;
        if T::BASIC == BasicType::Boolean {
            for (index, element) in buffer.iter_mut().enumerate() {
                // SAFETY: it is one of the part. Native code can have put any byte there.
                *element = Slot::from(unsafe { part.cast::<u8>().add(index).read_volatile() } != 0).into();
            }
        } else {
            // SAFETY: both have this length, and any bits are a number.
            unsafe { copy_once(part.cast(), buffer.as_mut_ptr(), buffer.len()) };
        }
    }

    /// Replaces those from `start` on, which must exist.
    pub fn write(self, start: usize, values: &[T]) {
        let part = self.part(start, values.len()).expect("the array is long enough").span;
        // SAFETY: both have this length.
        unsafe { copy_once(values.as_ptr(), part.cast(), values.len()) };
    }
}

/// The optimizer cannot see that this is a copy, so it never reads the original again in the copy's place.
unsafe fn copy_once<T>(from: *const T, to: *mut T, count: usize) {
    let copy: unsafe fn(*const T, *mut T, usize) = std::hint::black_box(std::ptr::copy_nonoverlapping);
    // SAFETY: the caller's promise.
    unsafe { copy(from, to, count) };
}
