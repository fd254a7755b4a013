//! The minor collection: divides the roots and the remembered slots among the workers, which copy what those reach.

use parking_lot::Mutex;

use crate::collection::{CollectionKind, RootPart, Roots};
use crate::layout::{compress, expand};
use crate::object::{ObjRef, Slot};
use crate::references::{self, Trace};
use crate::remembered::{Card, RememberedSet};
use crate::scavenger::{Destinations, Scavenger, forwarded};
use crate::shape::Strength;
use crate::spaces::Spaces;
use crate::team::Team;
use crate::young_policy::Survival;

/// Cards are handed out in this many lots for each worker, unless those would be small.
const LOTS_FOR_WORKER: usize = 8;
const MIN_CARDS_IN_LOT: usize = 64;

/// What a minor collection works on.
pub(crate) struct Scavenge<'a> {
    pub spaces: &'a mut Spaces,
    pub remembered: RememberedSet,
    /// The cards that have remembered slots, before and after.
    pub cards: &'a mut Vec<Card>,
    pub survivor_size: usize,
    pub poison: bool,
}

enum Seed<'c, 'r> {
    Slots(Vec<Slot>),
    Cards(&'c mut [Card]),
    Roots(RootPart<'r>),
}

impl Scavenge<'_> {
    /// Empties eden, and adds the `Reference`s that it clears to `cleared`.
    pub fn run(self, team: &mut Team, roots: &mut dyn Roots, cleared: &mut Vec<ObjRef>) -> Survival {
        let Scavenge { spaces, remembered, .. } = self;
        let to_space = spaces.reserve.start..spaces.reserve.start + self.survivor_size;
        let destinations = Destinations {
            young_boundary: spaces.young_boundary(),
            eden_boundary: compress(spaces.eden.start),
            rooms: Mutex::new([to_space.clone(), spaces.old.top..spaces.young_start()]),
            to_space,
            remembered,
            is_shared: team.is_parallel(),
        };
        let mut cards = std::mem::take(self.cards);
        // Promoted objects will share the last card of the old space, so it is read before any worker adds to it.
        let mut seeds = vec![Seed::Slots(remembered.take(RememberedSet::locate(spaces.old.top).0).collect())];
        cards.retain(|&card| card != RememberedSet::locate(spaces.old.top).0);
        let lots = if team.is_parallel() { team.size() * LOTS_FOR_WORKER } else { 1 };
        let lot_size = cards.len().div_ceil(lots).max(MIN_CARDS_IN_LOT);
        seeds.extend(cards.chunks_mut(lot_size).map(Seed::Cards));
        seeds.extend(roots.strong_parts(CollectionKind::Minor).into_iter().map(Seed::Roots));

        let workers: Vec<_> = (0..team.size()).map(|_| Mutex::new(Scavenger::new(&destinations))).collect();
        team.trace(&workers, seeds, |worker, seed| match seed {
            Seed::Slots(slots) => slots.into_iter().for_each(|slot| worker.add_slot(slot)),
            Seed::Cards(cards) => worker.add_cards(cards),
            Seed::Roots(part) => part(&mut |root| worker.add_root(root)),
        });
        team.end_phase("Copy");

        let holds = |reference, strength| strength == Strength::Final && roots.was_reported(reference);
        references::settle(&mut Copying { team, workers: &workers, destinations: &destinations }, holds, cleared);
        roots.update_weak(CollectionKind::Minor, &mut |object| survivor_of(object, &destinations));

        let from_survivors = workers.into_iter().map(|worker| worker.into_inner().retire(self.cards)).sum();
        let [survivor_top, old_top] = destinations.rooms.into_inner().map(|room| room.start);
        let promoted = old_top - spaces.old.top;
        let copied = (survivor_top - spaces.reserve.start) + promoted;
        let (eden, survivors) = (spaces.eden.used(), spaces.survivors.used());
        spaces.old.set_top(old_top);
        spaces.reserve.set_top(survivor_top);
        spaces.eden.evacuated(self.poison);
        spaces.survivors.evacuated(self.poison);
        std::mem::swap(&mut spaces.survivors, &mut spaces.reserve);
        team.end_phase("References");
        let has_dead_referents = !cleared.is_empty();
        Survival { eden, from_eden: copied - from_survivors, survivors, from_survivors, promoted, has_dead_referents }
    }
}

/// Where an object is once tracing has come to rest, or `None` if it has not been reached.
fn survivor_of(object: ObjRef, destinations: &Destinations) -> Option<ObjRef> {
    let is_condemned =
        object.bits() >= destinations.young_boundary && !destinations.to_space.contains(&expand(object.bits()));
    if is_condemned { forwarded(object) } else { Some(object) }
}

struct Copying<'a, 'w> {
    team: &'a Team<'a>,
    workers: &'a [Mutex<Scavenger<'w>>],
    destinations: &'a Destinations,
}

impl Trace for Copying<'_, '_> {
    fn take_discovered(&mut self) -> Vec<ObjRef> {
        self.workers.iter().flat_map(|worker| std::mem::take(&mut worker.lock().discovered)).collect()
    }

    fn revive(&mut self, referents: Vec<Slot>) {
        self.team.trace_from(self.workers, |worker| referents.into_iter().for_each(|slot| worker.add_slot(slot)));
    }

    fn retain(&mut self, referent: Slot) -> bool {
        let Some(survivor) = referent.get().and_then(|it| survivor_of(it, self.destinations)) else { return false };
        self.workers[0].lock().update(referent, survivor);
        true
    }
}
