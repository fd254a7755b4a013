//! The first half of a full collection: finds the live objects, and clears the referents that are not among them.

use crate::collection::{CollectionKind, Roots};
use crate::live_map::LiveMap;
use crate::object::{ObjRef, Slots};
use crate::prefetch::prefetch;
use crate::shape::Strength;

const PREFETCH_DISTANCE: usize = 16;
const DESCENDANT_DISTANCE: usize = 256;

/// Marks all that `roots` and `cleared` reach, and adds the `Reference`s that it clears to `cleared`.
/// Returns whether it met a soft reference that it could have cleared.
pub(crate) fn mark(live: &mut LiveMap, roots: &mut dyn Roots, clear_soft: bool, cleared: &mut Vec<ObjRef>) -> bool {
    let mut marker =
        Marker { live, clear_soft, kept_soft: false, objects: Vec::new(), arrays: Vec::new(), discovered: Vec::new() };
    // SAFETY: a root is a reference or null.
    roots.visit_strong(CollectionKind::Full, &mut |root| marker.reach(unsafe { ObjRef::from_bits(*root) }));
    cleared.iter().for_each(|&reference| marker.reach(Some(reference)));
    marker.drain();
    let mut next = 0;
    while let Some(&reference) = marker.discovered.get(next).filter(|_| clear_soft) {
        if let Some((Strength::Soft, offset)) = reference.shape().referent() {
            marker.reach(reference.slot(offset).get().filter(|&referent| roots.is_worth_keeping(referent)));
            marker.drain();
        }
        next += 1;
    }
    for reference in marker.discovered {
        let slot = reference.referent_slot().expect("only references are discovered");
        if slot.get().is_some_and(|referent| !marker.live.is_marked(referent.address())) {
            slot.set(None);
            cleared.push(reference);
        }
    }
    marker.kept_soft
}

struct Marker<'a, 'map> {
    live: &'a mut LiveMap<'map>,
    clear_soft: bool,
    kept_soft: bool,
    /// The objects that have their first word marked and are still to be scanned.
    objects: Vec<ObjRef>,
    arrays: Vec<Slots>,
    /// The `Reference`s whose referents have not been traced.
    discovered: Vec<ObjRef>,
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
