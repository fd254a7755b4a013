//! Who owns metadata, and so when it is freed.
//!
//! A loader that the program has made owns its classes, with their static fields, constants, instructions and
//! profiles. A hidden class that is not tied to its loader owns itself. Each such [`Owner`] has an *anchor* in the
//! heap, the `ClassLoader` or the `Class` object, and lives as long as that does. All else is [`Owner::PERMANENT`].
//!
//! A handle such as a [`Class`](crate::Class), and whatever is borrowed from it, is good while its owner lives. A
//! running method, an instance and a `Class` object each keep that alive, and it keeps alive all that its classes
//! resolve to. Rust code that has none of these across a collection must take a [`Hold`], or keep the handle in a
//! [`Swept`] table.
//!
//! - [`collection`]: how a full collection finds the dead owners, and frees them.
//! - [`CodeRoots`]: what a compilation refers to.

mod code;
pub mod collection;
mod swept;

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Root;
use crate::arena::{self, Arena, Link};
pub use code::CodeRoots;
pub use swept::Swept;

/// An owner takes memory in chunks of a quarter of what it has, within these bounds.
const CHUNK_BYTES: (u32, u32) = (64, 64 << 10);
/// About what an owner takes outside the arenas.
const BOOKKEEPING_BYTES: usize = 1 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner(u32);

/// It serves one owner after another.
#[derive(Default)]
struct State {
    /// Whether the present full collection has found it alive.
    is_marked: AtomicBool,
    is_dead: AtomicBool,
    holds: AtomicU32,
    anchor: Link<Root>,
    /// `None` while the state is free.
    property: Mutex<Option<Box<Property>>>,
}

#[derive(Default)]
struct Property {
    is_code: bool,
    shares: [Share; arena::SPACE_COUNT],
    chunks: Vec<(Arena, Range<u32>)>,
    /// The others that live as long as this one.
    kept: FxHashSet<Owner>,
    values: Vec<Box<dyn Send + Sync>>,
}

/// What an owner has of one arena.
#[derive(Default)]
struct Share {
    bytes: u32,
    /// The rest of the chunk that is being filled.
    room: Range<u32>,
}

struct Owners {
    states: boxcar::Vec<State>,
    /// The owners whose states are free.
    free: Mutex<Vec<Owner>>,
    /// The owners of classes that have died and have yet to be freed.
    dead: Mutex<Vec<Owner>>,
    /// The owners of [`CodeRoots`] that have been dropped, which any thread may do, even during a collection.
    abandoned: Mutex<Vec<Owner>>,
    has_lost_code: AtomicBool,
    /// Those that the permanent owner keeps.
    kept_for_good: Mutex<FxHashSet<Owner>>,
    keeps_all: AtomicBool,
    bytes: AtomicUsize,
    /// The [`Swept`] tables that have ever been locked.
    tables: boxcar::Vec<&'static dyn swept::Table>,
}

static OWNERS: Owners = Owners {
    states: boxcar::Vec::new(),
    free: Mutex::new(Vec::new()),
    dead: Mutex::new(Vec::new()),
    abandoned: Mutex::new(Vec::new()),
    has_lost_code: AtomicBool::new(false),
    kept_for_good: Mutex::new(FxHashSet::with_hasher(FxBuildHasher)),
    keeps_all: AtomicBool::new(false),
    bytes: AtomicUsize::new(0),
    tables: boxcar::Vec::new(),
};

/// From now on no owner dies, so any handle stays good.
pub fn keep_all_for_good() {
    OWNERS.keeps_all.store(true, Relaxed);
}

pub(crate) fn are_all_kept() -> bool {
    OWNERS.keeps_all.load(Relaxed)
}

/// The memory of all the owners that can die.
pub fn mortal_bytes() -> usize {
    if are_all_kept() { 0 } else { OWNERS.bytes.load(Relaxed) }
}

impl Owner {
    pub const PERMANENT: Owner = Owner(0);

    /// A new owner of classes. It needs an anchor by the time that the hold ends.
    pub fn add() -> Hold {
        Owner::with(Property::default())
    }

    fn with(property: Property) -> Hold {
        let owner = OWNERS.free.lock().pop().unwrap_or_else(|| Owner(OWNERS.states.push(State::default()) as u32 + 1));
        let hold = owner.hold();
        OWNERS.bytes.fetch_add(BOOKKEEPING_BYTES, Relaxed);
        *OWNERS.states[owner.0 as usize - 1].property.lock() = Some(Box::new(property));
        hold
    }

