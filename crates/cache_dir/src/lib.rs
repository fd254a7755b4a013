//! The private folder in which a user's caches live.
//!
//! What is cached gets run, so a folder that another user can write is never used. Every cache is optional:
//! without the folder, the work is done again.

mod sealed;

use std::fs::{self, DirBuilder, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

pub use sealed::{Contents, SealedFile};

/// A folder that exists, belongs to this user, and that no other user can write.
#[derive(Clone, Debug)]
pub struct CacheDir(PathBuf);

impl CacheDir {
    /// `$XDG_CACHE_HOME/stacklift` or the platform's equivalent, created on first use.
    pub fn open() -> Option<CacheDir> {
        CacheDir::at(dirs::cache_dir()?.join("stacklift"))
    }

    /// The given folder, created if it is missing.
    pub fn at(path: PathBuf) -> Option<CacheDir> {
        let found = fs::metadata(&path).or_else(|_| create_private(&path).and_then(|()| fs::metadata(&path))).ok()?;
        let user = rustix::process::geteuid().as_raw();
        (found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0).then_some(CacheDir(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// The bytes that a file or a tree takes, in whole blocks.
pub fn disk_usage(path: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    match fs::read_dir(path) {
        Ok(children) => BLOCK + children.flatten().map(|child| disk_usage(&child.path())).sum::<u64>(),
        Err(_) => fs::metadata(path).map_or(0, |file| file.len().max(1).next_multiple_of(BLOCK)),
    }
}

/// Creates a folder, and those above it, for this user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Replaces a file so that a reader sees all of the old contents or all of the new. Creates its folder if needed.
pub fn write_atomically(file: &Path, contents: &[u8]) -> io::Result<()> {
    replace(file, |staged| staged.write_all(contents))
}

/// Like [`write_atomically`], and even a power cut cannot leave a file that seems whole and is not.
pub fn write_durably(file: &Path, contents: &[u8]) -> io::Result<()> {
    replace(file, |staged| staged.write_all(contents).and_then(|()| staged.sync_data()))
}

fn replace(file: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_private(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    write(staged.as_file_mut())?;
    staged.persist(file)?;
    Ok(())
}

/// Removes the files of a folder that were written longest ago, until the rest take at most `bound` bytes.
pub fn evict(folder: &Path, bound: u64) -> io::Result<()> {
    let described = |entry: fs::DirEntry| {
        entry.metadata().and_then(|found| Ok((found.modified()?, found.len(), entry.path()))).ok()
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(described).collect();
    files.sort_unstable_by(|first, second| second.cmp(first));
    let mut total = 0;
    for (_, length, path) in files {
        total += length;
        if total > bound {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

/// Stands in for a file's contents in a cache key, where reading them would cost too much.
pub fn file_stamp(file: &Metadata) -> String {
    format!("{} {}.{} {}.{}", file.len(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn the_folder_is_created_private_and_refused_once_others_can_write() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("cache/stacklift");
        assert_eq!(CacheDir::at(path.clone()).unwrap().path(), path);
        assert_eq!(fs::metadata(&path).unwrap().mode() & 0o777, 0o700);
        for mode in [0o720, 0o702] {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            assert!(CacheDir::at(path.clone()).is_none());
        }
    }

    #[test]
    fn an_atomic_write_replaces_the_file_and_leaves_nothing_else() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("kind/entry");
        write_atomically(&file, b"old").unwrap();
        write_atomically(&file, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::read_dir(home.path().join("kind")).unwrap().count(), 1);
    }
}
