//! Fills in `UnixFileAttributes` and `UnixFileStoreAttributes`.

use std::ffi::CStr;

use os::errors::OsResult;
use os::files::Fd;
use runtime::{Env, KnownClass, KnownField, Obj};
use rustix::fs::{self, AtFlags, StatVfs, StatxFlags, makedev};

use crate::system_call::system_call;

static FILE: KnownClass = KnownClass::new("sun/nio/fs/UnixFileAttributes");
static STORE: KnownClass = KnownClass::new("sun/nio/fs/UnixFileStoreAttributes");

macro_rules! set_fields {
    ($object:ident of $class:ident: $($name:ident: $ty:ty = $value:expr),* $(,)?) => {$({
        static FIELD: KnownField<$ty> = $class.field(stringify!($name));
        $object.set(&FIELD, $value as $ty);
    })*};
}

pub fn read_file(env: &mut Env, directory: Fd, path: &CStr, flags: AtFlags, attributes: Obj) -> OsResult<()> {
    static HAS_BIRTH: KnownField<bool> = FILE.field("birthtime_available");
    let file = system_call(env, || fs::statx(directory, path, flags, StatxFlags::BASIC_STATS | StatxFlags::BTIME))?;
    let has_birth = file.stx_mask & StatxFlags::BTIME.bits() != 0;
    let birth = if has_birth { file.stx_btime } else { file.stx_mtime };
    set_fields! { attributes of FILE:
        st_mode: i32 = file.stx_mode,
        st_ino: i64 = file.stx_ino,
        st_dev: i64 = makedev(file.stx_dev_major, file.stx_dev_minor),
        st_rdev: i64 = makedev(file.stx_rdev_major, file.stx_rdev_minor),
        st_nlink: i32 = file.stx_nlink,
        st_uid: i32 = file.stx_uid,
        st_gid: i32 = file.stx_gid,
        st_size: i64 = file.stx_size,
        st_atime_sec: i64 = file.stx_atime.tv_sec,
        st_atime_nsec: i64 = file.stx_atime.tv_nsec,
        st_mtime_sec: i64 = file.stx_mtime.tv_sec,
        st_mtime_nsec: i64 = file.stx_mtime.tv_nsec,
        st_ctime_sec: i64 = file.stx_ctime.tv_sec,
        st_ctime_nsec: i64 = file.stx_ctime.tv_nsec,
        st_birthtime_sec: i64 = birth.tv_sec,
    }
    static BIRTH_NANOSECONDS: KnownField<i64> = FILE.field("st_birthtime_nsec");
    BIRTH_NANOSECONDS.find().inspect(|_| attributes.set(&BIRTH_NANOSECONDS, birth.tv_nsec.into()));
    HAS_BIRTH.find().inspect(|_| attributes.set(&HAS_BIRTH, has_birth));
    Ok(())
}

pub fn describe_store(store: &StatVfs, attributes: Obj) {
    set_fields! { attributes of STORE:
        f_frsize: i64 = store.f_frsize,
        f_blocks: i64 = store.f_blocks,
        f_bfree: i64 = store.f_bfree,
        f_bavail: i64 = store.f_bavail,
    }
}
