//! Object layout, allocation and a precise, moving, generational collector.
//!
//! Threads allocate through their [`Mutator`] and report stores through its barrier. Nothing here collects of its own
//! accord: when [`Heap::allocate_slow`] fails, the runtime stops the world and calls [`Heap::collect`] with its
//! [`Roots`]. `docs/heap.md` describes the spaces and the algorithms.

mod collection;
mod compact;
mod config;
mod heap;
mod image;
pub mod layout;
mod live_map;
mod mark;
mod mutator;
mod object;
mod policy;
mod prefetch;
mod references;
mod remembered;
mod scavenge;
mod shape;
mod spaces;
mod verify;

pub use collection::{CollectionKind, Report, Request, RootPart, Roots, Totals, Tracer};
pub use config::{Config, HeapError};
pub use heap::Heap;
pub use image::Image;
pub use mutator::{Mutator, remember, remember_range};
pub use object::{Field, ObjRef};
pub use shape::{Shape, Strength};
