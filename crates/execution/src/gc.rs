//! Runs collections: stops the world, shows the collector every root, and queues the references that it cleared.

use std::sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use heap::{CollectionKind, Mutator, ObjRef, Request, RootPart};
use meta::known::REFERENCE;
use meta::{KnownClass, KnownField, Reference, Root, arena};
use parking_lot::{Condvar, Mutex};

use crate::objects::{Strength, strings};
use crate::prelude::*;
use crate::threads::sampling::Collecting;
use crate::threads::{MovableWorld, StoppedWorld, Thread, identity, monitors};
use crate::{Env, Obj, unloading, vm};

/// A worker of the collector takes this many entries of a table of roots at a time, or this many threads.
const ROOTS_IN_PART: usize = 8 << 10;
const THREADS_IN_PART: usize = 8;

/// It is null until a reference has been reported or enqueued.
static NEXT: KnownField<Reference> = REFERENCE.field("next");
/// The class library copies the clock, in milliseconds, to the timestamp of each soft reference that is made or read.
static SOFT_REFERENCE: KnownClass = KnownClass::new("java/lang/ref/SoftReference");
static CLOCK: KnownField<i64> = SOFT_REFERENCE.field("clock");
static TIMESTAMP: KnownField<i64> = SOFT_REFERENCE.field("timestamp");

struct Roots<'a>(&'a StoppedWorld);

/// Stopped threads whose roots one worker visits.
struct Stacks<'a>(Vec<&'a Thread>);

// SAFETY: the threads are stopped, and each is in one part only.
unsafe impl Send for Stacks<'_> {}

impl Stacks<'_> {
    fn visit(self, kind: CollectionKind, visit: &mut dyn FnMut(&mut u32)) {
        // SAFETY: the world is stopped.
        self.0.iter().for_each(|thread| unsafe { thread.visit_roots(kind, visit) });
    }
}

impl heap::Roots for Roots<'_> {
    fn visit_mutators(&mut self, visit: &mut dyn FnMut(&Mutator)) {
        self.0.resident_threads().for_each(|thread| visit(&thread.mutator));
    }

    fn strong_parts(&mut self, kind: CollectionKind) -> Vec<RootPart<'_>> {
        let mut parts: Vec<RootPart> = Vec::new();
        // A full collection follows the roots of an owner only once it has found that alive.
        let owned = (kind == CollectionKind::Minor).then(|| arena::ROOTS.owned());
        for table in [arena::ROOTS.permanent()].into_iter().chain(owned) {
            // SAFETY: the arena holds nothing but roots, and the threads that write them are stopped.
            let table = unsafe {
                std::slice::from_raw_parts_mut(table.start as usize as *mut u32, table.len() / size_of::<AtomicU32>())
            };
            for roots in table.chunks_mut(ROOTS_IN_PART) {
                parts.push(Box::new(|visit| roots.iter_mut().filter(|root| **root != 0).for_each(visit)));
            }
        }
        let threads: Vec<_> = self.0.threads_with_roots(kind).collect();
        for stacks in threads.chunks(THREADS_IN_PART).map(|threads| Stacks(threads.to_vec())) {
            parts.push(Box::new(move |visit| stacks.visit(kind, visit)));
        }
        parts.push(Box::new(identity::visit_roots));
        parts.push(Box::new(|visit| Strength::Strong.update_all(visit)));
        parts
    }

    fn update_weak(&mut self, kind: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
        if kind == CollectionKind::Full {
            meta::owner::collection::update_roots(relocate);
        }
        strings::update_interned(kind, relocate);
        monitors::update_objects(kind, relocate);
        Strength::Weak.update_all(|bits| {
            // SAFETY: the collector has kept the bits up to date so far.
            *bits = ObjRef::bits_of(unsafe { ObjRef::from_bits(*bits) }.and_then(&mut *relocate));
        });
    }

    fn unused_for(&self, reference: ObjRef) -> Duration {
        // SAFETY: the timestamp is a `long` of every `SoftReference`.
        let timestamp: i64 = unsafe { reference.get(TIMESTAMP.get().offset()) };
        Duration::from_millis(soft_clock().load(Relaxed).saturating_sub(timestamp).max(0) as u64)
    }

    fn was_reported(&self, reference: ObjRef) -> bool {
        // SAFETY: `next` is a reference field of every `Reference`.
        unsafe { reference.get::<u32>(NEXT.get().offset()) != 0 }
    }

    fn tracer(&self) -> fn(ObjRef, &mut dyn FnMut(ObjRef)) {
        unloading::tracer()
    }

    fn visit_implied(&mut self, reach: &mut dyn FnMut(ObjRef)) {
        unloading::mark_in_use(self.0, reach);
    }
}

