//! What a `FileChannel` does to its file. The JDKs spread these methods over the dispatchers and `FileChannelImpl`.

use os::address::{Address, Span};
use os::constants;
use os::errors::OsResult;
use os::files::Fd;
use os::mapped::{self, Mode};
use runtime::native::{Native, nothing};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, exception, faults, natives};
use rustix::fs::{self, FileType, OFlags, SeekFrom};
use rustix::io::{self, Errno};

use super::closing;
use super::status::{UNSUPPORTED_CASE, interruptible, reading, writing};
use crate::java_io::file_descriptor::{Descriptor, NUMBER, close_number};
use crate::system_call::{io_call, io_exception};

pub static NATIVES: &[Native] = natives![
    "init" | "init0" => nothing,
    "read0" => read,
    "pread0" => read_at,
    "readv0" => |env: &mut Env, file: Descriptor, to: Span| reading(env, || file.0.read_scattered(&to)),
    "write0" => write,
    "pwrite0" => write_at,
    "writev0" => write_gathered,
    "seek0" => seek,
    "size0" => |env: &mut Env, file: Descriptor| interruptible(env, || file.0.size()),
    "available0" => |env: &mut Env, file: Descriptor| Ok(env.blocking(|| file.0.available()).unwrap_or(0)),
    "isOther0" => is_special,
    "truncate0" => truncate,
    "force0" => force,
    "lock0" => lock,
    "release0" => unlock,
    "setDirect0" => set_direct,
    "close0" => |env: &mut Env, file: Descriptor| close_number(env, file.0),
    "closeIntFD" => close_number,
    "preClose0" => |env: &mut Env, file: Descriptor| io_call(env, || closing::begin(file.0)),
    "dup0" => redirect,
    "allocationGranularity0" => page_size,
    "map0" => map,
    "unmap0" => unmap,
    "transferTo0" => transfer_to,
    "transferFrom0" => transfer_from,
    "canTransferToFromOverlappedMap0" => |_: &mut Env| Ok(true),
];

/// JDK 17's.
pub static CHANNEL: &[Native] = natives![
    "initIDs" => page_size,
    "map0" => map_channel,
    "unmap0" => unmap,
    "maxDirectTransferSize0" => |_: &mut Env| Ok(i32::MAX),
    "transferTo0" => |env: &mut Env, _: Obj, from: Descriptor, position: i64, count: i64, to: Descriptor| {
        transfer_to(env, from, position, count, to)
    },
];

pub static FILE_KEY: &[Native] = natives!["init" => identify];

fn narrow(status: i64) -> i32 {
    status as i32
}

fn read(env: &mut Env, Descriptor(file): Descriptor, mut to: Span) -> Result<i32> {
    reading(env, || io::read(file, to.bytes_mut())).map(narrow)
}

fn read_at(env: &mut Env, Descriptor(file): Descriptor, mut to: Span, position: i64) -> Result<i32> {
    reading(env, || io::pread(file, to.bytes_mut(), position as u64)).map(narrow)
}

pub fn write(env: &mut Env, Descriptor(file): Descriptor, from: Span) -> Result<i32> {
    writing(env, || io::write(file, from.bytes())).map(narrow)
}

pub fn write_gathered(env: &mut Env, Descriptor(file): Descriptor, from: Span) -> Result<i64> {
    writing(env, || file.write_gathered(&from))
}

pub fn redirect(env: &mut Env, Descriptor(from): Descriptor, Descriptor(to): Descriptor) -> Result<()> {
    io_call(env, || to.redirect(from))
}

fn write_at(env: &mut Env, Descriptor(file): Descriptor, from: Span, position: i64) -> Result<i32> {
    writing(env, || io::pwrite(file, from.bytes(), position as u64)).map(narrow)
}

/// A negative position only asks for the present one.
fn seek(_: &mut Env, Descriptor(file): Descriptor, position: i64) -> Result<i64> {
    file.seek(u64::try_from(position).map_or(SeekFrom::Current(0), SeekFrom::Start)).map_err(io_exception)
}

fn is_special(env: &mut Env, Descriptor(file): Descriptor) -> Result<bool> {
    Ok(!matches!(io_call(env, || file.file_type())?, FileType::RegularFile | FileType::Directory | FileType::Symlink))
}

fn truncate(env: &mut Env, Descriptor(file): Descriptor, size: i64) -> Result<i32> {
    interruptible(env, || fs::ftruncate(file, size as u64).map(|()| 0)).map(narrow)
}

fn force(env: &mut Env, Descriptor(file): Descriptor, with_metadata: bool) -> Result<i32> {
    interruptible(env, || if with_metadata { fs::fsync(file) } else { fs::fdatasync(file) }.map(|()| 0)).map(narrow)
}

