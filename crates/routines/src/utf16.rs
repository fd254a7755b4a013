//! Routines for strings that have two bytes for each character.

use super::bulk::{common_prefix, polynomial};
use super::leaf::{Array, Bytes};
use super::strings::narrow;
use super::wide::prefix_length;
use execution::Thread;

pub fn hash(_: &Thread, text: Bytes) -> Option<i32> {
    Some(polynomial(text.as_chars().all(), 0))
}

pub fn compare(_: &Thread, a: Bytes, b: Bytes, a_length: usize, b_length: usize) -> Option<i32> {
    let common = common_prefix(a.range(0, 2 * a_length)?, b.range(0, 2 * b_length)?) / 2;
    Some(match common < a_length.min(b_length) {
        true => i32::from(a.as_chars().all()[common]) - i32::from(b.as_chars().all()[common]),
        false => a_length as i32 - b_length as i32,
    })
}

pub fn index_of_char(_: &Thread, text: Bytes, letter: i32, from: usize, end: usize) -> Option<i32> {
    let (text, letter) = (text.as_chars(), u16::try_from(letter).ok()?);
    let index = from + prefix_length(text.all().get(from.min(end)..end)?, |unit| unit != letter);
    Some(if index < end { index as i32 } else { -1 })
}

fn search<T: Copy + Into<u16>>(text: &[u16], wanted: &[T], mut from: usize) -> Option<i32> {
    let (first, end) = ((*wanted.first()?).into(), (text.len() + 1).saturating_sub(wanted.len()));
    while from < end {
        from += prefix_length(&text[from..end], |unit| unit != first);
        if from < end && text[from..].iter().zip(wanted).all(|(&unit, &other)| unit == other.into()) {
            return Some(from as i32);
        }
        from += 1;
    }
    Some(-1)
}

pub fn index_of(_: &Thread, text: Bytes, length: usize, wanted: Bytes, count: usize, from: usize) -> Option<i32> {
    search(text.as_chars().range(0, length)?, wanted.as_chars().range(0, count)?, from)
}

pub fn index_of_latin1(
    _: &Thread,
    text: Bytes,
    length: usize,
    wanted: Bytes,
    count: usize,
    from: usize,
) -> Option<i32> {
    search(text.as_chars().range(0, length)?, wanted.range(0, count)?, from)
}

pub fn get_chars(_: &Thread, text: Bytes, from: usize, end: usize, mut chars: Array<u16>, to: usize) -> Option<i32> {
    chars.range_mut(to, end.checked_sub(from)?, &[])?.copy_from_slice(text.as_chars().all().get(from..end)?);
    Some(0)
}

pub fn compress(_: &Thread, text: Bytes, from: usize, mut latin1: Bytes, to: usize, length: usize) -> Option<i32> {
    narrow(text.as_chars().range(from, length)?, latin1.range_mut(to, length, &[text.0])?)
}
