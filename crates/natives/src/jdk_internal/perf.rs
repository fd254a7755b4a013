//! `jdk.internal.perf.Perf`. Its counters count, but no other process can read them.

use runtime::native::Native;
use runtime::{Env, Obj, Result, natives, vm};

use crate::java_nio::direct_buffer;

pub static NATIVES: &[Native] = natives![
    "createLong" => create_long,
    "createByteArray" => create_byte_array,
    "highResCounter" => |_: &mut Env| Ok(vm().started.elapsed().as_nanos() as i64),
    "highResFrequency" => |_: &mut Env| Ok(1_000_000_000i64),
];

fn create_long<'s>(env: &mut Env<'s>, _: Obj, _name: Obj, _: i32, _units: i32, value: i64) -> Result<Obj<'s>> {
    direct_buffer(env, Box::into_raw(Box::new(value)).cast::<[u8; 8]>())
}

fn create_byte_array<'s>(
    env: &mut Env<'s>,
    _: Obj,
    _name: Obj,
    _: i32,
    _: i32,
    value: Obj,
    size: i32,
) -> Result<Obj<'s>> {
    let mut bytes = value.elements::<u8>(env).to_vec();
    bytes.resize(size.max(0) as usize, 0);
    direct_buffer(env, bytes.leak())
}
