//! Finds a program's main method and calls it.

use classfile::Access;
use runtime::{Class, Env, KnownClass, KnownMethod, Result, Value, exception, loading};

use crate::{Entry, Program};

static LAUNCHER: KnownClass = KnownClass::new("sun/launcher/LauncherHelper");

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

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
    class.initialize(env)?;
    let receiver = (!main.is_static()).then(|| env.construct_by(class, "()V", &[])).transpose()?;
    let arguments = (main.descriptor() == WITH_ARGUMENTS).then_some(arguments);
    env.call(main, &receiver.into_iter().chain(arguments).map(Value::from).collect::<Vec<_>>())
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
