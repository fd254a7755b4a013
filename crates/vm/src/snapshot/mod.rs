//! Finds the start-up snapshot of a JDK in the cache folder, having it made if there is none.

pub mod damage;
mod making;
mod training;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use runtime::snapshot::Key;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::{CacheDir, Jdk, Options, Share, Verify};

/// The folder of the snapshots, within the cache folder.
pub const FOLDER: &str = "snapshots";
/// Beyond this many bytes, the snapshots that were made longest ago are removed.
const SIZE_BOUND: u64 = 512 << 20;
const ROOM_NEEDED: u64 = 64 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(600);

pub struct Snapshot {
    file: File,
    key: Key,
}

impl Snapshot {
    /// `None` if these options rule a snapshot out.
    pub fn find(options: &Options, jdk: &Jdk) -> io::Result<Option<Snapshot>> {
        // These ask to see every class being loaded.
        let is_watched = options.verbose_class || options.verify == Verify::All || !options.agents.is_empty();
        if options.share == Share::Off || is_watched {
            return Ok(None);
        }
        // The snapshot holds the classes of `java.base` as the image has them.
        if runtime::loading::module_patches(&options.properties).any(|(module, _)| module == b"java.base") {
            return Ok(None);
        }
        let (path, key) = locate(jdk)?;
        let runs = damage::Runs::of(&path);
        let open = || damage::open(&path, key, runs.as_ref().is_some_and(damage::Runs::has_casualties));
        let make_and_open = |_| {
            let complaint = make_once(jdk, &path, key, || open().is_ok()).err();
            open().map_err(|unopened| complaint.unwrap_or(unopened))
        };
        let file = open().or_else(make_and_open)?;
        // Before the first snapshot there was no folder.
        let runs = runs.or_else(|| damage::Runs::of(&path));
        damage::watch(path, key, runs);
        Ok(Some(Snapshot { file, key }))
    }

    /// Stands for the JDK and this build.
    pub fn key(&self) -> Key {
        self.key
    }

    /// Maps the snapshot into the VM, which has only just started.
    pub fn restore(&self, options: &Options) -> io::Result<()> {
        let affects_objects = |key: &str| {
            let others = ["java.system.class.loader", "java.security.manager", "jdk.boot.class.path.append"];
            key.starts_with("jdk.module.") || others.contains(&key)
        };
        let properties = &runtime::vm().config.properties;
        let with_objects = !options.assertions.may_affect_boot_classes()
            && !properties.iter().any(|(key, _)| key.to_str().is_some_and(affects_objects));
        // SAFETY: the key covers this build, only this user can write the folder, and files in it are only ever replaced.
        unsafe { runtime::snapshot::restore(&self.file, self.key, with_objects) }
    }
}

/// A JDK and an executable have one file, which is replaced when either changes.
fn locate(jdk: &Jdk) -> io::Result<(PathBuf, Key)> {
    let cache =
        CacheDir::open().ok_or_else(|| io::Error::other("there is no cache folder that only this user can write"))?;
    let executable = std::env::current_exe()?;
    let name = format!(
        "jdk-{}-{:016x}",
        jdk.feature_version(),
        xxh3_64(format!("{:?} {executable:?}", jdk.home()).as_bytes())
    );
    let build = cache_dir::file_stamp(&os::process::own_executable()?.metadata()?);
    let key = xxh3_128(format!("{} {build} {}", jdk.identity(), os::memory::page_size()).as_bytes());
    Ok((std::path::absolute(cache.path().join(FOLDER).join(name))?, key))
}

/// Runs that start together take turns, and all but the first find the work done.
fn make_once(jdk: &Jdk, path: &Path, key: Key, is_done: impl FnOnce() -> bool) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    cache_dir::create_private(folder)?;
    // Also finds out, before any work is done, whether the folder can be written.
    let mut turn = File::options().read(true).append(true).create(true).open(path.with_extension("lock"))?;
    turn.lock()?;
    if is_done() {
        return Ok(());
    }
    // What has just failed would fail again, and slow every run down. The lock file says what it was.
    let is_recent = turn.metadata()?.modified()?.elapsed().is_ok_and(|age| age < RETRY_AFTER);
    if let Some(cause) = io::read_to_string(&turn)?.strip_prefix(&format!("{key} ")).filter(|_| is_recent) {
        return Err(io::Error::other(cause));
    }
    cache_dir::evict(folder, SIZE_BOUND)?;
    let disk = rustix::fs::statvfs(folder)?;
    if disk.f_bavail.saturating_mul(disk.f_frsize) < ROOM_NEEDED {
        return Err(io::ErrorKind::StorageFull.into());
    }
    turn.set_len(0)?;
    making::make(jdk, path, key).inspect_err(|cause| _ = write!(turn, "{key} {cause}"))
}
