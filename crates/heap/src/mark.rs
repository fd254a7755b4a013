//! The first half of a full collection: finds the live objects, and clears the referents that are not among them.

use std::cell::Cell;
use std::time::Duration;

use parking_lot::Mutex;

use crate::collection::{CollectionKind, RootPart, Roots};
use crate::live_map::{LiveMap, Pen};
use crate::marker::Marker;
use crate::object::{ObjRef, Slot};
use crate::references::{self, Trace};
use crate::shape::Strength;
use crate::team::Team;

/// Marks all that `roots` and `cleared` reach, and adds the `Reference`s that it clears to `cleared`.
/// Soft references hold if they have been used within `soft_lifetime`. Returns whether any did.
pub(crate) fn mark(
    team: &mut Team,
    live: &LiveMap,
    roots: &mut dyn Roots,
    soft_lifetime: Duration,
    cleared: &mut Vec<ObjRef>,
) -> bool {
    let new_marker = |_| Mutex::new(Marker::new(Pen::new(*live, team.is_parallel()), roots.tracer()));
    let workers: Vec<_> = (0..team.size()).map(new_marker).collect();
    // What an earlier stage of this collection has reported stays as it is.
    let mut others: Vec<_> = cleared.iter().flat_map(|&reference| [Some(reference), referent(reference)]).collect();
    roots.visit_implied(&mut |object| others.push(Some(object)));
    let mut parts = roots.strong_parts(CollectionKind::Full);
    parts.push(Box::new(|visit| others.into_iter().for_each(|object| visit(&mut ObjRef::bits_of(object)))));
    team.trace(&workers, parts, |worker, part: RootPart| {
        // SAFETY: a root is a reference or null.
        part(&mut |root| unsafe { ObjRef::from_bits(*root) }.into_iter().for_each(|object| worker.reach(object)));
    });
    team.end_phase("Mark");

    let kept_soft = Cell::new(false);
    let holds = |reference, strength| match strength {
        Strength::Soft if roots.unused_for(reference) < soft_lifetime => {
            kept_soft.set(true);
            true
        }
        Strength::Final => roots.was_reported(reference),
        Strength::Soft | Strength::Weak | Strength::Phantom => false,
    };
    references::settle(&mut Marking { team, workers: &workers, live }, holds, cleared);
    team.end_phase("References");
    kept_soft.get()
}

fn referent(reference: ObjRef) -> Option<ObjRef> {
    reference.referent_slot().and_then(Slot::get)
}

struct Marking<'a, 'w> {
    team: &'a Team<'a>,
    workers: &'a [Mutex<Marker<'w>>],
    live: &'a LiveMap<'a>,
}

impl Trace for Marking<'_, '_> {
    fn take_discovered(&mut self) -> Vec<ObjRef> {
        let take = |worker: &Mutex<Marker>| std::mem::take(&mut worker.lock().discovered);
        let mut references: Vec<_> = self.workers.iter().flat_map(take).collect();
        references.sort_unstable();
        references.dedup();
        references
    }

    fn revive(&mut self, referents: Vec<Slot>) {
        let objects = referents.into_iter().filter_map(Slot::get);
        self.team.trace_from(self.workers, |worker| objects.for_each(|object| worker.reach(object)));
    }

    fn retain(&mut self, referent: Slot) -> bool {
        referent.get().is_some_and(|object| self.live.is_marked(object.address()))
    }
}
