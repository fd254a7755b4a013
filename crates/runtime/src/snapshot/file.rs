//! The layout of a snapshot file: a header, each shareable arena, and the heap image.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use heap::{HeapError, Image};

use crate::arena::{self, Arena};
use crate::{fatal, vm};

/// Stands for everything that a snapshot depends on: the JDK, this build and the page size.
pub type Key = u128;

const MAGIC: u64 = u64::from_le_bytes(*b"STKLIFT\n");
/// Each section starts at a multiple of the largest page size.
const ALIGNMENT: usize = 64 << 10;
const WORDS: usize = 6 + arena::ALL.len();

#[derive(Clone, Copy)]
pub struct Header {
    key: Key,
    contents: u64,
    heap_base: u64,
    heap_length: u64,
    used: [u64; arena::ALL.len()],
}

impl Header {
    fn to_bytes(self) -> Vec<u8> {
        let fixed = [MAGIC, self.key as u64, (self.key >> 64) as u64, self.contents, self.heap_base, self.heap_length];
        fixed.iter().chain(&self.used).flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Fails unless the file is a whole snapshot with this key.
    pub fn read(file: &File, key: Key) -> io::Result<Header> {
        let mut words = [[0; 8]; WORDS];
        file.read_exact_at(words.as_flattened_mut(), 0)?;
        let [magic, low, high, contents, heap_base, heap_length, used @ ..] = words.map(u64::from_le_bytes);
        let header = Header { key: u128::from(high) << 64 | u128::from(low), contents, heap_base, heap_length, used };
        let is_ours = magic == MAGIC
            && header.key == key
            && used.iter().chain([&heap_length]).all(|&size| size <= u32::MAX.into());
        match is_ours && file.metadata()?.len() == header.heap_offset() + heap_length {
            true => Ok(header),
            false => Err(io::Error::new(io::ErrorKind::InvalidData, "it was made by another build, or is damaged")),
        }
    }

    /// Each shareable arena with its offset in the file and its length.
    fn sections(self) -> impl Iterator<Item = (&'static Arena, usize, usize)> {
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
    pub fn map_arenas(self, file: &File) -> u32 {
        for (arena, offset, length) in self.sections() {
            let mapped = vm().metadata.map_file(arena.start() as usize, file, offset as u64, length);
            mapped.unwrap_or_else(|error| {
                fatal(format_args!("cannot map the start-up snapshot: {error}. Try -Xshare:off."))
            });
        }
        arena::ALL.iter().zip(self.used).for_each(|(arena, used)| arena.skip_to(used as usize));
        self.contents as u32
    }

    /// # Safety
    /// The file must be the one that this header came from, and its arenas mapped.
    pub unsafe fn map_objects(self, file: &File) -> Result<(), HeapError> {
        // SAFETY: the caller's promise.
        unsafe { vm().heap.adopt_image(self.heap_base as usize, file, self.heap_offset(), self.heap_length as usize) }
    }
}

pub fn write(key: Key, contents: u32, image: &Image) -> Vec<u8> {
    let used = arena::ALL.map(|arena| arena.allocated().len() as u64);
    let header = Header {
        key,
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
    bytes
}
