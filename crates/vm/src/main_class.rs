//! Finds a program's main method and calls it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use classfile::Access;
use runtime::objects::known::THROWABLE;
use runtime::prelude::*;
use runtime::threads::lifecycle;
use runtime::{Class, Env, KnownClass, KnownMethod, Result, Throw, Value, exception, loading, vm};

use crate::{Entry, Program};

static LAUNCHER: KnownClass = KnownClass::new("sun/launcher/LauncherHelper");

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

/// Whether the main class is being initialised or constructed.
static IS_STARTING: AtomicBool = AtomicBool::new(false);

pub fn run(env: &mut Env, program: &Program) -> Result<()> {
    let class = match &program.entry {
        Entry::Class(name) if let Some(class) = plain_main_class(env, name)? => class,
        entry => ask_launcher(env, entry)?,
    };
    let arguments = natives::platform_strings(env, &program.arguments)?;
    let callable =
        |descriptor| class.find_method("main", descriptor).filter(|main| !main.access().contains(Access::PRIVATE));
    let main =
        callable(WITH_ARGUMENTS).or_else(|| callable("()V")).ok_or_else(|| exception!(NoSuchMethodError, "main"))?;
    IS_STARTING.store(true, Relaxed);
    class.initialize(env)?;
    let receiver = (!main.is_static()).then(|| env.construct_by(class, "()V", &[])).transpose()?;
    IS_STARTING.store(false, Relaxed);
    let arguments = (main.descriptor() == WITH_ARGUMENTS).then_some(arguments);
    env.call(main, &receiver.into_iter().chain(arguments).map(Value::from).collect::<Vec<_>>())
}

/// Reports the exception that has ended the main thread.
///
/// `java` prints one from before the main method itself, and asks no handler. That is not so for a source file, whose
/// launcher is a main method.
pub fn report(env: &mut Env, throw: Throw) {
    static PRINT: KnownMethod = THROWABLE.method("printStackTrace", "()V");
    let is_source = vm().config.properties.iter().any(|(key, _)| key == "jdk.launcher.sourcefile");
    if is_source || !IS_STARTING.load(Relaxed) {
        return lifecycle::report_uncaught(env, throw);
    }
    let exception = env.catch(throw);
    eprint!("Exception in thread \"{}\" ", env.thread_name());
    env.call_virtual(PRINT.get(), &[exception.into()]).unwrap_or_else(|throw| env.discard(throw));
}

/// The class, if it loads, links and has the classic main method. That spares nearly every run the JDK's launcher,
/// and the reflection that it starts.
fn plain_main_class(env: &mut Env, name: &str) -> Result<Option<Class>> {
    let loader = loading::system_loader(env)?;
    let linked =
        loading::load(Some(env), loader, &name.replace('.', "/")).and_then(|class| class.link(env).map(|()| class));
    let is_classic = |main: runtime::Method| main.access().contains(Access::PUBLIC | Access::STATIC);
    let class = linked.map_err(|throw| env.catch(throw)).ok();
    Ok(class.filter(|class| class.declared_method("main", WITH_ARGUMENTS).is_some_and(is_classic)))
}

/// The JDK's launcher knows the rules of its release, and explains any failure before it exits.
fn ask_launcher(env: &mut Env, entry: &Entry) -> Result<Class> {
    static CHECK_AND_LOAD: KnownMethod = LAUNCHER.only_method("checkAndLoadMain");
    let mode: i32 = match entry {
        Entry::Class(_) => 1,
        Entry::Jar(_) => 2,
        Entry::Module { .. } => 3,
    };
    let name = natives::platform_string(env, entry.name())?;
    env.call(CHECK_AND_LOAD.get(), &[true.into(), mode.into(), name.into()])
}
