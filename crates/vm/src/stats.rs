//! `--stats`: where the time of a run went.
//!
//! Boot, the compiler and the collector are timed. The two tiers change places too often for that, so a thread
//! samples them.

use std::time::Duration;

use jit::stats::{BACKEND, CODE_BYTES, COMPILATIONS, Counter, FREED_BYTES, OPTIMIZER, REFUSALS, RETIREMENTS, REUSES};
use runtime::threads::census;
use runtime::vm;

const SAMPLE_PERIOD: Duration = Duration::from_millis(1);

static BOOT: Counter = Counter::new();
static INTERPRETED: Counter = Counter::new();
static COMPILED: Counter = Counter::new();

/// What the VM has done so far.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Statistics {
    pub uptime: Duration,
    pub compilations: u64,
    /// Compilations that came from the code cache instead.
    pub reused_compilations: u64,
    /// How often compiled code was given up because one of its assumptions failed.
    pub retirements: u64,
    pub compile_time: Duration,
    pub collections: u64,
    pub collection_time: Duration,
    /// In bytes.
    pub heap_used: usize,
}

impl Statistics {
    pub(crate) fn now() -> Statistics {
        let heap = vm().heap.totals();
        Statistics {
            uptime: vm().started.elapsed(),
            compilations: COMPILATIONS.get(),
            reused_compilations: REUSES.get(),
            retirements: RETIREMENTS.get(),
            compile_time: OPTIMIZER.time() + BACKEND.time(),
            collections: heap.minor_collections + heap.full_collections,
            collection_time: heap.minor_time + heap.full_time,
            heap_used: heap.used,
        }
    }
}

/// Notes that boot has ended, and starts sampling.
pub fn start() {
    BOOT.add_time(vm().started.elapsed());
    let sample = || {
        loop {
            let started = std::time::Instant::now();
            std::thread::sleep(SAMPLE_PERIOD);
            // The census waits for a collection to end, which must not count.
            let (period, running) = (started.elapsed(), census());
            INTERPRETED.add_time(period * running.elsewhere);
            COMPILED.add_time(period * running.in_compiled_code);
        }
    };
    if let Err(error) = std::thread::Builder::new().name("stacklift stats".into()).spawn(sample) {
        eprintln!("Warning: the tiers will not be timed: {error}");
    }
}

/// Prints to standard error.
pub fn print() {
    let totals = vm().heap.totals();
    let row = |name: &str, time: Duration, detail: String| {
        eprintln!("{}", format!("{name:<24}{:>9.1} ms  {detail}", time.as_secs_f64() * 1e3).trim_end());
    };
    row("run", vm().started.elapsed(), String::new());
    row("boot", BOOT.time(), String::new());
    row("interpreter and runtime", INTERPRETED.time(), "sampled, all threads".into());
    row("compiled code", COMPILED.time(), "sampled, all threads".into());
    let [compiled, reused, refused, retired] = [&COMPILATIONS, &REUSES, &REFUSALS, &RETIREMENTS].map(Counter::get);
    row(
        "optimizer",
        OPTIMIZER.time(),
        format!("{compiled} compiled, {reused} from the cache, {refused} refused, {retired} retired"),
    );
    row(
        "code generation",
        BACKEND.time(),
        format!("{} KB of code, {} KB freed", CODE_BYTES.get() >> 10, FREED_BYTES.get() >> 10),
    );
    row(
        "collector",
        totals.minor_time + totals.full_time,
        format!("{} minor, {} full", totals.minor_collections, totals.full_collections),
    );
    let (loaded, spared) = (runtime::census::loaded_count(), runtime::verdicts::reuses());
    let archived = runtime::archive::adoptions();
    eprintln!("{:<24}{loaded:>9}     {archived} from the archive, {spared} verified by an earlier run", "classes");
    eprintln!("{:<24}{:>9.1} MB", "peak memory", os::process::peak_kilobytes() as f64 / 1024.0);
}
