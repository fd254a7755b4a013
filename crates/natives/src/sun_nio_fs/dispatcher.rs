//! `UnixNativeDispatcher`: a system call for each method. Paths arrive as C strings in native memory.

use std::ffi::{CStr, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use os::address::{Address, Span};
use os::constants;
use os::errors::{OsResult, describe, errno_of, error_number};
use os::files::{Fd, change_mode_at};
use os::users::{Group, User};
use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Env, KnownClass, Obj, Result, natives};
use rustix::fs::{self, Access, AtFlags, Dir, FileType, Gid, Mode, OFlags, Timespec, Timestamps, Uid, XattrFlags};
use rustix::io::{self, Errno};

use super::errors::{unix_call, unix_exception};
use super::{attributes, mounts};
use crate::owned::Handle;
use crate::system_call::system_call;

/// A method that is one system call, whose failure is a `UnixException`.
macro_rules! call {
    (|$($($name:ident)+: $ty:ty),*| $call:expr) => { |env: &mut Env, $($($name)+: $ty),*| unix_call(env, || $call) };
}

pub static NATIVES: &[Native] = natives![
    "init" => capabilities,
    "fchmodatNoFollowSupported0" => |_: &mut Env| Ok(true),
    "strerror" => error_text,
    "getcwd" => working_directory,
    "realpath0" => real_path,
    "readlink0" => read_link,

    "open0" => call!(|path: Address, flags: i32, mode: i32| open(CWD, path, flags, mode)),
    "openat0" => call!(|directory: Fd, path: Address, flags: i32, mode: i32| open(directory, path, flags, mode)),
    "dup" => call!(|file: Fd| io::dup(file).map(|copy| Fd::from(copy).0)),
    "close0" => call!(|file: Fd| file.close()),
    "read" | "read0" => call!(|file: Fd, mut to: Span| io::read(file, to.bytes_mut()).map(count)),
    "write" | "write0" => call!(|file: Fd, from: Span| io::write(file, from.bytes()).map(count)),

    "link0" => call!(|old: Address, new: Address| fs::link(old.c_str(), new.c_str())),
    "symlink0" => call!(|target: Address, link: Address| fs::symlink(target.c_str(), link.c_str())),
    "unlink0" => call!(|path: Address| fs::unlink(path.c_str())),
    "unlinkat0" => call!(|directory: Fd, path: Address, flags: i32| fs::unlinkat(directory, path.c_str(), at(flags))),
    "rename0" => call!(|from: Address, to: Address| fs::rename(from.c_str(), to.c_str())),
    "renameat0" => call!(|a: Fd, from: Address, b: Fd, to: Address| fs::renameat(a, from.c_str(), b, to.c_str())),
    "mkdir0" => call!(|path: Address, bits: i32| fs::mkdir(path.c_str(), mode(bits))),
    "rmdir0" => call!(|path: Address| fs::rmdir(path.c_str())),
    "mknod0" => call!(|path: Address, bits: i32, device: i64| make_node(path, bits, device)),

    "opendir0" => call!(|path: Address| open_directory(path)),
    "fdopendir" => call!(|directory: Fd| adopt_directory(directory)),
    "readdir" | "readdir0" => next_name,
    "closedir" => close_directory,

    // JDK 17 has these two throw; later ones have them return the error.
    "stat0" => |env: &mut Env, path: Address, into: Obj| stat_at(env, CWD, path, 0, into),
    "stat0" => try_stat,
    "access0" => call!(|path: Address, access: i32| check_access(path, access)),
    "access0" => try_access,
    "stat1" => file_mode,
    "exists0" => |env: &mut Env, path: Address| Ok(try_access(env, path, constants::F_OK)? == 0),
    "lstat0" => |env: &mut Env, path: Address, into: Obj| stat_at(env, CWD, path, constants::AT_SYMLINK_NOFOLLOW, into),
    "fstat" | "fstat0" => |env: &mut Env, file: Fd, into: Obj| stat(env, file, c"", AtFlags::EMPTY_PATH, into),
    "fstatat0" => stat_at,
    "statvfs0" => stat_store,

    "chmod0" => call!(|path: Address, bits: i32| fs::chmod(path.c_str(), mode(bits))),
    "fchmod" | "fchmod0" => call!(|file: Fd, bits: i32| fs::fchmod(file, mode(bits))),
    "fchmodat0" => call!(|at: Fd, path: Address, bits: i32, flags: i32| change_mode_at(at, path.c_str(), bits, flags)),
    "chown0" => call!(|path: Address, user: i32, group: i32| fs::chown(path.c_str(), uid(user), gid(group))),
    "fchown" | "fchown0" => call!(|file: Fd, user: i32, group: i32| fs::fchown(file, uid(user), gid(group))),
    "lchown0" => call!(|path: Address, user: i32, group: i32| {
        fs::chownat(CWD, path.c_str(), uid(user), gid(group), AtFlags::SYMLINK_NOFOLLOW)
    }),

    "futimens" | "futimens0" => call!(|file: Fd, read: i64, written: i64| fs::futimens(file, &times(read, written, NANO))),
    "futimes" | "futimes0" => call!(|file: Fd, read: i64, written: i64| fs::futimens(file, &times(read, written, MICRO))),
    "utimes0" => call!(|path: Address, read: i64, written: i64| {
        fs::utimensat(CWD, path.c_str(), &times(read, written, MICRO), AtFlags::empty())
    }),
    "lutimes0" => call!(|path: Address, read: i64, written: i64| {
        fs::utimensat(CWD, path.c_str(), &times(read, written, MICRO), AtFlags::SYMLINK_NOFOLLOW)
    }),
    "utimensat0" => call!(|directory: Fd, path: Address, read: i64, written: i64, flags: i32| {
        fs::utimensat(directory, path.c_str(), &times(read, written, NANO), at(flags))
    }),

    "flistxattr" => call!(|file: Fd, mut to: Span| fs::flistxattr(file, to.bytes_mut()).map(count)),
    "fremovexattr0" => call!(|file: Fd, name: Address| fs::fremovexattr(file, name.c_str())),
    "fgetxattr0" => call!(|file: Fd, name: Address, mut to: Span| {
        match to.count() {
            0 => fs::fgetxattr_query(file, name.c_str()).map(count),
            _ => fs::fgetxattr(file, name.c_str(), to.bytes_mut()).map(count),
        }
    }),
    "fsetxattr0" => call!(|file: Fd, name: Address, value: Span| {
        fs::fsetxattr(file, name.c_str(), value.bytes(), XattrFlags::empty())
    }),

    "getpwuid" => user_name,
    "getgrgid" => group_name,
    "getpwnam0" => call!(|name: Address| Ok(User::named(name.c_str()).map_or(-1, |user| user.id as i32))),
    "getgrnam0" => call!(|name: Address| Ok(Group::named(name.c_str()).map_or(-1, |group| group.id as i32))),

    "getlinelen" => mounts::next_line_length,
    "rewind" => mounts::rewind,
];

