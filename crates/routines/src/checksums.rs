//! Routines for checksums.

use super::leaf::Bytes;
use execution::Thread;

macro_rules! checksum {
    ($name:ident, $update:path) => {
        pub mod $name {
            use super::*;

            pub fn byte(_: &Thread, sum: i32, byte: i32) -> Option<i32> {
                Some($update(sum as u32, &[byte as u8]) as i32)
            }

            pub fn array(_: &Thread, sum: i32, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
                Some($update(sum as u32, bytes.range(from, length)?) as i32)
            }

            /// # Safety
            /// The address, the position and the length must be those of a direct buffer.
            pub unsafe fn buffer(_: &Thread, sum: i32, start: i64, from: usize, length: usize) -> Option<i32> {
                // SAFETY: the caller's promise.
                Some($update(sum as u32, unsafe { native_bytes(start, from, length) }) as i32)
            }
        }
    };
}

checksum!(crc32, zlib_rs::crc32::crc32);
checksum!(adler32, zlib_rs::adler32::adler32);

/// # Safety
/// They must be readable for as long as the routine runs.
unsafe fn native_bytes<'a>(start: i64, from: usize, length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise. An empty buffer may have no address.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts((start as usize + from) as *const u8, length) } }
}

/// The JDK keeps the register itself, and the library takes and returns its complement.
fn castagnoli(register: i32, bytes: &[u8]) -> i32 {
    !crc32c::crc32c_append(!register as u32, bytes) as i32
}

pub fn crc32c_array(_: &Thread, register: i32, bytes: Bytes, from: usize, end: usize) -> Option<i32> {
    Some(castagnoli(register, bytes.all().get(from..end)?))
}

/// # Safety
/// The address, the position and the limit must be those of a direct buffer.
pub unsafe fn crc32c_buffer(_: &Thread, register: i32, start: i64, from: usize, end: usize) -> Option<i32> {
    // SAFETY: the caller's promise.
    Some(castagnoli(register, unsafe { native_bytes(start, from, end.checked_sub(from)?) }))
}
