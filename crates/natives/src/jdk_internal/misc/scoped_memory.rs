//! `jdk.internal.misc.ScopedMemoryAccess`: closing memory that several threads share.

use std::ops::ControlFlow;

use runtime::meta::Annotations;
use runtime::native::Native;
use runtime::threads::StoppedWorld;
use runtime::{Env, Result, Thread, natives};

pub static NATIVES: &[Native] =
    natives!["closeScope0" => close, "closeScope0" => |env: &mut Env| close(env).map(|()| true)];

/// The scope is marked as closed already, so it is enough to see each thread outside an access once.
fn close(env: &mut Env) -> Result<()> {
    let is_accessing = |thread: &&Thread| {
        let found = thread.walk(|frame| match frame.method.annotations().contains(Annotations::SCOPED) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        found.is_some()
    };
    let accessing = |env: &mut Env| StoppedWorld::stop(env).threads().filter(is_accessing).map(Thread::id).collect();
    let mut awaited: Vec<u32> = accessing(env);
    while !awaited.is_empty() {
        env.yield_now();
        let still: Vec<u32> = accessing(env);
        awaited.retain(|id| still.contains(id));
    }
    Ok(())
}
