//! `CRC32` and `Adler32`.

use os::address::Span;
use runtime::native::Native;
use runtime::{Env, Obj, natives};

use super::buffers::Bytes;

macro_rules! checksum {
    ($update:path) => {
        natives![
            "update" => |_: &mut Env, sum: i32, byte: i32| Ok($update(sum as u32, &[byte as u8]) as i32),
            "updateBytes" | "updateBytes0" => |env: &mut Env, sum: i32, array: Obj, offset: i32, length: i32| {
                Ok($update(sum as u32, Bytes::Array(array, offset, length).get(env)) as i32)
            },
            "updateByteBuffer" | "updateByteBuffer0" => |_: &mut Env, sum: i32, start: i64, offset: i32, length: i32| {
                // SAFETY: the class library passes the address, the position and the remainder of a direct buffer.
                let input = unsafe { Span::new((start + i64::from(offset)) as usize, length) };
                Ok($update(sum as u32, input.bytes()) as i32)
            },
        ]
    };
}

pub static CRC32: &[Native] = checksum!(zlib_rs::crc32::crc32);
pub static ADLER32: &[Native] = checksum!(zlib_rs::adler32::adler32);
