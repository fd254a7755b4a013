//! `java.io.FileInputStream`, `FileOutputStream` and `RandomAccessFile`.
//!
//! An array may move while its thread is blocked, so bytes pass through a buffer that each thread keeps.

use std::ops::Range;

use os::errors::describe;
use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, exception, natives, throw};
use rustix::fs::{self, FileType, Mode, OFlags, SeekFrom};
use rustix::io::{self, Errno};

use super::file_descriptor::{APPEND, Descriptor, NUMBER};
use crate::buffer::{BUFFER_LIMIT, with_buffer};
use crate::system_call::{io_call, io_exception, system_call};
use crate::text::os_string;

pub static INPUT: &[Native] = natives![
    "open0" => |env: &mut Env, this: Obj, name: Obj| open(env, this, name, OFlags::RDONLY),
    "read0" => read_byte,
    "readBytes" => read_bytes,
    "length0" => length,
    "position0" => position,
    "skip0" => skip,
    "available0" => available,
    "isRegularFile0" => is_regular_file,
];

pub static OUTPUT: &[Native] = natives!["open0" => open_output, "write" => write_byte, "writeBytes" => write_bytes];

pub static RANDOM_ACCESS: &[Native] = natives![
    "open0" => open_random_access,
    "read0" => read_byte,
    "readBytes" | "readBytes0" => read_bytes,
    "write0" => write_byte,
    "writeBytes" | "writeBytes0" => write_bytes,
    "getFilePointer" => position,
    "seek0" => seek,
    "length" | "length0" => length,
    "setLength" | "setLength0" => set_length,
];

/// The `FileDescriptor` of an instance of any of the three classes.
fn descriptor<'s>(env: &Env<'s>, stream: Obj) -> Option<Obj<'s>> {
    static CLASSES: [KnownClass; 3] = [
        KnownClass::new("java/io/FileOutputStream"),
        KnownClass::new("java/io/FileInputStream"),
        KnownClass::new("java/io/RandomAccessFile"),
    ];
    static FIELDS: [KnownField<Reference>; 3] =
        [CLASSES[0].field("fd"), CLASSES[1].field("fd"), CLASSES[2].field("fd")];
    stream.get_object(env, FIELDS.iter().find(|field| stream.is_instance(field.get().holder()))?)
}

fn file_of(env: &Env, stream: Obj) -> Result<Fd> {
    let file = descriptor(env, stream).map(|descriptor| Fd(descriptor.get(&NUMBER)));
    file.filter(|&file| file != Fd::CLOSED).ok_or_else(|| exception!(java.io.IOException, "Stream Closed"))
}

fn open(env: &mut Env, this: Obj, name: Obj, flags: OFlags) -> Result<()> {
    let path = os_string(env, name)?;
    let opened = system_call(env, || {
        let file = fs::open(&path, flags, Mode::from_raw_mode(0o666))?;
        let is_directory = FileType::from_raw_mode(fs::fstat(&file)?.st_mode).is_dir();
        if is_directory { Err(Errno::ISDIR) } else { Ok(file) }
    });
    let not_found =
        |error| exception!(java.io.FileNotFoundException, "{} ({})", name.to_rust_string(), describe(error));
    let file = opened.map_err(not_found)?;
    if let Some(descriptor) = descriptor(env, this) {
        descriptor.set(&NUMBER, Fd::from(file).0);
        descriptor.set(&APPEND, flags.contains(OFlags::APPEND));
    }
    Ok(())
}

fn open_output(env: &mut Env, this: Obj, name: Obj, append: bool) -> Result<()> {
    open(env, this, name, OFlags::WRONLY | OFlags::CREATE | if append { OFlags::APPEND } else { OFlags::TRUNC })
}

fn open_random_access(env: &mut Env, this: Obj, name: Obj, mode: i32) -> Result<()> {
    let meanings = [(2, OFlags::RDWR | OFlags::CREATE), (4, OFlags::SYNC), (8, OFlags::DSYNC)];
    open(env, this, name, meanings.into_iter().filter(|(bit, _)| mode & bit != 0).map(|(_, flags)| flags).collect())
}

fn range_in(array: Obj, offset: i32, length: i32) -> Result<Range<usize>> {
    if offset < 0 || length < 0 || offset as usize + length as usize > array.length() {
        throw!(IndexOutOfBoundsException);
    }
    Ok(offset as usize..offset as usize + length as usize)
}

fn read_byte(env: &mut Env, this: Obj) -> Result<i32> {
    let (file, mut byte) = (file_of(env, this)?, [0]);
    let count = io_call(env, || io::read(file, &mut byte))?;
    Ok(if count == 0 { -1 } else { byte[0].into() })
}

fn read_bytes(env: &mut Env, this: Obj, array: Obj, offset: i32, length: i32) -> Result<i32> {
    let mut rest = range_in(array, offset, length)?;
    while !rest.is_empty() {
        let count = file_of(env, this).and_then(|file| {
            with_buffer(rest.len(), |buffer| {
                let count = io_call(env, || io::read(file, &mut *buffer))?;
                array.elements(env).write(rest.start, &buffer[..count]);
                Ok(count)
            })
        });
        // Bytes that were read are not lost to an error, which the next call will meet again.
        let count = if rest.start > offset as usize { count.unwrap_or(0) } else { count? };
        rest.start += count;
        if count < BUFFER_LIMIT || rest.is_empty() || !file_of(env, this).is_ok_and(Fd::is_readable) {
            break;
        }
    }
    let total = rest.start as i32 - offset;
    Ok(if total == 0 && length > 0 { -1 } else { total })
}

fn write_byte(env: &mut Env, this: Obj, byte: i32) -> Result<()> {
    let file = file_of(env, this)?;
    io_call(env, || io::write(file, &[byte as u8])).map(drop)
}

fn write_bytes(env: &mut Env, this: Obj, array: Obj, offset: i32, length: i32) -> Result<()> {
    let mut rest = range_in(array, offset, length)?;
    while !rest.is_empty() {
        let file = file_of(env, this)?;
        rest.start += with_buffer(rest.len(), |buffer| {
            array.elements(env).read(rest.start, buffer);
            io_call(env, || io::write(file, buffer))
        })?;
    }
    Ok(())
}

fn length(env: &mut Env, this: Obj) -> Result<i64> {
    let file = file_of(env, this)?;
    io_call(env, || file.size())
}

fn set_length(env: &mut Env, this: Obj, length: i64) -> Result<()> {
    let file = file_of(env, this)?;
    io_call(env, || {
        fs::ftruncate(file, length as u64)?;
        if file.position()? > length { file.seek(SeekFrom::End(0)).map(drop) } else { Ok(()) }
    })
}

fn position(env: &mut Env, this: Obj) -> Result<i64> {
    file_of(env, this)?.position().map_err(io_exception)
}

fn seek(env: &mut Env, this: Obj, position: i64) -> Result<()> {
    file_of(env, this)?.seek(SeekFrom::Start(position as u64)).map(drop).map_err(io_exception)
}

fn skip(env: &mut Env, this: Obj, count: i64) -> Result<i64> {
    let file = file_of(env, this)?;
    file.position().and_then(|start| Ok(file.seek(SeekFrom::Current(count))? - start)).map_err(io_exception)
}

fn available(env: &mut Env, this: Obj) -> Result<i32> {
    let file = file_of(env, this)?;
    io_call(env, || file.available())
}

fn is_regular_file(env: &mut Env, _: Obj, Descriptor(file): Descriptor) -> Result<bool> {
    Ok(system_call(env, || file.file_type()).is_ok_and(FileType::is_file))
}
