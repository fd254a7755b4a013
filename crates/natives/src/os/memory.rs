//! Native memory that the class library names by a `long`.
//!
//! Only the JDK's own classes can call native methods, and they check what they pass. So these types come into being
//! only as parameters, and that is the promise which their safe methods rest on.

use std::ffi::CStr;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use classfile::Kind;
use runtime::{Env, FromSlot, IntoSlot, Result, Slot, faults};
use rustix::mm::{self, Advice, MapFlags, MsyncFlags, ProtFlags};

use super::errors::{OsResult, checked};
use super::files::Fd;

/// The start of memory that stays allocated during the call, and is as long as the parameters beside it say.
#[derive(Clone, Copy)]
pub struct Address(usize);

impl FromSlot<'_> for Address {
    const KIND: Option<Kind> = Some(Kind::Long);

    unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
        Ok(Address(slot.long() as usize))
    }
}

impl Address {
    pub fn pointer<T>(self) -> *mut T {
        self.0 as *mut T
    }

    fn span(self, length: i32) -> *mut [u8] {
        let start = if length > 0 { self.pointer() } else { std::ptr::dangling_mut() };
        std::ptr::slice_from_raw_parts_mut(start, length.max(0) as usize)
    }

    pub fn bytes<'a>(self, length: i32) -> &'a [u8] {
        // SAFETY: the type's promise.
        unsafe { &*self.span(length) }
    }

    pub fn bytes_mut<'a>(self, length: i32) -> &'a mut [u8] {
        // SAFETY: the type's promise.
        unsafe { &mut *self.span(length) }
    }

    pub fn c_str<'a>(self) -> &'a CStr {
        // SAFETY: the type's promise. The class library ends every name with a zero.
        unsafe { CStr::from_ptr(self.pointer()) }
    }

    /// Whether another thread has set the `int` here. There is none at address zero.
    pub fn is_flag_raised(self) -> bool {
        // SAFETY: the type's promise.
        self.0 != 0 && unsafe { self.pointer::<i32>().read_volatile() } != 0
    }

    pub fn unmap(self, length: i64) -> OsResult<()> {
        // SAFETY: the buffer that owned the mapping is gone.
        unsafe { mm::munmap(self.pointer(), length as usize) }
    }

    pub fn advise(self, length: i64, advice: Advice) -> OsResult<()> {
        // SAFETY: the pages belong to a mapped buffer, whose owner asks for this.
        unsafe { mm::madvise(self.pointer(), length as usize, advice) }
    }

    pub fn write_back(self, length: i64) -> OsResult<()> {
        // SAFETY: the pages belong to a mapped buffer.
        unsafe { mm::msync(self.pointer(), length as usize, MsyncFlags::SYNC) }
    }

    pub fn is_resident(self, length: i64) -> OsResult<bool> {
        let mut pages = vec![0u8; (length as usize).div_ceil(rustix::param::page_size())];
        // SAFETY: there is a byte for each page.
        checked(unsafe { libc::mincore(self.pointer(), length as usize, pages.as_mut_ptr()) })?;
        Ok(pages.iter().all(|page| page & 1 != 0))
    }
}

/// Maps part of a file anywhere, and returns its address.
pub fn map(file: Fd, offset: i64, length: i64, protection: ProtFlags, flags: MapFlags) -> OsResult<i64> {
    // SAFETY: the kernel chooses addresses that are not in use.
    unsafe { mm::mmap(std::ptr::null_mut(), length as usize, protection, flags, file, offset as u64) }
        .map(|start| start as i64)
}

/// A Rust value that a Java object owns. It uses the value from one thread at a time, and frees it once.
pub struct Handle<T>(NonNull<T>);

// SAFETY: it stands for a box.
unsafe impl<T: Send> Send for Handle<T> {}

impl<T> Handle<T> {
    pub fn new(value: T) -> Self {
        Handle(NonNull::from(Box::leak(Box::new(value))))
    }

    pub fn free(self) {
        // SAFETY: the pointer came from a box, and its owner is giving it up.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the type's promise.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Handle<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the type's promise.
        unsafe { self.0.as_mut() }
    }
}

impl<T> FromSlot<'_> for Handle<T> {
    const KIND: Option<Kind> = Some(Kind::Long);

    unsafe fn from_slot(_: &Env, slot: Slot) -> Result<Self> {
        NonNull::new(slot.long() as *mut T).map(Handle).ok_or_else(faults::null_pointer)
    }
}

impl<T> IntoSlot for Handle<T> {
    const KIND: Option<Kind> = Some(Kind::Long);

    fn into_slot(self, _: &mut Env) -> Result<Slot> {
        Ok((self.0.as_ptr() as i64).into())
    }
}
