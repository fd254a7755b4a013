//! The loads, stores and atomic updates of `jdk.internal.misc.Unsafe`.

use std::sync::atomic::Ordering::{self, Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64};

use classfile::BasicType;
use regcode::{Intrinsic, LEAST_STATIC_OFFSET, MemoryOrder};

use super::Arguments;
use execution::objects::memory::Place;
use execution::{Slot, Thread};
use meta::Class;
use meta::known::CLASS;

/// The slot after the receiver, the object and the offset.
const VALUE: usize = 4;

/// # Safety
/// The object and offset among the arguments must name memory that holds a value of the intrinsic's type.
#[inline(always)]
pub(super) unsafe fn access(intrinsic: Intrinsic, thread: &Thread, arguments: Arguments) -> Option<Slot> {
    let offset = arguments.get::<i64>(2);
    let holder = arguments.object(1).filter(|&base| offset < LEAST_STATIC_OFFSET || Class::of(base) != CLASS.get());
    let place = Place { holder, offset: offset as usize };
    let value = |ty: BasicType, number: usize| arguments.get::<Slot>(VALUE + number * usize::from(ty.kind().slots()));
    let is_aligned = |ty: BasicType| place.address().is_multiple_of(ty.size() as usize);
    let ordering = |order, one_way: Ordering| match order {
        MemoryOrder::Plain | MemoryOrder::Opaque => Relaxed,
        MemoryOrder::AcquireRelease => one_way,
        MemoryOrder::Volatile => SeqCst,
    };
    // SAFETY: the caller's promise. An unaligned value is copied through an aligned one.
    unsafe {
        Some(match intrinsic {
            Intrinsic::UnsafeGet(ty, order) if is_aligned(ty) => place.load(ty, ordering(order, Ordering::Acquire)),
            Intrinsic::UnsafeGet(ty, _) => {
                let mut aligned = 0u64;
                std::ptr::copy_nonoverlapping(
                    place.address() as *const u8,
                    (&raw mut aligned).cast(),
                    ty.size() as usize,
                );
                Place { holder: None, offset: &raw mut aligned as usize }.load(ty, Relaxed)
            }
            Intrinsic::UnsafePut(ty, order) if is_aligned(ty) => {
                place.store(&thread.mutator, ty, value(ty, 0), ordering(order, Ordering::Release));
                Slot(0)
            }
            Intrinsic::UnsafePut(ty, _) => {
                let bytes = value(ty, 0).0.to_le_bytes();
                std::ptr::copy_nonoverlapping(bytes.as_ptr(), place.address() as *mut u8, ty.size() as usize);
                Slot(0)
            }
            Intrinsic::UnsafeCompareAndSet(ty) => {
                update(thread, place, ty, Update::IfEqual(value(ty, 0)), value(ty, 1)).1.into()
            }
            Intrinsic::UnsafeCompareAndExchange(ty) => {
                update(thread, place, ty, Update::IfEqual(value(ty, 0)), value(ty, 1)).0
            }
            Intrinsic::UnsafeGetAndAdd(ty) => update(thread, place, ty, Update::Add, value(ty, 0)).0,
            Intrinsic::UnsafeGetAndSet(ty) => update(thread, place, ty, Update::Replace, value(ty, 0)).0,
            _ => return None,
        })
    }
}

enum Update {
    IfEqual(Slot),
    Add,
    Replace,
}

/// Returns the old value, and whether the place was written.
#[inline(always)]
unsafe fn update(thread: &Thread, place: Place, ty: BasicType, update: Update, value: Slot) -> (Slot, bool) {
    macro_rules! apply {
        ($atomic:ty, $bits:ty) => {{
            // SAFETY: the promise of `access`'s caller.
            let cell = unsafe { <$atomic>::from_ptr(place.address() as *mut $bits) };
            let outcome = match update {
                Update::IfEqual(expected) => {
                    cell.compare_exchange(expected.0 as $bits, value.0 as $bits, SeqCst, SeqCst)
                }
                Update::Add => Ok(cell.fetch_add(value.0 as $bits, SeqCst)),
                Update::Replace => Ok(cell.swap(value.0 as $bits, SeqCst)),
            };
            (Slot(outcome.unwrap_or_else(|old| old).into()), outcome.is_ok())
        }};
    }
    let (old, written) = if ty == BasicType::Long { apply!(AtomicU64, u64) } else { apply!(AtomicU32, u32) };
    if written && ty == BasicType::Reference {
        // SAFETY: the reference has just been written there.
        unsafe { place.barrier(&thread.mutator, value) };
    }
    (old, written)
}
