//! Reads jars and other zip archives.

use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

use crate::{Error, Result};

pub struct Jar(rawzip::ZipSliceArchive<Vec<u8>>);

impl Jar {
    pub fn open(path: &Path) -> Result<Jar> {
        let archive = ZipArchive::from_slice(fs::read(path).map_err(Error::file("read", path))?);
        archive.map(Jar).map_err(|_| Error::new(format!("{} is not a jar", path.display())))
    }

    /// The contents of the first entry whose path is wanted.
    pub fn read(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        let entry =
            self.0.entries().map_while(|entry| entry.ok()).find(|entry| is_wanted(entry.file_path().as_ref()))?;
        let (stored, mut contents) = (self.0.get_entry(entry.wayfinder()).ok()?.data(), Vec::new());
        match entry.compression_method() {
            CompressionMethod::DEFLATE => DeflateDecoder::new(stored).read_to_end(&mut contents).ok().map(|_| contents),
            _ => Some(stored.into()),
        }
    }

    /// With dots, in alphabetical order.
    pub fn classes(&self) -> Vec<String> {
        let paths = self.0.entries().map_while(|entry| entry.ok());
        let paths = paths.map(|entry| String::from_utf8_lossy(entry.file_path().as_ref()).into_owned());
        let own = paths.filter(|path| !path.starts_with("META-INF/") && path != "module-info.class");
        let mut classes: Vec<_> = own.filter_map(|path| Some(path.strip_suffix(".class")?.replace('/', "."))).collect();
        classes.sort();
        classes
    }

    pub fn main_class(&self) -> Option<String> {
        let manifest = self.read(|path| path.eq_ignore_ascii_case(b"META-INF/MANIFEST.MF"))?;
        // A long line goes on after a line break and a space, which may split a character.
        let lines = manifest.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let mut main_section = Vec::new();
        for line in lines.take_while(|line| !line.is_empty()) {
            main_section.extend(line.strip_prefix(b" ").map_or([b"\n", line].concat(), Vec::from));
        }
        let main_section = String::from_utf8_lossy(&main_section);
        let mut attributes = main_section.lines().filter_map(|line| line.split_once(':'));
        attributes
            .rfind(|(name, _)| name.eq_ignore_ascii_case("Main-Class"))
            .map(|(_, class)| class.trim().replace('/', "."))
    }
}
