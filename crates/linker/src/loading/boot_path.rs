//! The folders and jars that `-Xbootclasspath/a` or an agent adds to the boot loader's search.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use classfile::descriptor::package_of;
use parking_lot::Mutex;

use super::ClassPathEntry;

static ENTRIES: boxcar::Vec<ClassPathEntry> = boxcar::Vec::new();
static LOCATIONS: Mutex<BTreeMap<String, &Path>> = Mutex::new(BTreeMap::new());

/// Fails unless the path is a folder or a jar.
pub fn append(path: &Path) -> io::Result<()> {
    ClassPathEntry::open(path).map(|entry| _ = ENTRIES.push(entry))
}

pub(super) fn entries() -> impl Iterator<Item = &'static ClassPathEntry> {
    ENTRIES.iter().map(|(_, entry)| entry)
}

pub(super) fn note_location(class: &str, entry: &'static ClassPathEntry) {
    LOCATIONS.lock().entry(package_of(class).to_owned()).or_insert(&entry.path);
}

/// The entry that has supplied the first class of a package.
pub fn location_of(package: &str) -> Option<&'static str> {
    LOCATIONS.lock().get(package)?.to_str()
}
