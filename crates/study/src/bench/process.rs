//! Runs one process against the clock.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use wait4::Wait4;

use super::warm::{Calls, Supervisor};
use crate::{Error, Result};

/// So much of an output is kept to show where it differs. A large parent would add to its children's peak memory.
const KEPT_BYTES: u64 = 64 << 10;
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

pub struct Run {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub printed: Printed,
    /// Of a warmed-up run.
    pub calls: Option<Calls>,
}

#[derive(PartialEq)]
pub struct Printed {
    pub start: Vec<u8>,
    rest_digest: u128,
}

pub enum Failure {
    OverBudget,
    /// What it needs and this machine does not have.
    Lacks(String),
    /// How it ended, and the first thing that it said about that.
    Ended(String),
    /// It ended well, but was to go on calling.
    Exited,
}

impl Failure {
    pub fn describe(&self, budget: Duration) -> String {
        match self {
            Failure::OverBudget => format!("a run took more than the budget of {budget:?}"),
            Failure::Lacks(what) => what.clone(),
            Failure::Ended(why) => format!("failed with {why}"),
            Failure::Exited => "it calls System.exit, so name a method that returns with --method".into(),
        }
    }
}

/// The time ends when the process has exited and its output is closed, so work left to a child counts too.
pub fn run(
    command: &mut Command,
    stdin: Option<&Path>,
    budget: Duration,
    supervisor: Option<Supervisor>,
) -> Result<std::result::Result<Run, Failure>> {
    let stdin =
        stdin.map_or(Ok(Stdio::null()), |file| File::open(file).map(Stdio::from).map_err(Error::file("read", file)))?;
    timed(command.stdin(stdin), budget, supervisor).map_err(Error::file("run", command.get_program()))
}

fn timed(
    command: &mut Command,
    budget: Duration,
    mut supervisor: Option<Supervisor>,
) -> io::Result<std::result::Result<Run, Failure>> {
    let mut errors = tempfile::tempfile()?;
    command.stdout(Stdio::piped()).stderr(errors.try_clone()?);
    let started = Instant::now();
    let mut child = command.spawn()?;
    let (output, pid, (sender, receiver)) = (child.stdout.take(), Pid::from_child(&child), mpsc::channel());
    std::thread::spawn(move || {
        let printed = output.ok_or(io::ErrorKind::BrokenPipe.into()).and_then(digest);
        // The process is left unreaped, so its id is still its own if it must be killed.
        _ = waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        _ = sender.send((printed, started.elapsed()));
    });
    let mut calls = None;
    let (printed, elapsed) = loop {
        let Some(left) = budget.checked_sub(started.elapsed()) else {
            return child.kill().and_then(|()| child.wait()).map(|_| Err(Failure::OverBudget));
        };
        match receiver.recv_timeout(supervisor.as_ref().map_or(left, |_| left.min(WATCH_INTERVAL))) {
            Ok(ending) => break ending,
            Err(_) => calls = calls.or_else(|| supervisor.as_mut()?.look(child.id().into())),
        }
    };
    let ended = child.wait4()?;
    if !ended.status.success() {
        let mut said = Vec::new();
        errors.rewind().and_then(|()| errors.take(KEPT_BYTES).read_to_end(&mut said))?;
        said.extend(printed?.start);
        let said = String::from_utf8_lossy(&said);
        return Ok(Err(Failure::Ended(format!(
            "{}: {}",
            ended.status,
            said.lines().next().unwrap_or("it said nothing")
        ))));
    }
    if supervisor.is_some() && calls.is_none() {
        return Ok(Err(Failure::Exited));
    }
    let (cpu, peak_bytes) = (ended.rusage.utime + ended.rusage.stime, ended.rusage.maxrss);
    Ok(Ok(Run { seconds: elapsed.as_secs_f64(), cpu_seconds: cpu.as_secs_f64(), peak_bytes, printed: printed?, calls }))
}

fn digest(mut output: impl Read) -> io::Result<Printed> {
    let (mut start, mut rest) = (Vec::new(), xxhash_rust::xxh3::Xxh3Default::new());
    output.by_ref().take(KEPT_BYTES).read_to_end(&mut start)?;
    let mut buffer = [0; 8192];
    while let count @ 1.. = output.read(&mut buffer)? {
        rest.update(&buffer[..count]);
    }
    Ok(Printed { start, rest_digest: rest.digest128() })
}

impl Printed {
    /// Where this differs from `expected`, in words.
    pub fn difference(&self, expected: &Printed) -> Option<String> {
        let [own, other] = [self, expected].map(|printed| String::from_utf8_lossy(&printed.start));
        let lines = |text| str::split_inclusive(text, '\n').chain([""]);
        let first = lines(&own).zip(lines(&other)).enumerate().find(|(_, (own, other))| own != other);
        let place = first.map(|(index, (own, other))| format!("line {} is {own:.80?}, not {other:.80?}", index + 1));
        (self != expected).then(|| place.unwrap_or_else(|| "the bytes are not the same".into()))
    }
}
