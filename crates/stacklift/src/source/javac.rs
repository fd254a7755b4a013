//! Runs the JDK's javac on a source file, in a child process and a scratch folder.
//!
//! The folder holds `overlay/`, with the source file and any neighbour that had to be adapted for javac, and `root`, a
//! link to the real source root, whose own path javac might be unable to spell. javac searches them in that order.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use vm::{Jdk, Options};

use super::file::SourceFile;
use super::inputs::{self, Input};
use crate::error::{Error, FileContext};
use crate::{class_file, class_path, text};

/// What `java` compiles a source file with.
const SOURCE_MODE_OPTIONS: [&str; 4] =
    ["-proc:none", "-Xdiags:verbose", "-Xlint:deprecation,unchecked,overrides,-options", "-Xprefer:source"];

/// javac's progress lines are read here, so they must be English. Its own class path is empty and always the same, so
/// that every compilation uses one set of cached code.
const JAVAC: [&str; 4] = ["-Duser.language=en", "-cp", "/dev/null", "com.sun.tools.javac.Main"];

const CLASS_PATH_PREFIX: &str = "[search path for class files: ";
const PROGRESS_PREFIXES: [&str; 6] = ["[parsing ", "[search path ", "[loading ", "[checking ", "[wrote ", "[total "];

pub struct Compiler<'a> {
    jdk: &'a Jdk,
    /// The VM that runs javac.
    java: PathBuf,
    class_path: OsString,
    options: Vec<OsString>,
    reads_utf8: bool,
}

/// What javac reported, on one run.
#[derive(Default)]
struct Report {
    succeeded: bool,
    inputs: BTreeSet<Input>,
    diagnostics: String,
}

