//! `java.io.UnixFileSystem`, which does the work of `File`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use os::constants;
use os::errors::{OsResult, errno_of};
use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, faults, natives};
use rustix::fs::{self, Access, AtFlags, CWD, FileType, Mode, OFlags, Timespec, Timestamps};
use rustix::io::Errno;

use crate::system_call::{io_call, io_exception, system_call};
use crate::text::{os_string, platform_string, platform_strings};

pub static NATIVES: &[Native] = natives![
    "canonicalize0" => canonicalize,
    "getBooleanAttributes0" => boolean_attributes,
    "checkAccess" | "checkAccess0" => check_access,
    "getLastModifiedTime" | "getLastModifiedTime0" => last_modified,
    "setLastModifiedTime" | "setLastModifiedTime0" => set_last_modified,
    "getLength" | "getLength0" => length,
    "setPermission" | "setPermission0" => set_permission,
    "setReadOnly" | "setReadOnly0" => set_read_only,
    "createFileExclusively" | "createFileExclusively0" => create_file,
    "createDirectory" | "createDirectory0" => create_directory,
    "delete0" => delete,
    "rename0" => rename,
    "list" | "list0" => list,
    "getSpace" | "getSpace0" => space,
    "getNameMax0" => longest_name,
];

fn path_of(env: &mut Env, file: Obj) -> Result<OsString> {
    static FILE: KnownClass = KnownClass::new("java/io/File");
    static PATH: KnownField<Reference> = FILE.field("path");
    let path = file.get_object(env, &PATH).ok_or_else(faults::null_pointer)?;
    os_string(env, path)
}

/// `File` does not say why something failed.
fn attempt<T>(env: &mut Env, file: Obj, call: impl Fn(&Path) -> OsResult<T> + Sync) -> Result<Option<T>> {
    let path = path_of(env, file)?;
    Ok(system_call(env, || call(path.as_ref())).ok())
}

fn succeeds(env: &mut Env, file: Obj, call: impl Fn(&Path) -> OsResult<()> + Sync) -> Result<bool> {
    Ok(attempt(env, file, call)?.is_some())
}

fn canonicalize<'s>(env: &mut Env<'s>, _: Obj, path: Obj) -> Result<Obj<'s>> {
    let path = os_string(env, path)?;
    let canonical = io_call(env, || canonical(path.as_ref()))?;
    platform_string(env, canonical)
}

/// Resolves the longest part of an absolute path that exists, and tidies the rest by its text alone.
fn canonical(path: &Path) -> OsResult<PathBuf> {
    for prefix in path.ancestors() {
        let mut resolved = match prefix.canonicalize() {
            Ok(resolved) => resolved,
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied => continue,
                _ if prefix == path => continue,
                _ => return Err(errno_of(error)),
            },
        };
        for component in path.components().skip(prefix.components().count()) {
            match component {
                Component::ParentDir => _ = resolved.pop(),
                _ => resolved.push(component),
            }
        }
        return Ok(resolved);
    }
    Ok(path.into())
}

fn boolean_attributes(env: &mut Env, _: Obj, file: Obj) -> Result<i32> {
    const EXISTS: i32 = 1;
    const REGULAR: i32 = 2;
    const DIRECTORY: i32 = 4;
    Ok(match attempt(env, file, |path| Ok(FileType::from_raw_mode(fs::stat(path)?.st_mode)))? {
        Some(FileType::RegularFile) => EXISTS | REGULAR,
        Some(FileType::Directory) => EXISTS | DIRECTORY,
        Some(_) => EXISTS,
        None => 0,
    })
}

/// Java's bits for reading, writing and executing are the system's.
fn check_access(env: &mut Env, _: Obj, file: Obj, access: i32) -> Result<bool> {
    succeeds(env, file, |path| fs::access(path, Access::from_bits_retain(access as _)))
}

fn last_modified(env: &mut Env, _: Obj, file: Obj) -> Result<i64> {
    let status = attempt(env, file, |path| fs::stat(path))?;
    Ok(status.map_or(0, |status| status.st_mtime * 1000 + status.st_mtime_nsec as i64 / 1_000_000))
}

