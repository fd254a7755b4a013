//! What options such as `-XX:+ExitOnOutOfMemoryError` ask for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::Once;
use std::time::Instant;

use os::errors::{describe, errno_of};

use crate::threads::StoppedWorld;
use crate::{Env, OnOutOfMemory, heap_dump, log, vm};

/// HotSpot's exit code under `-XX:+ExitOnOutOfMemoryError`.
const OUT_OF_MEMORY: i32 = 3;

/// Does what the options ask for, once, and in HotSpot's words. No shutdown hook runs.
#[cold]
pub(crate) fn report_out_of_memory(env: Option<&mut Env>, what: &str) {
    static DUMP: Once = Once::new();
    static FIRST: Once = Once::new();
    let OnOutOfMemory { commands, dumps_heap, dump_path, aborts, exits } = &vm().config.on_out_of_memory;
    if let Some(env) = env.filter(|_| *dumps_heap && !DUMP.is_completed()) {
        // In this order, since a thread that waited for the `Once` could not be stopped.
        let world = StoppedWorld::stop(env);
        DUMP.call_once(|| dump(&world, what, &dump_file(dump_path)));
    }
    FIRST.call_once(|| {
        if !commands.is_empty() {
            log!("#\n# java.lang.OutOfMemoryError: {what}\n# -XX:OnOutOfMemoryError=\"{}\"", commands.join("\n"));
        }
        for command in commands.iter().flat_map(|line| line.split(';')).filter(|command| !command.trim().is_empty()) {
            let command = command.trim_start().replace("%p", &process::id().to_string());
            log!("#   Executing /bin/sh -c \"{command}\"...");
            if let Err(cause) = Command::new("/bin/sh").args(["-c", &command]).status() {
                log!("# It could not be started: {cause}");
            }
        }
        if *aborts {
            log!("Aborting due to java.lang.OutOfMemoryError: {what}");
            process::abort();
        }
        if *exits {
            log!("Terminating due to java.lang.OutOfMemoryError: {what}");
            process::exit(OUT_OF_MEMORY);
        }
    });
}

fn dump(world: &StoppedWorld, what: &str, file: &Path) {
    log!("java.lang.OutOfMemoryError: {what}\nDumping heap to {} ...", file.display());
    let started = Instant::now();
    match heap_dump::write_stopped(world, file) {
        Ok(bytes) => log!("Heap dump file created [{bytes} bytes in {:.3} secs]", started.elapsed().as_secs_f64()),
        Err(error) => log!("Unable to create {}: {}", file.display(), describe(errno_of(error))),
    }
}

fn dump_file(pattern: &OsStr) -> PathBuf {
    let (id, mut name) = (process::id().to_string(), Vec::new());
    for &byte in pattern.as_bytes() {
        match byte == b'p' && name.pop_if(|last| *last == b'%').is_some() {
            true => name.extend(id.bytes()),
            false => name.push(byte),
        }
    }
    let path = PathBuf::from(OsString::from_vec(name));
    if pattern.is_empty() || path.is_dir() { path.join(format!("java_pid{id}.hprof")) } else { path }
}