    #[inline]
    pub fn is_permanent(self) -> bool {
        self == Owner::PERMANENT
    }

    #[inline]
    fn state(self) -> Option<&'static State> {
        self.0.checked_sub(1).map(|index| &OWNERS.states[index as usize])
    }

    /// `None` for the permanent owner.
    fn with_property<T>(self, work: impl FnOnce(&mut Property) -> T) -> Option<T> {
        Some(work(self.state()?.property.lock().as_mut().expect("the owner has not been freed")))
    }

    /// True from the collection that finds it unreachable until it is freed, which is when [`Swept`] tables ask.
    #[inline]
    pub fn is_dead(self) -> bool {
        self.state().is_some_and(|state| state.is_dead.load(Relaxed))
    }

    /// The root must be its own.
    pub fn set_anchor(self, root: Root) {
        self.state().inspect(|state| state.anchor.set(root));
    }

    /// Holds the object that keeps it alive.
    pub fn anchor(self) -> Option<Root> {
        self.state()?.anchor.get()
    }

    /// Makes `other` live as long as this owner.
    pub fn keep(self, other: Owner) {
        if other != self && !other.is_permanent() {
            self.with_property(|property| property.kept.insert(other))
                .unwrap_or_else(|| OWNERS.kept_for_good.lock().insert(other));
        }
    }

    /// No collection may be under way, unless the owner is held already.
    pub fn hold(self) -> Hold {
        self.state().inspect(|state| _ = state.holds.fetch_add(1, AcqRel));
        Hold(self)
    }

    /// Keeps a value until the owner is freed.
    pub fn adopt<T: Send + Sync + 'static>(self, value: T) -> &'static T {
        if self.is_permanent() {
            return Box::leak(Box::new(value));
        }
        // Unlike a box, this may be moved while its contents are borrowed.
        let value = std::sync::Arc::new(value);
        let address = std::sync::Arc::as_ptr(&value);
        self.with_property(|property| property.values.push(Box::new(value)));
        // SAFETY: the value lasts as long as the owner, like all that is borrowed from metadata.
        unsafe { &*address }
    }

    /// Zeroed memory. `bytes` is a multiple of the arena's alignment.
    pub(crate) fn allocate(self, arena: Arena, bytes: u32) -> Option<u32> {
        self.with_property(|Property { shares, chunks, .. }| {
            let share = &mut shares[arena.space_number()];
            if share.room.len() < bytes as usize {
                let size = arena.aligned((share.bytes / 4).clamp(CHUNK_BYTES.0, CHUNK_BYTES.1) as usize)?.max(bytes);
                let chunk = arena.lend(size)?;
                chunks.push((arena, chunk.clone()));
                share.bytes += size;
                OWNERS.bytes.fetch_add(size as usize, Relaxed);
                if size == bytes {
                    return Some(chunk.start);
                }
                share.room = chunk;
            }
            share.room.start += bytes;
            Some(share.room.start - bytes)
        })?
    }

    /// # Safety
    /// Nothing may use the owner, or anything of its own, again.
    unsafe fn free(self) {
        let state = self.state().expect("the permanent owner never dies");
        let property = state.property.lock().take().expect("an owner is freed once");
        drop(property.values);
        for (arena, chunk) in property.chunks {
            OWNERS.bytes.fetch_sub(chunk.len(), Relaxed);
            // SAFETY: the caller's promise.
            unsafe { arena.take_back(chunk) };
        }
        OWNERS.bytes.fetch_sub(BOOKKEEPING_BYTES, Relaxed);
        state.anchor.clear();
        state.is_dead.store(false, Relaxed);
        OWNERS.free.lock().push(self);
    }
}

impl State {
    fn is_held(&self) -> bool {
        self.holds.load(Acquire) > 0 || are_all_kept()
    }
}

/// Keeps an owner alive.
#[derive(Debug)]
pub struct Hold(Owner);

impl Hold {
    pub fn owner(&self) -> Owner {
        self.0
    }

    /// One for each of the owners that can die.
    pub fn each(owners: impl IntoIterator<Item = Owner>) -> Vec<Hold> {
        let mut owners: Vec<Owner> = owners.into_iter().filter(|owner| !owner.is_permanent()).collect();
        owners.sort_unstable_by_key(|owner| owner.0);
        owners.dedup();
        owners.into_iter().map(Owner::hold).collect()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.state().inspect(|state| _ = state.holds.fetch_sub(1, Release));
    }
}
