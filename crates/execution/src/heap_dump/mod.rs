//! What the heap holds: as a file in HotSpot's HPROF format, and as a count for each class.
//!
//! Both start from a [`Survey`] of all that a stopped world can reach. It asks nothing of the collector.

mod hprof;
mod records;
mod survey;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use heap::Request;
use meta::Class;
use rustc_hash::FxHashMap;
use survey::{Referents, Survey};

use crate::threads::{MovableWorld, StoppedWorld};
use crate::{Env, gc};

/// Writes a new file, and returns its size. With `collects_first`, weak references are cleared before.
pub fn write(env: &mut Env, path: &Path, collects_first: bool) -> io::Result<u64> {
    match collects_first.then(|| MovableWorld::stop(env)).flatten() {
        Some(world) => {
            gc::collect_in(&world, env, Request::FULL, "Heap Dump Initiated GC");
            write_stopped(&world, path)
        }
        None => write_stopped(&StoppedWorld::stop(env), path),
    }
}

pub(crate) fn write_stopped(world: &StoppedWorld, path: &Path) -> io::Result<u64> {
    // A heap holds passwords and keys, so only its user may read the file. Nor is a link followed to make one.
    let mut file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    let written = hprof::write(&Survey::of(world, Referents::All), &file).and_then(|()| file.stream_position());
    // No viewer opens half a dump, and it may have filled the disk.
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// The objects of one class.
#[derive(Clone, Default)]
pub struct Tally {
    pub class: String,
    pub objects: u64,
    pub bytes: u64,
}

/// The objects that a full collection would keep, in no order.
pub fn histogram(env: &mut Env) -> Vec<Tally> {
    let (world, mut tallies) = (StoppedWorld::stop(env), FxHashMap::<Class, Tally>::default());
    for object in Survey::of(&world, Referents::Kept).objects() {
        let tally = tallies.entry(Class::of(object)).or_default();
        (tally.objects, tally.bytes) = (tally.objects + 1, tally.bytes + object.size() as u64);
    }
    let name = |class: Class| {
        let dimensions = std::iter::successors(class.component(), |class| class.component()).count();
        format!("{}{}", class.element(), "[]".repeat(dimensions))
    };
    tallies.into_iter().map(|(class, tally)| Tally { class: name(class), ..tally }).collect()
}
