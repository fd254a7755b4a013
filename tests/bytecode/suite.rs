//! A file of cases, assembled into one folder for each case.

use std::fs;
use std::path::{Path, PathBuf};

use crate::assembly::{self, Class, Statement};
use crate::support;

/// How much of what a case prints must be the same on HotSpot.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Everything,
    /// Not the messages of errors, nor which classes were loaded.
    Outcome,
    /// The case is about a limit of Stacklift's own.
    Nothing,
}

pub struct Case {
    pub name: String,
    /// The start of the last line that the case prints.
    pub expected: String,
    pub comparison: Comparison,
    /// Each with the folder, below the case's, of the loader that defines it.
    pub classes: Vec<(&'static str, Class)>,
}

pub struct Suite {
    pub cases: Vec<Case>,
    pub folder: PathBuf,
}

impl Suite {
    pub fn read(file: &Path) -> Suite {
        let statements = assembly::statements(&fs::read_to_string(file).unwrap());
        let (mut expected, mut comparison, mut version) = (String::new(), Comparison::Everything, None);
        let mut cases = Vec::new();
        for part in assembly::sections(&statements, &["case", "expect", "compare", "default"]) {
            match Vec::from_iter(part[0].iter().map(String::as_str))[..] {
                ["expect", phase, ref rest @ ..] => expected = format!("{phase}: {}", rest.join(" ")),
                ["compare", "everything"] => comparison = Comparison::Everything,
                ["compare", "outcome"] => comparison = Comparison::Outcome,
                ["compare", "nothing"] => comparison = Comparison::Nothing,
                ["default", "version", _] => version = Some(part[0][1..].to_vec()),
                ["case", name] => {
                    let of_loader = |(folder, statements): (&'static str, &[Statement])| {
                        let classes = assembly::assemble(&[version.as_slice(), statements].concat());
                        classes.into_iter().map(move |class| (folder, class))
                    };
                    let loaders = ["", "parent"].into_iter().zip(part[1..].split(|statement| statement[0] == "parent"));
                    let classes = loaders.flat_map(of_loader).collect();
                    cases.push(Case { name: name.into(), expected: expected.clone(), comparison, classes });
                }
                _ => panic!("{}: `{}` is out of place", file.display(), part[0].join(" ")),
            }
        }
        let files = |case: &Case| {
            let file = |(loader, class): &(&str, Class)| {
                (Path::new(&case.name).join(loader).join(class.name.replace('/', ".") + ".class"), class.bytes.clone())
            };
            Vec::from_iter(case.classes.iter().map(file))
        };
        let files = Vec::from_iter(cases.iter().flat_map(files));
        let folder = support::cache_entry("bytecode", &files);
        for (file, bytes) in files.iter().filter(|(file, _)| !folder.join(file).exists()) {
            vm::cache_dir::write_atomically(&folder.join(file), bytes).unwrap();
        }
        Suite { cases, folder }
    }
}
