//! The files of the code cache: a checksum, and then the entries, oldest first.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use cache_dir::CacheDir;
use memmap2::MmapOptions;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use super::entry::Entry;

const FOLDER: &str = "code";
/// Beyond this many bytes, the files that were written longest ago are removed.
const FOLDER_BOUND: u64 = 256 << 20;
/// A method's code may differ between the phases of a program, so a few versions are kept.
const VERSIONS: usize = 3;
const MAX_AGE: u8 = 8;

pub struct Store {
    path: PathBuf,
    max_bytes: usize,
}

impl Store {
    /// `key` spells out all that the entries depend on besides their own assumptions and the processor.
    pub fn new(cache: &CacheDir, key: &str, max_bytes: usize) -> Store {
        Store { path: cache.path().join(FOLDER).join(format!("{:032x}", xxh3_128(key.as_bytes()))), max_bytes }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Ties the contents to the file's name and to the processor's features.
    fn checksum(&self, contents: &[u8], features: &str) -> [u8; 16] {
        xxh3_128_with_seed(contents, xxh3_64(format!("{:?} {features}", self.path.file_name()).as_bytes()))
            .to_le_bytes()
    }

    /// A file that is missing, damaged or from another processor has no entries.
    pub fn read(&self, features: &str) -> Vec<Entry> {
        // SAFETY: a cache file is replaced whole, and never changed in place.
        let mapped = fs::File::open(&self.path).and_then(|file| unsafe { MmapOptions::new().populate().map(&file) });
        let bytes = mapped.as_deref().unwrap_or_default();
        let contents =
            bytes.split_first_chunk().filter(|(checksum, contents)| **checksum == self.checksum(contents, features));
        contents.and_then(|(_, contents)| postcard::from_bytes(contents).ok()).unwrap_or_default()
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
        let mut bytes = postcard::to_extend(&kept, vec![0; 16]).map_err(io::Error::other)?;
        let (checksum, contents) = bytes.split_at_mut(16);
        checksum.copy_from_slice(&self.checksum(contents, features));
        let is_new = !self.exists();
        cache_dir::write_atomically(&self.path, &bytes)?;
        if is_new { cache_dir::evict(self.path.parent().unwrap_or(Path::new(".")), FOLDER_BOUND) } else { Ok(()) }
    }
}
