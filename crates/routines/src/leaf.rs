//! The intrinsics that are routines: the interpreter runs them on its slots, and compiled code calls them as C functions.
//!
//! A routine checks its arguments, and declines before it has changed anything if the method's own body should run.
//! The C function takes the thread and then the method's arguments, references as addresses. It returns the result
//! as a `long`, or [`Intrinsic::DECLINED`]; but see [`Intrinsic::yields_object`].

use heap::ObjRef;
use heap::layout::REFERENCE_SHIFT;
use regcode::Intrinsic;

use super::{Arguments, aes_modes, base64_blocks, big, bits, bulk, checksums, ciphers, clocks, digests};
use super::{reflection, sorting, strings, utf16};
use execution::{Slot, Thread};
use meta::{KnownField, Reference};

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

impl Parameter for bool {
    unsafe fn of(slot: Slot) -> Option<bool> {
        Some(slot.int() != 0)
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

/// The Rust type of a routine's result.
trait Outcome: Sized {
    /// `first` is the routine's first argument.
    fn word(outcome: Option<Self>, first: u64) -> i64;
}

impl Outcome for i32 {
    fn word(outcome: Option<i32>, first: u64) -> i64 {
        i64::word(outcome.map(i64::from), first)
    }
}

/// One that happens to equal [`Intrinsic::DECLINED`] is computed again, so such a routine must change nothing.
impl Outcome for i64 {
    fn word(outcome: Option<i64>, _: u64) -> i64 {
        outcome.unwrap_or(Intrinsic::DECLINED)
    }
}

impl Outcome for Option<ObjRef> {
    fn word(outcome: Option<Self>, first: u64) -> i64 {
        outcome.map_or(first as i64, |object| object.map_or(0, ObjRef::address) as i64)
    }
}

/// An array of primitives that is not null, for the length of one routine. It is seen as `T`s, which may each be
/// `2^SHIFT` of its own elements.
#[derive(Clone, Copy)]
pub(super) struct Array<T, const SHIFT: u32 = 0>(pub ObjRef, std::marker::PhantomData<T>);

pub(super) type Bytes = Array<u8>;

impl Bytes {
    /// The characters of a string that has two bytes for each.
    pub fn as_chars(self) -> Array<u16, 1> {
        Array(self.0, std::marker::PhantomData)
    }
}

impl<T> Parameter for Array<T> {
    const IS_REFERENCE: bool = true;

    unsafe fn of(slot: Slot) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { slot.reference() }.map(|array| Array(array, std::marker::PhantomData))
    }
}

impl<T> Array<T> {
    /// # Safety
    /// The holder must have the field, and that must be an array of `T`.
    pub unsafe fn in_field(holder: ObjRef, field: &KnownField<Reference>) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::of(holder.get::<Option<ObjRef>>(field.get().offset()).into()) }
    }

    /// `None` if it is one of the arrays that the routine reads.
    pub fn all_mut(&mut self, read: &[ObjRef]) -> Option<&mut [T]> {
        let elements = std::ptr::slice_from_raw_parts_mut(self.0.elements(), self.0.array_length() as usize);
        // SAFETY: as in `all`, and the routine has no other view of it.
        (!read.contains(&self.0)).then(|| unsafe { &mut *elements })
    }

    pub fn range_mut(&mut self, start: usize, length: usize, read: &[ObjRef]) -> Option<&mut [T]> {
        self.all_mut(read)?.get_mut(start..start + length)
    }

    pub fn exactly<const LENGTH: usize>(&mut self, read: &[ObjRef]) -> Option<&mut [T; LENGTH]> {
        self.all_mut(read)?.try_into().ok()
    }
}

impl<T, const SHIFT: u32> Array<T, SHIFT> {
    pub fn all(&self) -> &[T] {
        // SAFETY: nothing moves during a routine. A thread that races with it can only change the numbers it sees.
        unsafe { std::slice::from_raw_parts(self.0.elements(), self.0.array_length() as usize >> SHIFT) }
    }

    pub fn range(&self, start: usize, length: usize) -> Option<&[T]> {
        self.all().get(start..start + length)
    }
}

/// # Safety
/// The word must be a value of the Java type that `P` stands for, as compiled code holds it.
#[inline(always)]
unsafe fn from_word<P: Parameter>(word: u64) -> Option<P> {
    let bits = (word >> REFERENCE_SHIFT) as u32;
    // SAFETY: the caller's promise. Knowing that no bit is lost, Rust uses the address as it is.
    unsafe {
        std::hint::assert_unchecked(!P::IS_REFERENCE || u64::from(bits) << REFERENCE_SHIFT == word);
        P::of(Slot(if P::IS_REFERENCE { bits.into() } else { word }))
    }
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
        #[allow(unused_unsafe, reason = "a routine may have no parameters")]
        pub fn address(intrinsic: Intrinsic) -> Option<usize> {
            match intrinsic {
                $(Intrinsic::$intrinsic => {
                    unsafe extern "C" fn call(thread: &Thread, $($parameter: u64),*) -> i64 {
                        // SAFETY: compiled code passes the arguments of the intrinsic's method.
                        let run = || unsafe { $routine(thread, $(from_word($parameter)?),*) };
                        Outcome::word(run(), [$($parameter,)* 0][0])
                    }
                    Some(call as *const () as usize)
                })*
                _ => None,
            }
        }

        /// # Safety
        /// They must be the arguments of the intrinsic's method.
        #[inline(always)]
        #[allow(unused_unsafe, reason = "as above")]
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
