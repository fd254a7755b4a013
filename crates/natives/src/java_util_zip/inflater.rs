//! `Inflater`, on zlib-rs.

use os::address::Span;
use runtime::archive::inflated;
use runtime::native::Native;
use runtime::{Env, KnownClass, KnownField, Obj, Result, exception, gc, natives, throw, vm};
use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::buffers::{Bytes, progress, steps, with_both};
use super::replay::{Replay, is_for_zip_file};
use crate::buffer::{BUFFER_LIMIT, with_buffer};
use crate::owned::Handle;

pub static NATIVES: &[Native] = natives![
    "init" => new,
    "reset" => reset,
    "end" => end,
    "getAdler" => |_: &mut Env, stream: Handle<Stream>| Ok(stream.checksum as i32),
    "setDictionary" => |env: &mut Env, stream: Handle<Stream>, array: Obj, offset: i32, length: i32| {
        set_dictionary(stream, Bytes::Array(array, offset, length).get(env))
    },
    "setDictionaryBuffer" => |_: &mut Env, stream: Handle<Stream>, start: Span| {
        set_dictionary(stream, start.bytes())
    },
    "inflateBytesBytes" => bytes_to_bytes,
    "inflateBytesBuffer" => bytes_to_buffer,
    "inflateBufferBytes" => buffer_to_bytes,
    "inflateBufferBuffer" => buffer_to_buffer,
];

/// The memory of a stream: its window of 32 KB, and its tables.
const STREAM_SIZE: usize = 48 << 10;

struct Stream {
    inflate: Inflate,
    has_header: bool,
    /// Of the output so far, or of the dictionary that is asked for.
    checksum: u32,
    is_for_zip_file: bool,
    /// Takes the place of `inflate` for a class that the archive has.
    replay: Option<Replay>,
}

fn new(env: &mut Env, is_raw: bool) -> Result<Handle<Stream>> {
    gc::add_outside(env, STREAM_SIZE);
    let has_header = !is_raw;
    let (inflate, is_for_zip_file) = (Inflate::new(has_header, 15), is_for_zip_file(env));
    Ok(Handle::new(Stream { inflate, has_header, checksum: has_header.into(), is_for_zip_file, replay: None }))
}

fn reset(_: &mut Env, mut stream: Handle<Stream>) -> Result<()> {
    let has_header = stream.has_header;
    stream.inflate.reset(has_header);
    (stream.checksum, stream.replay) = (has_header.into(), None);
    Ok(())
}

fn end(_: &mut Env, stream: Handle<Stream>) -> Result<()> {
    stream.free();
    vm().heap.remove_outside(STREAM_SIZE);
    Ok(())
}

fn set_dictionary(mut stream: Handle<Stream>, dictionary: &[u8]) -> Result<()> {
    stream.inflate.set_dictionary(dictionary).map(drop).map_err(|_| exception!(IllegalArgumentException))
}

steps!(inflate(Handle<Stream>));

fn inflate(env: &mut Env, this: Obj, mut stream: Handle<Stream>, input: Bytes, mut output: Bytes) -> Result<i64> {
    static INFLATER: KnownClass = KnownClass::new("java/util/zip/Inflater");
    static INPUT_CONSUMED: KnownField<i32> = INFLATER.field("inputConsumed");
    static OUTPUT_CONSUMED: KnownField<i32> = INFLATER.field("outputConsumed");
    let Stream { inflate, has_header, checksum, is_for_zip_file, replay } = &mut *stream;
    let (read_before, written_before) = (inflate.total_in(), inflate.total_out());
    let starts_entry = *is_for_zip_file && read_before == 0 && replay.is_none();
    if starts_entry {
        *replay = Replay::of(input.get(env));
    }
    if let Some(replay) = replay {
        return Ok(with_both(env, input, &mut output, |_, output| replay.step(output)));
    }
    let status = with_both(env, input, &mut output, |input, output| {
        let status = decompress(inflate, input, output);
        starts_entry.then(|| inflated::note(input, &output[..inflate.total_out() as usize]));
        status
    });
    let (read, written) =
        ((inflate.total_in() - read_before) as usize, (inflate.total_out() - written_before) as usize);
    if *has_header {
        *checksum = adler32(if written_before == 0 { 1 } else { *checksum }, &output.get(env)[..written]);
    }
    match status {
        Ok(status) => Ok(progress(read, written, status == Status::StreamEnd, false)),
        Err(InflateError::NeedDict { dict_id }) => {
            *checksum = dict_id;
            Ok(progress(read, written, false, true))
        }
        Err(error) => {
            this.set(&INPUT_CONSUMED, read as i32);
            this.set(&OUTPUT_CONSUMED, written as i32);
            throw!(java.util.zip.DataFormatException, "{}", inflate.error_message().unwrap_or(error.as_str()))
        }
    }
}

/// zlib-rs copies in whole vectors, and so writes past the end of its output. That must not reach the caller's bytes.
fn decompress(inflate: &mut Inflate, input: &[u8], output: &mut [u8]) -> std::result::Result<Status, InflateError> {
    let (first_in, first_out) = (inflate.total_in(), inflate.total_out());
    loop {
        let before = inflate.total_out();
        let input = &input[(inflate.total_in() - first_in) as usize..];
        let output = &mut output[(before - first_out) as usize..];
        let (status, count) = with_buffer(output.len(), |buffer| {
            let status = inflate.decompress(input, buffer, InflateFlush::SyncFlush);
            let count = (inflate.total_out() - before) as usize;
            output[..count].copy_from_slice(&buffer[..count]);
            (status, count)
        });
        if status != Ok(Status::Ok) || count < BUFFER_LIMIT || count == output.len() {
            return status;
        }
    }
}
