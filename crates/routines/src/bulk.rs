//! Routines over arrays of any type.

use heap::ObjRef;

use super::wide::with_wide_vectors;
use execution::Thread;
use execution::objects::arrays::ArrayCopy;
use execution::objects::memory::Place;

#[inline]
pub fn copy(thread: &Thread, source: ObjRef, from: i32, destination: ObjRef, to: i32, length: i32) -> Option<i32> {
    let copy = ArrayCopy { source, from, destination, to, length };
    (copy.try_quickly(&thread.mutator) || copy.try_checking_elements(&thread.mutator)).then_some(0)
}

/// `Unsafe.copyMemory`. After a fault in a mapped file it declines, so that the native method reports that.
///
/// # Safety
/// The one range must be readable, and the other writable.
pub unsafe fn copy_memory(
    _: &Thread,
    _: ObjRef,
    source: Option<ObjRef>,
    from: i64,
    destination: Option<ObjRef>,
    to: i64,
    count: i64,
) -> Option<i32> {
    // SAFETY: the caller's promise.
    let copy = || unsafe { pointer(source, from).copy_to(pointer(destination, to), count as usize) };
    unless_faulted(copy)
}

/// `Unsafe.setMemory`, likewise.
///
/// # Safety
/// The range must be writable.
pub unsafe fn set_memory(_: &Thread, _: ObjRef, base: Option<ObjRef>, at: i64, count: i64, byte: i32) -> Option<i32> {
    // SAFETY: the caller's promise.
    let fill = || unsafe { pointer(base, at).write_bytes(byte as u8, count as usize) };
    unless_faulted(fill)
}

fn unless_faulted(access: impl FnOnce()) -> Option<i32> {
    (!os::mapped::has_fault()).then(access).filter(|()| !os::mapped::has_fault()).map(|()| 0)
}

fn pointer(holder: Option<ObjRef>, offset: i64) -> *mut u8 {
    Place { holder, offset: offset as usize }.address() as *mut u8
}

/// From this many bytes on, the widest vectors pay.
const LONG: usize = 128;

/// The number of bytes in the whole groups at the start of both that are equal.
#[inline(never)]
fn equal_groups(a: &[u8], b: &[u8]) -> usize {
    with_wide_vectors(
        #[inline(always)]
        || {
            let mut done = 0;
            for (a, b) in a.as_chunks::<LONG>().0.iter().zip(b.as_chunks::<LONG>().0) {
                if a.iter().zip(b).fold(0, |difference, (a, b)| difference | a ^ b) != 0 {
                    break;
                }
                done += LONG;
            }
            done
        },
    )
}

/// The number of bytes at the start of both that are equal.
#[inline(always)]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    let (a, b) = (&a[..length], &b[..length]);
    match length {
        ..4 => a.iter().zip(b).take_while(|(a, b)| a == b).count(),
        4..8 => equal_words::<4>(a, b, 0),
        8..LONG => equal_words::<8>(a, b, 0),
        _ => equal_words::<8>(a, b, if a[..8] == b[..8] { equal_groups(a, b) } else { 0 }),
    }
}

/// Goes on from `done` in words of `N` bytes, of which both have at least one. The last overlaps the one before.
#[inline(always)]
fn equal_words<const N: usize>(a: &[u8], b: &[u8], mut done: usize) -> usize {
    let word = |bytes: &[u8], at: usize| {
        let mut word = [0; size_of::<u64>()];
        word[..N].copy_from_slice(&bytes[at..at + N]);
        u64::from_le_bytes(word)
    };
    loop {
        let at = done.min(a.len() - N);
        match word(a, at) ^ word(b, at) {
            0 if at + N == a.len() => return a.len(),
            0 => done += N,
            difference => return at + difference.trailing_zeros() as usize / 8,
        }
    }
}

/// `ArraysSupport.vectorizedMismatch`, which here leaves no tail to its caller.
///
/// # Safety
/// Both ranges must be readable.
#[inline(always)]
pub unsafe fn mismatch(
    _: &Thread,
    a: Option<ObjRef>,
    a_offset: i64,
    b: Option<ObjRef>,
    b_offset: i64,
    length: usize,
    shift: usize,
) -> Option<i32> {
    if length == 0 {
        return Some(!0);
    }
    // SAFETY: the caller's promise.
    let bytes = |holder, offset| unsafe { std::slice::from_raw_parts(pointer(holder, offset), length << shift) };
    let equal = common_prefix(bytes(a, a_offset), bytes(b, b_offset)) >> shift;
    Some(if equal == length { !0 } else { equal as i32 })
}

/// Java's `31 * hash + element`, four elements at a time so that the multiplications overlap.
#[inline(always)]
pub fn polynomial<T: Copy + Into<i32>>(elements: &[T], initial: i32) -> i32 {
    let (initial, elements) =
        if elements.len() >= LANES { polynomial_of_groups(elements, initial) } else { (initial, elements) };
    let step = |hash: i32, &element: &T| hash.wrapping_mul(31).wrapping_add(element.into());
    let (groups, rest) = elements.as_chunks::<4>();
    let hash = groups
        .iter()
        .fold(initial, |hash, group| hash.wrapping_mul(31i32.pow(4)).wrapping_add(group.iter().fold(0, step)));
    rest.iter().fold(hash, step)
}

const LANES: usize = 32;

/// The hash of the whole groups, with a sum for each position in a group, and the elements that are left.
#[inline(never)]
fn polynomial_of_groups<T: Copy + Into<i32>>(elements: &[T], initial: i32) -> (i32, &[T]) {
    const WEIGHTS: [i32; LANES] = {
        let (mut weights, mut lane) = ([1i32; LANES], LANES - 1);
        while lane > 0 {
            (weights[lane - 1], lane) = (weights[lane].wrapping_mul(31), lane - 1);
        }
        weights
    };
    let (groups, rest) = elements.as_chunks::<LANES>();
    let hash = with_wide_vectors(
        #[inline(always)]
        || {
            let (stride, mut sums, mut start) = (WEIGHTS[0].wrapping_mul(31), [0i32; LANES], initial);
            for group in groups {
                start = start.wrapping_mul(stride);
                for lane in 0..LANES {
                    sums[lane] = sums[lane].wrapping_mul(stride).wrapping_add(group[lane].into());
                }
            }
            (0..LANES).fold(start, |hash, lane| hash.wrapping_add(sums[lane].wrapping_mul(WEIGHTS[lane])))
        },
    );
    (hash, rest)
}

/// `ArraysSupport.vectorizedHashCode`. `kind` is a type code of `newarray`, with `boolean`'s for unsigned bytes.
#[inline(always)]
pub fn hash(_: &Thread, array: ObjRef, from: usize, length: usize, initial: i32, kind: i32) -> Option<i32> {
    #[inline(always)]
    fn over<T: Copy + Into<i32>>(array: ObjRef, from: usize, length: usize, initial: i32) -> Option<i32> {
        let shape = Some(array.shape()).filter(|shape| shape.is_array() && !shape.is_reference_array())?;
        let count = ((array.array_length() as usize) << shape.element_shift()) / size_of::<T>();
        // SAFETY: the array has that many bytes of numbers, aligned for any of them.
        let elements = unsafe { std::slice::from_raw_parts(array.elements::<T>(), count) };
        Some(polynomial(elements.get(from..from + length)?, initial))
    }
    match kind {
        4 => over::<u8>(array, from, length, initial),
        5 => over::<u16>(array, from, length, initial),
        8 => over::<i8>(array, from, length, initial),
        9 => over::<i16>(array, from, length, initial),
        10 => over::<i32>(array, from, length, initial),
        _ => None,
    }
}
