//! The second half of a full collection: slides the marked objects of every space to the start of the old one,
//! updating their references on the way.

use std::ops::Range;

use crate::collection::{CollectionKind, Roots};
use crate::layout::compress;
use crate::live_map::LiveMap;
use crate::object::ObjRef;
use crate::prefetch::prefetch;
use crate::spaces::Spaces;

/// A long run of live objects is moved in pieces of about this size, while each is still in the cache.
const PIECE_SIZE: usize = 16 << 10;
/// How many bytes ahead to fetch. The processor does not foresee a walk that skips dead objects.
const PREFETCH_DISTANCE: usize = 2 << 10;

/// Compacts the heap, and updates `roots` and `cleared`.
pub(crate) fn compact(
    live: &mut LiveMap,
    spaces: &mut Spaces,
    roots: &mut dyn Roots,
    cleared: &mut [ObjRef],
    poison: bool,
) {
    let top = live.assign_destinations(&spaces.occupied());
    let compactor = Compactor { live, settled_below: compress(live.find(spaces.old.range(), false)) };
    for part in roots.strong_parts(CollectionKind::Full) {
        part(&mut |root| {
            // SAFETY: a root is a reference or null.
            *root = ObjRef::bits_of(unsafe { ObjRef::from_bits(*root) }.map(|object| compactor.relocate(object)));
        });
    }
    roots.update_weak(CollectionKind::Full, &mut |object| {
        compactor.live.is_marked(object.address()).then(|| compactor.relocate(object))
    });
    cleared.iter_mut().for_each(|reference| *reference = compactor.relocate(*reference));

    let end = spaces.occupied().into_iter().fold(spaces.old.start, |to, space| compactor.slide(space, to));
    assert_eq!(end, top, "the objects that moved are not those that were marked");
    spaces.old.compacted(top, poison);
    spaces.survivors.evacuated(poison);
    spaces.eden.evacuated(poison);
}

struct Compactor<'a, 'map> {
    live: &'a LiveMap<'map>,
    /// References below this stay as they are: null, and the objects before the first dead one.
    settled_below: u32,
}

impl Compactor<'_, '_> {
    fn relocate(&self, object: ObjRef) -> ObjRef {
        if object.bits() < self.settled_below { object } else { self.live.destination(object) }
    }

    /// Moves the live objects of `space` to `to`, and returns where they end.
    fn slide(&self, space: Range<usize>, mut to: usize) -> usize {
        let mut from = space.start;
        while from < space.end {
            from = self.live.find(from..space.end, true);
            let run_end = self.live.find(from..space.end, false);
            while from < run_end {
                let bytes = self.update_objects(from..run_end.min(from + PIECE_SIZE)) - from;
                if to != from {
                    // SAFETY: objects move down in order, so all that they overwrite has died or moved.
                    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, bytes) };
                }
                from += bytes;
                to += bytes;
            }
        }
        to
    }

    /// Updates the references of the adjacent live objects that start within `starts`, and returns where they end.
    #[inline]
    fn update_objects(&self, starts: Range<usize>) -> usize {
        let mut address = starts.start;
        while address < starts.end {
            // SAFETY: a run of marked words is a sequence of whole objects.
            let object = unsafe { ObjRef::at(address) };
            prefetch(address + PREFETCH_DISTANCE);
            address += object.size();
            object.for_each_slot(|slot| {
                // Not writing what stays the same also keeps the pages of an image shared.
                if slot.bits() >= self.settled_below {
                    slot.set(slot.get().map(|target| self.live.destination(target)));
                }
            });
        }
        address
    }
}
