//! Object layout, allocation and a precise, moving, generational, parallel collector.
//!
//! Threads allocate through their [`Mutator`] and report stores through its barrier. Nothing here collects of its own
//! accord: when [`Heap::allocate_slow`] fails, the runtime stops the world and calls [`Heap::collect`] with its
//! [`Roots`]. `docs/heap.md` describes the spaces and the algorithms.

mod bit_instructions;
mod collection;
mod collector;
mod compact;
mod config;
mod copy_buffer;
mod heap;
mod image;
pub mod layout;
mod live_map;
mod mark;
mod marker;
mod mutator;
mod object;
mod outside;
mod policy;
mod prefetch;
mod references;
mod remembered;
mod scavenge;
mod scavenger;
mod shape;
mod spaces;
mod team;
mod verify;
mod window;
mod work_list;
mod young_policy;

pub use collection::{CollectionKind, Phase, Report, Request, RootPart, Roots, Totals, Tracer};
pub use config::{Config, HeapError, MAX_WORKERS};
pub use heap::Heap;
pub use image::Image;
pub use mutator::{Mutator, remember, remember_range};
pub use object::{Field, ObjRef};
pub use shape::{Shape, Strength};
