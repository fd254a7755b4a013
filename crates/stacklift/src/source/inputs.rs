//! What a compilation read besides the source file itself, and a fingerprint that changes when any of it does.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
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
}

impl Input {
    pub fn path(&self, source_root: &Path) -> PathBuf {
        match self {
            Input::Neighbour(path) => source_root.join(path),
            Input::Library(path) => path.into(),
        }
    }

    pub fn to_line(&self) -> String {
        match self {
            Input::Neighbour(path) => format!("source {path}\n"),
            Input::Library(path) => format!("library {path}\n"),
        }
    }

    pub fn from_line(line: &str) -> Option<Input> {
        match line.split_once(' ')? {
            ("source", path) => Some(Input::Neighbour(path.to_owned())),
            ("library", path) => Some(Input::Library(path.to_owned())),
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
    fs::metadata(library).ok().filter(fs::Metadata::is_file).map(|file| vm::cache_dir::file_stamp(&file))
}

/// The present state of a compilation's inputs. `None` when one is gone.
pub fn fingerprint(source: &SourceFile, inputs: &[Input]) -> Option<String> {
    let beside_source = sources_mentioned(&source.text, &source.root.join(source.outline.package_folder()));
    let states = inputs.iter().map(|input| {
        let path = input.path(&source.root);
        match input {
            Input::Library(_) => library_stamp(&path),
            Input::Neighbour(_) => {
                let file = fs::read(&path).ok()?;
                Some(digest(&(&file, sources_mentioned(&text::without_byte_order_mark(&file), path.parent()?))))
            }
        }
    });
    Some(digest(&(beside_source, states.collect::<Option<Vec<_>>>()?)))
}

/// The sources in a folder whose class name occurs in a text. A new `List.java` hides the `java.util.*` class of that
/// name, although no file that javac read has changed.
fn sources_mentioned(text: &[u8], folder: &Path) -> Vec<OsString> {
    let text = String::from_utf8_lossy(text);
    let is_mentioned = |name: &OsString| {
        name.to_str().and_then(|name| name.strip_suffix(".java")).is_some_and(|class| text.contains(class))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = files.map(|file| file.file_name()).filter(is_mentioned).collect();
    names.sort();
    names
}
