//! Native memory that the class library names by a `long`, and lends for the length of a call.

use std::ffi::CStr;
use std::marker::PhantomData;

use rustix::mm::{self, Advice, MsyncFlags};

use crate::errors::{OsResult, checked};

/// The start of something that needs no length: a C string, a flag or a socket address.
#[derive(Clone, Copy)]
pub struct Address<'a>(usize, PhantomData<&'a [u8]>);

impl<'a> Address<'a> {
    /// # Safety
    /// For `'a`, the memory must be what the receiver of the value takes it for.
    pub unsafe fn new(address: usize) -> Address<'a> {
        Address(address, PhantomData)
    }

    pub fn pointer<T>(self) -> *mut T {
        self.0 as *mut T
    }

    pub fn c_str(self) -> &'a CStr {
        // SAFETY: the promise made to `new`. The class library ends every name with a zero.
        unsafe { CStr::from_ptr(self.pointer()) }
    }

    /// Whether another thread has set the `int` here. There is none at address zero.
    pub fn is_flag_raised(self) -> bool {
        // SAFETY: the promise made to `new`.
        self.0 != 0 && unsafe { self.pointer::<i32>().read_volatile() } != 0
    }
}

/// An address and the number of bytes or records there, as one value, so that no other length can be used.
pub struct Span<'a, Count = i32> {
    start: Address<'a>,
    count: Count,
}

impl<'a, Count: Copy> Span<'a, Count> {
    /// # Safety
    /// For `'a`, there must be `count` of what the receiver of the value expects.
    pub unsafe fn new(start: usize, count: Count) -> Span<'a, Count> {
        // SAFETY: the caller's promise.
        Span { start: unsafe { Address::new(start) }, count }
    }

    pub fn pointer<T>(&self) -> *mut T {
        self.start.pointer()
    }

    pub fn count(&self) -> Count {
        self.count
    }
}

impl Span<'_> {
    fn slice(&self) -> *mut [u8] {
        let start = if self.count > 0 { self.pointer() } else { std::ptr::dangling_mut() };
        std::ptr::slice_from_raw_parts_mut(start, self.count.max(0) as usize)
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the promise made to `new`, and a record is at least a byte.
        unsafe { &*self.slice() }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the span is borrowed exclusively.
        unsafe { &mut *self.slice() }
    }
}

/// The pages of a mapped buffer.
impl Span<'_, i64> {
    pub fn advise(&self, advice: Advice) -> OsResult<()> {
        // SAFETY: the pages belong to a mapped buffer, whose owner asks for this.
        unsafe { mm::madvise(self.pointer(), self.count as usize, advice) }
    }

    pub fn write_back(&self) -> OsResult<()> {
        // SAFETY: the pages belong to a mapped buffer.
        unsafe { mm::msync(self.pointer(), self.count as usize, MsyncFlags::SYNC) }
    }

    pub fn is_resident(&self) -> OsResult<bool> {
        let mut pages = vec![0u8; (self.count as usize).div_ceil(rustix::param::page_size())];
        // SAFETY: there is a byte for each page.
        checked(unsafe { libc::mincore(self.pointer(), self.count as usize, pages.as_mut_ptr()) })?;
        Ok(pages.iter().all(|page| page & 1 != 0))
    }
}
