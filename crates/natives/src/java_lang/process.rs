//! `java.lang.ProcessEnvironment` and `ProcessHandleImpl`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use classfile::BasicType;
use os::process::{self, Status};
use os::users::User;
use runtime::native::Native;
use runtime::{Class, Env, KnownClass, KnownField, Obj, Reference, Result, exception, natives};
use rustix::process::{Pid, Signal, kill_process};

use crate::text::{platform_string, platform_strings};

pub static NATIVES: &[Native] = natives![
    "environ" => environment,
    "getCurrentPid0" => |_: &mut Env| Ok(i64::from(std::process::id())),
    "isAlive0" => |_: &mut Env, id: i64| Ok(Status::of(id).and_then(|it| it.start_milliseconds()).unwrap_or(-1)),
    "parent0" => |_: &mut Env, id: i64, start: i64| Ok(status_if_same(id, start).map_or(-1, |status| status.parent)),
    "info0" => describe,
    "getProcessPids0" => list,
    "waitForProcessExit0" => wait,
    "destroy0" => destroy,
];

/// Ids are reused, so a handle also holds when its process started, or zero if that is not known.
fn status_if_same(id: i64, start: i64) -> Option<Status> {
    Status::of(id).filter(|status| start == 0 || status.start_milliseconds() == Some(start))
}

fn pid(id: i64) -> Option<Pid> {
    Pid::from_raw(i32::try_from(id).ok().filter(|&id| id > 0)?)
}

/// Fills the arrays with the children of `parent`, or for zero with all processes. Returns how many there are, which
/// may be more than fit.
fn list(env: &mut Env, parent: i64, ids: Obj, parents: Option<Obj>, starts: Option<Obj>) -> Result<i32> {
    let describe = |(id, status): (i64, Status)| {
        (parent == 0 || status.parent == parent).then_some([id, status.parent, status.start_milliseconds()?])
    };
    let rows = env.blocking(|| process::all().map(|all| all.filter_map(describe).collect::<Vec<_>>()));
    let rows = rows.map_err(|cause| exception!(RuntimeException, "Unable to list the processes: {cause}"))?;
    for (column, array) in [Some(ids), parents, starts].into_iter().enumerate() {
        let Some(array) = array else { continue };
        let values: Vec<i64> = rows.iter().take(array.length()).map(|row| row[column]).collect();
        array.elements(env).write(0, &values);
    }
    Ok(rows.len() as i32)
}

fn wait(env: &mut Env, id: i64, reap: bool) -> Result<i32> {
    const NOT_A_CHILD: i32 = -2;
    Ok(env.blocking(|| os::child::wait(pid(id)?, reap).ok()).unwrap_or(NOT_A_CHILD))
}

fn destroy(_: &mut Env, id: i64, start: i64, forcibly: bool) -> Result<bool> {
    let signal = if forcibly { Signal::KILL } else { Signal::TERM };
    Ok(status_if_same(id, start).and(pid(id)).is_some_and(|process| kill_process(process, signal).is_ok()))
}

/// Names and values in turn.
fn environment<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let texts: Vec<_> = std::env::vars_os().flat_map(|(name, value)| [name, value]).collect();
    let bytes = Class::primitive(Some(BasicType::Byte)).array_class();
    env.new_array_of(bytes, &texts, |env, text| env.new_array_from(text.as_bytes()).map(Some))
}

fn describe(env: &mut Env, info: Obj, id: i64) -> Result<()> {
    static INFO: KnownClass = KnownClass::new("java/lang/ProcessHandleImpl$Info");
    static TIMES: [KnownField<i64>; 2] = [INFO.field("totalTime"), INFO.field("startTime")];
    static TEXTS: [KnownField<Reference>; 3] = [INFO.field("command"), INFO.field("commandLine"), INFO.field("user")];
    static ARGUMENTS: KnownField<Reference> = INFO.field("arguments");
    let Some(status) = Status::of(id) else { return Ok(()) };
    info.set(&TIMES[0], status.cpu_nanoseconds);
    info.set(&TIMES[1], status.start_milliseconds().unwrap_or(-1));

    let (command, mut words) = (process::executable_of(id), process::command_line_of(id));
    command.iter().for_each(|command| words[0].clone_from(command));
    let arguments = platform_strings(env, &words[1..])?;
    info.set_object(env, &ARGUMENTS, arguments);
    let line = words.join(OsStr::new(" "));
    let owner = env.blocking(|| User::with_id(process::owner_of(id)?));
    for (field, text) in TEXTS.iter().zip([command, Some(line), owner.map(|user| user.name)]) {
        let text = text.map(|text: std::ffi::OsString| platform_string(env, text)).transpose()?;
        info.set_object(env, field, text);
    }
    Ok(())
}
