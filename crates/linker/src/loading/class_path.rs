//! Reads files from a folder or a jar, for the boot loader, which can call no Java code.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};
use rustc_hash::FxHashMap;

use super::limits::MAX_FILE_BYTES;

pub struct ClassPathEntry {
    pub path: PathBuf,
    /// `None` for a folder.
    jar: Option<Jar>,
}

/// A jar or another zip archive, in memory.
pub struct Jar {
    archive: ZipSliceArchive<Vec<u8>>,
    files: FxHashMap<Vec<u8>, (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl ClassPathEntry {
    pub fn open(path: &Path) -> io::Result<ClassPathEntry> {
        let jar = (!path.is_dir()).then(|| Jar::new(fs::read(path)?).map_err(io::Error::other)).transpose()?;
        Ok(ClassPathEntry { path: path.into(), jar })
    }

    /// The bytes of a file, by its name with `/` between the folders; `None` if there is no such file.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match &self.jar {
            Some(jar) => jar.read(name.as_bytes()),
            None if name.split('/').any(|part| matches!(part, "" | "..")) => Ok(None),
            None => Some(self.path.join(name)).filter(|file| file.is_file()).map(fs::read).transpose(),
        }
    }
}

impl Jar {
    pub fn new(bytes: Vec<u8>) -> Result<Jar, rawzip::Error> {
        let (archive, mut files) = (ZipArchive::from_slice(bytes)?, FxHashMap::default());
        let mut entries = archive.entries();
        while let Some(entry) = entries.next_entry()? {
            files.insert(entry.file_path().as_ref().to_vec(), (entry.wayfinder(), entry.compression_method()));
        }
        Ok(Jar { archive, files })
    }

    /// In no particular order.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.files.keys().map(Vec::as_slice)
    }

    pub fn read(&self, name: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let Some(&(place, compression)) = self.files.get(name) else { return Ok(None) };
        let (stored, mut bytes) = (self.archive.get_entry(place).map_err(io::Error::other)?.data(), Vec::new());
        match compression {
            CompressionMethod::STORE => bytes.extend(stored),
            // One byte too many is enough for the class to be refused.
            CompressionMethod::DEFLATE => {
                DeflateDecoder::new(stored).take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            }
            other => return Err(io::Error::other(format!("the compression method {other} is not supported"))),
        }
        Ok(Some(bytes))
    }
}
