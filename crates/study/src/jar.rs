//! Finds the classes of a jar, and its main class.

use std::fs;
use std::path::Path;

use runtime::loading;

use crate::{Error, Result};

pub struct Jar(loading::Jar);

impl Jar {
    pub fn open(path: &Path) -> Result<Jar> {
        let archive = loading::Jar::new(fs::read(path).map_err(Error::file("read", path))?);
        archive.map(Jar).map_err(|_| Error::new(format!("{} is not a jar", path.display())))
    }

    /// The contents of an entry whose path is wanted.
    pub fn read(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        self.0.read(self.0.names().find(|name| is_wanted(name))?).ok()?
    }

    /// With dots, in alphabetical order.
    pub fn classes(&self) -> Vec<String> {
        let paths = self.0.names().map(String::from_utf8_lossy);
        let own = paths.filter(|path| !path.starts_with("META-INF/") && path != "module-info.class");
        let mut classes: Vec<_> = own.filter_map(|path| Some(path.strip_suffix(".class")?.replace('/', "."))).collect();
        classes.sort();
        classes
    }

    pub fn main_class(&self) -> Option<String> {
        self.attribute("Main-Class").map(|class| class.replace('/', "."))
    }

    /// From the main section of the manifest.
    pub fn attribute(&self, wanted: &str) -> Option<String> {
        let manifest = self.read(|path| path.eq_ignore_ascii_case(b"META-INF/MANIFEST.MF"))?;
        // A long line goes on after a line break and a space, which may split a character.
        let lines = manifest.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        let mut main_section = Vec::new();
        for line in lines.take_while(|line| !line.is_empty()) {
            main_section.extend(line.strip_prefix(b" ").map_or([b"\n", line].concat(), Vec::from));
        }
        let main_section = String::from_utf8_lossy(&main_section);
        let mut attributes = main_section.lines().filter_map(|line| line.split_once(':'));
        attributes.rfind(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim().into())
    }
}
