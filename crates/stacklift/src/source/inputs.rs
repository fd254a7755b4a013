//! What a compilation read besides the source file itself, and a fingerprint that changes when any of it does.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::file::SourceFile;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// A source, by its path from the source root.
    Neighbour(String),
    /// A class file or a jar, by its path on the class path or module path.
    Library(String),
    /// An entry of the class path, perhaps from a jar's manifest. It need not exist.
    Place(String),
    /// A class that came from a library, such as `p/A`.
    Class(String),
}

impl Input {
    pub fn to_line(&self) -> String {
        match self {
            Input::Neighbour(path) => format!("source {path}\n"),
            Input::Library(path) => format!("library {path}\n"),
            Input::Place(path) => format!("place {path}\n"),
            Input::Class(name) => format!("class {name}\n"),
        }
    }

    pub fn from_line(line: &str) -> Option<Input> {
        match line.split_once(' ')? {
            ("source", path) => Some(Input::Neighbour(path.to_owned())),
            ("library", path) => Some(Input::Library(path.to_owned())),
            ("place", path) => Some(Input::Place(path.to_owned())),
            ("class", name) => Some(Input::Class(name.to_owned())),
            _ => None,
        }
    }
}

pub fn digest(value: &impl Hash) -> String {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    format!("{:032x}", hasher.digest128())
}

/// Libraries are too large to read on every run.
pub fn library_stamp(library: &Path) -> Option<String> {
    let file = fs::metadata(library).ok().filter(fs::Metadata::is_file)?;
    // A relative path names another file in another folder, which may be as old and as long.
    Some(format!("{} {} {}", file.dev(), file.ino(), vm::cache_dir::file_stamp(&file)))
}

/// The present state of a compilation's inputs.
pub struct Survey {
    pub fingerprint: String,
    /// The files that it stands for.
    pub files: Vec<PathBuf>,
}

/// `None` when an input is gone.
pub fn survey(source: &SourceFile, inputs: &[Input]) -> Option<Survey> {
    let mut search = Search { folders: vec![(&source.root, "java")], found: BTreeSet::new() };
    let (mut files, mut states) = (Vec::new(), Vec::new());
    let mut texts = vec![(source.outline.package_folder(), source.text.clone())];
    for input in inputs {
        match input {
            Input::Neighbour(path) => {
                let saved = fs::read(source.root.join(path)).ok()?;
                states.push(Some(digest(&saved)));
                texts.push((Path::new(path).parent()?.to_owned(), text::without_byte_order_mark(&saved).into_owned()));
                files.push(source.root.join(path));
            }
            Input::Library(path) => {
                states.push(Some(library_stamp(path.as_ref())?));
                files.push(path.into());
            }
            Input::Place(path) => {
                let stamp = library_stamp(path.as_ref());
                match stamp {
                    Some(_) => files.push(path.into()),
                    None => search.folders.push((path.as_ref(), "class")),
                }
                states.push(stamp);
            }
            Input::Class(_) => {}
        }
    }
    for input in inputs {
        if let Input::Class(name) = input {
            search.for_class(name);
        }
    }
    texts.iter().for_each(|(package, text)| search.for_mentioned(package, &String::from_utf8_lossy(text)));
    let fingerprint = digest(&(states, &search.found));
    files.extend(search.found.iter().map(|(folder, file)| search.folders[*folder].0.join(file)));
    Some(Survey { fingerprint, files })
}

/// Looks for the files that javac could take for a class. A new one changes the result, although no file that javac
/// read has changed.
struct Search<'a> {
    /// Where package trees start, and the extension that counts in each.
    folders: Vec<(&'a Path, &'static str)>,
    /// The number of a folder, and a path from there.
    found: BTreeSet<(usize, PathBuf)>,
}

impl Search<'_> {
    /// A source hides a class file, and a class file those later on the class path.
    fn for_class(&mut self, name: &str) {
        for (number, (folder, extension)) in self.folders.iter().enumerate() {
            let file = PathBuf::from(format!("{name}.{extension}"));
            self.found.extend(folder.join(&file).exists().then_some((number, file)));
        }
    }

    /// The classes that a text can name without their package. A `List` in its own hides the one of `java.util.*`.
    fn for_mentioned(&mut self, own_package: &Path, text: &str) {
        let imports = text.split(';').filter_map(|statement| {
            statement
                .trim_end()
                .strip_suffix(".*")?
                .rsplit(|letter: char| letter.is_whitespace() || letter == '/')
                .next()
        });
        let packages = imports.map(|package| PathBuf::from(package.replace('.', "/"))).chain([own_package.into()]);
        for package in packages {
            for (number, (folder, extension)) in self.folders.iter().enumerate() {
                let is_mentioned = |file: &PathBuf| {
                    file.extension().is_some_and(|own| own == *extension)
                        && file.file_stem().and_then(OsStr::to_str).is_some_and(|class| text.contains(class))
                };
                let files = fs::read_dir(folder.join(&package)).into_iter().flatten().flatten();
                let files = files.map(|file| package.join(file.file_name())).filter(is_mentioned);
                self.found.extend(files.map(|file| (number, file)));
            }
        }
    }
}

/// Changes when a module comes to a module path, or leaves it.
pub fn module_path_stamp(path: &OsStr) -> Vec<(PathBuf, Option<String>)> {
    let children = |entry: &Path| fs::read_dir(entry).into_iter().flatten().flatten().map(|child| child.path());
    let mut modules: Vec<_> = std::env::split_paths(path)
        .flat_map(|entry| children(&entry).chain([entry.clone()]).collect::<Vec<_>>())
        .collect();
    modules
        .retain(|module| module.extension().is_some_and(|it| it == "jar") || module.join("module-info.class").exists());
    modules.sort();
    modules.into_iter().map(|module| (module.clone(), library_stamp(&module))).collect()
}
