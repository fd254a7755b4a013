//! The files of the code cache: the entries, oldest first.

use std::io;

use cache_dir::{CacheDir, SealedFile};
use rustc_hash::FxHashMap;

use super::entry::Entry;

const FOLDER: &str = "code";
const FOLDER_BOUND: u64 = 256 << 20;
/// A method's code may differ between the phases of a program, so a few versions are kept.
pub const VERSIONS: usize = 3;
const MAX_AGE: u8 = 8;

pub struct Store {
    file: SealedFile,
    max_bytes: usize,
}

impl Store {
    /// `key` spells out all that the entries depend on besides their own assumptions and the processor.
    pub fn new(cache: &CacheDir, key: &str, max_bytes: usize) -> Store {
        Store { file: SealedFile::new(cache, FOLDER, FOLDER_BOUND, key), max_bytes }
    }

    pub fn exists(&self) -> bool {
        self.file.exists()
    }

    /// A file that is missing, damaged or from another processor has no entries.
    pub fn read(&self, features: &str) -> Vec<Entry> {
        self.file.read(features).and_then(|contents| postcard::from_bytes(contents.bytes()).ok()).unwrap_or_default()
    }

    /// Keeps the newest of `entries` that fit.
    pub fn write<'a>(&self, entries: impl DoubleEndedIterator<Item = &'a Entry>, features: &str) -> io::Result<()> {
        let (mut versions, mut size) = (FxHashMap::default(), 0);
        let is_kept = |entry: &&Entry| {
            let newer: &mut usize = versions.entry(entry.subject).or_default();
            let is_wanted = entry.age <= MAX_AGE && *newer < VERSIONS && size + entry.size() <= self.max_bytes;
            (*newer, size) = (*newer + 1, size + if is_wanted { entry.size() } else { 0 });
            is_wanted
        };
        let mut kept: Vec<&Entry> = entries.rev().filter(is_kept).collect();
        kept.reverse();
        self.file.write(&postcard::to_allocvec(&kept).map_err(io::Error::other)?, features)
    }
}
