//! `java.nio.MappedMemoryUtils`, and direct buffers over the VM's own memory.

use os::address::Span;
use runtime::native::Native;
use runtime::{Env, KnownClass, KnownMethod, Obj, Result, natives};
use rustix::mm::Advice;

use crate::system_call::io_call;

pub static MAPPED_MEMORY: &[Native] = natives![
    "isLoaded0" => |env: &mut Env, start: Span<i64>| io_call(env, || start.is_resident()),
    "load0" => |env: &mut Env, start: Span<i64>| io_call(env, || start.advise(Advice::WillNeed)),
    "unload0" => unload,
    "force0" => |env: &mut Env, _: Option<Obj>, start: Span<i64>| io_call(env, || start.write_back()),
];

fn unload(env: &mut Env, start: Span<i64>) -> Result<()> {
    io_call(env, || start.advise(Advice::LinuxDontNeed))
}

/// A `ByteBuffer` over memory that is never freed.
pub fn direct_buffer<'s>(env: &mut Env<'s>, memory: *const [u8]) -> Result<Obj<'s>> {
    static BUFFER: KnownClass = KnownClass::new("java/nio/DirectByteBuffer");
    static WITH_LONG_SIZE: KnownMethod = BUFFER.method("<init>", "(JJ)V");
    let address = (memory.cast::<u8>() as i64).into();
    match WITH_LONG_SIZE.find() {
        Some(constructor) => env.construct(constructor, &[address, (memory.len() as i64).into()]),
        None => env.construct_by(BUFFER.get(), "(JI)V", &[address, (memory.len() as i32).into()]),
    }
}
