//! Routines for the loops of `String` and its coders.

use super::bulk::{common_prefix, polynomial};
use super::leaf::{Array, Bytes};
use super::wide::{over_bytes, prefix_length};
use execution::Thread;

type Chars = Array<u16>;

#[inline]
pub fn equal(_: &Thread, a: Bytes, b: Bytes) -> Option<i32> {
    let (a, b) = (a.all(), b.all());
    Some((a.len() == b.len() && common_prefix(a, b) == a.len()).into())
}

pub fn hash(_: &Thread, bytes: Bytes) -> Option<i32> {
    Some(polynomial(bytes.all(), 0))
}

pub fn compare(_: &Thread, a: Bytes, b: Bytes) -> Option<i32> {
    let (a, b) = (a.all(), b.all());
    let common = common_prefix(a, b);
    Some(
        a.get(common)
            .zip(b.get(common))
            .map_or(a.len() as i32 - b.len() as i32, |(&a, &b)| i32::from(a) - i32::from(b)),
    )
}

pub fn index_of_char(_: &Thread, bytes: Bytes, letter: i32, from: usize, end: usize) -> Option<i32> {
    let found = memchr::memchr(letter.try_into().ok()?, bytes.all().get(from.min(end)..end)?);
    Some(found.map_or(-1, |index| (from + index) as i32))
}

pub fn index_of(
    _: &Thread,
    bytes: Bytes,
    length: usize,
    wanted: Bytes,
    wanted_length: usize,
    from: usize,
) -> Option<i32> {
    let (text, wanted) = (bytes.all().get(from.min(length)..length)?, wanted.range(0, wanted_length)?);
    let mut starts = memchr::memchr_iter(*wanted.first()?, text);
    Some(
        starts
            .find(|&start| common_prefix(&text[start..], wanted) == wanted.len())
            .map_or(-1, |start| (from + start) as i32),
    )
}

pub fn inflate_to_chars(
    _: &Thread,
    source: Bytes,
    from: usize,
    mut destination: Chars,
    to: usize,
    length: usize,
) -> Option<i32> {
    let (source, destination) = (source.range(from, length)?, destination.all_mut(&[])?.get_mut(to..to + length)?);
    over_bytes(length, || destination.iter_mut().zip(source).for_each(|(wide, &narrow)| *wide = narrow.into()));
    Some(0)
}

pub fn inflate_to_bytes(
    _: &Thread,
    source: Bytes,
    from: usize,
    mut destination: Bytes,
    to: usize,
    length: usize,
) -> Option<i32> {
    let destination = destination.all_mut(&[source.0])?.as_chunks_mut().0.get_mut(to..to + length)?;
    destination
        .iter_mut()
        .zip(source.range(from, length)?)
        .for_each(|(wide, &narrow)| *wide = u16::from(narrow).to_ne_bytes());
    Some(0)
}

/// Declines if a character does not fit: JDKs differ in what they return then.
pub fn narrow(source: &[u16], destination: &mut [u8]) -> Option<i32> {
    (prefix_length(source, |wide| wide <= 0xff) == source.len()).then(|| truncate(source, destination))
}

fn truncate(source: &[u16], destination: &mut [u8]) -> i32 {
    over_bytes(source.len(), || destination.iter_mut().zip(source).for_each(|(narrow, &wide)| *narrow = wide as u8));
    source.len() as i32
}

pub fn compress(_: &Thread, source: Chars, from: usize, mut latin1: Bytes, to: usize, length: usize) -> Option<i32> {
    narrow(source.range(from, length)?, latin1.range_mut(to, length, &[])?)
}

pub fn encode_ascii(
    _: &Thread,
    source: Chars,
    from: usize,
    mut destination: Bytes,
    to: usize,
    length: usize,
) -> Option<i32> {
    let (source, destination) = (source.range(from, length)?, destination.all_mut(&[])?.get_mut(to..to + length)?);
    Some(truncate(&source[..prefix_length(source, |wide| wide < 0x80)], destination))
}

pub fn count_positives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some(prefix_length(bytes.range(from, length)?, |byte| byte < 0x80) as i32)
}

pub fn has_negatives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some((!bytes.range(from, length)?.is_ascii()).into())
}
