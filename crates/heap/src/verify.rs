//! A check of the whole heap just after a collection, for finding missed barriers and bad roots.

use crate::collection::{CollectionKind, Roots};
use crate::layout::expand;
use crate::live_map::{LiveMap, Pen};
use crate::remembered::RememberedSet;
use crate::spaces::Spaces;

/// Panics unless every reference leads to the start of an object, and each from old to young is remembered.
pub(crate) fn verify(spaces: &Spaces, starts: &LiveMap, remembered: RememberedSet, roots: &mut dyn Roots) {
    let objects = || spaces.old.objects().chain(spaces.survivors.objects());
    let pen = Pen::new(*starts, false);
    for object in objects() {
        let class_id = object.class_id();
        assert!(class_id.is_multiple_of(8), "{object:?} has the class id {class_id:#x}");
        pen.claim(object);
    }
    let is_valid = |bits| bits == 0 || (spaces.addresses().contains(&expand(bits)) && starts.is_marked(expand(bits)));
    let young_boundary = spaces.young_boundary();
    for object in objects() {
        object.for_each_slot(|slot| {
            let fault = if !is_valid(slot.bits()) {
                "is not an object"
            } else if object.bits() < young_boundary && slot.bits() >= young_boundary && !remembered.contains(slot) {
                "is not remembered"
            } else {
                return;
            };
            let offset = slot.address() - object.address();
            panic!(
                "{object:?} of class {:#x} holds {:?} at offset {offset}, which {fault}",
                object.class_id(),
                slot.get()
            );
        });
    }
    for part in roots.strong_parts(CollectionKind::Full) {
        part(&mut |root| {
            assert!(is_valid(*root), "a root holds @{:#x}, which is not an object", expand(*root));
        });
    }
    starts.release();
}
