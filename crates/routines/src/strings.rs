//! Routines for the loops of `String` and its coders.

use super::bulk::{common_prefix, polynomial};
use super::leaf::Array;
use execution::Thread;

type Bytes = Array<u8>;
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
    destination.iter_mut().zip(source).for_each(|(wide, &narrow)| *wide = narrow.into());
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

/// Declines if a character is above `limit`: JDKs differ in what they return then.
fn narrow(source: Chars, from: usize, mut destination: Bytes, to: usize, length: usize, limit: u16) -> Option<i32> {
    let (source, destination) = (source.range(from, length)?, destination.all_mut(&[])?.get_mut(to..to + length)?);
    (source.iter().fold(0, |bits, wide| bits | wide) <= limit).then(|| {
        destination.iter_mut().zip(source).for_each(|(narrow, &wide)| *narrow = wide as u8);
        length as i32
    })
}

pub fn compress(_: &Thread, source: Chars, from: usize, destination: Bytes, to: usize, length: usize) -> Option<i32> {
    narrow(source, from, destination, to, length, 0xff)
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
    let count = ascii_prefix(source);
    destination.iter_mut().zip(&source[..count]).for_each(|(narrow, &wide)| *narrow = wide as u8);
    Some(count as i32)
}

fn ascii_prefix<T: Copy + Into<u16>>(text: &[T]) -> usize {
    const GROUP: usize = 16;
    let is_ascii = |group: &&[T; GROUP]| group.iter().fold(0, |bits, &letter| bits | letter.into()) < 0x80;
    let done = text.as_chunks().0.iter().take_while(is_ascii).count() * GROUP;
    done + text[done..].iter().take_while(|&&letter| letter.into() < 0x80).count()
}

pub fn count_positives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some(ascii_prefix(bytes.range(from, length)?) as i32)
}

pub fn has_negatives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some((!bytes.range(from, length)?.is_ascii()).into())
}
