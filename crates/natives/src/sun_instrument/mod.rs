//! `sun.instrument.InstrumentationImpl`: what a Java agent can ask of the VM.
//!
//! Its transformers see each class as it is loaded. A class that has been loaded never changes.

mod start;
mod transformers;

use std::path::Path;

use runtime::loading::{self, boot_path};
use runtime::native::Native;
use runtime::objects::known::CLASS;
use runtime::prelude::*;
use runtime::{Class, Env, KnownClass, Loader, Obj, Result, exception, faults, natives, throw};

pub use start::start_agent;
pub use transformers::transform;
use transformers::{Agent, Round};

use crate::text::os_string;

static INSTRUMENTATION: KnownClass = KnownClass::new("sun/instrument/InstrumentationImpl");

/// After the receiver, each takes the number of its [`Agent`].
pub static NATIVES: &[Native] = natives![
    "setHasTransformers" => |_: &mut Env, _: Obj, agent: i64, has: bool| join(agent, Round::Plain, has),
    "setHasRetransformableTransformers" => |_: &mut Env, _: Obj, agent: i64, has: bool| join(agent, Round::Late, has),
    "isRetransformClassesSupported0" => |_: &mut Env, _: Obj, agent: i64| Ok(Agent::numbered(agent).may_be_late),
    "isModifiableClass0" => is_modifiable,
    "retransformClasses0" => |_: &mut Env| refuse("retransformation"),
    "redefineClasses0" => |_: &mut Env| refuse("redefinition"),
    "getAllLoadedClasses0" => loaded_classes,
    "getInitiatedClasses0" => initiated_classes,
    "getObjectSize0" => |_: &mut Env, _: Obj, _: i64, object: Obj| Ok(object.size() as i64),
    "appendToClassLoaderSearch0" => append_to_search,
    "loadAgent0" => start::start_launcher_agent,
];

fn join(agent: i64, round: Round, has_transformers: bool) -> Result<()> {
    Agent::numbered(agent).take_part(round, has_transformers);
    Ok(())
}

/// As on HotSpot, so that an agent which tries is told why it fails.
fn is_modifiable(_: &mut Env, _this: Obj, _agent: i64, class: Class) -> Result<bool> {
    Ok(!class.is_primitive() && class.component().is_none() && !class.is_hidden())
}

fn refuse(feature: &str) -> Result<()> {
    throw!(UnsupportedOperationException, "Stacklift does not support {feature} of classes that are already loaded")
}

fn loaded_classes<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let defined = runtime::census::defined_since(0).into_iter();
    let others = defined.filter(|class| class.loader() != Loader::BOOT || class.is_hidden());
    mirrors(env, Loader::BOOT.classes().into_iter().chain(others))
}

fn initiated_classes<'s>(env: &mut Env<'s>, _this: Obj, _agent: i64, loader: Option<Obj>) -> Result<Obj<'s>> {
    mirrors(env, Loader::of(loader).classes())
}

fn mirrors<'s>(env: &mut Env<'s>, classes: impl IntoIterator<Item = Class>) -> Result<Obj<'s>> {
    let classes: Vec<Class> = classes.into_iter().filter(|class| !class.is_primitive()).collect();
    let _holds = runtime::owner::Hold::each(classes.iter().map(|class| class.owner()));
    env.new_array_of(CLASS.get(), &classes, |env, class| class.mirror(env).map(Some))
}

fn append_to_search(env: &mut Env, _this: Obj, _agent: i64, jar: Obj, for_boot_loader: bool) -> Result<()> {
    if !for_boot_loader {
        return append_to_class_path(env, jar);
    }
    let jar = os_string(env, jar)?;
    boot_path::append(Path::new(&jar))
        .map_err(|cause| exception!(IllegalArgumentException, "{}: {cause}", jar.display()))
}

fn append_to_class_path(env: &mut Env, jar: Obj) -> Result<()> {
    const APPEND: &str = "appendToClassPathForInstrumentation";
    let loader = loading::system_loader(env)?.object(env).ok_or_else(faults::null_pointer)?;
    match loader.class().find_method(APPEND, "(Ljava/lang/String;)V").filter(|append| !append.is_static()) {
        Some(append) => env.call(append, &[loader.into(), jar.into()]),
        None => throw!(UnsupportedOperationException, "{} has no method {APPEND}", loader.class()),
    }
}
