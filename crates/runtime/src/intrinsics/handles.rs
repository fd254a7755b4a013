//! Decides which hot method handles get code of their own.
//!
//! `MethodHandle.customize` makes a class that holds the handle. Classes are never unloaded, so only a limited number of
//! handles get one, and only those that keep none of the program's objects alive.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use heap::ObjRef;

use crate::{Class, KnownClass, KnownField, Thread};

const MAX_HANDLES: usize = 4096;
const MAX_BYTES_EACH: usize = 8 << 10;

/// Declines if the handle may be customized.
pub fn customize(_: &Thread, handle: ObjRef) -> Option<i32> {
    static HANDLE: KnownClass = KnownClass::new("java/lang/invoke/MethodHandle");
    static CALLS: KnownField<i8> = HANDLE.field("customizationCount");
    static CUSTOMIZED: AtomicUsize = AtomicUsize::new(0);
    if CUSTOMIZED.load(Relaxed) < MAX_HANDLES && is_harmless_to_keep(handle) {
        CUSTOMIZED.fetch_add(1, Relaxed);
        return None;
    }
    // SAFETY: the receiver is a method handle. The JDK asks again when its count has come back up.
    unsafe { handle.set(CALLS.get().offset(), i8::MIN) };
    Some(0)
}

fn is_harmless_to_keep(handle: ObjRef) -> bool {
    let (mut pending, mut bytes) = (vec![handle], 0);
    while let Some(object) = pending.pop() {
        bytes += object.size();
        let class = Class::of(object);
        if bytes > MAX_BYTES_EACH || !is_shared(class) && !is_part_of_handle(class) {
            return false;
        }
        if !is_shared(class) {
            object.for_each_reference(|part| pending.push(part));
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
