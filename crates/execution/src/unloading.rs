//! Unloads classes: tells a full collection what keeps each [owner](meta::owner) alive, frees those that it has not
//! reached, and asks for one when the metadata that could be freed has grown.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use heap::{ObjRef, Request};
use meta::known::CLASS_LOADER;
use meta::owner::{self, collection};
use meta::{Class, Result, arena, census};

use crate::objects::loaders::known_loader;
use crate::prelude::*;
use crate::threads::{MovableWorld, StoppedWorld};
use crate::{Env, faults, gc, vm};

/// Between two full collections, owners may take this much more, or double, whichever is more.
const LEAST_GROWTH: usize = 32 << 20;
/// A full collection takes time in proportion to the heap, so they may also take this part of its size.
const HEAP_SHARE: usize = 4;

/// What the owners had after the last full collection.
static SURVIVING_BYTES: AtomicUsize = AtomicUsize::new(0);

/// What a full collection calls for each object whose shape is watched.
pub(crate) fn tracer() -> fn(ObjRef, &mut dyn FnMut(ObjRef)) {
    if collection::any_owner_can_die() { trace } else { |_, _| () }
}

fn trace(object: ObjRef, reach: &mut dyn FnMut(ObjRef)) {
    let class = Class::of(object);
    class.owner().mark(reach);
    if let Some(mirrored) = Class::mirrored_by(object) {
        mirrored.owner().mark(reach);
    } else if class.is_subtype_of(CLASS_LOADER.get()) {
        known_loader(object).inspect(|loader| loader.owner().mark(reach));
    }
}

/// Marks the owners that are held, and those whose code is running.
pub(crate) fn mark_in_use(world: &StoppedWorld, reach: &mut dyn FnMut(ObjRef)) {
    if collection::any_owner_can_die() {
        collection::mark_held(reach);
        world.threads().flat_map(|thread| thread.frames.methods()).for_each(|method| method.owner().mark(reach));
        vm().compiler().iter().flat_map(|compiler| compiler.running_code(world)).for_each(|owner| owner.mark(reach));
    }
}

/// Follows each collection.
pub(crate) fn free_dead(world: &MovableWorld, was_full: bool) {
    let has_dead_classes = collection::any_class_is_dead();
    if collection::take_has_lost_code() || has_dead_classes {
        vm().compiler().inspect(|compiler| compiler.forget_dead(world));
    }
    if has_dead_classes {
        vm().interpreter.forget_dead();
        vm().dependents().inspect(|dependents| dependents.forget_dead());
        vm().config.verbose_class.then(log_dead);
    }
    // SAFETY: no object or frame leads to what is dead, both tiers have forgotten it, and every other table is swept.
    unsafe { collection::free_dead() };
    // SAFETY: the collection is over, and the world is still stopped.
    unsafe { collection::free_dropped_code() };
    if was_full {
        SURVIVING_BYTES.store(owner::mortal_bytes(), Relaxed);
    }
}

fn log_dead() {
    for class in census::defined_since(0).into_iter().filter(|class| class.owner().is_dead()) {
        crate::log!("[{:.3}s][info][class,unload] unloading class {class}", vm().started.elapsed().as_secs_f64());
    }
}

fn collect_if(env: &mut Env, clear_soft_references: bool, is_needed: impl Fn() -> bool) {
    // Another thread may have collected while this one waited to stop the world.
    if let Some(world) = is_needed().then(|| MovableWorld::stop(env)).flatten().filter(|_| is_needed()) {
        gc::collect_in(&world, env, Request { clear_soft_references, ..Request::FULL }, "Metadata GC Threshold");
    }
}

/// What `System.gc` does. A program expects that to unload what it has dropped, so no compilation may be holding it.
pub fn collect_on_request(env: &mut Env) {
    match vm().compiler().filter(|_| census::mortal_file_bytes() > 0) {
        Some(compiler) => compiler.between_compilations(env, gc::collect_fully),
        None => gc::collect_fully(env),
    }
}

/// Comes before an owner is made, or grows by a class.
pub fn collect_if_due(env: &mut Env) {
    collect_if(env, false, || {
        let surviving = SURVIVING_BYTES.load(Relaxed);
        let growth = LEAST_GROWTH.max(surviving).max(vm().gc_history.used_after() / HEAP_SHARE);
        owner::mortal_bytes() > surviving + growth
    });
}

/// Unloads what it takes for a class to fit, if there is a thread to do that.
pub fn make_room_for_class(mut env: Option<&mut Env>, file_size: usize, can_die: bool) -> Result<()> {
    let is_full = || !arena::has_room_for_class(file_size, can_die) || can_die && is_past_limit(file_size);
    if let Some(env) = env.as_deref_mut().filter(|_| owner::mortal_bytes() > 0) {
        can_die.then(|| collect_if_due(env));
        collect_if(env, false, is_full);
        collect_if(env, true, is_full);
    }
    if is_full() { Err(faults::vm_out_of_memory(env, "Metaspace")) } else { Ok(()) }
}

/// HotSpot keeps more of a class than this counts, so a program that stays within the limit there does so here.
fn is_past_limit(file_size: usize) -> bool {
    vm().config.max_metaspace.is_some_and(|limit| census::mortal_file_bytes() + file_size > limit)
}
