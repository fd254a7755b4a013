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
    /// The `Reference` objects whose referents were cleared or await finalization, for the runtime to enqueue.
    pub cleared_references: Vec<ObjRef>,
    pub used_before: usize,
    pub used_after: usize,
    /// [`Totals::committed`] after the collection.
    pub capacity: usize,
    pub elapsed: Duration,
    pub phases: Vec<Phase>,
}

/// A step of a collection.
#[derive(Debug)]
pub struct Phase {
    pub name: &'static str,
    pub elapsed: Duration,
    /// The part of that time in which the workers were not asked to help.
    pub serial: Duration,
    /// The processor time of each worker. There are none if the collecting thread was alone.
    pub loads: Vec<Duration>,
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

/// Visits some roots, on any thread. A root is the bits of a reference or zero, and the visitor may change it.
pub type RootPart<'a> = Box<dyn FnOnce(&mut dyn FnMut(&mut u32)) + Send + 'a>;

/// Names the objects that a [watched](crate::Shape::watched) one keeps alive without referring to them.
/// It runs on any thread, and may be shown an object twice.
pub type Tracer = fn(ObjRef, &mut dyn FnMut(ObjRef));

/// Everything outside the heap that refers into it. The methods run inside a collection, and must not call the heap.
pub trait Roots {
    /// Visits every mutator that has not been retired.
    fn visit_mutators(&mut self, visit: &mut dyn FnMut(&Mutator));

    /// Every strong root exactly once, in parts that several threads can visit at the same time.
    /// A minor collection calls this once, and a full one twice.
    fn strong_parts(&mut self, kind: CollectionKind) -> Vec<RootPart<'_>>;

    /// Names further objects that a full collection must keep, as it starts to mark.
    fn visit_implied(&mut self, _reach: &mut dyn FnMut(ObjRef)) {}

    fn tracer(&self) -> Tracer {
        |_, _| {}
    }

    /// Replaces every weak root by what `relocate` makes of it: `None` if the object has died. The objects themselves
    /// must not be read, by either reference, until the collection is over. A minor one may skip roots that are old.
    fn update_weak(&mut self, kind: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>);

    /// Whether an earlier collection has reported this final reference. Its referent is strong from then on.
    fn was_reported(&self, _reference: ObjRef) -> bool {
        false
    }

    /// How long before the last collection this soft reference was last used.
    fn unused_for(&self, _reference: ObjRef) -> Duration {
        Duration::ZERO
    }
}
