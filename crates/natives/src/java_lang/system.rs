//! `java.lang.System`, `Runtime` and `Shutdown`.

use runtime::native::Native;
use runtime::objects::arrays::ArrayCopy;
use runtime::objects::known::SYSTEM;
use runtime::prelude::*;
use runtime::{Env, KnownField, Obj, Reference, Result, exit, natives, unloading, vm};

pub static SYSTEM_NATIVES: &[Native] = natives![
    "arraycopy" => arraycopy,
    "identityHashCode" => |env: &mut Env, object: Option<Obj>| Ok(object.map_or(0, |object| env.identity_hash(object))),
    "mapLibraryName" => |_: &mut Env, name: String| Ok(format!("lib{name}.so")),
    "setIn0" => |env: &mut Env, stream: Option<Obj>| set_stream(env, &IN, stream),
    "setOut0" => |env: &mut Env, stream: Option<Obj>| set_stream(env, &OUT, stream),
    "setErr0" => |env: &mut Env, stream: Option<Obj>| set_stream(env, &ERR, stream),
];

pub static RUNTIME_NATIVES: &[Native] = natives![
    "availableProcessors" => |_: &mut Env| Ok(vm().config.available_processors() as i32),
    "freeMemory" => free_memory,
    "totalMemory" => |_: &mut Env| Ok(vm().heap.totals().committed as i64),
    "maxMemory" => |_: &mut Env| Ok(vm().heap.totals().max as i64),
    "gc" => collect,
];

pub static SHUTDOWN_NATIVES: &[Native] = natives!["beforeHalt" => before_halt, "halt0" => halt];

static IN: KnownField<Reference> = SYSTEM.field("in");
static OUT: KnownField<Reference> = SYSTEM.field("out");
static ERR: KnownField<Reference> = SYSTEM.field("err");

fn arraycopy(env: &mut Env, source: Obj, from: i32, destination: Obj, to: i32, length: i32) -> Result<()> {
    // SAFETY: the copy never collects.
    let (source, destination) = unsafe { (source.raw(), destination.raw()) };
    ArrayCopy { source, from, destination, to, length }.run(&env.thread().mutator)
}

fn set_stream(env: &mut Env, field: &KnownField<Reference>, stream: Option<Obj>) -> Result<()> {
    field.get().write(env, None, stream.into());
    Ok(())
}

fn free_memory(_: &mut Env) -> Result<i64> {
    let totals = vm().heap.totals();
    Ok(totals.committed.saturating_sub(totals.used) as i64)
}

fn collect(env: &mut Env) -> Result<()> {
    if vm().config.explicit_gc {
        unloading::collect_on_request(env);
    }
    Ok(())
}

/// The shutdown hooks are started next, and an overflow there would be swallowed.
fn before_halt(env: &mut Env) -> Result<()> {
    env.thread().open_reserve();
    Ok(())
}

fn halt(env: &mut Env, code: i32) -> Result<()> {
    exit::halt(env, code)
}
