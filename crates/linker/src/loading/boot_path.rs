//! The folders and jars that `-Xbootclasspath/a` or an agent adds to the boot loader's search.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use classfile::descriptor::package_of;
use parking_lot::Mutex;

use super::ClassPathEntry;

struct BootPath {
    entries: boxcar::Vec<ClassPathEntry>,
    /// By package.
    locations: Mutex<BTreeMap<String, &'static Path>>,
}

static BOOT_PATH: BootPath = BootPath { entries: boxcar::Vec::new(), locations: Mutex::new(BTreeMap::new()) };

/// Fails unless the path is a folder or a jar.
pub fn append(path: &Path) -> io::Result<()> {
    ClassPathEntry::open(path).map(|entry| _ = BOOT_PATH.entries.push(entry))
}

pub(super) fn entries() -> impl Iterator<Item = &'static ClassPathEntry> {
    BOOT_PATH.entries.iter().map(|(_, entry)| entry)
}

pub(super) fn note_location(class: &str, entry: &'static ClassPathEntry) {
    BOOT_PATH.locations.lock().entry(package_of(class).to_owned()).or_insert(&entry.path);
}

/// The entry that has supplied the first class of a package.
pub fn location_of(package: &str) -> Option<&'static str> {
    BOOT_PATH.locations.lock().get(package)?.to_str()
}
