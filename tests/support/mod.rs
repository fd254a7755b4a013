//! What the integration tests share: the installed JDKs, compiled Java programs, and runs with a time limit.

pub mod compilations;
pub mod compile;
pub mod folder;
pub mod jdks;
pub mod matrix;
pub mod native;
pub mod process;
pub mod program;

use std::hash::Hash;
use std::path::{Path, PathBuf};

/// The top folder of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the package lies in crates/")
}

/// A path under `target/` for one kind of cached file, named after all that decides its contents.
pub fn cache_entry(kind: &str, key: impl Hash) -> PathBuf {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    key.hash(&mut hasher);
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(kind).join(format!("{:032x}", hasher.digest128()))
}
