//! `java.io.FileDescriptor` and `FileCleanable`.

use classfile::Kind;
use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, FromSlot, KnownClass, KnownField, Obj, Result, Slot, exception, natives};
use rustix::fs::{self, OFlags};

use crate::system_call::{io_call, system_call};

pub static NATIVES: &[Native] = natives![
    "getHandle" => |_: &mut Env| Ok(-1i64),
    "getAppend" => is_appending,
    "close0" => close,
    "sync" | "sync0" => sync,
    "cleanupClose0" => close_number,
];

static FILE_DESCRIPTOR: KnownClass = KnownClass::new("java/io/FileDescriptor");
pub static NUMBER: KnownField<i32> = FILE_DESCRIPTOR.field("fd");
pub static APPEND: KnownField<bool> = FILE_DESCRIPTOR.field("append");

/// A parameter of type `FileDescriptor`.
#[derive(Clone, Copy)]
pub struct Descriptor(pub Fd);

impl<'s> FromSlot<'s> for Descriptor {
    const KIND: Option<Kind> = Some(Kind::Reference);

    unsafe fn from_slot(env: &Env<'s>, slot: Slot) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Obj::from_slot(env, slot) }.map(|object| Descriptor(Fd(object.get(&NUMBER))))
    }
}

fn is_appending(_: &mut Env, file: Fd) -> Result<bool> {
    Ok(fs::fcntl_getfl(file).is_ok_and(|flags| flags.contains(OFlags::APPEND)))
}

fn close(env: &mut Env, this: Obj) -> Result<()> {
    let file = Fd(this.get(&NUMBER));
    this.set(&NUMBER, Fd::CLOSED.0);
    match file {
        Fd(0..=2) => io_call(env, || file.disconnect()),
        _ => close_number(env, file),
    }
}

pub fn close_number(env: &mut Env, file: Fd) -> Result<()> {
    if file == Fd::CLOSED { Ok(()) } else { io_call(env, || file.close()) }
}

fn sync(env: &mut Env, Descriptor(file): Descriptor) -> Result<()> {
    system_call(env, || fs::fsync(file)).map_err(|_| exception!(java.io.SyncFailedException, "sync failed"))
}
