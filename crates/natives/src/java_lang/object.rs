//! `java.lang.Object`.

use std::time::Duration;

use runtime::native::Native;
use runtime::{Class, Env, Obj, Result, natives, throw};

pub static NATIVES: &[Native] = natives![
    "<init>" => |env: &mut Env, this: Obj| env.register_finalizer(this),
    "getClass" => get_class,
    "hashCode" => hash_code,
    "clone" => clone,
    "notify" => notify,
    "notifyAll" => notify_all,
    "wait" | "wait0" => wait,
];

fn get_class(_: &mut Env, this: Obj) -> Result<Class> {
    Ok(this.class())
}

fn hash_code(env: &mut Env, this: Obj) -> Result<i32> {
    Ok(env.identity_hash(this))
}

fn clone<'s>(env: &mut Env<'s>, this: Obj) -> Result<Obj<'s>> {
    env.clone_object(this)
}

fn notify(env: &mut Env, this: Obj) -> Result<()> {
    env.notify(this, 1)
}

fn notify_all(env: &mut Env, this: Obj) -> Result<()> {
    env.notify(this, usize::MAX)
}

fn wait(env: &mut Env, this: Obj, milliseconds: i64) -> Result<()> {
    match u64::try_from(milliseconds) {
        Ok(0) => env.wait(this, None),
        Ok(milliseconds) => env.wait(this, Some(Duration::from_millis(milliseconds))),
        Err(_) => throw!(IllegalArgumentException, "timeout value is negative"),
    }
}
