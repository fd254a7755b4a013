//! `stacklift cache`, which shows what the cache folder holds, and `stacklift cache clear`, which empties it.

use std::ffi::OsString;
use std::fs;
use std::io;

use vm::CacheDir;

use crate::error::{Error, FileContext};

const USAGE: &str = "`stacklift cache` to show what is cached, or `stacklift cache clear` to remove it";

/// Returns the text to print.
pub fn run(arguments: &[OsString]) -> Result<String, Error> {
    let clears = match arguments {
        [] => false,
        [word] if word == "clear" => true,
        [word] if word == "--help" || word == "-h" => return Ok(format!("Usage: {USAGE}")),
        _ => return Err(Error::Usage(format!("the command is {USAGE}"))),
    };
    let Some(cache) = CacheDir::open() else {
        return Ok("Nothing is cached: there is no cache folder that only this user can write.".into());
    };
    let entries = fs::read_dir(cache.path()).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut kinds: Vec<_> =
        entries.trying_to("read", cache.path())?.iter().map(fs::DirEntry::path).filter(|kind| kind.is_dir()).collect();
    kinds.sort();
    let mut lines = vec![format!("{} {}", if clears { "Cleared" } else { "Cached in" }, cache.path().display())];
    for kind in kinds {
        let megabytes = vm::cache_dir::disk_usage(&kind) as f64 / f64::from(1 << 20);
        lines.push(format!("  {:<10}{megabytes:>8.1} MB", kind.file_name().unwrap_or_default().display().to_string()));
        if clears {
            fs::remove_dir_all(&kind).trying_to("remove", &kind)?;
        }
    }
    Ok(lines.join("\n"))
}
