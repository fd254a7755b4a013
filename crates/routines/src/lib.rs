//! Runs intrinsics without a frame. They never collect, block or throw; one that would have to declines, and the
//! method's ordinary body runs instead.

mod aes_modes;
mod base64_blocks;
mod big;
mod bits;
mod bulk;
mod checksums;
mod ciphers;
mod clocks;
mod digests;
pub mod leaf;
mod reflection;
mod short;
mod sorting;
mod strings;
mod unsafe_memory;
mod utf16;
mod wide;

use std::sync::atomic::{Ordering, fence};

use heap::ObjRef;
use regcode::Intrinsic;

use execution::{Slot, Thread};
use meta::Class;
use meta::known::{REFERENT, SCOPED_VALUE_CACHE};

/// The argument slots of a call.
#[derive(Clone, Copy)]
struct Arguments(*const Slot);

impl Arguments {
    #[inline(always)]
    fn get<T: From<Slot>>(self, slot: usize) -> T {
        // SAFETY: `evaluate` reads only slots that its intrinsic has.
        unsafe { *self.0.add(slot) }.into()
    }

    #[inline(always)]
    fn object(self, slot: usize) -> Option<ObjRef> {
        // SAFETY: as above, and it asks for a reference only where the intrinsic takes one.
        unsafe { self.get::<Slot>(slot).reference() }
    }
}

/// The result of the intrinsic, or `None` if it declines.
///
/// # Safety
/// `arguments` must be the arguments of the intrinsic's method, and a receiver among them must not be null.
#[inline(never)]
pub unsafe fn evaluate(intrinsic: Intrinsic, thread: &Thread, arguments: *const Slot) -> Option<Slot> {
    // SAFETY: the caller's promise.
    unsafe { evaluate_inline(intrinsic, thread, arguments) }
}

/// [`evaluate`], for a caller in which `intrinsic` is a constant.
///
/// # Safety
/// As for [`evaluate`].
#[inline(always)]
pub unsafe fn evaluate_inline(intrinsic: Intrinsic, thread: &Thread, arguments: *const Slot) -> Option<Slot> {
    use Intrinsic::*;
    let arguments = Arguments(arguments);
    let (int, long) = (|slot| arguments.get::<i32>(slot), |slot| arguments.get::<i64>(slot));
    let (float, double) = (|slot| arguments.get::<f32>(slot), |slot| arguments.get::<f64>(slot));
    let fence = |order| {
        fence(order);
        Slot(0)
    };
    Some(match intrinsic {
        ObjectInit => (!Class::of(arguments.object(0)?).has_finalizer()).then_some(Slot(0))?,
        GetClass => Slot::held_by(Class::of(arguments.object(0)?).mirror_root())?,
        CurrentThread => thread.object_slot(),
        // SAFETY: the slot holds the thread's `Thread`, once that exists.
        ScopedValueCache => unsafe {
            thread.object_slot().reference()?.get::<Option<ObjRef>>(SCOPED_VALUE_CACHE.get().offset()).into()
        },
        // SAFETY: the receiver is a `Reference`.
        Referent => unsafe { arguments.object(0)?.get::<Option<ObjRef>>(REFERENT.get().offset()) }.into(),
        // SAFETY: as above.
        RefersTo => (unsafe { arguments.object(0)?.get::<Option<ObjRef>>(REFERENT.get().offset()) }
            == arguments.object(1))
        .into(),
        CheckIndexInt => (0..int(1)).contains(&int(0)).then(|| arguments.get(0))?,
        CheckIndexLong => (0..long(2)).contains(&long(0)).then(|| arguments.get(0))?,
        IsCompileConstant => false.into(),
        // SAFETY: the JDK checks the index before it calls these.
        GetChar => unsafe { *arguments.object(0)?.elements::<u16>().add(int(1) as usize) }.into(),
        PutChar => {
            // SAFETY: as above.
            unsafe { *arguments.object(0)?.elements::<u16>().add(int(1) as usize) = int(2) as u16 };
            Slot(0)
        }
        AllocateInstance | CallSiteTarget => return None,

        Sqrt => double(0).sqrt().into(),
        Sin => math::sin(double(0)).into(),
        Cos => math::cos(double(0)).into(),
        Tan => math::tan(double(0)).into(),
        Exp => math::exp(double(0)).into(),
        Log => math::log(double(0)).into(),
        Log10 => math::log10(double(0)).into(),
        Pow => math::pow(double(0), double(2)).into(),
        Floor => double(0).floor().into(),
        Ceil => double(0).ceil().into(),
        Rint => double(0).round_ties_even().into(),
        FmaDouble => double(0).mul_add(double(2), double(4)).into(),
        FmaFloat => float(0).mul_add(float(1), float(2)).into(),
        AbsInt => int(0).wrapping_abs().into(),
        AbsLong => long(0).wrapping_abs().into(),
        AbsFloat => float(0).abs().into(),
        AbsDouble => double(0).abs().into(),
        MinInt => int(0).min(int(1)).into(),
        MinLong => long(0).min(long(2)).into(),
        MinFloat => math::min_f32(float(0), float(1)).into(),
        MinDouble => math::min_f64(double(0), double(2)).into(),
        MaxInt => int(0).max(int(1)).into(),
        MaxLong => long(0).max(long(2)).into(),
        MaxFloat => math::max_f32(float(0), float(1)).into(),
        MaxDouble => math::max_f64(double(0), double(2)).into(),
        RoundDouble => (double(0).floor() as i64 + i64::from(double(0) - double(0).floor() >= 0.5)).into(),
        RoundFloat => (float(0).floor() as i32 + i32::from(float(0) - float(0).floor() >= 0.5)).into(),
        MultiplyExactLong => long(0).checked_mul(long(2))?.into(),
        MultiplyHigh => (((i128::from(long(0)) * i128::from(long(2))) >> 64) as i64).into(),
        UnsignedMultiplyHigh => (((u128::from(long(0) as u64) * u128::from(long(2) as u64)) >> 64) as i64).into(),

        BitCountInt => (int(0).count_ones() as i32).into(),
        BitCountLong => (long(0).count_ones() as i32).into(),
        LeadingZerosInt => (int(0).leading_zeros() as i32).into(),
        LeadingZerosLong => (long(0).leading_zeros() as i32).into(),
        TrailingZerosInt => (int(0).trailing_zeros() as i32).into(),
        TrailingZerosLong => (long(0).trailing_zeros() as i32).into(),
        ReverseBytesInt => int(0).swap_bytes().into(),
        ReverseBytesLong => long(0).swap_bytes().into(),
        FloatToBits | FloatFromBits | DoubleToBits | DoubleFromBits => arguments.get(0),

        ReachabilityFence => Slot(0),
        SpinWait => {
            std::hint::spin_loop();
            Slot(0)
        }
        LoadFence => fence(Ordering::Acquire),
        StoreFence => fence(Ordering::Release),
        FullFence => fence(Ordering::SeqCst),
        UnsafeGet(..)
        | UnsafePut(..)
        | UnsafeCompareAndSet(_)
        | UnsafeCompareAndExchange(_)
        | UnsafeGetAndAdd(_)
        | UnsafeGetAndSet(_) => {
            // SAFETY: whoever calls `Unsafe` answers for the address.
            unsafe { unsafe_memory::access(intrinsic, thread, arguments) }?
        }
        // SAFETY: the caller's promise.
        _ => unsafe { leaf::evaluate(intrinsic, thread, arguments) }?,
    })
}
