//! `java.lang.ProcessEnvironment` and `ProcessHandleImpl`. Processes can be looked at, but not started or ended.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use classfile::BasicType;
use runtime::native::{Native, nothing};
use runtime::{Class, Env, KnownClass, KnownField, Obj, Reference, Result, Throw, exception, natives, throw};

use crate::os::text::{platform_string, platform_strings};
use crate::os::users::User;

pub static NATIVES: &[Native] = natives![
    "environ" => environment,
    "init" | "initNative" => nothing,
    "getCurrentPid0" => |_: &mut Env| Ok(i64::from(std::process::id())),
    "isAlive0" => |_: &mut Env, id: i64| Ok(Status::of(id).map_or(-1, |status| status.start_milliseconds)),
    "parent0" => |_: &mut Env, id: i64| Ok(Status::of(id).map_or(-1, |status| status.parent)),
    "info0" => describe,
    "forkAndExec" => start,
    "getProcessPids0" | "waitForProcessExit0" => |_: &mut Env| Result::<i32>::Err(cannot_manage()),
    "destroy0" => |_: &mut Env| Result::<bool>::Err(cannot_manage()),
];

fn start(_: &mut Env) -> Result<i32> {
    throw!(java.io.IOException, "Stacklift does not support starting processes")
}

fn cannot_manage() -> Throw {
    exception!(UnsupportedOperationException, "Stacklift does not support listing, awaiting or ending processes")
}

/// Names and values in turn.
fn environment<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let texts: Vec<_> = std::env::vars_os().flat_map(|(name, value)| [name, value]).collect();
    let bytes = Class::primitive(Some(BasicType::Byte)).array_class();
    env.new_array_of(bytes, &texts, |env, text| env.new_array_from(text.as_bytes()).map(Some))
}

struct Status {
    parent: i64,
    cpu_nanoseconds: i64,
    start_milliseconds: i64,
}

impl Status {
    fn of(process: i64) -> Option<Status> {
        let text = fs::read(format!("/proc/{process}/stat")).ok()?;
        // proc(5) numbers the fields from 1. The second is a name in parentheses, which may hold anything.
        let after_name = str::from_utf8(text.rsplit(|&byte| byte == b')').next()?).ok()?;
        let field = |number: usize| after_name.split_whitespace().nth(number - 3)?.parse::<i64>().ok();
        let machine = fs::read_to_string("/proc/stat").ok()?;
        let booted: i64 = machine.lines().find_map(|line| line.strip_prefix("btime "))?.parse().ok()?;
        let ticks = rustix::param::clock_ticks_per_second() as i64;
        Some(Status {
            parent: field(4)?,
            cpu_nanoseconds: (field(14)? + field(15)?) * (1_000_000_000 / ticks),
            start_milliseconds: booted * 1000 + field(22)? * 1000 / ticks,
        })
    }
}

fn describe(env: &mut Env, info: Obj, process: i64) -> Result<()> {
    static INFO: KnownClass = KnownClass::new("java/lang/ProcessHandleImpl$Info");
    static TIMES: [KnownField<i64>; 2] = [INFO.field("totalTime"), INFO.field("startTime")];
    static TEXTS: [KnownField<Reference>; 3] = [INFO.field("command"), INFO.field("commandLine"), INFO.field("user")];
    static ARGUMENTS: KnownField<Reference> = INFO.field("arguments");
    let Some(status) = Status::of(process) else { return Ok(()) };
    info.set(&TIMES[0], status.cpu_nanoseconds);
    info.set(&TIMES[1], status.start_milliseconds);

    let command = fs::read_link(format!("/proc/{process}/exe")).ok().map(Into::into);
    let line = fs::read(format!("/proc/{process}/cmdline")).unwrap_or_default();
    let words = line.strip_suffix(b"\0").unwrap_or(&line).split(|&byte| byte == 0).map(OsStr::from_bytes);
    let mut words: Vec<&OsStr> = words.collect();
    words[0] = command.as_deref().unwrap_or(words[0]);
    let arguments = platform_strings(env, &words[1..])?;
    info.set_object(env, &ARGUMENTS, arguments);
    let line = words.join(OsStr::new(" "));
    let owner = env.blocking(|| User::with_id(rustix::fs::stat(format!("/proc/{process}")).ok()?.st_uid));
    for (field, text) in TEXTS.iter().zip([command, Some(line), owner.map(|user| user.name)]) {
        let text = text.map(|text: std::ffi::OsString| platform_string(env, text)).transpose()?;
        info.set_object(env, field, text);
    }
    Ok(())
}
