//! Runs a program from start to finish.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use os::limits;
use runtime::threads::attached::shut_down;
use runtime::threads::lifecycle;
use runtime::{Env, StartError, exit, vm};

use crate::class_archive::Archive;
use crate::snapshot::{Snapshot, damage};
use crate::start::start;
use crate::{Agent, Exception, JdkError, Options, Program, Share, boot, main_class, signals, stats};

/// The exit code when the program could not start, or its main thread ended with an exception.
pub(crate) const FAILED: i32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Jdk(#[from] JdkError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("could not start a Java thread: {0}.\nChoose a smaller stack with -Xss.")]
    Thread(#[source] io::Error),
    #[error("the class library could not boot")]
    Boot,
    #[error(transparent)]
    Java(#[from] Exception),
    #[error("-Xshare:on asks for the start-up snapshot, which cannot be used: {0}")]
    Snapshot(#[source] io::Error),
    #[error("-XX:DisablePass names `{0}`, which is no pass.\nThe passes are: {passes}.", passes = optimizer::passes::names().join(", "))]
    UnknownPass(String),
}

/// Starts the one VM of this process, runs the program on it, and returns its exit code.
///
/// What goes wrong in Java, such as a missing main class, is printed as `java` prints it. Daemon threads are still
/// running on return, so the process should exit soon afterwards.
pub fn run(options: Options, program: Program) -> Result<i32, Error> {
    run_with(options, program, main_class::run)
}

/// What the main thread does once the class library has booted.
pub trait Main: FnOnce(&mut Env, &Program) -> runtime::Result<()> + Send + 'static {}

impl<F: FnOnce(&mut Env, &Program) -> runtime::Result<()> + Send + 'static> Main for F {}

/// Like [`run`], with `main` in place of the call of the main method, which is [`run_main`](crate::run_main).
pub fn run_with(options: Options, program: Program, main: impl Main) -> Result<i32, Error> {
    set_up(&options, &program)?;
    let for_main = options.clone();
    let main = move |env: &mut Env| exit::request(main_thread(env, &for_main, &program, main));
    lifecycle::spawn("main", vm().config.stack_size, main).map_err(Error::Thread)?;
    runtime::snapshot::populate();
    runtime::archive::populate();
    Ok(conclude(&options, exit::wait()))
}

/// All that comes before the first Java thread.
pub(crate) fn set_up(options: &Options, program: &Program) -> Result<(), Error> {
    if let Some(name) = options.disabled_passes.iter().find(|name| !optimizer::passes::names().contains(&name.as_str()))
    {
        return Err(Error::UnknownPass(name.clone()));
    }
    let jdk = options.find_jdk()?;
    // Past the limit for a file's size, a write then fails like any other: the caches' first.
    _ = os::signals::set_disposition(os::constants::SIGXFSZ, os::signals::Disposition::Ignore);
    os::signals::unblock_own();
    let snapshot = Snapshot::find(options, &jdk);
    let for_jit = options.for_jit(program);
    let archive = snapshot.iter().flatten().find_map(|snapshot| Archive::find(&jdk, snapshot, &for_jit.program));
    start(&jdk, options, program)?;
    let restored = snapshot.and_then(|snapshot| snapshot.map_or(Ok(()), |snapshot| snapshot.restore(options)));
    if options.share == Share::On {
        restored.map_err(Error::Snapshot)?;
    }
    if let Some((archive, snapshot)) = archive.zip(runtime::snapshot::identity()) {
        // SAFETY: it has just been restored.
        unsafe { archive.open(snapshot) };
        runtime::verdicts::open(format!("{snapshot} {}", for_jit.program));
    }
    // As on HotSpot, an entry that cannot be opened is passed over.
    options.boot_class_path.iter().for_each(|entry| _ = runtime::loading::boot_path::append(entry));
    natives::prepare_signals();
    limits::raise_open_files();
    jit::prepare(for_jit);
    Ok(())
}

/// All that comes after the last.
pub(crate) fn conclude(options: &Options, exit_code: i32) -> i32 {
    jit::save();
    runtime::verdicts::save();
    runtime::archive::save();
    damage::conclude(exit_code == 0 && !vm().exit.has_uncaught_exception.load(Relaxed));
    if options.stats {
        stats::print();
    }
    exit_code
}

fn main_thread(env: &mut Env, options: &Options, program: &Program, main: impl Main) -> i32 {
    if !boot(env, options) {
        return FAILED;
    }
    let outcome = main(&mut env.scope(), program);
    let code = outcome.map_err(|throw| main_class::report(env, throw)).map_or(FAILED, |()| 0);
    lifecycle::finish(env);
    shut_down(env);
    code
}

/// Says on standard error what went wrong, if it returns false.
pub(crate) fn boot(env: &mut Env, options: &Options) -> bool {
    if !boot::boot(&mut env.scope()) {
        return false;
    }
    if options.stats {
        stats::start();
    }
    jit::attach();
    signals::start_answering();
    options.agents.iter().all(|agent| start_agent(&mut env.scope(), agent))
}

fn start_agent(env: &mut Env, Agent { jar, options }: &Agent) -> bool {
    let report = |env: &mut Env, throw| {
        eprintln!("Error: the agent in {} could not start", jar.display());
        lifecycle::report_uncaught(env, throw);
    };
    natives::start_agent(env, jar, options.as_deref()).map_err(|throw| report(env, throw)).is_ok()
}
