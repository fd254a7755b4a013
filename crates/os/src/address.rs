//! Native memory that the class library names by a `long`.

use std::ffi::CStr;

use rustix::mm::{self, Advice, MsyncFlags};

use crate::errors::{OsResult, checked};

/// The start of memory that stays allocated during the call, and is as long as the parameters beside it say.
#[derive(Clone, Copy)]
pub struct Address(usize);

impl Address {
    /// # Safety
    /// The type's promise must hold for as long as the value is used.
    pub unsafe fn new(address: usize) -> Address {
        Address(address)
    }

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