const CWD: Fd = Fd(constants::AT_FDCWD);
const MICRO: i64 = 1_000_000;
const NANO: i64 = 1_000_000_000;

fn count(bytes: usize) -> i32 {
    bytes as i32
}

fn mode(bits: i32) -> Mode {
    Mode::from_raw_mode(bits as u32)
}

fn at(flags: i32) -> AtFlags {
    AtFlags::from_bits_retain(flags as u32)
}

fn uid(id: i32) -> Option<Uid> {
    (id != -1).then(|| Uid::from_raw(id as u32))
}

fn gid(id: i32) -> Option<Gid> {
    (id != -1).then(|| Gid::from_raw(id as u32))
}

fn times(read: i64, written: i64, per_second: i64) -> Timestamps {
    let [last_access, last_modification] = [read, written].map(|time| Timespec {
        tv_sec: time.div_euclid(per_second),
        tv_nsec: time.rem_euclid(per_second) * (NANO / per_second),
    });
    Timestamps { last_access, last_modification }
}

/// Linux has everything that the class asks about. The bits differ between JDKs.
fn capabilities(env: &mut Env) -> Result<i32> {
    static DISPATCHER: KnownClass = KnownClass::new("sun/nio/fs/UnixNativeDispatcher");
    let constants = DISPATCHER.get().fields().filter(|field| field.name().starts_with("SUPPORTS_"));
    Ok(constants.fold(0, |all, constant| all | constant.read(env, None).slot().int()))
}

/// A `byte[]` of the name that a call returns.
fn name_from<'s>(env: &mut Env<'s>, call: impl FnMut() -> OsResult<OsString> + Send) -> Result<Obj<'s>> {
    let name = unix_call(env, call)?;
    env.new_array_from(name.as_bytes())
}

