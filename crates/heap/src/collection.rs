//! What the runtime and the collector tell each other about a collection.

use std::time::Duration;

use crate::mutator::Mutator;
use crate::object::ObjRef;

/// How much of the heap a collection covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionKind {
    /// Young objects only. Old ones neither move nor die.
    Minor,
    /// Every object. All that survive are old afterwards.
    Full,
}

/// The least that a collection must do. The heap does more when that leaves too little room.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub kind: CollectionKind,
    /// The size of the allocation that failed, or zero.
    pub bytes: usize,
    /// Treat soft references as weak, which takes a full collection.
    pub clear_soft_references: bool,
}

impl Request {
    /// A minor collection for its own sake.
    pub const MINOR: Request = Request::for_allocation(0);
    /// A full collection for its own sake, as for `System.gc`.
    pub const FULL: Request = Request { kind: CollectionKind::Full, ..Request::MINOR };

    /// Whatever it takes to make room for `bytes`, up to clearing soft references.
    pub const fn for_allocation(bytes: usize) -> Request {
        Request { kind: CollectionKind::Minor, bytes, clear_soft_references: false }
    }
}

/// The outcome of a collection.
#[derive(Debug)]
pub struct Report {
    pub kind: CollectionKind,
    /// Whether the allocation will now succeed if it is the next one made. If not, memory has run out.
    pub satisfied: bool,
    /// The `Reference` objects whose referents were cleared, at their new addresses, for the runtime to enqueue.
    pub cleared_references: Vec<ObjRef>,
    pub used_before: usize,
    pub used_after: usize,
    /// [`Totals::committed`] after the collection.
    pub capacity: usize,
    pub elapsed: Duration,
}

/// The size of a heap in bytes, and its collections so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// Taken by objects, live or not, and by allocation buffers.
    pub used: usize,
    /// What the heap may grow to before it next resizes itself: `Runtime.totalMemory`.
    pub committed: usize,
    pub max: usize,
    pub minor_collections: u64,
    pub minor_time: Duration,
    pub full_collections: u64,
    pub full_time: Duration,
}

/// Everything outside the heap that refers into it. The methods run inside a collection, and must not call the heap.
pub trait Roots {
    /// Visits every mutator that has not been retired.
    fn visit_mutators(&mut self, visit: &mut dyn FnMut(&Mutator));

    /// Visits every strong root exactly once. A root is the bits of a reference or zero, and `visit` may change it.
    /// A minor collection calls this once, and a full one twice.
    fn visit_strong(&mut self, kind: CollectionKind, visit: &mut dyn FnMut(&mut u32));

    /// Replaces every weak root by what `relocate` makes of it: `None` if the object has died. The objects themselves
    /// must not be read, by either reference, until the collection is over. A minor one may skip roots that are old.
    fn update_weak(&mut self, kind: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>);

    /// Whether soft references keep this object even when memory has run out.
    fn is_worth_keeping(&self, _object: ObjRef) -> bool {
        false
    }
}
