//! `OperatingSystemImpl`: the machine's memory and load, and this process's share of them.

use std::fs;

use parking_lot::Mutex;
use runtime::native::{Native, nothing};
use runtime::{Env, Result, natives};
use rustix::process::{Resource, getrlimit};
use rustix::system::sysinfo;
use rustix::time::{ClockId, clock_gettime};

pub static NATIVES: &[Native] = natives![
    "initialize0" => nothing,
    "getTotalMemorySize0" => |_: &mut Env| Ok(bytes(sysinfo().totalram)),
    "getFreeMemorySize0" => |_: &mut Env| Ok(bytes(sysinfo().freeram)),
    "getTotalSwapSpaceSize0" => |_: &mut Env| Ok(bytes(sysinfo().totalswap)),
    "getFreeSwapSpaceSize0" => |_: &mut Env| Ok(bytes(sysinfo().freeswap)),
    "getCommittedVirtualMemorySize0" => virtual_memory,
    "getOpenFileDescriptorCount0" => open_descriptors,
    "getMaxFileDescriptorCount0" => |_: &mut Env| Ok(getrlimit(Resource::Nofile).current.map_or(-1, u64::cast_signed)),
    "getProcessCpuTime0" => |_: &mut Env| Ok(process_nanoseconds()),
    "getCpuLoad0" => machine_load,
    "getProcessCpuLoad0" => process_load,
];

fn bytes(units: u64) -> i64 {
    (units * u64::from(sysinfo().mem_unit)) as i64
}

/// The numbers on the first line of a file.
fn numbers_in(path: &str) -> Vec<i64> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().take(1).flat_map(str::split_whitespace).filter_map(|word| word.parse().ok()).collect()
}

fn virtual_memory(_: &mut Env) -> Result<i64> {
    Ok(numbers_in("/proc/self/statm").first().map_or(-1, |pages| pages * rustix::param::page_size() as i64))
}

/// Without the one that reads the list.
fn open_descriptors(_: &mut Env) -> Result<i64> {
    Ok(fs::read_dir("/proc/self/fd").map_or(0, Iterator::count) as i64 - 1)
}

fn process_nanoseconds() -> i64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// The ticks of all processors since the machine started: those spent working, and all.
fn machine_ticks() -> (i64, i64) {
    const IDLE_COLUMNS: std::ops::Range<usize> = 3..5;
    let ticks = numbers_in("/proc/stat");
    let total: i64 = ticks.iter().take(8).sum();
    (total - ticks.get(IDLE_COLUMNS).unwrap_or_default().iter().sum::<i64>(), total)
}

/// The share of ticks that were busy since the sample before.
fn load(before: &Mutex<(i64, i64)>, (busy, total): (i64, i64)) -> f64 {
    let (busy_before, total_before) = std::mem::replace(&mut *before.lock(), (busy, total));
    ((busy - busy_before) as f64 / (total - total_before).max(1) as f64).clamp(0.0, 1.0)
}

fn machine_load(_: &mut Env) -> Result<f64> {
    static BEFORE: Mutex<(i64, i64)> = Mutex::new((0, 0));
    Ok(load(&BEFORE, machine_ticks()))
}

fn process_load(_: &mut Env) -> Result<f64> {
    static BEFORE: Mutex<(i64, i64)> = Mutex::new((0, 0));
    let tick = 1_000_000_000 / rustix::param::clock_ticks_per_second() as i64;
    Ok(load(&BEFORE, (process_nanoseconds() / tick, machine_ticks().1)))
}
