//! `jdk.internal.vm.ThreadSnapshot`, from which JDK 25 writes a thread dump to a file.

use runtime::native::Native;
use runtime::threads::lifecycle::{self, STATUS};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, natives};

use crate::java_lang::thread::stack_trace_of;

pub static NATIVES: &[Native] = natives!["create" => create];

fn create<'s>(env: &mut Env<'s>, thread: Obj) -> Result<Option<Obj<'s>>> {
    static SNAPSHOT: KnownClass = KnownClass::new("jdk/internal/vm/ThreadSnapshot");
    static NAME: KnownField<Reference> = SNAPSHOT.field("name");
    static STATE: KnownField<i32> = SNAPSHOT.field("threadStatus");
    static TRACE: KnownField<Reference> = SNAPSHOT.field("stackTrace");
    if !lifecycle::is_alive(thread) {
        return Ok(None);
    }
    let (snapshot, trace) = (env.new_object(SNAPSHOT.get())?, stack_trace_of(env, thread)?);
    snapshot.set_object(env, &NAME, thread.get_object(env, &lifecycle::NAME));
    snapshot.set_object(env, &TRACE, trace);
    snapshot.set(&STATE, STATUS.get(env, thread));
    Ok(Some(snapshot))
}
