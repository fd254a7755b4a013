//! The machine's memory, processors and load.

use std::fs;
use std::sync::LazyLock;

/// In bytes.
pub struct Memory {
    pub total: u64,
    pub free: u64,
    pub total_swap: u64,
    pub free_swap: u64,
}

impl Memory {
    pub fn now() -> Memory {
        let system = rustix::system::sysinfo();
        let bytes = |units| units * u64::from(system.mem_unit);
        Memory {
            total: bytes(system.totalram),
            free: bytes(system.freeram),
            total_swap: bytes(system.totalswap),
            free_swap: bytes(system.freeswap),
        }
    }
}

pub fn processor_model() -> Option<String> {
    let facts = fs::read_to_string("/proc/cpuinfo").ok()?;
    facts.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned()))
}

/// Fills in the averages over 1, 5 and 15 minutes, and returns how many there were, or -1.
pub fn load_averages(samples: &mut [f64]) -> i32 {
    // SAFETY: no more samples are asked for than the slice holds.
    unsafe { libc::getloadavg(samples.as_mut_ptr(), samples.len().min(3) as i32) }
}

/// The nanoseconds of all processors since the machine started: those spent working, and all.
pub fn processor_time() -> (i64, i64) {
    const IDLE_COLUMNS: std::ops::Range<usize> = 3..5;
    let ticks = statistic("cpu ");
    let total: i64 = ticks.iter().take(8).sum();
    let idle: i64 = ticks.get(IDLE_COLUMNS).unwrap_or_default().iter().sum();
    (nanoseconds(total - idle), nanoseconds(total))
}

/// Since the epoch. It is read once: setting the clock moves it, and processes are told apart by their start.
pub(crate) fn boot_seconds() -> Option<i64> {
    static SECONDS: LazyLock<Option<i64>> = LazyLock::new(|| statistic("btime ").first().copied());
    *SECONDS
}

pub(crate) fn nanoseconds(ticks: i64) -> i64 {
    ticks.wrapping_mul(1_000_000_000 / rustix::param::clock_ticks_per_second() as i64)
}

fn statistic(name: &str) -> Vec<i64> {
    let text = fs::read_to_string("/proc/stat").unwrap_or_default();
    let line = text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

pub fn name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}
