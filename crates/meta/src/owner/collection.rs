//! The owners' part in a collection. The world must be stopped for all of it.
//!
//! To a minor collection their roots are ordinary ones. A full one [marks](Owner::mark) an owner when it meets its
//! anchor, an instance of one of its classes or a frame of its code, and only then follows its roots.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use heap::ObjRef;

use super::{OWNERS, Owner, Property, State};
use crate::arena::ROOTS;

pub fn any_owner_can_die() -> bool {
    !OWNERS.states.is_empty()
}

fn owners() -> impl Iterator<Item = (Owner, &'static State)> {
    OWNERS.states.iter().map(|(index, state)| (Owner(index as u32 + 1), state))
}

impl Property {
    /// Those that are not null.
    fn roots(&self) -> impl Iterator<Item = (&AtomicU32, ObjRef)> {
        let chunks = self.chunks.iter().filter(|(arena, _)| arena.start() == ROOTS.start());
        chunks.flat_map(|(_, chunk)| chunk.clone().step_by(size_of::<u32>())).filter_map(|address| {
            // SAFETY: the arena holds nothing but roots, which the collector keeps up to date.
            let root = unsafe { &*(address as usize as *const AtomicU32) };
            // SAFETY: as above.
            Some((root, unsafe { ObjRef::from_bits(root.load(Relaxed)) }?))
        })
    }
}

impl Owner {
    /// Notes that the owner is alive, and the first time passes on what it keeps alive. Any marking thread may call it.
    #[inline]
    pub fn mark(self, reach: &mut dyn FnMut(ObjRef)) {
        if let Some(state) = self.state()
            && !state.is_marked.load(Relaxed)
            && !state.is_marked.swap(true, Relaxed)
            && let Some(property) = &*state.property.lock()
        {
            property.roots().for_each(|(_, object)| reach(object));
            // SAFETY: nothing moves while the collector marks.
            property.kept.iter().filter_map(|other| unsafe { other.anchor()?.peek() }).for_each(reach);
        }
    }
}

/// Marks the owners that are alive whatever the heap holds.
pub fn mark_held(reach: &mut dyn FnMut(ObjRef)) {
    OWNERS.kept_for_good.lock().iter().for_each(|owner| owner.mark(reach));
    owners().filter(|(_, state)| state.is_held()).for_each(|(owner, _)| owner.mark(reach));
}

/// Ends a full marking: the owners of classes that it has not reached die, and the roots of the others are updated.
pub fn update_roots(relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
    let is_marked = |owner: &Owner| owner.state().is_some_and(|state| state.is_marked.load(Relaxed));
    for (owner, state) in owners().filter(|(_, state)| !state.is_dead.load(Relaxed)) {
        let Some(property) = &mut *state.property.lock() else { continue };
        let mut is_alive = if property.is_code { property.kept.iter().all(is_marked) } else { is_marked(&owner) };
        for (root, object) in property.roots() {
            let moved = relocate(object);
            is_alive &= moved.is_some();
            root.store(ObjRef::bits_of(moved), Relaxed);
        }
        if !is_alive {
            property.roots().for_each(|(root, _)| root.store(0, Relaxed));
            property.kept.clear();
            state.is_dead.store(true, Relaxed);
            if property.is_code { OWNERS.has_lost_code.store(true, Relaxed) } else { OWNERS.dead.lock().push(owner) }
        }
    }
    owners().for_each(|(_, state)| state.is_marked.store(false, Relaxed));
}

/// Whether any [`CodeRoots`](super::CodeRoots) have been lost since the last call.
pub fn take_has_lost_code() -> bool {
    OWNERS.has_lost_code.swap(false, Relaxed)
}

pub fn any_class_is_dead() -> bool {
    !OWNERS.dead.lock().is_empty()
}

/// Sweeps the [`Swept`](super::Swept) tables, and frees what has died.
///
/// # Safety
/// Nothing else may still mention what is dead.
pub unsafe fn free_dead() {
    let dead = std::mem::take(&mut *OWNERS.dead.lock());
    if !dead.is_empty() {
        OWNERS.tables.iter().for_each(|(_, table)| table.sweep());
    }
    // SAFETY: the caller's promise.
    dead.into_iter().for_each(|owner| unsafe { owner.free() });
}

/// Frees the [`CodeRoots`](super::CodeRoots) that have been dropped. The world may be running.
///
/// # Safety
/// No collection may be under way.
pub unsafe fn free_dropped_code() {
    let is_idle = |owner: &mut Owner| owner.state().is_some_and(|state| !state.is_held());
    let dropped: Vec<Owner> = OWNERS.abandoned.lock().extract_if(.., is_idle).collect();
    // SAFETY: only the roots led to what they own.
    dropped.into_iter().for_each(|owner| unsafe { owner.free() });
}
