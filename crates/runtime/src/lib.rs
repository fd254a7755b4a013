//! One name for what both tiers and the native methods share, and the [`snapshot`] that saves it.
//!
//! Read the crates behind it in this order: [`meta`], [`execution`], [`linker`], [`routines`].

pub mod snapshot;

pub use execution::{
    Assertions, Config, Decorator, Env, FromSlot, GcLog, IntoSlot, LogOutput, Obj, OnOutOfMemory, Slot, StartError,
    Thread, Value, Verify, Vm, backtrace, binding, exit, faults, gc, gc_history, heap_dump, log, native, natives,
    objects, threads, tiers, unloading, vm,
};
pub use linker::{archive, linking, loading, prelude, verdicts};
pub use meta::{
    self, Class, Field, Id, KnownClass, KnownField, KnownMethod, Loader, Method, Owner, Reference, Result, Root, Throw,
    arena, before_fatal_error, census, exception, fatal, owner, relocation, throw,
};
pub use routines as intrinsics;