fn lock_length(size: i64) -> i64 {
    if size == i64::MAX { 0 } else { size }
}

fn lock(env: &mut Env, Descriptor(file): Descriptor, wait: bool, start: i64, size: i64, shared: bool) -> Result<i32> {
    const NO_LOCK: i32 = -1;
    const LOCKED: i32 = 0;
    const INTERRUPTED: i32 = 2;
    let kind = if shared { constants::F_RDLCK } else { constants::F_WRLCK };
    match env.blocking(|| file.lock(kind, start, lock_length(size), wait)) {
        Ok(()) => Ok(LOCKED),
        Err(Errno::AGAIN | Errno::ACCESS) if !wait => Ok(NO_LOCK),
        Err(Errno::INTR) => Ok(INTERRUPTED),
        Err(error) => Err(io_exception(error)),
    }
}

fn unlock(env: &mut Env, Descriptor(file): Descriptor, start: i64, size: i64) -> Result<()> {
    io_call(env, || file.lock(constants::F_UNLCK, start, lock_length(size), false))
}

/// Returns the block size that transfers must then keep to.
fn set_direct(env: &mut Env, Descriptor(file): Descriptor) -> Result<i32> {
    io_call(env, || {
        fs::fcntl_setfl(file, fs::fcntl_getfl(file)? | OFlags::DIRECT)?;
        Ok(fs::fstatvfs(file)?.f_frsize as i32)
    })
}

fn page_size(_: &mut Env) -> Result<i64> {
    Ok(rustix::param::page_size() as i64)
}

fn map(env: &mut Env, Descriptor(file): Descriptor, mode: i32, offset: i64, length: i64, sync: bool) -> Result<i64> {
    let mode = [Mode::ReadOnly, Mode::ReadWrite, Mode::CopyOnWrite][mode as usize];
    env.blocking(|| mapped::map(file, offset, length, mode, sync)).map_err(|error| match error {
        Errno::OPNOTSUPP if sync => exception!(java.io.IOException, "map with mode MAP_SYNC unsupported"),
        Errno::NOMEM => faults::out_of_memory("Map failed"),
        _ => io_exception(error),
    })
}

fn map_channel(env: &mut Env, this: Obj, mode: i32, offset: i64, length: i64, sync: bool) -> Result<i64> {
    static CHANNEL: KnownClass = KnownClass::new("sun/nio/ch/FileChannelImpl");
    static DESCRIPTOR: KnownField<Reference> = CHANNEL.field("fd");
    let descriptor = this.get_object(env, &DESCRIPTOR).ok_or_else(faults::null_pointer)?;
    map(env, Descriptor(Fd(descriptor.get(&NUMBER))), mode, offset, length, sync)
}

fn unmap(env: &mut Env, start: Address) -> Result<i32> {
    env.blocking(|| mapped::unmap(start));
    Ok(0)
}

/// Where the kernel cannot copy between two files, Java code does.
fn transfer(env: &mut Env, copy: impl FnOnce() -> OsResult<usize> + Send) -> Result<i64> {
    interruptible(env, || match copy() {
        Err(Errno::INVAL | Errno::XDEV | Errno::NOSYS | Errno::BADF | Errno::OPNOTSUPP) => Ok(UNSUPPORTED_CASE.into()),
        copied => copied.map(|count| count as i64),
    })
}

fn transfer_to(env: &mut Env, from: Descriptor, position: i64, count: i64, to: Descriptor) -> Result<i64> {
    transfer(env, || fs::sendfile(to.0, from.0, Some(&mut (position as u64)), count as usize))
}

fn transfer_from(env: &mut Env, from: Descriptor, to: Descriptor, position: i64, count: i64) -> Result<i64> {
    transfer(env, || fs::copy_file_range(from.0, None, to.0, Some(&mut (position as u64)), count as usize))
}

/// The key comes first on JDK 17 and 21; later, the descriptor does, and an array takes the answer.
fn identify(env: &mut Env, first: Obj, second: Obj) -> Result<()> {
    static KEY: KnownClass = KnownClass::new("sun/nio/ch/FileKey");
    static DEVICE: KnownField<i64> = KEY.field("st_dev");
    static INODE: KnownField<i64> = KEY.field("st_ino");
    let fills_array = second.class().is_array();
    let file = Fd(if fills_array { first } else { second }.get(&NUMBER));
    let status = io_call(env, || fs::fstat(file))?;
    let (device, inode) = (status.st_dev as i64, status.st_ino as i64);
    if fills_array {
        second.elements(env).write(0, &[device, inode]);
    } else {
        first.set(&DEVICE, device);
        first.set(&INODE, inode);
    }
    Ok(())
}
