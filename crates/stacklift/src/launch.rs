//! Turns a parsed command line into what the VM takes: finds the JDK, settles the class path and the main class.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use vm::{CacheDir, Entry, Options, Program, Verify};

use crate::command_line::{Invocation, Target};
use crate::error::{Error, FileContext};
use crate::source::{self, Classes, Compiler};
use crate::{class_file, class_path, home, tools};

pub struct Launch {
    pub options: Options,
    pub program: Program,
    /// The classes of a source file, which stay on disk for as long as this is held.
    pub classes: Option<Classes>,
}

impl Launch {
    pub fn prepare(invocation: Invocation) -> Result<Launch, Error> {
        let jdk = invocation.find_jdk()?;
        let Invocation { mut options, target, arguments, source_version, javac_options, shows_faults, .. } = invocation;
        options.class_path = class_path::expand_wildcards(options.class_path)?;
        let mut classes = None;
        let entry = match target.ok_or_else(|| Error::Usage("no program to run".into()))? {
            Target::Entry(entry) => entry,
            Target::ClassFile(file) => {
                let (root, class) = locate_class(&file)?;
                options.class_path = around(root, &options.class_path, None)?;
                Entry::Class(class)
            }
            Target::Assembly(file) => {
                let verifies = !shows_faults && options.verify != Verify::None;
                let assembled = source::assemble(&file, verifies, CacheDir::open().as_ref())?;
                options.class_path = around(assembled.folder().to_owned(), &options.class_path, None)?;
                Entry::Class(classes.insert(assembled).main_class().to_owned())
            }
            Target::Source(file) => {
                let java = tools::launcher().trying_to("find", Path::new("stacklift"))?;
                let compiler = Compiler::new(&jdk, java, &options, source_version, javac_options)?;
                let (compiled, root) = source::compile(&file, &compiler, CacheDir::open().as_ref())?;
                // Since JDK 22 a source program finds its resources beside its sources.
                let resources =
                    Some(root).filter(|root| jdk.feature_version() >= 22 && class_path::join([root]).is_ok());
                options.class_path = around(compiled.folder().to_owned(), &options.class_path, resources)?;
                options.properties.push(("jdk.launcher.sourcefile".into(), file.into()));
                Entry::Class(classes.insert(compiled).main_class().to_owned())
            }
        };
        // First, so that the user's own value wins.
        options.properties.splice(..0, home::find(&jdk).ok().map(|home| ("java.home".into(), home.into())));
        options.jdk = Some(jdk);
        let mut program = Program { entry, arguments };
        home::launchers::keep_jshell_local(&mut options, &mut program);
        Ok(Launch { options, program, classes })
    }
}

/// The user's class path, with a folder before it and perhaps one after.
fn around(first: PathBuf, class_path: &OsString, last: Option<PathBuf>) -> Result<OsString, Error> {
    class_path::join([first].into_iter().chain(env::split_paths(class_path)).chain(last))
}

/// The class path entry under which a class file is found, and the name of its class.
fn locate_class(file: &Path) -> Result<(PathBuf, String), Error> {
    let bytes = fs::read(file).trying_to("read", file)?;
    let name = class_file::class_name(&bytes).map_err(|reason| Error::not_runnable(file, reason))?;
    let (expected, class) = (PathBuf::from(format!("{name}.class")), name.replace('/', "."));
    match class_path::package_root(&file.canonicalize().trying_to("read", file)?, &expected) {
        Some(root) => Ok((root.to_owned(), class)),
        None => Err(Error::not_runnable(
            file,
            format!(
                "it holds the class {class}, so its path must end in {}.\n\
                 Move it there, or compile with `javac -d <folder>`.",
                expected.display()
            ),
        )),
    }
}
