//! `OperatingSystemImpl`: the machine's memory and load, and this process's share of them.

use os::clocks::process_time;
use os::machine::{Memory, processor_time};
use os::process::{Status, open_descriptors};
use parking_lot::Mutex;
use runtime::native::{Native, nothing};
use runtime::{Env, Result, natives};
use rustix::process::{Resource, getrlimit};

pub static NATIVES: &[Native] = natives![
    "initialize0" => nothing,
    "getTotalMemorySize0" => |_: &mut Env| Ok(Memory::now().total.cast_signed()),
    "getFreeMemorySize0" => |_: &mut Env| Ok(Memory::now().free.cast_signed()),
    "getTotalSwapSpaceSize0" => |_: &mut Env| Ok(Memory::now().total_swap.cast_signed()),
    "getFreeSwapSpaceSize0" => |_: &mut Env| Ok(Memory::now().free_swap.cast_signed()),
    "getCommittedVirtualMemorySize0" => |_: &mut Env| Ok(Status::own().map_or(-1, |it| it.virtual_bytes)),
    "getOpenFileDescriptorCount0" => |_: &mut Env| Ok(open_descriptors() as i64),
    "getMaxFileDescriptorCount0" => |_: &mut Env| Ok(getrlimit(Resource::Nofile).current.map_or(-1, u64::cast_signed)),
    "getProcessCpuTime0" => |_: &mut Env| Ok(process_time()),
    "getCpuLoad0" => machine_load,
    "getProcessCpuLoad0" => process_load,
];

/// The share of the time that was busy since the sample before.
fn load(before: &Mutex<(i64, i64)>, (busy, total): (i64, i64)) -> f64 {
    let (busy_before, total_before) = std::mem::replace(&mut *before.lock(), (busy, total));
    (busy.wrapping_sub(busy_before) as f64 / total.wrapping_sub(total_before).max(1) as f64).clamp(0.0, 1.0)
}

fn machine_load(_: &mut Env) -> Result<f64> {
    static BEFORE: Mutex<(i64, i64)> = Mutex::new((0, 0));
    Ok(load(&BEFORE, processor_time()))
}

fn process_load(_: &mut Env) -> Result<f64> {
    static BEFORE: Mutex<(i64, i64)> = Mutex::new((0, 0));
    Ok(load(&BEFORE, (process_time(), processor_time().1)))
}
