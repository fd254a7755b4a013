//! The intrinsics that are routines: the interpreter runs them on its slots, and compiled code calls them as C functions.
//!
//! A routine checks its arguments, and declines before it has changed anything if the method's own body should run.
//! The C function takes the thread and then the method's arguments, references as addresses. It returns the result
//! as an `int`, or [`Intrinsic::DECLINED`].

use heap::ObjRef;
use heap::layout::REFERENCE_SHIFT;
use regcode::Intrinsic;

use super::{Arguments, big, bulk, digests, reflection, sorting, strings};
use execution::{Slot, Thread};

/// The Rust type of a routine's parameter.
pub(super) trait Parameter: Sized {
    const SLOTS: usize = 1;
    const IS_REFERENCE: bool = false;

    /// # Safety
    /// The slot must hold a value of the Java type that this stands for.
    unsafe fn of(slot: Slot) -> Option<Self>;
}

impl Parameter for i32 {
    unsafe fn of(slot: Slot) -> Option<i32> {
        Some(slot.int())
    }
}

/// An `int` that is not negative.
impl Parameter for usize {
    unsafe fn of(slot: Slot) -> Option<usize> {
        slot.int().try_into().ok()
    }
}

impl Parameter for i64 {
    const SLOTS: usize = 2;

    unsafe fn of(slot: Slot) -> Option<i64> {
        Some(slot.long())
    }
}

impl Parameter for Option<ObjRef> {
    const IS_REFERENCE: bool = true;

    unsafe fn of(slot: Slot) -> Option<Self> {
        // SAFETY: the caller's promise.
        Some(unsafe { slot.reference() })
    }
}

impl Parameter for ObjRef {
    const IS_REFERENCE: bool = true;

    unsafe fn of(slot: Slot) -> Option<ObjRef> {
        // SAFETY: the caller's promise.
        unsafe { slot.reference() }
    }
}

/// An array of primitives that is not null, for the length of one routine.
#[derive(Clone, Copy)]
pub(super) struct Array<T>(pub ObjRef, std::marker::PhantomData<T>);

impl<T> Parameter for Array<T> {
    const IS_REFERENCE: bool = true;

    unsafe fn of(slot: Slot) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { slot.reference() }.map(|array| Array(array, std::marker::PhantomData))
    }
}

impl<T> Array<T> {
    pub fn all(&self) -> &[T] {
        // SAFETY: nothing moves during a routine. A thread that races with it can only change the numbers it sees.
        unsafe { std::slice::from_raw_parts(self.0.elements(), self.0.array_length() as usize) }
    }

    pub fn range(&self, start: usize, length: usize) -> Option<&[T]> {
        self.all().get(start..start + length)
    }

    /// `None` if it is one of the arrays that the routine reads.
    pub fn all_mut(&mut self, read: &[ObjRef]) -> Option<&mut [T]> {
        let elements = std::ptr::slice_from_raw_parts_mut(self.0.elements(), self.0.array_length() as usize);
        // SAFETY: as in `all`, and the routine has no other view of it.
        (!read.contains(&self.0)).then(|| unsafe { &mut *elements })
    }
}

/// # Safety
/// The word must be a value of the Java type that `P` stands for, as compiled code holds it.
#[inline(always)]
unsafe fn from_word<P: Parameter>(word: u64) -> Option<P> {
    // SAFETY: the caller's promise.
    unsafe { P::of(Slot(if P::IS_REFERENCE { word >> REFERENCE_SHIFT } else { word })) }
}

/// # Safety
/// As for [`Parameter::of`], of the slot at `next`.
#[inline(always)]
unsafe fn from_slots<P: Parameter>(arguments: Arguments, next: &mut usize) -> Option<P> {
    // SAFETY: the caller's promise.
    unsafe { P::of(arguments.get(std::mem::replace(next, *next + P::SLOTS))) }
}

macro_rules! routines {
    (
        $($class:literal {$(
            $variant:ident = $name:pat, $descriptor:pat
            $(=> $($path:ident)::+ ($($parameter:ident),*) reads $reads:ident $(writes $writes:ident)?)?,
        )*})*
        also $($others:tt)*
    ) => {
        routines! { $($($($variant => $($path)::+ [$($parameter)*],)?)*)* }
    };
    ($($intrinsic:ident => $routine:path [$($parameter:ident)*],)*) => {
        /// The C function of a routine.
        pub fn address(intrinsic: Intrinsic) -> Option<usize> {
            match intrinsic {
                $(Intrinsic::$intrinsic => {
                    unsafe extern "C" fn call(thread: &Thread, $($parameter: u64),*) -> i64 {
                        // SAFETY: compiled code passes the arguments of the intrinsic's method.
                        let run = || unsafe { $routine(thread, $(from_word($parameter)?),*) };
                        run().map_or(Intrinsic::DECLINED, i64::from)
                    }
                    Some(call as *const () as usize)
                })*
                Intrinsic::NanoTime => Some(super::nano_time as *const () as usize),
                _ => None,
            }
        }

        /// # Safety
        /// They must be the arguments of the intrinsic's method.
        #[inline(always)]
        pub(super) unsafe fn evaluate(intrinsic: Intrinsic, thread: &Thread, arguments: Arguments) -> Option<Slot> {
            let next = &mut 0;
            match intrinsic {
                // SAFETY: the caller's promise.
                $(Intrinsic::$intrinsic => unsafe {
                    $(let $parameter = from_slots(arguments, next)?;)*
                    $routine(thread, $($parameter),*).map(Slot::from)
                },)*
                _ => None,
            }
        }
    };
}

regcode::with_intrinsics!(routines);
