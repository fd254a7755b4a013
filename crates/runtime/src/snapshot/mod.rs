//! The start-up snapshot: the shareable arenas of one process, and some of its objects, mapped into another.
//!
//! Nothing that belongs to a run is in those arenas, so every class starts uninitialised and every run boots the
//! class library itself. The only objects are string constants and the graphs that the JDK offers for archiving.

mod file;
pub mod objects;

use std::fs::File;
use std::io;

pub use file::{Header, Key};
use meta::dictionary::{self, Dictionary};

use crate::arena::{Extent, Link, METADATA, Ptr};
use crate::{Class, Env, Id, Loader, Result, loading};

/// The way into everything else that a snapshot holds.
struct Contents {
    /// Two snapshots of one JDK by one build may still differ in their addresses.
    identity: u64,
    /// What every run touches.
    booted: Extent,
    classes: Ptr<Dictionary>,
    objects: objects::Archive,
}

static RESTORED: Link<Ptr<Contents>> = Link::empty();

/// The bytes of a snapshot of this process, which must not run any more Java code afterwards.
pub fn save(env: &mut Env, key: Key, booted: Extent) -> Result<Vec<u8>> {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let identity = key as u64 ^ now.as_nanos() as u64 ^ u64::from(std::process::id()) << 40;
    let classes = METADATA.add(Dictionary::of(java_base()));
    let (objects, image) = objects::export(env)?;
    Ok(file::write(key, METADATA.add(Contents { identity, booted, classes, objects }).bits(), &image))
}

/// Other modules are left out because a run may lack them, and so are classes that Java code has defined.
fn java_base() -> Vec<(&'static str, Class)> {
    let is_in_image =
        |name: &str| matches!(loading::image().find_resource(&format!("/java.base/{name}.class")), Ok(Some(_)));
    let mut classes = Loader::BOOT.entries();
    classes.retain(|&(name, class)| class.is_primitive() || is_in_image(name));
    classes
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
        dictionary::restore(contents.get().classes);
        // A heap that is too small, or at another address, does without.
        if with_objects && header.map_objects(snapshot).is_ok() {
            contents.get().objects.install();
        }
    }
    Ok(())
}

/// Takes the page faults that boot is about to, for a thread that has nothing else to do.
pub fn populate() {
    RESTORED.get().inspect(|contents| contents.get().booted.populate());
}

/// Tells the snapshot of this run, if it has one, from every other.
pub fn identity() -> Option<u64> {
    RESTORED.get().map(|contents| contents.get().identity)
}
