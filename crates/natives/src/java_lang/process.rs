//! `java.lang.ProcessEnvironment` and `ProcessHandleImpl`. Processes can be looked at, but not started or ended.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use classfile::BasicType;
use os::process::{self, Status};
use os::users::User;
use runtime::native::{Native, nothing};
use runtime::{Class, Env, KnownClass, KnownField, Obj, Reference, Result, Throw, exception, natives, throw};

use crate::text::{platform_string, platform_strings};

pub static NATIVES: &[Native] = natives![
    "environ" => environment,
    "init" | "initNative" => nothing,
    "getCurrentPid0" => |_: &mut Env| Ok(i64::from(std::process::id())),
    "isAlive0" => |_: &mut Env, id: i64| Ok(Status::of(id).and_then(|it| it.start_milliseconds()).unwrap_or(-1)),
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