fn set_last_modified(env: &mut Env, _: Obj, file: Obj, milliseconds: i64) -> Result<bool> {
    let times = Timestamps {
        last_access: Timespec { tv_sec: 0, tv_nsec: fs::UTIME_OMIT },
        last_modification: Timespec { tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000 },
    };
    succeeds(env, file, |path| fs::utimensat(CWD, path, &times, AtFlags::empty()))
}

fn length(env: &mut Env, _: Obj, file: Obj) -> Result<i64> {
    Ok(attempt(env, file, |path| fs::stat(path))?.map_or(0, |status| status.st_size))
}

fn set_permission(env: &mut Env, _: Obj, file: Obj, access: i32, enable: bool, owner_only: bool) -> Result<bool> {
    let bits = Mode::from_raw_mode(access as u32 * if owner_only { 0o100 } else { 0o111 });
    succeeds(env, file, |path| {
        let mut mode = Mode::from_raw_mode(fs::stat(path)?.st_mode);
        mode.set(bits, enable);
        fs::chmod(path, mode)
    })
}

fn set_read_only(env: &mut Env, this: Obj, file: Obj) -> Result<bool> {
    set_permission(env, this, file, constants::W_OK, false, false)
}

fn create_file(env: &mut Env, _: Obj, path: Obj) -> Result<bool> {
    let (path, flags) = (os_string(env, path)?, OFlags::RDWR | OFlags::CREATE | OFlags::EXCL);
    match system_call(env, || fs::open(&path, flags, Mode::from_raw_mode(0o666)).map(drop)) {
        Ok(()) => Ok(true),
        Err(Errno::EXIST) => Ok(false),
        Err(error) => Err(io_exception(error)),
    }
}

fn create_directory(env: &mut Env, _: Obj, file: Obj) -> Result<bool> {
    succeeds(env, file, |path| fs::mkdir(path, Mode::from_raw_mode(0o777)))
}

fn delete(env: &mut Env, _: Obj, file: Obj) -> Result<bool> {
    succeeds(env, file, |path| fs::unlink(path).or_else(|_| fs::rmdir(path)))
}

fn rename(env: &mut Env, _: Obj, from: Obj, to: Obj) -> Result<bool> {
    let to = path_of(env, to)?;
    succeeds(env, from, |from| fs::rename(from, &to))
}

fn list<'s>(env: &mut Env<'s>, _: Obj, file: Obj) -> Result<Option<Obj<'s>>> {
    let names = attempt(env, file, |path| {
        Ok(path.read_dir().map_err(errno_of)?.map_while(|entry| Some(entry.ok()?.file_name())).collect::<Vec<_>>())
    })?;
    names.map(|names| platform_strings(env, &names)).transpose()
}

fn space(env: &mut Env, _: Obj, file: Obj, kind: i32) -> Result<i64> {
    static FILE_SYSTEM: KnownClass = KnownClass::new("java/io/FileSystem");
    static TOTAL: KnownField<i32> = FILE_SYSTEM.field("SPACE_TOTAL");
    static FREE: KnownField<i32> = FILE_SYSTEM.field("SPACE_FREE");
    let Some(store) = attempt(env, file, |path| fs::statvfs(path))? else { return Ok(0) };
    let is = |constant: &KnownField<i32>| constant.get().read(env, None).slot().int() == kind;
    let blocks = [(&TOTAL, store.f_blocks), (&FREE, store.f_bfree)].into_iter().find(|(constant, _)| is(constant));
    Ok((blocks.map_or(store.f_bavail, |(_, blocks)| blocks) * store.f_frsize) as i64)
}

fn longest_name(env: &mut Env, _: Obj, path: Option<Obj>) -> Result<i64> {
    let path = path.map(|path| os_string(env, path)).transpose()?.unwrap_or_default();
    Ok(system_call(env, || fs::statvfs(&path)).map_or(255, |store| store.f_namemax as i64))
}
