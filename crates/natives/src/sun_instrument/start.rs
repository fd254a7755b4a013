//! Starts the agent that a jar's manifest describes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use runtime::loading::boot_path;
use runtime::prelude::*;
use runtime::{Env, KnownClass, KnownField, KnownMethod, Obj, Reference, Result, Value, exception, faults};

use super::transformers::Agent;
use super::{INSTRUMENTATION, append_to_class_path};
use crate::text::{os_string, platform_string};

/// For `-javaagent:<jar>=<options>`.
pub fn start_agent(env: &mut Env, jar: &Path, options: Option<&OsStr>) -> Result<()> {
    static PREMAIN: KnownMethod = INSTRUMENTATION.only_method("loadClassAndCallPremain");
    let jar = platform_string(env, jar)?;
    let (agent, class) = prepare(env, jar, "Premain-Class")?;
    append_to_class_path(env, jar)?;
    let options = options.map(|options| platform_string(env, options)).transpose()?;
    env.call(PREMAIN.get(), &[agent.into(), class.into(), options.into()])
}

/// For a jar that is being run, and names an agent of its own.
pub fn start_launcher_agent(env: &mut Env, jar: Obj) -> Result<()> {
    static AGENTMAIN: KnownMethod = INSTRUMENTATION.only_method("loadClassAndCallAgentmain");
    let ((agent, class), options) = (prepare(env, jar, "Launcher-Agent-Class")?, env.new_string("")?);
    env.call(AGENTMAIN.get(), &[agent.into(), class.into(), options.into()])
}

/// Returns the agent's `Instrumentation`, and the name of its class.
fn prepare<'s>(env: &mut Env<'s>, jar: Obj, class_attribute: &str) -> Result<(Obj<'s>, Obj<'s>)> {
    static CONSTRUCTOR: KnownMethod = INSTRUMENTATION.only_method("<init>");
    let path = PathBuf::from(os_string(env, jar)?);
    let invalid = |problem: &str| exception!(IllegalArgumentException, "{problem} : {}", path.display());
    let manifest = Manifest::of(env, jar).map_err(|throw| {
        env.discard(throw);
        invalid("Error opening zip file or JAR manifest missing")
    })?;
    let missing = || invalid(&format!("Failed to find {class_attribute} manifest attribute"));
    let class = manifest.value(env, class_attribute)?.ok_or_else(missing)?;
    if let Some(entries) = manifest.value(env, "Boot-Class-Path")? {
        let real_path = path.canonicalize().unwrap_or(path.clone());
        extend_boot_path(env, real_path.parent().unwrap_or(&real_path), &entries)?;
    }
    let mut is_set =
        |name| manifest.value(env, name).map(|value| value.is_some_and(|it| it.eq_ignore_ascii_case("true")));
    let (number, may_redefine) = (Agent::register(is_set("Can-Retransform-Classes")?), is_set("Can-Redefine-Classes")?);
    // The rest say that native methods can have prefixes, and from JDK 21 that the agent deserves a warning.
    let arguments: Vec<Value> = [number.into(), may_redefine.into(), false.into(), false.into()]
        .into_iter()
        .take(CONSTRUCTOR.get().signature().parameters().count())
        .collect();
    let agent = env.construct(CONSTRUCTOR.get(), &arguments)?;
    Agent::numbered(number).object.set(agent);
    Ok((agent, env.new_string(&class)?))
}

/// `entries` are the paths of URLs, with spaces between them. One that cannot be read is skipped, as on HotSpot.
fn extend_boot_path(env: &mut Env, folder: &Path, entries: &str) -> Result<()> {
    static PARSING: KnownClass = KnownClass::new("sun/net/www/ParseUtil");
    static DECODE: KnownMethod = PARSING.method("decode", "(Ljava/lang/String;)Ljava/lang/String;");
    for entry in entries.split_whitespace() {
        let encoded = env.new_string(entry)?;
        let decoded = env.call(DECODE.get(), &[encoded.into()])?;
        let path = folder.join(os_string(env, decoded)?);
        if boot_path::append(&path).is_ok() {
            add_boot_resources(env, &path)?;
        }
    }
    Ok(())
}

/// The class library finds the boot loader's resources itself, on a path of its own.
fn add_boot_resources(env: &mut Env, path: &Path) -> Result<()> {
    static LOADERS: KnownClass = KnownClass::new("jdk/internal/loader/ClassLoaders");
    static BOOT_LOADER: KnownMethod = LOADERS.only_method("bootLoader");
    static BUILT_IN: KnownClass = KnownClass::new("jdk/internal/loader/BuiltinClassLoader");
    static CLASS_PATH: KnownField<Reference> = BUILT_IN.field("ucp");
    static APPEND: KnownMethod = BUILT_IN.only_method("appendClassPath");
    static URL_CLASS_PATH: KnownClass = KnownClass::new("jdk/internal/loader/URLClassPath");
    let (loader, path): (Obj, _) = (env.call(BOOT_LOADER.get(), &[])?, platform_string(env, path)?);
    if loader.get_object(env, &CLASS_PATH).is_some() {
        return env.call(APPEND.get(), &[loader.into(), path.into()]);
    }
    let class_path = env.construct_by(URL_CLASS_PATH.get(), "(Ljava/lang/String;Z)V", &[path.into(), true.into()])?;
    loader.set_object(env, &CLASS_PATH, class_path);
    Ok(())
}

/// The main attributes of a jar, as the class library reads them.
struct Manifest<'s>(Obj<'s>);

impl<'s> Manifest<'s> {
    fn of(env: &mut Env<'s>, jar: Obj) -> Result<Manifest<'s>> {
        static JAR: KnownClass = KnownClass::new("java/util/jar/JarFile");
        static GET_MANIFEST: KnownMethod = JAR.only_method("getManifest");
        static ZIP: KnownClass = KnownClass::new("java/util/zip/ZipFile");
        static CLOSE: KnownMethod = ZIP.only_method("close");
        static MANIFEST: KnownClass = KnownClass::new("java/util/jar/Manifest");
        static ATTRIBUTES: KnownMethod = MANIFEST.only_method("getMainAttributes");
        let file = env.construct_by(JAR.get(), "(Ljava/lang/String;Z)V", &[jar.into(), false.into()])?;
        let manifest: Option<Obj> = env.call(GET_MANIFEST.get(), &[file.into()])?;
        env.call::<()>(CLOSE.get(), &[file.into()])?;
        env.call(ATTRIBUTES.get(), &[manifest.ok_or_else(faults::null_pointer)?.into()]).map(Manifest)
    }

    fn value(&self, env: &mut Env, name: &str) -> Result<Option<String>> {
        static ATTRIBUTES: KnownClass = KnownClass::new("java/util/jar/Attributes");
        static GET_VALUE: KnownMethod = ATTRIBUTES.method("getValue", "(Ljava/lang/String;)Ljava/lang/String;");
        let name = env.new_string(name)?;
        let value: Option<String> = env.call(GET_VALUE.get(), &[self.0.into(), name.into()])?;
        Ok(value.map(|value| value.trim().to_owned()))
    }
}
