//! A cache file that is read whole: a checksum, and then its contents.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapOptions};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use crate::{CacheDir, evict, replace};

const CHECKSUM_BYTES: usize = size_of::<u128>();

pub struct SealedFile {
    path: PathBuf,
    /// Beyond this many bytes, the folder's files that were written longest ago are removed.
    folder_bound: u64,
}

/// What a [`SealedFile`] held when it was read.
pub struct Contents(Mmap);

impl Contents {
    pub fn bytes(&self) -> &[u8] {
        &self.0[CHECKSUM_BYTES..]
    }
}

impl SealedFile {
    /// `key` spells out what the contents depend on, and names the file.
    pub fn new(cache: &CacheDir, folder: &str, folder_bound: u64, key: &str) -> SealedFile {
        SealedFile { path: cache.path().join(folder).join(format!("{:032x}", xxh3_128(key.as_bytes()))), folder_bound }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Ties the contents to the file's name, and to whatever `seal` says.
    fn checksum(&self, contents: &[u8], seal: &str) -> [u8; CHECKSUM_BYTES] {
        xxh3_128_with_seed(contents, xxh3_64(format!("{:?} {seal}", self.path.file_name()).as_bytes())).to_le_bytes()
    }

    /// `None` if the file is missing or damaged, or was written with another seal.
    pub fn read(&self, seal: &str) -> Option<Contents> {
        let file = fs::File::open(&self.path).ok()?;
        // SAFETY: a cache file is replaced whole, and never changed in place.
        let mapped = unsafe { MmapOptions::new().populate().map(&file) }.ok()?;
        let (checksum, contents) = mapped.split_first_chunk()?;
        (*checksum == self.checksum(contents, seal)).then_some(Contents(mapped))
    }

    pub fn write(&self, contents: &[u8], seal: &str) -> io::Result<()> {
        let is_new = !self.exists();
        replace(&self.path, |staged| {
            staged.write_all(&self.checksum(contents, seal)).and_then(|()| staged.write_all(contents))
        })?;
        if is_new { evict(self.path.parent().unwrap_or(Path::new(".")), self.folder_bound) } else { Ok(()) }
    }
}
