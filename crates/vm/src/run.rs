//! Runs a program from start to finish.

use std::io;

use os::limits;
use runtime::threads::lifecycle;
use runtime::{Config, Env, KnownClass, KnownMethod, StartError, Vm, exit, vm};

use crate::snapshot::Snapshot;
use crate::{Exception, Jdk, JdkError, Options, Program, Share, boot, jit, main_class, signals, stats};

const DEFAULT_STACK_SIZE: usize = 1 << 20;
pub(crate) const COMPILER_THREAD: &str = "stacklift compiler";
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
    Ok(conclude(&options, exit::wait()))
}

/// All that comes before the first Java thread.
pub(crate) fn set_up(options: &Options, program: &Program) -> Result<(), Error> {
    if let Some(name) = options.disabled_passes.iter().find(|name| !optimizer::passes::names().contains(&name.as_str()))
    {
        return Err(Error::UnknownPass(name.clone()));
    }
    let jdk = options.find_jdk()?;
    let snapshot = Snapshot::find(options, &jdk);
    start(&jdk, options, program)?;
    let restored = snapshot.and_then(|snapshot| snapshot.map_or(Ok(()), |snapshot| snapshot.restore(options)));
    if options.share == Share::On {
        restored.map_err(Error::Snapshot)?;
    }
    natives::prepare_signals();
    limits::raise_open_files();
    jit::prepare(options, program);
    Ok(())
}

/// All that comes after the last.
pub(crate) fn conclude(options: &Options, exit_code: i32) -> i32 {
    jit::save();
    if options.stats {
        stats::print();
    }
    exit_code
}

pub(crate) fn start(jdk: &Jdk, options: &Options, program: &Program) -> Result<&'static Vm, StartError> {
    exit_on_panic();
    limits::spare_address_space();
    Vm::start(runtime_config(jdk, options, program), heap_config(options), &interpreter::Interpreter, natives::lookup)
}

fn main_thread(env: &mut Env, options: &Options, program: &Program, main: impl Main) -> i32 {
    if !boot(env, options) {
        return FAILED;
    }
    let outcome = main(&mut env.scope(), program);
    let code = outcome.map_err(|throw| lifecycle::report_uncaught(env, throw)).map_or(FAILED, |()| 0);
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
    true
}

/// For a thread that has no `java.lang.Thread`, or none that is alive.
pub(crate) fn shut_down(env: &mut Env) {
    static SHUTDOWN: KnownClass = KnownClass::new("java/lang/Shutdown");
    static RUN_HOOKS: KnownMethod = SHUTDOWN.method("shutdown", "()V");
    lifecycle::wait_for_non_daemon_threads(env);
    // Only code that has used the class can have left a hook with it.
    if runtime::Loader::BOOT.loaded("java/lang/Shutdown").is_some_and(|class| class.is_initialized()) {
        _ = boot::attach(env, "DestroyJavaVM").and_then(|()| env.call::<()>(RUN_HOOKS.get(), &[]));
    }
}

/// A Java thread that has panicked may hold locks that the others need, so the whole process ends. The compiler
/// recovers, and its method stays interpreted.
fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        if runtime::threads::is_in_vm() {
            std::process::abort();
        }
    }));
}

fn runtime_config(jdk: &Jdk, options: &Options, program: &Program) -> Config {
    Config {
        java_home: jdk.home().into(),
        java_release: jdk.feature_version() as u16,
        properties: options.launch_properties(program),
        vm_arguments: options.vm_arguments.clone(),
        assertions: options.assertions.clone(),
        verify: options.verify,
        enable_preview: options.enable_preview,
        explain_null_pointers: options.show_code_details_in_exception_messages,
        stack_size: options.stack_size.filter(|&size| size > 0).unwrap_or(DEFAULT_STACK_SIZE),
        processors: options.active_processor_count,
        verbose_gc: options.verbose_gc,
        verbose_class: options.verbose_class,
        stress_gc: options.stress_gc,
    }
}

fn heap_config(options: &Options) -> heap::Config {
    let initial_size = options.initial_heap_size.unwrap_or(0);
    let max_size = options.max_heap_size.unwrap_or_else(|| default_heap_size().max(initial_size));
    let (unbuffered, poison, verify) = (options.stress_gc, options.stress_gc, options.verify_heap);
    heap::Config { initial_size, unbuffered, poison, verify, ..heap::Config::new(max_size) }
}

/// A quarter of the machine's or the container's memory, as on HotSpot, and no more than `ulimit -v` leaves room for.
fn default_heap_size() -> usize {
    /// What the address space must hold besides the heap: metadata, code, stacks and the JDK's image.
    const OTHER_ADDRESS_SPACE: u64 = 2 << 30;
    const SMALLEST: u64 = 16 << 20;
    // The heap reserves more than it may fill, for its young spaces and side tables.
    let room = limits::address_space().map_or(u64::MAX, |limit| limit.saturating_sub(OTHER_ADDRESS_SPACE) / 2);
    let size = (limits::memory() / 4).min(room).clamp(SMALLEST, heap::layout::MAX_HEAP_SIZE as u64);
    (size as usize).next_multiple_of(2 << 20)
}
