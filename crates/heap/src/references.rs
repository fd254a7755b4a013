//! Decides the fate of referents once all that is strongly reachable has been traced.
//!
//! The order is that of `java.lang.ref`: soft and weak references are cleared, then the objects that await
//! finalization are revived, and only what is dead even then clears a phantom reference.

use crate::object::{ObjRef, Slot};
use crate::shape::Strength;

/// A minor or full trace that has come to rest.
pub(crate) trait Trace {
    /// The `Reference`s that have been reached since the last call, without their referents.
    fn take_discovered(&mut self) -> Vec<ObjRef>;

    /// Traces on from these referents.
    fn revive(&mut self, referents: Vec<Slot>);

    /// Whether the object in `referent` has been reached. If it has moved, the slot follows it.
    fn retain(&mut self, referent: Slot) -> bool;
}

/// Adds the `Reference`s that the runtime must enqueue to `cleared`. `holds` names those that count as strong.
pub(crate) fn settle(trace: &mut impl Trace, holds: impl Fn(ObjRef, Strength) -> bool, cleared: &mut Vec<ObjRef>) {
    let (mut undecided, mut phantoms) = (Vec::new(), Vec::new());
    loop {
        let mut revived = Vec::new();
        for reference in trace.take_discovered() {
            match referent_of(reference) {
                (Strength::Phantom, _) => phantoms.push(reference),
                (strength, referent) if holds(reference, strength) => revived.push(referent),
                _ => undecided.push(reference),
            }
        }
        if revived.is_empty() {
            for reference in undecided.drain(..) {
                revived.extend(release(trace, reference, cleared));
            }
        }
        if revived.is_empty() {
            break;
        }
        trace.revive(revived);
    }
    for reference in phantoms {
        release(trace, reference, cleared);
    }
}

/// Lets go of a dead referent. One that must be finalized first is returned instead.
fn release(trace: &mut impl Trace, reference: ObjRef, cleared: &mut Vec<ObjRef>) -> Option<Slot> {
    let (strength, referent) = referent_of(reference);
    if trace.retain(referent) {
        return None;
    }
    cleared.push(reference);
    if strength != Strength::Final {
        referent.set(None);
    }
    (strength == Strength::Final).then_some(referent)
}

fn referent_of(reference: ObjRef) -> (Strength, Slot) {
    let (strength, offset) = reference.shape().referent().expect("only references are discovered");
    (strength, reference.slot(offset))
}
