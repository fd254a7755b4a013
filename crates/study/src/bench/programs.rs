//! What is timed: one program, or a suite.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use vm::{Entry, Options};

use super::warm::Target;
use super::workloads::{self, Workload};
use super::workshop::Workshop;
use super::{Arguments, main_classes};
use crate::{Error, Result, Subject};

pub struct Program {
    pub name: String,
    pub group: String,
    pub options: Vec<OsString>,
    pub class_path: OsString,
    pub entry: Entry,
    pub arguments: Vec<OsString>,
    /// What a warmed-up run calls.
    pub target: Option<Target>,
    /// Where it runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// Why it cannot run on this machine.
    pub lack: Option<String>,
}

pub fn single(subject: &Subject, needs_jars: bool) -> Result<Program> {
    let vm::Program { entry, arguments } = subject.require_program()?;
    let has_folders = || std::env::split_paths(&subject.options.class_path).any(|entry| !entry.is_file());
    if needs_jars && matches!(entry, Entry::Class(_)) && has_folders() {
        return Err(Error::new(
            "hotspot-repeat needs the program in jars, as HotSpot archives no classes from folders",
        ));
    }
    let (name, class_path) = (entry.name().display().to_string(), subject.options.class_path.clone());
    let (group, options) = Default::default();
    Ok(Program { name, group, options, class_path, entry, arguments, target: None, folder: None, lack: None })
}

impl Program {
    /// The part of a `java` command line that names it.
    pub fn launch(&self) -> Vec<OsString> {
        let class_path = (!self.class_path.is_empty()).then(|| ["-cp".into(), self.class_path.clone()]);
        let kind = match self.entry {
            Entry::Class(_) => None,
            Entry::Jar(_) => Some("-jar".into()),
            Entry::Module { .. } => Some("-m".into()),
        };
        class_path.into_iter().flatten().chain(kind).chain([self.entry.name()]).collect()
    }
}

/// Compiles the folder's sources into one jar, as programs are usually shipped, and each `Name.c` into a library.
pub fn suite(folder: &Path, arguments: &Arguments, options: &Options, workshop: &Workshop) -> Result<Vec<Program>> {
    let files = fs::read_dir(folder).map_err(Error::file("read", folder))?.flatten().map(|file| file.path());
    let mut sources: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "java")).collect();
    sources.sort();
    let listed = workloads::read(folder, arguments.size())?;
    let (able, unable): (Vec<_>, Vec<_>) = listed.iter().flatten().partition(|workload| workload.lack.is_none());
    // Without its jars, a program's source would fail the compilation of all.
    sources.retain(|source| {
        let is_its = |workload: &&Workload| source.file_stem() == workload.class.rsplit('.').next().map(OsStr::new);
        able.iter().any(is_its) || !unable.iter().any(is_its)
    });
    let (classes, jar) = (workshop.path("classes"), workshop.path("suite.jar"));
    let class_path = |jars: &[PathBuf]| {
        let given = env::split_paths(&options.class_path).filter(|_| !options.class_path.is_empty());
        // A program may run in another folder.
        let entries = jars.iter().cloned().chain(given).map(|entry| path::absolute(&entry).unwrap_or(entry));
        let mut class_path = jar.clone().into_os_string();
        entries.for_each(|entry| class_path.extend([OsStr::new(":"), entry.as_os_str()]));
        class_path
    };
    fs::create_dir(&classes).map_err(Error::file("create", &classes))?;
    if !sources.is_empty() {
        let mut javac = Command::new(workshop.jdk.tool("javac"));
        javac.args(
            options
                .properties
                .iter()
                .filter(|(key, _)| key.to_string_lossy().starts_with("jdk.module.addmods."))
                .flat_map(|(_, modules)| [OsStr::new("--add-modules"), modules]),
        );
        javac.args(able.iter().flat_map(|it| &it.options).filter(|option| option.starts_with("--add-modules=")));
        let jars: Vec<_> = able.iter().flat_map(|workload| workload.jars.clone()).collect();
        use_tool(
            javac.args(["-encoding", "UTF-8", "-cp"]).arg(class_path(&jars)).arg("-d").arg(&classes).args(&sources),
        )?;
    }
    let workloads = match listed {
        Some(workloads) => workloads,
        None => main_classes::under(&classes, &workshop.jdk)?.into_iter().map(Workload::of_class).collect(),
    };
    let copy = workloads.iter().any(|it| it.runs_in_suite).then(|| workshop.copy_suite(folder)).transpose()?;
    let library_source = |name: &str| Some(folder.join(format!("{name}.c"))).filter(|source| source.exists());
    let libraries = workshop.path("libraries");
    let library_path = OsString::from_iter([OsStr::new("-Djava.library.path="), libraries.as_os_str()]);
    let program = |workload: Workload| Program {
        options: library_source(&workload.name)
            .map(|_| library_path.clone())
            .into_iter()
            .chain(workload.options.into_iter().map(OsString::from))
            .collect(),
        name: workload.name,
        group: workload.group,
        class_path: class_path(&workload.jars),
        entry: Entry::Class(workload.class),
        arguments: workload.arguments.into_iter().map(OsString::from).collect(),
        target: None,
        folder: copy.clone().filter(|_| workload.runs_in_suite),
        lack: workload.lack,
    };
    let mut programs: Vec<Program> = workloads.into_iter().map(program).collect();
    let is_called = |program: &Program, name: &String| program.name == *name || program.group == *name;
    if let Some(unknown) = arguments.only.iter().find(|name| !programs.iter().any(|program| is_called(program, name))) {
        let problem = format!("the suite has no program or group {unknown}. It has:");
        return Err(Error::Name { problem, candidates: programs.into_iter().map(|program| program.name).collect() });
    }
    programs.retain(|program| arguments.only.is_empty() || arguments.only.iter().any(|name| is_called(program, name)));
    if programs.is_empty() {
        return Err(Error::new(format!("{} has no Java programs", folder.display())));
    }
    pack(workshop, &classes, &jar)?;
    for (name, source) in programs.iter().filter_map(|program| Some((&program.name, library_source(&program.name)?))) {
        fs::create_dir_all(&libraries).map_err(Error::file("create", &libraries))?;
        let (mut cc, headers) = (Command::new("cc"), workshop.jdk.home().join("include"));
        cc.args(["-O2", "-shared", "-fPIC", "-I"]).arg(&headers).arg("-I").arg(headers.join("linux"));
        use_tool(cc.arg(source).arg("-o").arg(libraries.join(format!("lib{name}.so"))))?;
    }
    Ok(programs)
}

pub fn pack(workshop: &Workshop, classes: &Path, jar: &Path) -> Result<()> {
    use_tool(Command::new(workshop.jdk.tool("jar")).arg("cf").arg(jar).arg("-C").arg(classes).arg("."))
}

pub fn use_tool(command: &mut Command) -> Result<()> {
    let output = command.output().map_err(Error::file("run", command.get_program()))?;
    if output.status.success() {
        return Ok(());
    }
    _ = io::stderr().write_all(&[output.stdout, output.stderr].concat());
    Err(Error::new(format!("{} failed", command.get_program().display())))
}
