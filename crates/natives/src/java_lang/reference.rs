//! `java.lang.ref`. The collector clears references, and finds the objects to finalize.

use runtime::native::{Native, nothing};
use runtime::objects::known::REFERENT;
use runtime::{Env, Obj, Result, gc, natives, vm};

pub static NATIVES: &[Native] = natives![
    "refersTo0" => |env: &mut Env, this: Obj, other: Option<Obj>| Ok(this.get_object(env, &REFERENT) == other),
    "clear0" => clear,
    "hasReferencePendingList" => |_: &mut Env| Ok(gc::has_pending_references()),
    "getAndClearReferencePendingList" => take_pending,
    "waitForReferencePendingList" => wait_for_pending,
    "isFinalizationEnabled" => |_: &mut Env| Ok(vm().config.finalization),
    "startFinalizerThread" | "reportComplete" => nothing,
];

fn clear(env: &mut Env, this: Obj) -> Result<()> {
    this.set_object(env, &REFERENT, None);
    Ok(())
}

fn take_pending<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    Ok(gc::take_pending_references(env))
}

fn wait_for_pending(env: &mut Env) -> Result<()> {
    gc::wait_for_pending_references(env);
    Ok(())
}
