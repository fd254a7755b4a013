//! `-Xlog:<selectors>:<output>:<decorators>:<file options>`, where it selects collections.

use std::ffi::OsStr;

use vm::{Decorator, GcLog, LogOutput};

use super::invocation::Invocation;
use super::values::{number, size, utf8};

/// Each has a long name and a short one.
const DECORATORS: [(&str, &str, Decorator); 12] = [
    ("time", "t", Decorator::Time),
    ("utctime", "utc", Decorator::UtcTime),
    ("uptime", "u", Decorator::Uptime),
    ("timemillis", "tm", Decorator::TimeMillis),
    ("uptimemillis", "um", Decorator::UptimeMillis),
    ("timenanos", "tn", Decorator::TimeNanos),
    ("uptimenanos", "un", Decorator::UptimeNanos),
    ("hostname", "hn", Decorator::Hostname),
    ("pid", "p", Decorator::Pid),
    ("tid", "ti", Decorator::Tid),
    ("level", "l", Decorator::Level),
    ("tags", "tg", Decorator::Tags),
];

/// Whether a selector, such as `gc*=debug`, asks for the lines of phases. `None` if it asks for no line that there is.
fn wants_phases(selector: &str) -> Option<bool> {
    let (tags, level) = selector.split_once('=').unwrap_or((selector, "info"));
    let is_on = ["info", "debug", "trace"].contains(&level);
    (is_on && ["gc", "gc*", "gc+phases", "gc+phases*"].contains(&tags)).then_some(tags != "gc")
}

pub fn selects_collections(value: &OsStr) -> bool {
    value.to_string_lossy().split(':').take(1).flat_map(|it| it.split(',')).any(|it| wants_phases(it).is_some())
}

pub fn add_log(invocation: &mut Invocation, value: &OsStr) -> Result<(), String> {
    // A file's name may have colons if it is in quotes.
    let mut is_quoted = false;
    let mut parts = utf8(value)?.split(|character| {
        is_quoted ^= character == '"';
        character == ':' && !is_quoted
    });
    let [selectors, output, decorators, file_options] = [(); 4].map(|()| parts.next().unwrap_or_default());
    let mut log = GcLog::new(match output {
        "" | "stdout" => LogOutput::Stdout,
        "stderr" => LogOutput::Stderr,
        file => LogOutput::File(file.strip_prefix("file=").unwrap_or(file).trim_matches('"').into()),
    });
    log.has_phases = selectors.split(',').any(|selector| wants_phases(selector) == Some(true));
    if !decorators.is_empty() {
        log.decorators =
            decorators.split(',').filter(|&name| name != "none").map(decorator).collect::<Result<_, _>>()?;
        log.decorators.sort();
        log.decorators.dedup();
    }
    for option in file_options.split_terminator(',') {
        match option.split_once('=') {
            Some(("filecount", count)) => log.file_count = number::<u16>(count.as_ref())?.into(),
            Some(("filesize", bytes)) => log.file_size = size(bytes.as_ref())? as u64,
            Some(("foldmultilines", _)) => {}
            _ => return Err(format!("{option} is neither filecount=<n> nor filesize=<size>")),
        }
    }
    let others: Vec<_> = selectors.split(',').filter(|selector| wants_phases(selector).is_none()).collect();
    if !others.is_empty() {
        invocation.notes.push(format!("Note: -Xlog writes nothing for {}", others.join(",")));
    }
    add(invocation, log);
    Ok(())
}

/// Options that name the same output add up, as on HotSpot.
pub fn add(invocation: &mut Invocation, mut log: GcLog) {
    let logs = &mut invocation.options.gc_logs;
    log.has_phases |= logs.extract_if(.., |earlier| earlier.output == log.output).any(|earlier| earlier.has_phases);
    logs.push(log);
}

fn decorator(name: &str) -> Result<Decorator, String> {
    let found = DECORATORS.iter().find(|(long, short, _)| [*long, *short].contains(&name));
    found.map(|&(.., decorator)| decorator).ok_or_else(|| format!("there is no decorator named {name}"))
}
