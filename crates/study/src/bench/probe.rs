//! Compile time, GC time and the compilations, from one extra run that is not timed.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vm::Jdk;
use vm::journal::{self, Event};

use crate::{Error, Result, Subject, names};

/// The launcher takes this word, then a file and a command line of `java`, for [`probe`].
pub const PROBE_COMMAND: &str = "bench-probe";

#[derive(Serialize, Deserialize)]
pub struct Details {
    /// Summed over the compiler's threads.
    pub compile_seconds: f64,
    pub gc_seconds: f64,
    /// From the start of the VM to the end of the program; zero for HotSpot, as are its compilations.
    pub run_seconds: f64,
    pub timeline: Vec<Compilation>,
}

#[derive(Serialize, Deserialize)]
pub struct Compilation {
    pub method: String,
    pub start: f64,
    pub end: f64,
    pub outcome: Outcome,
    pub detail: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Method,
    Loop,
    /// From the code cache.
    Reused,
    Refused,
    GuardFailed,
}

/// The child's side: runs the program, and saves its [`Details`].
pub fn probe(file: &Path, subject: Subject) -> Result<i32> {
    journal::start();
    let ((), code) = subject.boot(true, |_| Ok(()))?;
    let compilation = |entry: journal::Entry| {
        let (outcome, took, detail) = match entry.event {
            Event::Compiled { bytes, took } => {
                (entry.osr.map_or(Outcome::Method, |_| Outcome::Loop), took, format!("{bytes} bytes"))
            }
            Event::Reused { bytes } => (Outcome::Reused, Duration::ZERO, format!("{bytes} bytes")),
            Event::Refused(why) => (Outcome::Refused, Duration::ZERO, why),
            Event::GuardFailed(failure) => (Outcome::GuardFailed, Duration::ZERO, failure.reason.describe().into()),
        };
        let (start, end) = (entry.time.saturating_sub(took).as_secs_f64(), entry.time.as_secs_f64());
        Compilation { method: names::brief(entry.method), start, end, outcome, detail }
    };
    let (vm, timeline) = (runtime::vm(), journal::entries().into_iter().map(compilation).collect::<Vec<_>>());
    let details = Details {
        compile_seconds: timeline.iter().fold(0.0, |sum, compilation| sum + compilation.end - compilation.start),
        gc_seconds: (vm.heap.totals().minor_time + vm.heap.totals().full_time).as_secs_f64(),
        run_seconds: vm.started.elapsed().as_secs_f64(),
        timeline,
    };
    let output = fs::File::create_new(file).map_err(Error::file("write", file))?;
    serde_json::to_writer(std::io::BufWriter::new(output), &details).map_err(Error::new).map(|()| code)
}

pub fn read_own(file: &Path) -> Option<Details> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

/// Has the JDK's `jstat` read the counters that HotSpot saved when it exited.
pub fn read_hotspot(file: &Path, jdk: &Jdk) -> Option<Details> {
    let mut jstat = Command::new(jdk.tool("jstat"));
    let output =
        jstat.args(["-J-Djstat.showUnsupported=true", "-snap", &format!("file://{}", file.display())]).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let sum = |wanted: &dyn Fn(&str) -> bool| {
        let counters = text.lines().filter_map(|line| line.split_once('=')).filter(|(name, _)| wanted(name));
        counters.filter_map(|(_, value)| value.parse::<f64>().ok()).fold(0.0, |sum, value| sum + value)
    };
    let ticks_per_second = Some(sum(&|name| name == "sun.os.hrt.frequency")).filter(|&ticks| ticks > 0.0)?;
    Some(Details {
        compile_seconds: sum(&|name| name == "java.ci.totalTime") / ticks_per_second,
        gc_seconds: sum(&|name| name.starts_with("sun.gc.collector.") && name.ends_with(".time")) / ticks_per_second,
        run_seconds: 0.0,
        timeline: Vec::new(),
    })
}
