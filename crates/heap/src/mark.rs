//! The first half of a full collection: finds the live objects, and clears the referents that are not among them.

use crate::collection::{CollectionKind, Roots, Tracer};
use crate::live_map::LiveMap;
use crate::object::{ObjRef, Slot, Slots};
use crate::prefetch::prefetch;
use crate::references::{self, Trace};
use crate::shape::Strength;

const PREFETCH_DISTANCE: usize = 16;
const DESCENDANT_DISTANCE: usize = 256;

/// Marks all that `roots` and `cleared` reach, and adds the `Reference`s that it clears to `cleared`.
/// Returns whether it met a soft reference that it could have cleared.
pub(crate) fn mark(live: &mut LiveMap, roots: &mut dyn Roots, clear_soft: bool, cleared: &mut Vec<ObjRef>) -> bool {
    let (objects, arrays, discovered) = Default::default();
    let mut marker = Marker { live, tracer: roots.tracer(), clear_soft, kept_soft: false, objects, arrays, discovered };
    for part in roots.strong_parts(CollectionKind::Full) {
        // SAFETY: a root is a reference or null.
        part(&mut |root| marker.reach(unsafe { ObjRef::from_bits(*root) }));
    }
    roots.visit_implied(&mut |object| marker.reach(Some(object)));
    for &reference in &*cleared {
        marker.reach(Some(reference));
        marker.reach(reference.referent_slot().and_then(Slot::get));
    }
    marker.drain();
    let holds = |reference: ObjRef, strength| match strength {
        Strength::Soft => reference.referent_slot().and_then(Slot::get).is_some_and(|it| roots.is_worth_keeping(it)),
        Strength::Final => roots.was_reported(reference),
        Strength::Weak | Strength::Phantom => false,
    };
    references::settle(&mut marker, holds, cleared);
    marker.kept_soft
}

struct Marker<'a, 'map> {
    live: &'a mut LiveMap<'map>,
    tracer: Tracer,
    clear_soft: bool,
    kept_soft: bool,
    /// The objects that have their first word marked and are still to be scanned.
    objects: Vec<ObjRef>,
    arrays: Vec<Slots>,
    /// The `Reference`s whose referents have not been traced.
    discovered: Vec<ObjRef>,
}

impl Trace for Marker<'_, '_> {
    fn take_discovered(&mut self) -> Vec<ObjRef> {
        std::mem::take(&mut self.discovered)
    }

    fn revive(&mut self, referents: Vec<Slot>) {
        referents.into_iter().for_each(|referent| self.reach(referent.get()));
        self.drain();
    }

    fn retain(&mut self, referent: Slot) -> bool {
        referent.get().is_some_and(|object| self.live.is_marked(object.address()))
    }
}

impl Marker<'_, '_> {
    #[inline(always)]
    fn reach(&mut self, reference: Option<ObjRef>) {
        if let Some(object) = reference
            && self.live.mark(object)
        {
            self.objects.push(object);
        }
    }

    fn drain(&mut self) {
        // Objects wait in a short queue between the stack and their scan, while their headers are fetched.
        let mut queue = [None; PREFETCH_DISTANCE];
        let (mut entered, mut left) = (0, 0);
        loop {
            while entered - left < PREFETCH_DISTANCE
                && let Some(object) = self.objects.pop()
            {
                prefetch(object.address());
                queue[entered % PREFETCH_DISTANCE] = Some(object);
                entered += 1;
            }
            if let Some(object) = queue[left % PREFETCH_DISTANCE].take() {
                left += 1;
                self.scan(object);
            } else if let Some(elements) = self.arrays.pop() {
                self.scan_elements(elements);
            } else {
                break;
            }
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: ObjRef) {
        // Copying has put an object's descendants after it, and the queue hides that pattern from the processor.
        prefetch(object.address() + DESCENDANT_DISTANCE);
        let shape = object.shape();
        self.live.mark_extent(object, object.size());
        if shape.is_watched() {
            (self.tracer)(object, &mut |implied| self.reach(Some(implied)));
        }
        if shape.is_reference_array() {
            return self.scan_elements(object.element_slots());
        }
        shape.for_each_strong_field(|offset| self.reach(object.slot(offset).get()));
        if let Some((strength, offset)) = shape.referent()
            && let Some(referent) = object.slot(offset).get()
        {
            if strength == Strength::Soft && !self.clear_soft {
                self.kept_soft = true;
                self.reach(Some(referent));
            } else {
                self.discovered.push(object);
            }
        }
    }

    #[inline(always)]
    fn scan_elements(&mut self, elements: Slots) {
        elements.first_slice(&mut self.arrays).iter().rev().for_each(|slot| self.reach(slot.get()));
    }
}
