//! `jdk.internal.reflect.Reflection`: who is calling, and what it may use.

use std::ops::ControlFlow;

use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Class, Env, Result, natives};

use crate::java_lang::class::access_flags;
use crate::java_lang::reflect::machinery::is_call_machinery;

pub static NATIVES: &[Native] = natives![
    "getCallerClass" => caller_class,
    "getClassAccessFlags" => access_flags,
    "areNestMates" => |env: &mut Env, one: Class, other: Class| {
        Ok(one.nest_host(Some(env))? == other.nest_host(Some(env))?)
    },
];

fn caller_class(env: &mut Env) -> Result<Option<Class>> {
    // The first two frames are this method and the one that asks.
    let mut depth = 0;
    Ok(env.thread().walk(|frame| {
        depth += 1;
        let is_caller = depth > 2 && !is_call_machinery(frame.method);
        if is_caller { ControlFlow::Break(frame.method.holder()) } else { ControlFlow::Continue(()) }
    }))
}
