//! The layout of a snapshot file: a header, each shareable arena, and the heap image.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use heap::{HeapError, Image};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::arena::{self, Arena};
use crate::{fatal, vm};

/// Stands for everything that a snapshot depends on: the JDK, this build and the page size.
pub type Key = u128;

const MAGIC: u64 = u64::from_le_bytes(*b"STKLIFT\n");
/// Each section starts at a multiple of the largest page size.
const ALIGNMENT: usize = 64 << 10;
const WORDS: usize = 8 + arena::ALL.len();
/// The checksum is the fourth word, and covers all that follows it.
const CHECKED_FROM: usize = 32;
const CHUNK: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Header {
    key: Key,
    checksum: u64,
    /// In seconds since the epoch.
    date: u64,
    contents: u64,
    heap_base: u64,
    heap_length: u64,
    used: [u64; arena::ALL.len()],
}

impl Header {
    fn to_bytes(self) -> Vec<u8> {
        let Header { key, checksum, date, contents, heap_base, heap_length, used } = self;
        let fixed = [MAGIC, key as u64, (key >> 64) as u64, checksum, date, contents, heap_base, heap_length];
        fixed.iter().chain(&used).flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Fails with `InvalidData` if the file is plainly damaged, and with `Unsupported` if it has another key.
    pub fn read(file: &File, key: Key) -> io::Result<Header> {
        let (mut words, length) = ([[0; 8]; WORDS], file.metadata()?.len());
        file.read_at(words.as_flattened_mut(), 0)?;
        let [magic, low, high, checksum, date, contents, heap_base, heap_length, used @ ..] =
            words.map(u64::from_le_bytes);
        if magic == MAGIC && u128::from(high) << 64 | u128::from(low) != key {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let header = Header { key, checksum, date, contents, heap_base, heap_length, used };
        let is_whole = magic == MAGIC
            && used.iter().chain([&heap_length, &date]).all(|&number| number <= u32::MAX.into())
            && length == header.heap_offset() + heap_length;
        if is_whole { Ok(header) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    /// The time of modification that the file keeps for as long as nothing writes to it.
    pub fn date(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.date)
    }

    /// Reads all of the file, and fails with `InvalidData` if it has changed. It allocates nothing and needs little
    /// stack, so a signal handler can call it.
    pub fn verify(self, file: &File) -> io::Result<()> {
        static BUFFER: Mutex<[u8; CHUNK]> = Mutex::new([0; CHUNK]);
        let (mut buffer, mut checksum) = (BUFFER.lock().unwrap_or_else(PoisonError::into_inner), 0);
        let end = (self.heap_offset() + self.heap_length) as usize;
        for start in (CHECKED_FROM..end).step_by(CHUNK) {
            let chunk = &mut buffer[..CHUNK.min(end - start)];
            // A sector that cannot be read is damage too.
            file.read_exact_at(chunk, start as u64).map_err(|_| io::ErrorKind::InvalidData)?;
            checksum = add_to_checksum(checksum, chunk);
        }
        if checksum == self.checksum { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    /// Each shareable arena with its offset in the file and its length.
    fn sections(self) -> impl Iterator<Item = (Arena, usize, usize)> {
        let shareable = arena::ALL.into_iter().zip(self.used).filter(|(arena, _)| arena.is_shareable());
        shareable.scan(ALIGNMENT, |next, (arena, used)| {
            let offset = std::mem::replace(next, (*next + used as usize).next_multiple_of(ALIGNMENT));
            Some((arena, offset, used as usize))
        })
    }

    fn heap_offset(self) -> u64 {
        self.sections().last().map_or(0, |(_, offset, length)| (offset + length).next_multiple_of(ALIGNMENT) as u64)
    }

    /// Returns the address of the contents.
    pub(super) fn map_arenas(self, file: &File) -> u32 {
        for (arena, used) in arena::ALL.into_iter().zip(self.used) {
            let section = self.sections().find(|(other, ..)| other.start() == arena.start());
            arena.restore(used as u32, section.map(|(_, offset, _)| (file, offset as u64))).unwrap_or_else(|error| {
                fatal(format_args!("cannot map the start-up snapshot: {error}. Try -Xshare:off."))
            });
        }
        self.contents as u32
    }

    /// # Safety
    /// The file must be the one that this header came from, and its arenas mapped.
    pub(super) unsafe fn map_objects(self, file: &File) -> Result<(), HeapError> {
        // SAFETY: the caller's promise.
        unsafe { vm().heap.adopt_image(self.heap_base as usize, file, self.heap_offset(), self.heap_length as usize) }
    }
}

fn add_to_checksum(checksum: u64, chunk: &[u8]) -> u64 {
    xxh3_64_with_seed(chunk, checksum)
}

pub fn write(key: Key, contents: u32, image: &Image) -> Vec<u8> {
    let used = arena::ALL.map(|arena| arena.permanent().len() as u64);
    let header = Header {
        key,
        checksum: 0,
        // In the past, even by the coarse clock of a file system, so that any write changes it.
        date: UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs().saturating_sub(3)),
        contents: contents.into(),
        heap_base: image.base as u64,
        heap_length: image.bytes.len() as u64,
        used,
    };
    let mut bytes = header.to_bytes();
    bytes.reserve(header.heap_offset() as usize + image.bytes.len());
    for (arena, offset, length) in header.sections() {
        bytes.resize(offset, 0);
        // SAFETY: that much of the arena is mapped, and no thread is adding to it.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(arena.start() as usize as *const u8, length) });
    }
    bytes.resize(header.heap_offset() as usize, 0);
    bytes.extend_from_slice(&image.bytes);
    let checksum = bytes[CHECKED_FROM..].chunks(CHUNK).fold(0, add_to_checksum);
    bytes[..size_of::<[u64; WORDS]>()].copy_from_slice(&Header { checksum, ..header }.to_bytes());
    bytes
}
