//! `jdk.internal.reflect.Reflection`: who is calling, and what it may use.

use std::ops::ControlFlow;

use runtime::meta::Annotations;
use runtime::native::Native;
use runtime::{Class, Env, Loader, Method, Result, natives};

use crate::java_lang::class::access_flags;

pub static NATIVES: &[Native] = natives![
    "getCallerClass" => caller_class,
    "getClassAccessFlags" => access_flags,
    "areNestMates" => |env: &mut Env, one: Class, other: Class| Ok(one.nest_host(Some(env)) == other.nest_host(Some(env))),
];

/// Whether the method only passes on a reflective call or a call of a method handle.
pub fn is_call_machinery(method: Method) -> bool {
    let is_boot_class = |class: Class, name| class.loader() == Loader::BOOT && class.name() == name;
    is_boot_class(method.holder(), "java/lang/reflect/Method") && method.name() == "invoke"
        || method.holder().ancestry().any(|class| is_boot_class(class, "jdk/internal/reflect/MethodAccessorImpl"))
        || method.annotations().contains(Annotations::LAMBDA_FORM)
}

fn caller_class(env: &mut Env) -> Result<Option<Class>> {
    // The first two frames are this method and the one that asks.
    let mut depth = 0;
    Ok(env.thread().walk(|frame| {
        depth += 1;
        let is_caller = depth > 2 && !is_call_machinery(frame.method);
        if is_caller { ControlFlow::Break(frame.method.holder()) } else { ControlFlow::Continue(()) }
    }))
}
