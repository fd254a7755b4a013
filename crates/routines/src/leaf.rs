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

routines! {
    ArrayCopy => bulk::copy [source from destination to length],
    Mismatch => bulk::mismatch [a a_offset b b_offset length shift],
    HashElements => bulk::hash [array from length initial kind],
    ObjectHashCode => reflection::identity_hash [object],
    IdentityHashCode => reflection::identity_hash [object],
    IsInstance => reflection::is_instance [mirror object],
    IsAssignableFrom => reflection::is_assignable_from [mirror other],
    IsInterface => reflection::is_interface [mirror],
    IsArray => reflection::is_array [mirror],
    IsPrimitive => reflection::is_primitive [mirror],
    BytesEqual => strings::equal [a b],
    Latin1Hash => strings::hash [bytes],
    Latin1Compare => strings::compare [a b],
    Latin1IndexOfChar => strings::index_of_char [bytes letter from end],
    Latin1IndexOf => strings::index_of [bytes length wanted wanted_length from],
    InflateToChars => strings::inflate_to_chars [source from destination to length],
    InflateToBytes => strings::inflate_to_bytes [source from destination to length],
    CompressChars => strings::compress [source from destination to length],
    EncodeAscii => strings::encode_ascii [source from destination to length],
    CountPositives => strings::count_positives [bytes from length],
    HasNegatives => strings::has_negatives [bytes from length],
    Sha1Block => digests::sha1 [digest bytes from],
    Sha256Block => digests::sha256 [digest bytes from],
    Sha512Block => digests::sha512 [digest bytes from],
    Md5Block => digests::md5 [digest bytes from],
    Crc32c => digests::crc32c [register bytes from end],
    SortInts => sorting::ints [sorter array depth from to],
    SortLongs => sorting::longs [sorter array depth from to],
    SortFloats => sorting::floats [sorter array depth from to],
    SortDoubles => sorting::doubles [sorter array depth from to],
    MultiplyToLen => big::multiply [x x_length y y_length z],
    SquareToLen => big::square [x length z z_length],
    MulAdd => big::mul_add [out input offset length factor],
    MontgomeryMultiply => big::montgomery_multiply [a b modulus length inverse product],
    MontgomerySquare => big::montgomery_square [a modulus length inverse product],
    ShiftWordsLeft => big::shift_left [new old index shift count],
    ShiftWordsRight => big::shift_right [new old index shift count],
}
