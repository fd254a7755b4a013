//! `jdk.internal.misc.VM`, and the classes that only ask what the VM supports.

use std::ops::ControlFlow;

use runtime::meta::ClassFlags;
use runtime::native::{Native, nothing};
use runtime::objects::known::STRING;
use runtime::prelude::*;
use runtime::{Env, Obj, Result, natives, vm};

pub static NATIVES: &[Native] = natives![
    "initialize" => nothing,
    "latestUserDefinedLoader0" => latest_user_defined_loader,
    "getRuntimeArguments" => runtime_arguments,
    "getuid" => |_: &mut Env| Ok(i64::from(rustix::process::getuid().as_raw())),
    "geteuid" => |_: &mut Env| Ok(i64::from(rustix::process::geteuid().as_raw())),
    "getgid" => |_: &mut Env| Ok(i64::from(rustix::process::getgid().as_raw())),
    "getegid" => |_: &mut Env| Ok(i64::from(rustix::process::getegid().as_raw())),
];

pub static FEATURE_NATIVES: &[Native] = natives![
    "isPreviewEnabled" => |_: &mut Env| Ok(vm().config.enable_preview),
    // Continuations.
    "isSupported0" => |_: &mut Env| Ok(false),
    "VMSupportsCS8" => |_: &mut Env| Ok(true),
    "registerNatives" => |_: &mut Env| Ok(0),
    "getMaxLaneCount" => |_: &mut Env, lane: runtime::Class| {
        Ok(lane.basic().map_or(-1, |ty| (runtime::vm().config.vector_bytes() / ty.size()) as i32))
    },
    "getCPUFeatures" => |_: &mut Env| Ok(""),
    "getVMTemporaryDirectory" => |_: &mut Env| Ok("/tmp"),
];

fn latest_user_defined_loader<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    let loader = env.thread().walk(|frame| {
        let class = frame.method.holder();
        let is_accessor = class.flags().contains(ClassFlags::UNCHECKED) && !class.is_hidden();
        if class.loader().is_trusted() || is_accessor {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(class.loader())
        }
    });
    Ok(loader.and_then(|loader| loader.object(env)))
}

fn runtime_arguments<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let arguments = &vm().config.vm_arguments;
    env.new_array_of(STRING.get(), arguments, |env, argument| env.new_string(&argument.to_string_lossy()).map(Some))
}
