//! Decides which hot method handles get code of their own.
//!
//! `MethodHandle.customize` makes a class that holds the handle. Classes are never unloaded, so only a limited number of
//! handles get one. Those that would keep some of the program's objects alive must be far hotter, and fewer still.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heap::ObjRef;
use rustc_hash::FxHashSet;

use crate::{Class, KnownClass, KnownField, Thread};

const MAX_HARMLESS: usize = 4096;
const MAX_BYTES_EACH: usize = 8 << 10;
const MAX_OTHERS: usize = 16;
/// The JDK asks again after 255 calls, so this makes a million.
const REFUSALS_OF_OTHERS: i16 = 4096;

/// Declines if the handle may be customized.
pub fn customize(_: &Thread, handle: ObjRef) -> Option<i32> {
    static HANDLE: KnownClass = KnownClass::new("java/lang/invoke/MethodHandle");
    static CALLS: KnownField<i8> = HANDLE.field("customizationCount");
    static REFUSALS: KnownField<i16> = HANDLE.field("vmrefusals");
    static HARMLESS_LEFT: AtomicUsize = AtomicUsize::new(MAX_HARMLESS);
    static OTHERS_LEFT: AtomicUsize = AtomicUsize::new(MAX_OTHERS);
    let take = |left: &AtomicUsize| left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
    // SAFETY: the receiver is a method handle.
    let refusals: i16 = unsafe { handle.get(REFUSALS.get().offset()) };
    if refusals == 0 && is_harmless_to_keep(handle) && take(&HARMLESS_LEFT)
        || refusals == REFUSALS_OF_OTHERS && take(&OTHERS_LEFT)
    {
        return None;
    }
    // SAFETY: as above.
    unsafe {
        handle.set(REFUSALS.get().offset(), refusals.saturating_add(1));
        handle.set(CALLS.get().offset(), i8::MIN);
    }
    Some(0)
}

fn is_harmless_to_keep(handle: ObjRef) -> bool {
    let (mut pending, mut seen, mut bytes) = (vec![handle], FxHashSet::default(), 0);
    while let Some(object) = pending.pop() {
        bytes += object.size();
        let class = Class::of(object);
        if bytes > MAX_BYTES_EACH || !is_shared(class) && !is_part_of_handle(class) {
            return false;
        }
        if !is_shared(class) {
            object.for_each_reference(|part| pending.extend(seen.insert(part.bits()).then_some(part)));
        }
    }
    true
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
