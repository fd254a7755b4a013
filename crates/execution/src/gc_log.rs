//! The logs of collections that `-Xlog` asks for, with HotSpot's lines and its rotation of files.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use heap::{CollectionKind, Phase, Report};
use os::clocks::{self, Zone};

use crate::gc_history::Collection;

/// One `-Xlog` option that selects collections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GcLog {
    pub output: LogOutput,
    /// Whether each phase has a line too.
    pub has_phases: bool,
    /// What each line starts with.
    pub decorators: Vec<Decorator>,
    /// A file of this size is set aside as one of `file_count` older ones. With either zero, it grows without end.
    pub file_size: u64,
    pub file_count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogOutput {
    Stdout,
    Stderr,
    /// `%p` stands for the id of the process, and `%t` for the time of its start.
    File(PathBuf),
}

/// They are printed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decorator {
    Time,
    UtcTime,
    Uptime,
    TimeMillis,
    UptimeMillis,
    TimeNanos,
    UptimeNanos,
    Hostname,
    Pid,
    Tid,
    Level,
    Tags,
}

impl GcLog {
    /// A log with HotSpot's defaults.
    pub fn new(output: LogOutput) -> GcLog {
        let decorators = vec![Decorator::Uptime, Decorator::Level, Decorator::Tags];
        GcLog { output, has_phases: false, decorators, file_size: 20 << 20, file_count: 5 }
    }
}

impl Decorator {
    fn text(self, uptime: Duration, tags: &str) -> String {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let date = |zone| clocks::date(now, zone, &format!("%Y-%m-%dT%H:%M:%S.{:03}%z", now.subsec_millis()));
        match self {
            Decorator::Time => date(Zone::Local),
            Decorator::UtcTime => date(Zone::Utc),
            Decorator::Uptime => format!("{:.3}s", uptime.as_secs_f64()),
            Decorator::TimeMillis => format!("{}ms", now.as_millis()),
            Decorator::UptimeMillis => format!("{}ms", uptime.as_millis()),
            Decorator::TimeNanos => format!("{}ns", clocks::monotonic()),
            Decorator::UptimeNanos => format!("{}ns", uptime.as_nanos()),
            Decorator::Hostname => os::machine::name(),
            Decorator::Pid => std::process::id().to_string(),
            Decorator::Tid => os::threads::current_id().to_string(),
            Decorator::Level => "info".into(),
            Decorator::Tags => tags.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("could not open the log file {}: {source}", path.display())]
pub struct LogError {
    path: PathBuf,
    source: io::Error,
}

pub(crate) struct OpenLog {
    settings: GcLog,
    file: Option<(PathBuf, File)>,
}

impl OpenLog {
    pub fn open(settings: GcLog) -> Result<OpenLog, LogError> {
        let mut log = OpenLog { settings, file: None };
        if let LogOutput::File(pattern) = &log.settings.output {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let expand = |name: &str| {
                let started = clocks::date(now, Zone::Local, "%Y-%m-%d_%H-%M-%S");
                name.replace("%p", &std::process::id().to_string()).replace("%t", &started).into()
            };
            let path = pattern.to_str().map_or_else(|| pattern.clone(), expand);
            log.start_file(path.clone()).map_err(|source| LogError { path, source })?;
        }
        Ok(log)
    }

    /// What a file of that name holds is set aside, in place of the oldest file that was.
    fn start_file(&mut self, path: PathBuf) -> io::Result<()> {
        let older = (0..self.settings.file_count).map(|number| path.with_added_extension(number.to_string()));
        let oldest = older.min_by_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
        if let Some(oldest) = oldest.filter(|_| fs::symlink_metadata(&path).is_ok_and(|file| file.is_file())) {
            fs::rename(&path, oldest)?;
        }
        self.file = Some((path.clone(), File::create(path)?));
        Ok(())
    }

    /// A log that cannot be written does not stop the program.
    pub fn write(&mut self, number: u64, collection: &Collection, report: &Report) {
        let text = self.lines(number, collection, report);
        let GcLog { file_size, file_count, .. } = self.settings;
        _ = match &mut self.file {
            Some((_, file)) => file.write_all(text.as_bytes()),
            None if self.settings.output == LogOutput::Stderr => io::stderr().write_all(text.as_bytes()),
            None => io::stdout().write_all(text.as_bytes()),
        };
        if let Some((path, file)) = self.file.as_ref().filter(|_| file_size > 0 && file_count > 0)
            && file.metadata().is_ok_and(|file| file.len() >= file_size)
        {
            _ = self.start_file(path.clone());
        }
    }

    fn lines(&self, number: u64, collection: &Collection, report: &Report) -> String {
        let kind = if report.kind == CollectionKind::Full { "Full" } else { "Young" };
        let [before, after, capacity] = [report.used_before, report.used_after, report.capacity].map(|it| it >> 20);
        let (cause, elapsed) = (collection.cause, milliseconds(report.elapsed));
        let summary = ("gc", format!("Pause {kind} ({cause}) {before}M->{after}M({capacity}M) {elapsed}"));
        let phases = report.phases.iter().filter(|_| self.settings.has_phases);
        let mut text = String::new();
        for (tags, message) in phases.map(|phase| ("gc,phases", describe(phase))).chain([summary]) {
            let decorators = &self.settings.decorators;
            text.extend(decorators.iter().map(|decorator| format!("[{}]", decorator.text(collection.end, tags))));
            _ = writeln!(text, "{}GC({number}) {message}", if decorators.is_empty() { "" } else { " " });
        }
        text
    }
}

fn describe(phase: &Phase) -> String {
    let (name, elapsed, serial) = (phase.name, milliseconds(phase.elapsed), milliseconds(phase.serial));
    let Some(&most) = phase.loads.iter().max() else { return format!("{name} {elapsed}") };
    let (workers, sum, most) = (phase.loads.len(), milliseconds(phase.loads.iter().sum()), milliseconds(most));
    format!("{name} (serial {serial}, {workers} workers {sum}, busiest {most}) {elapsed}")
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3}ms", time.as_secs_f64() * 1000.0)
}
