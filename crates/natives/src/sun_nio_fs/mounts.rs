//! `LinuxNativeDispatcher`, most of which reads the table of mounted file systems.

use std::ffi::OsStr;
use std::num::NonZeroU64;
use std::os::unix::ffi::OsStrExt;

use os::address::Address;
use os::constants;
use os::errors::{errno_of, error_number};
use os::files::Fd;
use runtime::native::{Native, nothing};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, natives};
use rustix::fs::{self, Advice};

use super::copy;
use super::errors::unix_call;
use crate::owned::Handle;

pub static NATIVES: &[Native] = natives![
    "init" => nothing,
    "setmntent0" => open,
    "getmntent0" => next_entry,
    "endmntent" => close,
    "directCopy0" => copy::in_kernel,
    "posix_fadvise" => advise,
];

pub struct MountTable {
    text: Vec<u8>,
    position: usize,
}

impl MountTable {
    fn next_line(&mut self) -> Option<&[u8]> {
        let line = self.text[self.position..].split_inclusive(|&byte| byte == b'\n').next()?;
        self.position += line.len();
        Some(line)
    }
}

fn open(env: &mut Env, path: Address) -> Result<Handle<MountTable>> {
    let text = unix_call(env, || std::fs::read(OsStr::from_bytes(path.c_str().to_bytes())).map_err(errno_of))?;
    Ok(Handle::new(MountTable { text, position: 0 }))
}

fn close(_: &mut Env, table: Handle<MountTable>) -> Result<()> {
    table.free();
    Ok(())
}

pub fn next_line_length(_: &mut Env, mut table: Handle<MountTable>) -> Result<i32> {
    Ok(table.next_line().map_or(-1, |line| line.len() as i32))
}

pub fn rewind(_: &mut Env, mut table: Handle<MountTable>) -> Result<()> {
    table.position = 0;
    Ok(())
}

fn next_entry(env: &mut Env, mut table: Handle<MountTable>, entry: Obj) -> Result<i32> {
    static ENTRY: KnownClass = KnownClass::new("sun/nio/fs/UnixMountEntry");
    static COLUMNS: [KnownField<Reference>; 4] =
        [ENTRY.field("name"), ENTRY.field("dir"), ENTRY.field("fstype"), ENTRY.field("opts")];
    let Some(line) = table.next_line() else { return Ok(-1) };
    for (column, text) in COLUMNS.iter().zip(line.split(u8::is_ascii_whitespace)) {
        let bytes = env.new_array_from(&unescape(text))?;
        entry.set_object(env, column, bytes);
    }
    Ok(0)
}

/// The kernel writes a blank or a backslash as a backslash and three octal digits.
fn unescape(text: &[u8]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == b'\\');
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(3)) {
        plain.push(digits.iter().fold(0, |byte, digit| byte << 3 | digit & 7));
        plain.extend(rest);
    }
    plain
}

fn advise(_: &mut Env, file: Fd, offset: i64, length: i64, advice: i32) -> Result<i32> {
    let advice = match advice {
        constants::POSIX_FADV_SEQUENTIAL => Advice::Sequential,
        constants::POSIX_FADV_NOREUSE => Advice::NoReuse,
        constants::POSIX_FADV_WILLNEED => Advice::WillNeed,
        _ => Advice::Normal,
    };
    Ok(error_number(fs::fadvise(file, offset as u64, NonZeroU64::new(length as u64), advice)))
}
