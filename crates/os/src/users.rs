//! The system's users and groups.

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;

pub struct User {
    pub id: u32,
    pub name: OsString,
    pub home: OsString,
}

pub struct Group {
    pub id: u32,
    pub name: OsString,
}

impl User {
    /// Looks in `/etc/passwd` first, because starting the C library's name service would slow every run.
    pub fn current() -> Option<User> {
        let id = rustix::process::getuid().as_raw();
        let local = std::fs::read("/etc/passwd").unwrap_or_default();
        let mut users = local.split(|&byte| byte == b'\n').filter_map(User::parse);
        users.find(|user| user.id == id).or_else(|| User::with_id(id))
    }

    fn parse(line: &[u8]) -> Option<User> {
        let mut fields = line.split(|&byte| byte == b':').map(OsStr::from_bytes);
        let (name, id, home) = (fields.next()?, fields.nth(1)?, fields.nth(2)?);
        Some(User { id: id.to_str()?.parse().ok()?, name: name.into(), home: home.into() })
    }

    pub fn with_id(id: u32) -> Option<User> {
        look_up(libc::getpwuid_r, id, User::of)
    }

    pub fn named(name: &CStr) -> Option<User> {
        look_up(libc::getpwnam_r, name.as_ptr(), User::of)
    }

    fn of(entry: &libc::passwd) -> User {
        User { id: entry.pw_uid, name: copy(entry.pw_name), home: copy(entry.pw_dir) }
    }
}

impl Group {
    pub fn with_id(id: u32) -> Option<Group> {
        look_up(libc::getgrgid_r, id, Group::of)
    }

    pub fn named(name: &CStr) -> Option<Group> {
        look_up(libc::getgrnam_r, name.as_ptr(), Group::of)
    }

    fn of(entry: &libc::group) -> Group {
        Group { id: entry.gr_gid, name: copy(entry.gr_name) }
    }
}

fn copy(field: *const c_char) -> OsString {
    // SAFETY: a field of an entry is null or a C string in the buffer that `look_up` still holds.
    let text = (!field.is_null()).then(|| unsafe { CStr::from_ptr(field) });
    OsStr::from_bytes(text.unwrap_or_default().to_bytes()).into()
}

type Search<Key, Entry> = unsafe extern "C" fn(Key, *mut Entry, *mut c_char, usize, *mut *mut Entry) -> c_int;

fn look_up<Key: Copy, Entry, T>(search: Search<Key, Entry>, key: Key, read: fn(&Entry) -> T) -> Option<T> {
    let (mut entry, mut found, mut buffer) = (MaybeUninit::uninit(), std::ptr::null_mut(), vec![0; 1024]);
    // SAFETY: the pointers are to locals, and the length is the buffer's.
    while unsafe { search(key, entry.as_mut_ptr(), buffer.as_mut_ptr(), buffer.len(), &mut found) } == libc::ERANGE {
        buffer.resize(buffer.len() * 2, 0);
    }
    // SAFETY: `found` is null, or points to the entry, which has been filled in.
    unsafe { found.as_ref() }.map(read)
}
