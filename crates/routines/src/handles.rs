//! Decides which hot method handles get code of their own.
//!
//! `MethodHandle.customize` makes a class that holds the handle. Classes are never unloaded, so all such handles together
//! may hold only a small share of the heap. Those that hold some of the program's objects must be far hotter, and few.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heap::ObjRef;
use rustc_hash::FxHashSet;

use execution::{Thread, vm};
use meta::{Class, KnownClass, KnownField};

/// All may hold one part in this many of the heap, and each counts with the objects of its class.
const HEAP_SHARE: usize = 64;
const CLASS_BYTES: usize = 4 << 10;
const MAX_HARMLESS_BYTES: usize = 8 << 10;
const MAX_OTHER_BYTES: usize = 1 << 20;
const MAX_OTHERS: usize = 16;
const CALLS_OF_HARMLESS: i32 = 127;
const CALLS_OF_OTHERS: i32 = 1_000_000;
/// In place of the count.
const ALLOWED: i32 = -1;

/// Counts a call through a handle that has no code of its own, and declines if the JDK may give it some.
pub fn customize(_: &Thread, handle: ObjRef) -> Option<i32> {
    static HANDLE: KnownClass = KnownClass::new("java/lang/invoke/MethodHandle");
    static CALLS: KnownField<i32> = HANDLE.field("vmcalls");
    // SAFETY: the argument is a method handle. Threads that race only miscount.
    let calls: i32 = unsafe { handle.get(CALLS.get().offset()) };
    let next = if calls == ALLOWED || is_allowed(handle, calls) { ALLOWED } else { calls.saturating_add(1) };
    // SAFETY: as above.
    unsafe { handle.set(CALLS.get().offset(), next) };
    (next != ALLOWED).then_some(0)
}

fn is_allowed(handle: ObjRef, calls: i32) -> bool {
    static HELD_BYTES: AtomicUsize = AtomicUsize::new(0);
    static OTHERS: AtomicUsize = AtomicUsize::new(0);
    let take = |used: &AtomicUsize, amount: usize, limit: usize| {
        used.fetch_update(Relaxed, Relaxed, |used| Some(used + amount).filter(|&used| used <= limit)).is_ok()
    };
    let bytes = match calls {
        CALLS_OF_HARMLESS => bytes_held_by(handle, MAX_HARMLESS_BYTES, is_part_of_handle),
        CALLS_OF_OTHERS => bytes_held_by(handle, MAX_OTHER_BYTES, |_| true).filter(|_| take(&OTHERS, 1, MAX_OTHERS)),
        _ => None,
    };
    bytes.is_some_and(|bytes| take(&HELD_BYTES, bytes + CLASS_BYTES, vm().heap.totals().max / HEAP_SHARE))
}

/// `None` past the limit, or at an object of a class that it may not hold.
fn bytes_held_by(handle: ObjRef, limit: usize, may_hold: fn(Class) -> bool) -> Option<usize> {
    let (mut pending, mut seen, mut bytes) = (vec![handle], FxHashSet::default(), 0);
    while let Some(object) = pending.pop() {
        if !is_shared(Class::of(object)) {
            bytes += object.size();
            (bytes <= limit && may_hold(Class::of(object))).then_some(())?;
            object.for_each_reference(|part| pending.extend(seen.insert(part.bits()).then_some(part)));
        }
    }
    Some(bytes)
}

/// Such objects live on anyway, or give way when memory is short.
fn is_shared(class: Class) -> bool {
    let name = class.name().strip_prefix("java/lang/");
    matches!(
        name,
        Some("Class" | "invoke/MethodType" | "invoke/LambdaForm" | "invoke/MemberName" | "ref/SoftReference")
    )
}

/// Such objects are constants, or can only ever refer to more of their kind.
fn is_part_of_handle(class: Class) -> bool {
    match (class.component(), class.package()) {
        (Some(component), _) => component.is_primitive() || is_shared(component) || is_part_of_handle(component),
        (None, "java/lang/invoke") => !class.ancestry().any(|ancestor| ancestor.name() == "java/lang/invoke/CallSite"),
        (None, "java/lang") => matches!(
            &class.name()["java/lang/".len()..],
            "String" | "Boolean" | "Character" | "Byte" | "Short" | "Integer" | "Long" | "Float" | "Double"
        ),
        _ => false,
    }
}
