//! `jdk.internal.misc.VM`, and the classes that only ask what the VM supports.

use std::ops::ControlFlow;

use runtime::meta::ClassFlags;
use runtime::native::{Native, nothing};
use runtime::objects::known::STRING;
use runtime::prelude::*;
use runtime::{Env, Obj, Result, natives, vm};

use crate::java_lang::system::nanoseconds_since_epoch;

pub static NATIVES: &[Native] = natives![
    "initialize" => nothing,
    "latestUserDefinedLoader0" => latest_user_defined_loader,
    "getRuntimeArguments" => runtime_arguments,
    "getNanoTimeAdjustment" => nano_time_adjustment,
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

/// The time since that second of the epoch, or -1 if it is more than 2^32 seconds away.
fn nano_time_adjustment(_: &mut Env, seconds: i64) -> Result<i64> {
    const NANOSECONDS: i128 = 1_000_000_000;
    let adjustment = nanoseconds_since_epoch() - i128::from(seconds) * NANOSECONDS;
    Ok(if adjustment.abs() < NANOSECONDS << 32 { adjustment as i64 } else { -1 })
}
