//! The step of `Arrays.sort` that orders a range of numbers. Equal numbers look alike, so any algorithm will do.

use std::ops::Range;

use heap::ObjRef;
use smallvec::SmallVec;

use super::leaf::Array;
use execution::Thread;

/// The JDK splits a longer range, and comes back with the parts. That bounds the copy, and the wait for a safepoint.
const MAX_LENGTH: usize = 1 << 21;

/// Sorts a copy, since a thread that wrote to the elements meanwhile would break the library's assumptions.
/// `key` is its own inverse. A parallel sort has a `sorter`, and is left to the JDK.
fn sort<T: Copy + Ord>(
    sorter: Option<ObjRef>,
    mut array: Array<T>,
    range: Range<usize>,
    key: impl Fn(T) -> T,
) -> Option<i32> {
    let elements = array.all_mut(&[])?.get_mut(range).filter(|it| sorter.is_none() && it.len() <= MAX_LENGTH)?;
    let mut keys: SmallVec<[T; 64]> = elements.iter().map(|&element| key(element)).collect();
    keys.sort_unstable();
    elements.iter_mut().zip(&keys).for_each(|(element, &sorted)| *element = key(sorted));
    Some(0)
}

pub fn ints(_: &Thread, sorter: Option<ObjRef>, array: Array<i32>, _: i32, from: usize, to: usize) -> Option<i32> {
    sort(sorter, array, from..to, |number| number)
}

pub fn longs(_: &Thread, sorter: Option<ObjRef>, array: Array<i64>, _: i32, from: usize, to: usize) -> Option<i32> {
    sort(sorter, array, from..to, |number| number)
}

/// The JDK has set NaNs aside. The bits of the others are in order once negative ones count downwards.
pub fn floats(_: &Thread, sorter: Option<ObjRef>, array: Array<i32>, _: i32, from: usize, to: usize) -> Option<i32> {
    sort(sorter, array, from..to, |bits| if bits < 0 { bits ^ i32::MAX } else { bits })
}

pub fn doubles(_: &Thread, sorter: Option<ObjRef>, array: Array<i64>, _: i32, from: usize, to: usize) -> Option<i32> {
    sort(sorter, array, from..to, |bits| if bits < 0 { bits ^ i64::MAX } else { bits })
}
