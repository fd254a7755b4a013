//! `VMManagementImpl`: facts about the VM as a whole.

use std::time::SystemTime;

use runtime::native::{Native, nothing};
use runtime::prelude::*;
use runtime::threads::lifecycle;
use runtime::{Env, KnownClass, Obj, Result, census, natives, throw, vm};

use super::threads::{MEASURES_ALLOCATION, MEASURES_TIME};
use crate::text::platform_strings;

pub static NATIVES: &[Native] = natives![
    "getVersion0" => |_: &mut Env| Ok("4.0"),
    "initOptionalSupportFields" => declare_support,
    "getVmArguments0" => arguments,
    "getProcessId" => |_: &mut Env| Ok(std::process::id() as i32),
    "getAvailableProcessors" => |_: &mut Env| Ok(vm().config.available_processors() as i32),
    "getStartupTime" => start_time,
    "getUptime0" => |_: &mut Env| Ok(vm().started.elapsed().as_millis() as i64),
    "getVerboseClass" => |_: &mut Env| Ok(vm().config.verbose_class),
    "getVerboseGC" => |_: &mut Env| Ok(vm().config.verbose_gc),
    "setVerboseClass" => |_: &mut Env, on: bool| keep_option("-verbose:class", vm().config.verbose_class, on),
    "getTotalClassCount" => |_: &mut Env| Ok(census::loaded_count() as i64),
    "getTotalCompileTime" => |_: &mut Env| Ok(vm().compiler().map_or(0, |jit| jit.time_spent().as_millis() as i64)),
    "getUnloadedClassCount" => |_: &mut Env| Ok(census::unloaded_count() as i64),
    "getLiveThreadCount" => |_: &mut Env| Ok(lifecycle::counts().live as i32),
    "getDaemonThreadCount" => |_: &mut Env| Ok(lifecycle::counts().daemons as i32),
    "getPeakThreadCount" => |_: &mut Env| Ok(lifecycle::counts().peak as i32),
    "getTotalThreadCount" => |_: &mut Env| Ok(lifecycle::counts().started as i64),
    "isThreadCpuTimeEnabled" => |_: &mut Env| Ok(*MEASURES_TIME.lock()),
    "isThreadAllocatedMemoryEnabled" => |_: &mut Env| Ok(*MEASURES_ALLOCATION.lock()),
    "isThreadContentionMonitoringEnabled" => |_: &mut Env| Ok(false),
];

/// `HotSpotDiagnosticMXBean` asks for HotSpot's options, of which there are none.
pub static FLAGS: &[Native] = natives![
    "initialize" => nothing,
    "getInternalFlagCount" | "getFlags" => |_: &mut Env| Ok(0),
];

fn declare_support(env: &mut Env) -> Result<()> {
    static MANAGEMENT: KnownClass = KnownClass::new("sun/management/VMManagementImpl");
    const SUPPORTED: [&str; 6] = [
        "compTimeMonitoringSupport",
        "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport",
        "threadAllocatedMemorySupport",
        "objectMonitorUsageSupport",
        "synchronizerUsageSupport",
    ];
    let fields = MANAGEMENT.get().fields().filter(|field| SUPPORTED.contains(&field.name()));
    fields.for_each(|field| field.write(env, None, true.into()));
    Ok(())
}

pub fn keep_option(option: &str, is_on: bool, wanted: bool) -> Result<()> {
    if wanted != is_on {
        throw!(UnsupportedOperationException, "Stacklift sets {option} only on the command line");
    }
    Ok(())
}

fn arguments<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    platform_strings(env, &vm().config.vm_arguments)
}

fn start_time(_: &mut Env) -> Result<i64> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(now.saturating_sub(vm().started.elapsed()).as_millis() as i64)
}
