//! `Deflater`, on the original zlib. Faster compressors choose other matches, so their bytes differ from HotSpot's.

use std::ffi::{c_int, c_uint, c_void};

use libz_sys::{self as zlib, Z_BUF_ERROR, Z_OK, Z_STREAM_END, z_stream};
use os::address::Span;
use runtime::native::Native;
use runtime::{Env, Obj, Result, gc, natives, throw, vm};

use super::buffers::{Bytes, progress, steps, with_both};
use crate::owned::Handle;

pub static NATIVES: &[Native] = natives![
    "init" => new,
    "reset" => reset,
    "end" => end,
    "getAdler" => |_: &mut Env, stream: Handle<z_stream>| Ok(stream.adler as i32),
    "setDictionary" => |env: &mut Env, stream: Handle<z_stream>, array: Obj, offset: i32, length: i32| {
        set_dictionary(stream, Bytes::Array(array, offset, length).get(env))
    },
    "setDictionaryBuffer" => |_: &mut Env, stream: Handle<z_stream>, start: Span| {
        set_dictionary(stream, start.bytes())
    },
    "deflateBytesBytes" => bytes_to_bytes,
    "deflateBytesBuffer" => bytes_to_buffer,
    "deflateBufferBytes" => buffer_to_bytes,
    "deflateBufferBuffer" => buffer_to_buffer,
];

/// The memory of a stream, with the window and the memory level that the JDK chooses.
const STREAM_SIZE: usize = 262 << 10;

unsafe extern "C" fn allocate(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { os::allocator::malloc(count as usize * size as usize) }
}

unsafe extern "C" fn free(_: *mut c_void, memory: *mut c_void) {
    // SAFETY: zlib frees only what it allocated.
    unsafe { os::allocator::free(memory) }
}

fn check(status: c_int) -> Result<()> {
    match status {
        Z_OK | Z_STREAM_END | Z_BUF_ERROR => Ok(()),
        zlib::Z_MEM_ERROR => throw!(OutOfMemoryError),
        _ => throw!(IllegalArgumentException),
    }
}

fn new(env: &mut Env, level: i32, strategy: i32, is_raw: bool) -> Result<Handle<z_stream>> {
    const MEMORY_LEVEL: c_int = 8;
    use std::ptr::null_mut;
    #[rustfmt::skip]
    let mut stream = Handle::new(z_stream {
        next_in: null_mut(), avail_in: 0, total_in: 0, next_out: null_mut(), avail_out: 0, total_out: 0,
        msg: null_mut(), state: null_mut(), zalloc: allocate, zfree: free, opaque: null_mut(),
        data_type: 0, adler: 0, reserved: 0,
    });
    let (window, size) = (if is_raw { -15 } else { 15 }, size_of::<z_stream>() as c_int);
    // SAFETY: the stream has its allocator, and never moves.
    let status = unsafe {
        let version = zlib::zlibVersion();
        zlib::deflateInit2_(&mut *stream, level, zlib::Z_DEFLATED, window, MEMORY_LEVEL, strategy, version, size)
    };
    match check(status) {
        Ok(()) => {
            gc::add_outside(env, STREAM_SIZE);
            Ok(stream)
        }
        Err(throw) => {
            stream.free();
            Err(throw)
        }
    }
}

fn reset(_: &mut Env, mut stream: Handle<z_stream>) -> Result<()> {
    // SAFETY: `new` has set the stream up.
    check(unsafe { zlib::deflateReset(&mut *stream) })
}

fn end(_: &mut Env, mut stream: Handle<z_stream>) -> Result<()> {
    // SAFETY: `new` has set the stream up.
    unsafe { zlib::deflateEnd(&mut *stream) };
    stream.free();
    vm().heap.remove_outside(STREAM_SIZE);
    Ok(())
}

fn set_dictionary(mut stream: Handle<z_stream>, dictionary: &[u8]) -> Result<()> {
    // SAFETY: `new` has set the stream up, and zlib copies the dictionary.
    check(unsafe { zlib::deflateSetDictionary(&mut *stream, dictionary.as_ptr(), dictionary.len() as c_uint) })
}

steps!(deflate(Handle<z_stream>, flush, settings));

/// If the lowest bit of `settings` is set, the step changes to the strategy and level in the bits above it.
fn deflate(
    env: &mut Env,
    _: Obj,
    mut stream: Handle<z_stream>,
    input: Bytes,
    mut output: Bytes,
    flush: i32,
    settings: i32,
) -> Result<i64> {
    let (stream, changes_settings) = (&mut *stream, settings & 1 != 0);
    with_both(env, input, &mut output, |input, output| {
        (stream.next_in, stream.avail_in) = (input.as_ptr().cast_mut(), input.len() as c_uint);
        (stream.next_out, stream.avail_out) = (output.as_mut_ptr(), output.len() as c_uint);
        // SAFETY: `new` has set the stream up, and it has just been pointed at both buffers.
        let status = unsafe {
            match changes_settings {
                true => zlib::deflateParams(stream, settings >> 3, settings >> 1 & 3),
                false => zlib::deflate(stream, flush),
            }
        };
        check(status)?;
        let (read, written) = (input.len() - stream.avail_in as usize, output.len() - stream.avail_out as usize);
        Ok(progress(read, written, status == Z_STREAM_END, changes_settings && status == Z_BUF_ERROR))
    })
}