/// Shows `visit` the roots of a full collection, which it must leave as they are.
pub(crate) fn visit_strong_roots(world: &StoppedWorld, visit: &mut dyn FnMut(&mut u32)) {
    heap::Roots::strong_parts(&mut Roots(world), CollectionKind::Full).into_iter().for_each(|part| part(visit));
}

/// Collects while the world is stopped.
pub(crate) fn collect_in(world: &MovableWorld, env: &Env, request: Request, cause: &'static str) -> bool {
    let _collecting = Collecting::begin();
    monitors::deflate_idle(world, request.kind);
    // SAFETY: the world is stopped, and threads stop only where all their references are in their roots.
    let report = unsafe { vm().heap.collect(request, &mut Roots(world)) };
    enqueue(env, &report.cleared_references);
    unloading::free_dead(world, report.kind == CollectionKind::Full);
    soft_clock().store(vm().started.elapsed().as_millis() as i64, Relaxed);
    vm().gc_history.record(&report, cause);
    report.satisfied
}

pub fn collect_fully(env: &mut Env) {
    if let Some(world) = MovableWorld::stop(env) {
        collect_in(&world, env, Request::FULL, "System.gc()");
    }
}

/// Counts memory outside the heap that an object may hold until it dies, and collects if much has piled up.
pub fn add_outside(env: &mut Env, bytes: usize) {
    if vm().heap.add_outside(bytes)
        && let Some(world) = MovableWorld::stop(env)
        && let Some(request) = vm().heap.request_for_outside()
    {
        collect_in(&world, env, request, "Native Memory");
    }
}

fn soft_clock() -> &'static AtomicI64 {
    // SAFETY: the offset of a static field is its address, and a boot class is never unloaded.
    unsafe { AtomicI64::from_ptr(CLOCK.get().offset() as *mut i64) }
}

/// Prints a line of the VM's own where HotSpot prints its logs. A closed pipe is no error.
#[macro_export]
macro_rules! log {
    ($($line:tt)+) => { $crate::vm().config.print_report(&(format!($($line)+) + "\n")) };
}

/// The cleared references that the JDK's handler thread has yet to take, linked through `Reference.discovered`.
static PENDING: Mutex<Option<Root>> = Mutex::new(None);
static PENDING_GREW: Condvar = Condvar::new();

fn enqueue(env: &Env, cleared: &[ObjRef]) {
    static DISCOVERED: KnownField<Reference> = REFERENCE.field("discovered");
    let head = *PENDING.lock().get_or_insert_with(Root::allocate);
    for &reference in cleared {
        if let Some((heap::Strength::Final, _)) = reference.shape().referent() {
            // SAFETY: `next` is a reference field of every `Reference`, and one to itself needs no barrier.
            unsafe { reference.set(NEXT.get().offset(), Some(reference)) };
        }
        // SAFETY: `discovered` is a reference field of every `Reference`.
        unsafe { env.thread().mutator.store_reference(reference, DISCOVERED.get().offset(), head.peek()) };
        head.put(Some(reference));
    }
    if !cleared.is_empty() {
        let _pending = PENDING.lock();
        PENDING_GREW.notify_all();
    }
}

pub fn has_pending_references() -> bool {
    PENDING.lock().is_some_and(|head| !head.is_empty())
}

pub fn take_pending_references<'s>(env: &Env<'s>) -> Option<Obj<'s>> {
    let head = PENDING.lock();
    head.and_then(|head| head.get(env).inspect(|_| head.set(None)))
}

pub fn wait_for_pending_references(env: &mut Env) {
    env.blocking(|| PENDING_GREW.wait_while(&mut PENDING.lock(), |head| head.is_none_or(Root::is_empty)));
}
