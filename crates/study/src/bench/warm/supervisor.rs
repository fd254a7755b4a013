//! Follows a running driver: reads its samples, looks at its compiler's threads, and tells it when to stop.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use super::PATIENCE;
use super::settling::{Effort, Sample, WarmUp};
use crate::bench::workshop::Workshop;

/// How the names of the compilers' threads start, in Stacklift and in HotSpot.
const COMPILER_THREADS: [&str; 4] = ["stacklift compi", "C1 Compiler", "C2 Compiler", "JVMCI"];

/// What the calls of one process have shown.
pub struct Calls {
    /// The monotonic clock at the first call, in nanoseconds.
    pub origin: i64,
    pub samples: Vec<Sample>,
    pub warm_up: WarmUp,
    /// A digest of all results and output after call 1, 2, 4, 8 and so on.
    checks: Vec<i64>,
}

pub struct Supervisor {
    samples: PathBuf,
    stop: PathBuf,
    least_seconds: f64,
    /// By thread, those that have ended too.
    compiler_nanoseconds: HashMap<i64, i64>,
    efforts: Vec<Effort>,
}

impl Supervisor {
    /// Removes what the last process left.
    pub fn new(workshop: &Workshop) -> Supervisor {
        let [samples, stop] = ["samples", "stop"].map(|name| workshop.path(name));
        [&samples, &stop].into_iter().for_each(|file| _ = fs::remove_file(file));
        let least_seconds = workshop.arguments.seconds().as_secs_f64();
        Supervisor { samples, stop, least_seconds, compiler_nanoseconds: HashMap::new(), efforts: Vec::new() }
    }

    /// If the samples so far are enough, tells the driver to stop and returns them.
    pub fn look(&mut self, process: i64) -> Option<Calls> {
        let bytes = fs::read(&self.samples).ok()?;
        let numbers: Vec<i64> = bytes.as_chunks().0.iter().map(|&number| i64::from_be_bytes(number)).collect();
        let records: &[[i64; 4]] = numbers.as_chunks().0;
        let &[_, origin, ..] = records.first()?;
        let since_origin = |time: i64| (time - origin) as f64 / 1e9;
        let (mut samples, mut checks, mut before) = (Vec::new(), Vec::new(), 0);
        for &[total, start, end, digest] in records {
            let calls = (total - std::mem::replace(&mut before, total)) as u64;
            // A coarse clock may see no time pass.
            samples.push(Sample { start: since_origin(start), end: since_origin(end.max(start + 1)), calls });
            checks.extend((total as u64).is_power_of_two().then_some(digest));
        }
        let compilers = os::process::threads_of(process, |name| COMPILER_THREADS.iter().any(|it| name.starts_with(it)));
        self.compiler_nanoseconds.extend(compilers.map(|(id, status)| (id, status.cpu_nanoseconds)));
        let seconds = self.compiler_nanoseconds.values().sum::<i64>() as f64 / 1e9;
        self.efforts.push(Effort { until: since_origin(os::clocks::monotonic()), seconds });
        let warm_up = WarmUp::of(&samples, &self.efforts)?;
        let wanted = self.least_seconds * if warm_up.settled_after.is_some() { 1.0 } else { f64::from(PATIENCE) };
        (samples.last()?.end >= wanted && fs::write(&self.stop, "").is_ok()).then_some(Calls {
            origin,
            samples,
            warm_up,
            checks,
        })
    }
}

impl Calls {
    /// A number of calls within which one has gone otherwise than in `expected`.
    pub fn first_difference(&self, expected: &Calls) -> Option<u64> {
        self.checks.iter().zip(&expected.checks).position(|(own, other)| own != other).map(|power| 1 << power)
    }
}
