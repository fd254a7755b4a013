//! The files in a home's `bin`. Each is a script that has Stacklift act as the JDK's tool of that name.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, iter};

use vm::{Entry, Jdk, Options, Program};

use crate::command_line::{self, Invocation};
use crate::error::{Error, FileContext};
use crate::{class_path, text};

/// The first argument when a script has started Stacklift. The second is the script.
pub const MARK: &str = "--launcher";

/// The tools that are Java programs, with their main classes. The others look into HotSpot's processes, and stay
/// the JDK's own.
const TOOLS: &[(&str, &str)] = &[
    ("jar", "jdk.jartool/sun.tools.jar.Main"),
    ("jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main"),
    ("javac", "jdk.compiler/com.sun.tools.javac.Main"),
    ("javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main"),
    ("javap", "jdk.jdeps/com.sun.tools.javap.Main"),
    ("jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main"),
    ("jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main"),
    ("jimage", "jdk.jlink/jdk.tools.jimage.Main"),
    ("jlink", "jdk.jlink/jdk.tools.jlink.internal.Main"),
    ("jmod", "jdk.jlink/jdk.tools.jmod.Main"),
    ("jnativescan", "jdk.jdeps/com.sun.tools.jnativescan.Main"),
    ("jpackage", "jdk.jpackage/jdk.jpackage.main.Main"),
    ("jrunscript", "java.scripting/com.sun.tools.script.shell.Main"),
    ("jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider"),
    ("jwebserver", "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer"),
    ("keytool", "java.base/sun.security.tools.keytool.Main"),
    ("rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl"),
    ("serialver", "jdk.compiler/sun.tools.serialver.SerialVer"),
];

/// These run the user's code, which may need any of the JDK's modules.
const WITH_ALL_MODULES: [&str; 4] = ["javac", "javadoc", "jlink", "jrunscript"];
/// These copy files out of `java.home` into a new runtime, and must find the JDK's own there.
const WITH_REAL_HOME: [&str; 2] = ["jlink", "jpackage"];
const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

fn main_class(tool: &OsStr) -> Option<&'static str> {
    TOOLS.iter().find(|(name, _)| tool == *name).map(|&(_, class)| class)
}

pub fn runs_on_stacklift(tool: &OsStr) -> bool {
    tool == "java" || main_class(tool).is_some()
}

/// A link would lead those who resolve it out of the home, and a shell takes time and edits the environment. So
/// Stacklift is itself the script's interpreter, if its path can stand on a `#!` line.
pub fn script(executable: &Path) -> Vec<u8> {
    const LONGEST_INTERPRETER: usize = 110;
    let (path, mark) = (executable.as_os_str().as_bytes(), MARK.as_bytes());
    if path.len() <= LONGEST_INTERPRETER && !path.iter().any(u8::is_ascii_whitespace) {
        return [b"#!", path, b" ", mark, b"\n"].concat();
    }
    let quoted = shlex::bytes::try_quote(path).unwrap_or_default();
    [b"#!/bin/sh\nexec ", &*quoted, b" ", mark, b" \"$0\" \"$@\"\n"].concat()
}

/// `words` are a script and its arguments.
pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Invocation, Error> {
    let script = PathBuf::from(words.next().unwrap_or_default());
    let script = script.canonicalize().trying_to("find", &script)?;
    let (tool, home) = (script.file_name().unwrap_or_default(), script.ancestors().nth(2).unwrap_or(&script));
    let on_its_jdk = ["--java-home".into(), home.into()].into_iter();
    if tool == "java" {
        return command_line::read(on_its_jdk.chain(words), |variable| env::var_os(variable));
    }
    let class = main_class(tool).ok_or_else(|| Error::not_runnable(&script, "it is none of the JDK's tools"))?;
    let real_home = Jdk::at(home)?.home().to_owned();
    let property = |key: &str, value: &OsStr| OsString::from_iter(["-D".as_ref(), key.as_ref(), "=".as_ref(), value]);
    let mut options = vec![property("application.home", real_home.as_ref())];
    if let Some(path) = env::var_os("CLASSPATH") {
        options.push(property("env.class.path", &class_path::expand_wildcards(path)?));
    }
    options.extend(WITH_ALL_MODULES.iter().any(|name| tool == *name).then(|| "--add-modules=ALL-DEFAULT".into()));
    options.extend(WITH_REAL_HOME.iter().any(|name| tool == *name).then(|| property("java.home", real_home.as_ref())));
    let mut arguments = Vec::new();
    for word in words {
        match text::strip_prefix(&word, "-J") {
            Some(option) => options.push(option.into()),
            None => arguments.push(with_wildcards_expanded(word, arguments.last())?),
        }
    }
    let words = on_its_jdk.chain(options).chain(["-m".into(), class.into()]).chain(arguments);
    // That variable is for `java` alone.
    command_line::read(words, |variable| env::var_os(variable).filter(|_| variable != "JDK_JAVA_OPTIONS"))
}

fn with_wildcards_expanded(word: OsString, previous: Option<&OsString>) -> Result<OsString, Error> {
    match class_path_in(&word, previous) {
        Some(path) if path == word => class_path::expand_wildcards(word),
        Some(path) => Ok(OsString::from_iter(["--class-path=".into(), class_path::expand_wildcards(path.into())?])),
        None => Ok(word),
    }
}

/// The class path that a tool's argument holds.
fn class_path_in<'a>(word: &'a OsStr, previous: Option<&OsString>) -> Option<&'a OsStr> {
    let follows_option = previous.is_some_and(|previous| CLASS_PATH_OPTIONS.iter().any(|option| previous == option));
    follows_option.then_some(word).or_else(|| text::strip_prefix(word, "--class-path="))
}

/// jshell would run snippets in a second VM, through a debugger. This has it run them in its own, which then needs
/// their class path.
pub fn keep_jshell_local(options: &mut Options, Program { entry, arguments }: &mut Program) {
    let names_engine = |word: &OsString| word.to_string_lossy().trim_start_matches('-').starts_with("execution");
    if !matches!(entry, Entry::Module { module, .. } if module == "jdk.jshell") || arguments.iter().any(names_engine) {
        return;
    }
    let previous = iter::once(None).chain(arguments.iter().map(Some));
    if let Some(path) = iter::zip(&*arguments, previous).find_map(|(word, previous)| class_path_in(word, previous)) {
        options.class_path = path.into();
    }
    arguments.insert(0, "--execution=local".into());
}
