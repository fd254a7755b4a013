//! The errors of system calls.

use std::ffi::CStr;

use rustix::io::Errno;

pub type OsResult<T> = rustix::io::Result<T>;

/// The C library's words for an error.
pub fn describe(error: Errno) -> String {
    let mut text = [0u8; 256];
    // SAFETY: the length is the buffer's.
    unsafe { libc::strerror_r(error.raw_os_error(), text.as_mut_ptr().cast(), text.len()) };
    CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().into_owned()
}

/// Zero for success.
pub fn error_number<T>(result: OsResult<T>) -> i32 {
    result.err().map_or(0, Errno::raw_os_error)
}

pub fn errno_of(error: std::io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::INVAL)
}

/// The result of a C function that fails by returning a negative number.
pub(crate) fn checked<T: Default + PartialOrd>(result: T) -> OsResult<T> {
    if result < T::default() { Err(errno_of(std::io::Error::last_os_error())) } else { Ok(result) }
}