impl<'a> Compiler<'a> {
    pub fn new(
        jdk: &'a Jdk,
        java: PathBuf,
        vm_options: &Options,
        source_version: Option<u32>,
        mut options: Vec<OsString>,
    ) -> Result<Compiler<'a>, Error> {
        let own_version = jdk.feature_version();
        let version = source_version.unwrap_or(own_version);
        if version > own_version {
            let problem = format!("--source {version} is newer than the JDK at {}", jdk.home().display());
            return Err(Error::Usage(format!("{problem}. Choose a newer JDK with --java-home.")));
        }
        // `--release` would rule out `--add-exports`, and is needed only for an older version's API.
        options
            .extend([if version == own_version { "--source" } else { "--release" }.into(), version.to_string().into()]);
        options.extend(vm_options.enable_preview.then(|| "--enable-preview".into()));
        let encoding = vm_options.property("file.encoding").filter(|encoding| *encoding != "COMPAT");
        let encoding = encoding.unwrap_or("UTF-8".as_ref());
        options.extend(["-encoding".into(), encoding.to_owned()]);
        let reads_utf8 = encoding.eq_ignore_ascii_case("UTF-8") || encoding.eq_ignore_ascii_case("UTF8");
        let class_path = if vm_options.class_path.is_empty() { ".".into() } else { vm_options.class_path.clone() };
        Ok(Compiler { jdk, java, class_path, options, reads_utf8 })
    }

    /// Covers everything that is known to decide the classes before javac has run.
    pub fn key(&self, source: &SourceFile) -> String {
        let module_paths = self.options.windows(2).filter(|pair| pair[0].as_encoded_bytes().ends_with(b"module-path"));
        let modules: Vec<_> = module_paths.map(|pair| inputs::module_path_stamp(&pair[1])).collect();
        let jars: Vec<_> = std::env::split_paths(&self.class_path).map(|jar| inputs::library_stamp(&jar)).collect();
        let compiler = (env!("CARGO_PKG_VERSION"), SOURCE_MODE_OPTIONS, self.jdk.identity(), &self.options);
        inputs::digest(&(compiler, &self.class_path, jars, modules, source.file_name(), &source.text))
    }

    /// Compiles into `classes`, prints javac's messages, and returns what else it read.
    pub fn compile(&self, source: &SourceFile, scratch: &Path, classes: &Path) -> Result<Vec<Input>, Error> {
        if !self.jdk.tool("javac").exists() {
            return Err(Error::NoCompiler(self.jdk.home().into()));
        }
        let (overlay, root) = (scratch.join("overlay"), scratch.join("root"));
        symlink(&source.root, &root).trying_to("create", &root)?;
        let (name, text) = source.for_javac();
        let file = overlay.join(source.outline.package_folder()).join(name);
        write(&file, &self.readable(&text))?;

        let mut inputs = BTreeSet::new();
        let report = loop {
            let mut report = self.run(&file, &overlay, &root, classes)?;
            let adapted = self.adapt_neighbours(report.inputs.difference(&inputs), &root, &overlay)?;
            inputs.append(&mut report.inputs);
            if !adapted {
                break report;
            }
        };

        let real_root = source.root.display().to_string();
        let diagnostics = report
            .diagnostics
            .replace(&*file.to_string_lossy(), &source.path.to_string_lossy())
            .replace(&*overlay.to_string_lossy(), &real_root)
            .replace(&*root.to_string_lossy(), &real_root);
        let _ = io::stderr().write_all(diagnostics.as_bytes());
        if report.succeeded { Ok(inputs.into_iter().collect()) } else { Err(Error::CompilationFailed) }
    }

    /// Without a byte order mark and, as `java` reads a source, with U+FFFD for malformed bytes. javac rejects both.
    fn readable(&self, saved: &[u8]) -> Vec<u8> {
        let text = text::without_byte_order_mark(saved);
        if self.reads_utf8 { String::from_utf8_lossy(&text).into_owned().into_bytes() } else { text.into_owned() }
    }

    /// Puts a readable copy in the overlay for each neighbour that needs one. Tells whether any did.
    fn adapt_neighbours<'i>(
        &self,
        inputs: impl Iterator<Item = &'i Input>,
        root: &Path,
        overlay: &Path,
    ) -> Result<bool, Error> {
        let mut adapted = false;
        for input in inputs {
            let Input::Neighbour(neighbour) = input else { continue };
            let Ok(saved) = fs::read(root.join(neighbour)) else { continue };
            let text = self.readable(&saved);
            if text != saved {
                write(&overlay.join(neighbour), &text)?;
                adapted = true;
            }
        }
        Ok(adapted)
    }

    fn run(&self, file: &Path, overlay: &Path, root: &Path, classes: &Path) -> Result<Report, Error> {
        let mut command = Command::new(&self.java);
        command.env("JAVA_HOME", self.jdk.home());
        command.args(JAVAC).args(SOURCE_MODE_OPTIONS).args(&self.options).arg("-verbose");
        command.arg("-cp").arg(&self.class_path).arg("-sourcepath").arg(class_path::join([overlay, root])?);
        command.arg("-d").arg(classes).arg(file).stdin(Stdio::null());
        // In the C locale the JDK can name no file that has an accent.
        command.env("LC_ALL", "C.UTF-8");
        for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS"] {
            command.env_remove(variable);
        }
        let output = command.output().trying_to("start", &self.java)?;

        let mut report = Report { succeeded: output.status.success(), ..Report::default() };
        let places = std::env::split_paths(&self.class_path).map(|place| Path::new(".").join(place));
        report.inputs.extend(places.map(|place| Input::Place(place.to_string_lossy().into_owned())));
        for line in String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).lines() {
            if let Some(loaded) = line.strip_prefix("[loading ").and_then(|rest| rest.strip_suffix(']')) {
                report.inputs.extend(inputs_of(loaded, root));
            } else if let Some(places) = line.strip_prefix(CLASS_PATH_PREFIX).and_then(|rest| rest.strip_suffix(']')) {
                // Only here are the entries that the jars' manifests add.
                report.inputs.extend(places.split(',').map(|place| Input::Place(place.into())));
            } else if !PROGRESS_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) {
                report.diagnostics.extend([line, "\n"]);
            }
        }
        Ok(report)
    }
}

/// Reads `<root>/p/A.java`, `out/p/A.class` or `a.jar(/p/A.class)`. The JDK's own classes are no files.
fn inputs_of(loaded: &str, root: &Path) -> Vec<Input> {
    if let Ok(neighbour) = Path::new(loaded).strip_prefix(root) {
        return vec![Input::Neighbour(neighbour.to_string_lossy().into_owned())];
    }
    let in_jar = loaded.strip_suffix(".class)").and_then(|entry| entry.rsplit_once("(/"));
    let library = in_jar.map_or(loaded, |(jar, _)| jar);
    if library.ends_with(".java") || !Path::new(library).is_file() {
        return Vec::new();
    }
    let class = match in_jar {
        Some((_, entry)) => match entry.strip_prefix("META-INF/versions/") {
            Some(versioned) => versioned.split_once('/').map(|(_, class)| class.to_owned()),
            None => Some(entry.to_owned()),
        },
        None => fs::read(library).ok().and_then(|bytes| class_file::class_name(&bytes).ok()),
    };
    class.map(Input::Class).into_iter().chain([Input::Library(library.to_owned())]).collect()
}

fn write(file: &Path, contents: &[u8]) -> Result<(), Error> {
    vm::cache_dir::write_atomically(file, contents).trying_to("write", file)
}
