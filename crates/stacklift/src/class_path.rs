//! Class paths: wildcards, and the folder in which a package tree starts.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Error;

/// Replaces each `folder/*` by the folder's jars, in the order in which the folder lists them, as `java` does.
pub fn expand_wildcards(class_path: OsString) -> Result<OsString, Error> {
    if !class_path.as_encoded_bytes().contains(&b'*') {
        return Ok(class_path);
    }
    join(env::split_paths(&class_path).flat_map(|entry| wildcard_jars(&entry).unwrap_or_else(|| vec![entry])))
}

fn wildcard_jars(entry: &Path) -> Option<Vec<PathBuf>> {
    entry.file_name().filter(|name| *name == "*")?;
    let folder = entry.parent()?;
    let is_usable_jar = |jar: &PathBuf| {
        jar.extension().is_some_and(|extension| extension == "jar" || extension == "JAR") && join([jar]).is_ok()
    };
    let files = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
    let jars: Vec<_> = files.map(|file| folder.join(file.file_name())).filter(is_usable_jar).collect();
    // An empty class path would mean the working folder, so a wildcard that matches nothing stays.
    (!jars.is_empty()).then_some(jars)
}

pub fn join<P: AsRef<OsStr>>(entries: impl IntoIterator<Item = P>) -> Result<OsString, Error> {
    env::join_paths(entries).map_err(|_| Error::Usage("a folder on the class path cannot have `:` in its name".into()))
}

/// The folder from which `package` (`a/b`, or empty) leads to `folder`.
pub fn package_root<'a>(folder: &'a Path, package: &Path) -> Option<&'a Path> {
    folder.ancestors().nth(package.components().count()).filter(|_| folder.ends_with(package))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_stands_for_the_jars_of_its_folder() {
        let lib = tempfile::tempdir().unwrap();
        for name in ["a.jar", "B.JAR", "notes.txt", "odd:name.jar"] {
            fs::write(lib.path().join(name), "").unwrap();
        }
        let lib = lib.path().display();
        let expanded = expand_wildcards(format!("first::{lib}/*:{lib}/*.jar:{lib}/none/*").into()).unwrap();
        let mut entries: Vec<_> = expanded.to_str().unwrap().split(':').collect();
        entries[2..4].sort();
        assert_eq!(entries.join(":"), format!("first::{lib}/B.JAR:{lib}/a.jar:{lib}/*.jar:{lib}/none/*"));
    }

    #[test]
    fn the_root_lies_above_the_package() {
        let root = |package| package_root(Path::new("/out/a/b"), Path::new(package)).and_then(Path::to_str);
        assert_eq!([root(""), root("a/b"), root("a")], [Some("/out/a/b"), Some("/out"), None]);
    }
}
