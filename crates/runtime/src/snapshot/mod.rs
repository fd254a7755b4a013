//! The start-up snapshot: the shareable arenas of one process, and some of its objects, mapped into another.
//!
//! Nothing that belongs to a run is in those arenas, so every class starts uninitialised and every run boots the
//! class library itself. The only objects are string constants and the graphs that the JDK offers for archiving.

mod dictionary;
mod file;
pub mod objects;

use std::fs::File;
use std::io;

use dictionary::Dictionary;
pub use file::{Header, Key};

use crate::arena::{Link, METADATA, Ptr};
use crate::{Class, Env, Id, Result};

/// The way into everything else that a snapshot holds.
struct Contents {
    /// Two snapshots of one JDK by one build may still differ in their addresses.
    identity: u64,
    classes: Dictionary,
    objects: objects::Archive,
}

static RESTORED: Link<Ptr<Contents>> = Link::empty();

/// The bytes of a snapshot of this process, which must not run any more Java code afterwards.
pub fn save(env: &mut Env, key: Key) -> Result<Vec<u8>> {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let identity = key as u64 ^ now.as_nanos() as u64 ^ u64::from(std::process::id()) << 40;
    let classes = Dictionary::of_java_base();
    let (objects, image) = objects::export(env)?;
    Ok(file::write(key, METADATA.add(Contents { identity, classes, objects }).bits(), &image))
}

/// Maps a snapshot into a VM that has done nothing yet. An error that is not fatal leaves the VM as it was.
///
/// The objects suit only a run with the default module graph and no assertions in the JDK.
///
/// # Safety
/// If the file has this key, [`save`] in this same build must have made it, and nothing may change it while the
/// VM runs.
pub unsafe fn restore(snapshot: &File, key: Key, with_objects: bool) -> io::Result<()> {
    let header = Header::read(snapshot, key)?;
    // SAFETY: the caller's promise.
    unsafe {
        let contents = Ptr::<Contents>::from_bits(header.map_arenas(snapshot));
        RESTORED.set(contents);
        // A heap that is too small, or at another address, does without.
        if with_objects && header.map_objects(snapshot).is_ok() {
            contents.get().objects.install();
        }
    }
    Ok(())
}

/// Tells the snapshot of this run, if it has one, from every other.
pub fn identity() -> Option<u64> {
    RESTORED.get().map(|contents| contents.get().identity)
}

/// The boot class of that name, if the snapshot has it.
#[inline]
pub(crate) fn class(name: &str) -> Option<Class> {
    RESTORED.get()?.get().classes.get(name)
}

/// The snapshot's classes that this run has made use of.
pub(crate) fn classes_in_use() -> impl Iterator<Item = Class> {
    let classes = RESTORED.get().into_iter().flat_map(|contents| contents.get().classes.iter());
    classes.filter(|class| class.init_state() != crate::meta::InitState::Loaded || class.mirror_root().peek().is_some())
}