fn error_text<'s>(env: &mut Env<'s>, error: i32) -> Result<Obj<'s>> {
    env.new_array_from(describe(Errno::from_raw_os_error(error)).as_bytes())
}

fn working_directory<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    name_from(env, || std::env::current_dir().map(Into::into).map_err(errno_of))
}

fn real_path<'s>(env: &mut Env<'s>, path: Address) -> Result<Obj<'s>> {
    name_from(env, || {
        std::fs::canonicalize(OsStr::from_bytes(path.c_str().to_bytes())).map(Into::into).map_err(errno_of)
    })
}

fn read_link<'s>(env: &mut Env<'s>, path: Address) -> Result<Obj<'s>> {
    let target = unix_call(env, || fs::readlink(path.c_str(), Vec::new()))?;
    env.new_array_from(target.as_bytes())
}

fn user_name<'s>(env: &mut Env<'s>, id: i32) -> Result<Obj<'s>> {
    name_from(env, || User::with_id(id as u32).map(|user| user.name).ok_or(Errno::NOENT))
}

fn group_name<'s>(env: &mut Env<'s>, id: i32) -> Result<Obj<'s>> {
    name_from(env, || Group::with_id(id as u32).map(|group| group.name).ok_or(Errno::NOENT))
}

fn open(directory: Fd, path: Address, flags: i32, bits: i32) -> OsResult<i32> {
    // x86-64 and AArch64 exchange this flag's number with that of `O_LARGEFILE`, which 64-bit programs never pass.
    // Taking both lets a JDK that was built for one serve on the other.
    const NOFOLLOW_ON_EITHER: u32 = 0o400_000 | 0o100_000;
    let mut flags = OFlags::from_bits_retain(flags as u32);
    flags.set(OFlags::NOFOLLOW, flags.bits() & NOFOLLOW_ON_EITHER != 0);
    fs::openat(directory, path.c_str(), flags, mode(bits)).map(|file| Fd::from(file).0)
}

fn make_node(path: Address, bits: i32, device: i64) -> OsResult<()> {
    fs::mknodat(CWD, path.c_str(), FileType::from_raw_mode(bits as u32), mode(bits), device as u64)
}

fn open_directory(path: Address) -> OsResult<Handle<Dir>> {
    Dir::new(fs::open(path.c_str(), OFlags::RDONLY | OFlags::DIRECTORY, Mode::empty())?).map(Handle::new)
}

fn adopt_directory(file: Fd) -> OsResult<Handle<Dir>> {
    if file.file_type()?.is_dir() { Dir::new(file.into_owned()?).map(Handle::new) } else { Err(Errno::NOTDIR) }
}

fn next_name<'s>(env: &mut Env<'s>, mut directory: Handle<Dir>) -> Result<Option<Obj<'s>>> {
    let entry = unix_call(env, || directory.read().transpose())?;
    entry.map(|entry| env.new_array_from(entry.file_name().to_bytes())).transpose()
}

fn close_directory(env: &mut Env, directory: Handle<Dir>) -> Result<()> {
    env.blocking(|| directory.free());
    Ok(())
}

fn stat(env: &mut Env, directory: Fd, path: &CStr, flags: AtFlags, into: Obj) -> Result<()> {
    attributes::read_file(env, directory, path, flags, into).map_err(|error| unix_exception(env, error))
}

fn stat_at(env: &mut Env, directory: Fd, path: Address, flags: i32, into: Obj) -> Result<()> {
    stat(env, directory, path.c_str(), at(flags), into)
}

fn try_stat(env: &mut Env, path: Address, into: Obj) -> Result<i32> {
    Ok(error_number(attributes::read_file(env, CWD, path.c_str(), AtFlags::empty(), into)))
}

fn file_mode(env: &mut Env, path: Address) -> Result<i32> {
    Ok(system_call(env, || fs::stat(path.c_str())).map_or(0, |status| status.st_mode as i32))
}

fn check_access(path: Address, access: i32) -> OsResult<()> {
    fs::access(path.c_str(), Access::from_bits_retain(access as _))
}

fn try_access(env: &mut Env, path: Address, access: i32) -> Result<i32> {
    Ok(error_number(system_call(env, || check_access(path, access))))
}

fn stat_store(env: &mut Env, path: Address, into: Obj) -> Result<()> {
    unix_call(env, || fs::statvfs(path.c_str())).map(|store| attributes::describe_store(&store, into))
}
