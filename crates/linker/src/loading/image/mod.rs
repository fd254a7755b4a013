//! Reads a JDK's `lib/modules`, the *image* that holds its classes and resources.
//!
//! After a header come two tables that make a perfect hash of the names, the *locations* that they lead to, a table of
//! strings, and the resources.

mod compression;

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::Mmap;

const MAGIC: u32 = 0xcafe_dada;
const MAJOR_VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

pub struct Image {
    bytes: Mmap,
    table_length: usize,
    /// Where each part starts.
    locations: usize,
    strings: usize,
    resources: usize,
}

/// The parts of `/module/parent/base.extension`. Any may be empty.
#[derive(Clone, Copy)]
pub struct ResourceName<'a> {
    pub module: &'a str,
    pub parent: &'a str,
    pub base: &'a str,
    pub extension: &'a str,
}

struct Location<'a> {
    name: ResourceName<'a>,
    offset: usize,
    /// Zero if it is stored as it is.
    compressed_size: usize,
    size: usize,
}

impl ResourceName<'_> {
    fn is(self, name: &str) -> bool {
        let parts = [('/', self.module), ('/', self.parent), ('/', self.base), ('.', self.extension)];
        let mut present = parts.into_iter().filter(|(_, part)| !part.is_empty());
        present.try_fold(name, |rest, (separator, part)| rest.strip_prefix(separator)?.strip_prefix(part)) == Some("")
    }
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the JDK's image is damaged, or of an unknown format")
}

fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_ne_bytes)
}

fn big_endian(first: usize, bytes: &[u8]) -> usize {
    bytes.iter().fold(first, |value, &byte| value << 8 | usize::from(byte))
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Image> {
        // SAFETY: a JDK's image is replaced, never changed in place.
        let bytes = unsafe { Mmap::map(&File::open(path)?) }?;
        let header = bytes.first_chunk::<HEADER_SIZE>().ok_or_else(damaged)?.as_chunks().0;
        let [magic, version, _flags, _count, table_length, locations_size, strings_size] =
            std::array::from_fn(|index| u32::from_ne_bytes(header[index]));
        let table_length = table_length as usize;
        let locations = HEADER_SIZE + 2 * 4 * table_length;
        let strings = locations + locations_size as usize;
        let resources = strings + strings_size as usize;
        let is_known = (magic, version >> 16) == (MAGIC, MAJOR_VERSION) && table_length > 0 && resources <= bytes.len();
        is_known.then_some(Image { bytes, table_length, locations, strings, resources }).ok_or_else(damaged)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The contents of a resource such as `/java.base/java/lang/Object.class`.
    pub fn find_resource(&self, name: &str) -> io::Result<Option<Cow<'_, [u8]>>> {
        let hash = |seed: u32| {
            let hash = name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & i32::MAX as u32) as usize % self.table_length
        };
        let index = match word_at(&self.bytes, HEADER_SIZE + 4 * hash(HASH_MULTIPLIER)).ok_or_else(damaged)? as i32 {
            0 => return Ok(None),
            index @ ..0 => !index as usize,
            seed => hash(seed as u32),
        };
        let location = self.location(index).ok_or_else(damaged)?;
        location.name.is(name).then(|| self.contents(&location).ok_or_else(damaged)).transpose()
    }

    /// The names of the modules' resources.
    pub fn names(&self) -> impl Iterator<Item = ResourceName<'_>> {
        let names = (0..self.table_length).filter_map(|index| Some(self.location(index)?.name));
        // These stand for the folders of the `jrt:` file system.
        names.filter(|name| !matches!(name.module, "" | "modules" | "packages"))
    }

    /// The names of a module's classes, with slashes.
    pub fn classes_of(&self, module: &str) -> impl Iterator<Item = String> {
        let is_class =
            move |name: &ResourceName| (name.module, name.extension) == (module, "class") && !name.parent.is_empty();
        self.names().filter(is_class).map(|name| [name.parent, "/", name.base].concat())
    }

    /// A location is a list of numbers, each after a byte that gives its kind and its length.
    fn location(&self, index: usize) -> Option<Location<'_>> {
        let start = word_at(&self.bytes, HEADER_SIZE + 4 * (self.table_length + index))?;
        let (mut rest, mut numbers) = (self.bytes.get(self.locations + start as usize..)?, [0; 32]);
        while let tag @ 8.. = usize::from(*rest.split_off_first()?) {
            numbers[tag >> 3] = big_endian(0, rest.split_off(..(tag & 7) + 1)?);
        }
        let [_, module, parent, base, extension, offset, compressed_size, size, ..] = numbers;
        let text = |offset| str::from_utf8(self.string(offset)?).ok();
        let name = ResourceName {
            module: text(module)?,
            parent: text(parent)?,
            base: text(base)?,
            extension: text(extension)?,
        };
        Some(Location { name, offset, compressed_size, size })
    }

    /// In the modified UTF-8 of class files.
    fn string(&self, offset: usize) -> Option<&[u8]> {
        let rest = self.bytes[self.strings..self.resources].get(offset..)?;
        Some(&rest[..memchr::memchr(0, rest)?])
    }

    fn contents(&self, location: &Location) -> Option<Cow<'_, [u8]>> {
        let stored = self.bytes[self.resources..].get(location.offset..)?;
        match location.compressed_size {
            0 => stored.get(..location.size).map(Cow::Borrowed),
            size => {
                compression::expand(self, stored.get(..size)?).filter(|all| all.len() == location.size).map(Cow::Owned)
            }
        }
    }
}
