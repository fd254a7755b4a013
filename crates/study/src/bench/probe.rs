//! Compile time, GC time and the compilations, from one extra run that is not timed.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vm::Jdk;
use vm::journal::{self, Event};

use super::warm::Calls;
use crate::{Error, Result, Subject, names};

/// The launcher takes this word, then a file and a command line of `java`, for [`probe`].
pub const PROBE_COMMAND: &str = "bench-probe";

#[derive(Serialize, Deserialize)]
pub struct Details {
    /// Summed over the compiler's threads.
    pub compile_seconds: f64,
    pub gc_seconds: f64,
    /// From the start of the VM to the end of the program, or from the first call to the last. HotSpot has this and
    /// a timeline only in a warmed-up run.
    pub run_seconds: f64,
    /// The monotonic clock at the time zero, in nanoseconds.
    pub origin: i64,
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
            Event::Invalidated(why) => (Outcome::GuardFailed, Duration::ZERO, why),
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
        origin: os::clocks::monotonic() - vm.started.elapsed().as_nanos() as i64,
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
    let log = fs::read(log_of(file)).unwrap_or_default();
    _ = fs::remove_file(log_of(file));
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
        origin: 0,
        timeline: String::from_utf8_lossy(&log).lines().filter_map(logged).collect(),
    })
}

/// Makes HotSpot log its compilations beside its counters.
pub fn log_option(file: &Path) -> OsString {
    let log = log_of(file);
    ["-Xlog:jit+compilation=debug:file=\"".as_ref(), log.as_os_str(), "\":timenanos:filecount=0".as_ref()]
        .into_iter()
        .collect()
}

fn log_of(file: &Path) -> PathBuf {
    file.with_extension("log")
}

/// The start of a compilation, from a line such as `[1500ns]  12 %  4  Sum::sum @ 5 (33 bytes)`.
fn logged(line: &str) -> Option<Compilation> {
    let (time, rest) = line.strip_prefix('[')?.split_once("ns]")?;
    let words: Vec<_> = rest.trim_end().strip_suffix(" bytes)")?.split_whitespace().collect();
    let at = words.iter().position(|word| word.contains("::"))?;
    let (class, method) = words[at].split_once("::")?;
    let time = time.parse::<i64>().ok()? as f64 / 1e9;
    Some(Compilation {
        method: format!("{}.{method}", names::short(class)),
        start: time,
        end: time,
        outcome: if words.contains(&"@") { Outcome::Loop } else { Outcome::Method },
        detail: if matches!(words[..at].last(), Some(&("1" | "2" | "3"))) { "C1" } else { "C2" }.into(),
    })
}

impl Details {
    /// Counts the time from the first call, and forgets what happened before it and after the last.
    pub fn during(mut self, calls: &Calls) -> Details {
        let shift = (self.origin - calls.origin) as f64 / 1e9;
        (self.origin, self.run_seconds) = (calls.origin, calls.samples.last().map_or(0.0, |last| last.end));
        self.timeline.retain_mut(|event| {
            (event.start, event.end) = ((event.start + shift).max(0.0), event.end + shift);
            (0.0..=self.run_seconds).contains(&event.end)
        });
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_compilations_are_taken_from_hotspots_log() {
        let read = |line| logged(line).map(|it| (it.method, it.end, matches!(it.outcome, Outcome::Loop), it.detail));
        let of_loop = read("[1500000000ns]   12 %  b  4       app.Sum::sum @ 5 (33 bytes)");
        assert_eq!(of_loop, Some(("Sum.sum".into(), 1.5, true, "C2".into())));
        assert_eq!(
            read("[0ns]    1       3       A::<init> (1 bytes)"),
            Some(("A.<init>".into(), 0.0, false, "C1".into()))
        );
        assert_eq!(read("[7ns]    2     n 0       java.lang.System::arraycopy (native)   (static)"), None);
        assert_eq!(read("[7ns]    1       3       A::f (9 bytes)   made not entrant"), None);
    }
}
