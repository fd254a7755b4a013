//! Keeps a tool's output options from destroying a file: one may replace nothing but an earlier report of its kind.
//! A file that cannot be written is refused before the tool runs.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::ArgMatches;

use crate::error::{Error, FileContext};
use crate::text;

struct Kind {
    option: &'static str,
    description: &'static str,
    is_report: fn(&str) -> bool,
}

const KINDS: [Kind; 3] = [
    Kind { option: "collapsed", description: "a file of stacks", is_report: is_stacks },
    Kind { option: "html", description: "a page", is_report: is_page },
    Kind { option: "markdown", description: "an unedited file of tables", is_report: study::is_markdown_report },
];

fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains(" - stacklift ")
}

fn is_stacks(text: &str) -> bool {
    let is_frame = |frame: &str| frame.contains(['.', '[']) || frame.starts_with("new_");
    let is_stack = |(frames, amount): (&str, &str)| amount.parse::<u64>().is_ok() && frames.split(';').all(is_frame);
    text.lines().all(|line| line.split_once(' ').is_some_and(is_stack))
}

/// `words` are all that the tool or its program is given, in any of which a file may be named as an input.
pub fn check(options: &ArgMatches, words: &[OsString]) -> Result<(), Error> {
    let given = |kind: &'static Kind| Some((kind, options.try_get_one::<PathBuf>(kind.option).ok()??));
    for (Kind { option, description, is_report }, file) in KINDS.iter().filter_map(given) {
        let refuse = |why: &str| {
            Err(Error::Usage(format!("--{option} would overwrite {}, which {why}. Name another file.", file.display())))
        };
        let found = fs::metadata(file).ok();
        // Writing to a terminal or a pipe destroys nothing.
        if found.as_ref().is_some_and(|found| !found.is_file() && !found.is_dir()) {
            continue;
        }
        let own = identity(file);
        let named = words.iter().map(|word| value_in(word)).chain([OsStr::new("/dev/stdin")]);
        // The option itself names it once.
        if named.filter(|name| own.is_some() && identity(Path::new(name)) == own).count() > 1 {
            return refuse("this command also uses");
        }
        try_writing(file, found.is_some()).trying_to("write", file)?;
        if found.is_some_and(|found| found.len() > 0)
            && !is_report(&String::from_utf8_lossy(&fs::read(file).trying_to("read", file)?))
        {
            return refuse(&format!("is not {description} that Stacklift wrote"));
        }
    }
    Ok(())
}

/// Finds out before a long run whether its report can be saved, and leaves all as it was.
fn try_writing(file: &Path, exists: bool) -> io::Result<()> {
    fs::File::options().append(true).create(true).open(file)?;
    // If the name is a link that led nowhere, the new file is at its end.
    if exists { Ok(()) } else { fs::remove_file(file.canonicalize()?) }
}

/// What may be a file's name in `name`, `--option=name` or `-Dkey=name`.
fn value_in(word: &OsStr) -> &OsStr {
    text::strip_prefix(word, "-").and_then(|option| text::split_once(option, b'=')).map_or(word, |(_, value)| value)
}

/// The same for all the names of a file. One that does not exist yet is told by its folder and its name there.
fn identity(file: &Path) -> Option<(u64, u64, Option<OsString>)> {
    if let Ok(found) = fs::metadata(file) {
        return Some((found.dev(), found.ino(), None));
    }
    let folder = fs::metadata(std::path::absolute(file).ok()?.parent()?).ok()?;
    Some((folder.dev(), folder.ino(), Some(file.file_name()?.to_owned())))
}
