//! A cache file that is read whole: a checksum, and then its contents.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use memmap2::{Mmap, MmapOptions};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use crate::{CacheDir, evict, replace};

const CHECKSUM_BYTES: usize = size_of::<u128>();

#[derive(Clone)]
pub struct SealedFile {
    path: PathBuf,
    /// Beyond this many bytes, the folder's files that were written longest ago are removed.
    folder_bound: u64,
}

/// What a [`SealedFile`] held when it was read.
pub struct Contents(Mmap);

impl Contents {
    /// Where they start in the file.
    pub const OFFSET: usize = CHECKSUM_BYTES;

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

    /// `None` if it is missing, or dated in the future.
    pub fn age(&self) -> Option<Duration> {
        fs::metadata(&self.path).ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// Ties the contents to the file's name, and to whatever `seal` says.
    fn checksum(&self, parts: &[&[u8]], seal: &str) -> [u8; CHECKSUM_BYTES] {
        let mut hash = Xxh3::with_seed(xxh3_64(format!("{:?} {seal}", self.path.file_name()).as_bytes()));
        parts.iter().for_each(|part| hash.update(part));
        hash.digest128().to_le_bytes()
    }

    /// `None` if the file is missing or damaged, or was written with another seal.
    pub fn read(&self, seal: &str) -> Option<Contents> {
        self.open(seal).map(|(contents, _)| contents)
    }

    /// Like [`Self::read`], with the file that was read.
    pub fn open(&self, seal: &str) -> Option<(Contents, fs::File)> {
        let file = fs::File::open(&self.path).ok()?;
        // SAFETY: a cache file is replaced whole, and never changed in place.
        let mapped = unsafe { MmapOptions::new().populate().map(&file) }.ok()?;
        let (checksum, contents) = mapped.split_first_chunk()?;
        (*checksum == self.checksum(&[contents], seal)).then_some((Contents(mapped), file))
    }

    pub fn write(&self, contents: &[u8], seal: &str) -> io::Result<()> {
        self.write_parts(&[contents], seal)
    }

    /// The contents are the parts, one after another.
    pub fn write_parts(&self, parts: &[&[u8]], seal: &str) -> io::Result<()> {
        let is_new = !self.exists();
        replace(&self.path, |staged| {
            let mut staged = BufWriter::with_capacity(64 << 10, staged);
            staged.write_all(&self.checksum(parts, seal))?;
            parts.iter().try_for_each(|part| staged.write_all(part))?;
            staged.flush()
        })?;
        if is_new { evict(self.path.parent().unwrap_or(Path::new(".")), self.folder_bound) } else { Ok(()) }
    }
}
