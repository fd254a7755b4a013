//! Makes a snapshot in a child process, since a process has only one VM.

use std::io;
use std::path::Path;

use runtime::snapshot::{self, Key};
use runtime::threads::lifecycle;
use runtime::{Env, Result, vm};

use super::training;
use crate::{Jdk, boot, start};

pub fn make(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    os::process::run_in_child(|| in_child(jdk, path, key))
}

fn in_child(jdk: &Jdk, path: &Path, key: Key) -> io::Result<()> {
    start::start_for_cache(jdk).map_err(io::Error::other)?;
    snapshot::objects::begin_archiving();
    let work = move |env: &mut Env| {
        boot::boot(env).then(|| contents(env, key).map_err(|throw| boot::report(env, throw)).ok())?
    };
    let bytes = lifecycle::run("main", vm().config.stack_size, work)?;
    cache_dir::write_durably(path, &bytes.ok_or(io::ErrorKind::Other)?)
}

fn contents(env: &mut Env, key: Key) -> Result<Vec<u8>> {
    let booted = training::exercise(env);
    training::prepare_common_classes();
    snapshot::save(env, key, booted)
}
