//! Warmed-up timing. `Repeat.java` calls a method again and again on either VM, and writes samples to a file. This
//! side reads them as they come, and has the calls stop once their speed has settled.

mod settling;
mod supervisor;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use vm::Entry;

use super::programs::{self, Program};
use super::rows::Row;
use super::workshop::{Purpose, Workshop};
use crate::jar::Jar;
use crate::names::{self, MethodName};
use crate::{Error, Result};
pub use settling::{Sample, WarmUp};
pub use supervisor::{Calls, Supervisor};

const DRIVER: &str = "stacklift.bench.Repeat";
/// A VM that has not settled after so many times `--seconds` is given up on.
const PATIENCE: u32 = 5;

/// The method that is called. With no name it is the main method, and with no class that of the module.
#[derive(Default)]
pub struct Target {
    class: String,
    name: String,
    descriptor: String,
}

/// Compiles the driver into a jar, since HotSpot archives no classes from folders.
pub fn build_driver(workshop: &Workshop) -> Result<()> {
    let (source, classes) = (workshop.path("Repeat.java"), workshop.path("driver"));
    fs::write(&source, include_str!("Repeat.java")).map_err(Error::file("write", &source))?;
    let mut javac = Command::new(workshop.jdk.tool("javac"));
    // Linking a concatenation would give the compiler work that is not the program's.
    programs::use_tool(javac.args(["-XDstringConcat=inline", "-proc:none", "-d"]).arg(&classes).arg(&source))?;
    programs::pack(workshop, &classes, &workshop.path("driver.jar"))
}

/// Finds the method to call in a program, and names the program after it.
pub fn aim(program: &mut Program, workshop: &Workshop) -> Result<()> {
    let main_class = crate::session::main_class_of(&program.entry);
    let Some(typed) = &workshop.arguments.method else {
        if let (Entry::Jar(jar), None) = (&program.entry, &main_class) {
            return Err(Error::new(format!("{} has no Main-Class, so name a method with --method", jar.display())));
        }
        program.target = Some(Target { class: main_class.unwrap_or_default(), ..Target::default() });
        return Ok(());
    };
    let wanted = MethodName::parse(typed, main_class.as_deref())?;
    program.target = Some(Target { class: wanted.class.clone(), ..Target::default() });
    if let Err(failure) = workshop.run(Row::Jit, program, Purpose::Listing)? {
        return Err(Error::new(format!("cannot look for {typed}: {}", failure.describe(workshop.arguments.budget))));
    }
    let file = workshop.path("samples");
    let listing = fs::read_to_string(&file).map_err(Error::file("read", file))?;
    let mut methods: Vec<_> = listing.lines().filter_map(|line| line.split_once('\t')).collect();
    methods.sort_unstable();
    let chosen = wanted.choose(&wanted.class, &methods).map_err(|error| match error {
        Error::Name { problem, candidates } => {
            Error::Name { problem: problem.replace("declares no method", "declares no static method"), candidates }
        }
        other => other,
    })?;
    let [index] = chosen[..] else { return Err(Error::new("--method takes one method")) };
    let (name, descriptor) = methods[index];
    let callee = format!("{}.{name}", names::short(&wanted.class));
    let is_own = main_class.is_some_and(|class| class == wanted.class) || workshop.arguments.suite.is_none();
    program.name = if is_own { callee } else { format!("{} {callee}", program.name) };
    program.target = Some(Target { class: wanted.class, name: name.into(), descriptor: descriptor.into() });
    Ok(())
}

/// The longest that the calls of one process go on.
pub fn limit(least: Duration, budget: Duration) -> Duration {
    least.saturating_mul(PATIENCE).saturating_add(budget)
}

/// The part of a `java` command line that starts the driver in place of the program's main method.
pub fn launch(program: &Program, target: &Target, workshop: &Workshop, purpose: Purpose) -> Result<Vec<OsString>> {
    let driver = workshop.path("driver.jar");
    let mut words: Vec<OsString> = ["quiet".into(), format!("dontinline,{DRIVER}::call")]
        .map(|it| format!("-XX:CompileCommand={it}").into())
        .into();
    let with_driver = |path: &Path| OsString::from_iter([path.as_os_str(), ":".as_ref(), driver.as_os_str()]);
    let class_path =
        Path::new(if program.class_path.is_empty() { ".".as_ref() } else { program.class_path.as_os_str() });
    match &program.entry {
        Entry::Class(_) => words.extend(["-cp".into(), with_driver(class_path), DRIVER.into()]),
        Entry::Jar(jar) => {
            words.extend(manifest_options(&Jar::open(jar)?).map(OsString::from));
            words.extend(["-cp".into(), with_driver(jar), DRIVER.into()]);
        }
        // Inside the module, the driver can reach all of it.
        Entry::Module { module, .. } => words.extend([
            "-cp".into(),
            class_path.into(),
            OsString::from_iter([format!("--patch-module={module}=").into(), driver.clone().into_os_string()]),
            "-m".into(),
            format!("{module}/{DRIVER}").into(),
        ]),
    }
    let command = if matches!(purpose, Purpose::Listing) { "list" } else { "time" };
    let limit = limit(workshop.arguments.seconds(), workshop.arguments.budget).saturating_mul(2).as_secs_f64();
    words.extend([
        command.into(),
        workshop.path("samples").into(),
        (&target.class).into(),
        workshop.path("stop").into(),
    ]);
    words.extend([limit.to_string(), target.name.clone(), target.descriptor.clone()].map(OsString::from));
    Ok(words)
}

/// What `-jar` takes from a manifest, and `-cp` does not.
fn manifest_options(jar: &Jar) -> impl Iterator<Item = String> {
    let names = [("Add-Opens", "=ALL-UNNAMED"), ("Add-Exports", "=ALL-UNNAMED"), ("Enable-Native-Access", "")];
    names.into_iter().flat_map(|(name, suffix)| {
        let values = jar.attribute(name).unwrap_or_default();
        let option = |value| format!("--{}={value}{suffix}", name.to_lowercase());
        values.split_whitespace().map(option).collect::<Vec<_>>()
    })
}
