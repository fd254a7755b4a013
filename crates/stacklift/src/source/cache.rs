//! The classes of source files, kept between runs.
//!
//! Which other files a source needs is known only after compiling it, so a look-up takes two steps. `<key>.inputs`
//! lists the files that the last compilation of this source read, and `<key>-<their fingerprint>/` holds the classes.
//! A folder appears and disappears by renaming, and a running program holds a shared lock on the marker file inside.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use vm::cache_dir::disk_usage;
use vm::cache_dir::{self, CacheDir};

use super::file::SourceFile;
use super::inputs::{self, Input};

/// The file in a folder of classes that holds their checksum and names the main class. No class or package can have this name.
const MARKER: &str = "main-class";
const SCRATCH_PREFIX: &str = "stacklift-";
const MAX_BYTES: u64 = 64 << 20;
/// A scratch folder of this age belongs to a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A compiled program, which stays on disk while this is held.
pub struct Classes {
    folder: PathBuf,
    main_class: String,
    _keeper: Keeper,
}

enum Keeper {
    Cached { _lock: File },
    Temporary { _scratch: TempDir },
}

impl Classes {
    /// Classes inside a scratch folder, which is removed with them.
    pub(super) fn temporary(scratch: TempDir, folder: PathBuf, main_class: String) -> Classes {
        Classes { folder, main_class, _keeper: Keeper::Temporary { _scratch: scratch } }
    }

    fn cached(folder: PathBuf) -> Option<Classes> {
        let marker = File::open(folder.join(MARKER)).ok()?;
        marker.lock_shared().ok()?;
        // An eviction may have come between opening and locking.
        let size = marker.metadata().ok().filter(|marker| marker.nlink() > 0 && marker.len() > 0)?.len();
        let mut text = String::new();
        (&marker).take(size).read_to_string(&mut text).ok()?;
        let (_, main_class) =
            text.split_once('\n').filter(|(sum, _)| checksum(&folder).is_ok_and(|now| now == *sum))?;
        Some(Classes { folder, main_class: main_class.into(), _keeper: Keeper::Cached { _lock: marker } })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn main_class(&self) -> &str {
        &self.main_class
    }
}

/// Of the names and contents of all that a folder holds, but for the marker.
fn checksum(path: &Path) -> io::Result<String> {
    if !path.is_dir() {
        return Ok(inputs::digest(&fs::read(path)?));
    }
    let names = fs::read_dir(path)?.map(|child| Ok(child?.file_name())).collect::<io::Result<BTreeSet<_>>>()?;
    let sums = names.iter().filter(|&name| name != MARKER).map(|name| Ok((name, checksum(&path.join(name))?)));
    Ok(inputs::digest(&sums.collect::<io::Result<Vec<_>>>()?))
}

/// A new private folder inside `parent`, removed when dropped.
pub fn scratch_in(parent: &Path) -> io::Result<TempDir> {
    cache_dir::create_private(parent)?;
    tempfile::Builder::new().prefix(SCRATCH_PREFIX).permissions(fs::Permissions::from_mode(0o700)).tempdir_in(parent)
}

pub struct SourceCache {
    pub folder: PathBuf,
    pub max_bytes: u64,
}

impl SourceCache {
    pub fn new(cache: &CacheDir) -> SourceCache {
        SourceCache { folder: cache.path().join("sources"), max_bytes: MAX_BYTES }
    }

    pub fn find(&self, key: &str, source: &SourceFile) -> Option<Classes> {
        let inputs = fs::read_to_string(self.inputs_file(key)).ok()?;
        let inputs: Vec<_> = inputs.lines().map(Input::from_line).collect::<Option<_>>()?;
        self.find_by(key, &inputs::survey(source, &inputs)?.fingerprint)
    }

    pub fn find_by(&self, key: &str, fingerprint: &str) -> Option<Classes> {
        Classes::cached(self.classes_folder(key, fingerprint))
    }

    /// Moves fresh classes into the cache. Where that fails they are returned as they came.
    pub fn store(&self, key: &str, inputs: &[Input], fingerprint: &str, fresh: Classes) -> Classes {
        let folder = self.classes_folder(key, fingerprint);
        let publish = || {
            fs::write(fresh.folder.join(MARKER), format!("{}\n{}", checksum(&fresh.folder)?, fresh.main_class))?;
            // Locked before it is visible, so that it cannot be evicted before this run has used it.
            let marker = File::open(fresh.folder.join(MARKER))?;
            marker.lock_shared()?;
            let list: String = inputs.iter().map(Input::to_line).collect();
            cache_dir::write_atomically(&self.inputs_file(key), list.as_bytes())?;
            if Classes::cached(folder.clone()).is_none() {
                self.remove_unless_running(&folder);
            }
            fs::rename(&fresh.folder, &folder).map(|()| marker)
        };
        let stored = match publish() {
            Ok(marker) => Classes { folder, main_class: fresh.main_class, _keeper: Keeper::Cached { _lock: marker } },
            // Another run may have stored the same classes first.
            Err(_) => Classes::cached(folder).unwrap_or(fresh),
        };
        self.trim();
        stored
    }

    fn inputs_file(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{key}.inputs"))
    }

    fn classes_folder(&self, key: &str, fingerprint: &str) -> PathBuf {
        self.folder.join(format!("{key}-{fingerprint}"))
    }

    /// Removes what was read longest ago until the rest fits.
    fn trim(&self) {
        let last_use = |path: &Path| {
            let file = fs::metadata(path.join(MARKER)).or_else(|_| fs::metadata(path)).ok()?;
            file.accessed().ok().max(file.modified().ok())
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter_map(|entry| Some((last_use(&entry.path())?, entry))).collect();
        entries.sort_by_key(|&(used, _)| Reverse(used));
        let mut total = 0;
        for (used, entry) in entries {
            let is_due = if entry.file_name().as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes()) {
                used + ABANDONED_AFTER < SystemTime::now()
            } else {
                total += disk_usage(&entry.path());
                total > self.max_bytes
            };
            if is_due {
                self.remove_unless_running(&entry.path());
            }
        }
    }

    fn remove_unless_running(&self, entry: &Path) {
        let marker = File::open(entry.join(MARKER));
        if entry.exists()
            && !marker.as_ref().is_ok_and(|marker| marker.try_lock().is_err())
            && let Ok(bin) = scratch_in(&self.folder)
        {
            // Dropping the bin deletes the entry, while the lock is still held. A failure only leaves the cache larger.
            let _ = fs::rename(entry, bin.path().join("evicted"));
        }
    }
}
