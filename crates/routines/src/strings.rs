//! Routines for the loops of `String` and its coders.

use super::bulk::{common_prefix, polynomial};
use super::leaf::{Array, Bytes};
use super::wide::{convert_all, prefix_length};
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

#[inline]
pub fn compare(_: &Thread, a: Bytes, b: Bytes) -> Option<i32> {
    let (a, b) = (a.all(), b.all());
    let common = common_prefix(a, b);
    Some(
        a.get(common)
            .zip(b.get(common))
            .map_or(a.len() as i32 - b.len() as i32, |(&a, &b)| i32::from(a) - i32::from(b)),
    )
}

/// Most searches are for a separator a few bytes on, which a test of whole words finds before `memchr` has started.
#[inline(always)]
fn find_byte(letter: u8, text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    const NEAR_WORDS: usize = 3;
    let mut done = 0;
    for word in text.as_chunks().0.iter().take(NEAR_WORDS) {
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(letter));
        // A borrow can mark a wrong byte only after a right one.
        match differences.wrapping_sub(ONES) & !differences & (ONES << 7) {
            0 => done += size_of::<u64>(),
            marks => return Some(done + marks.trailing_zeros() as usize / 8),
        }
    }
    let rest = &text[done..];
    let is_short = rest.len() < size_of::<u64>();
    Some(done + if is_short { rest.iter().position(|&byte| byte == letter) } else { memchr::memchr(letter, rest) }?)
}

#[inline]
pub fn index_of_char(_: &Thread, bytes: Bytes, letter: i32, from: usize, end: usize) -> Option<i32> {
    let found = find_byte(letter.try_into().ok()?, bytes.all().get(from.min(end)..end)?);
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
    let (first, end, mut next) = (*wanted.first()?, (text.len() + 1).saturating_sub(wanted.len()), 0);
    while let Some(start) = find_byte(first, &text[next..end]).map(|distance| next + distance) {
        if common_prefix(&text[start..], wanted) == wanted.len() {
            return Some((from + start) as i32);
        }
        next = start + 1;
    }
    Some(-1)
}

#[inline]
pub fn inflate_to_chars(
    _: &Thread,
    source: Bytes,
    from: usize,
    mut destination: Chars,
    to: usize,
    length: usize,
) -> Option<i32> {
    let (source, destination) = (source.range(from, length)?, destination.all_mut(&[])?.get_mut(to..to + length)?);
    convert_all(source, destination, u16::from);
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
    convert_all(source.range(from, length)?, destination, |narrow| u16::from(narrow).to_ne_bytes());
    Some(0)
}

/// Declines if a character does not fit: JDKs differ in what they return then.
#[inline(always)]
pub fn narrow(source: &[u16], destination: &mut [u8]) -> Option<i32> {
    (prefix_length(source, |wide| wide <= 0xff) == source.len()).then(|| truncate(source, destination))
}

#[inline(always)]
fn truncate(source: &[u16], destination: &mut [u8]) -> i32 {
    convert_all(source, &mut destination[..source.len()], |wide| wide as u8);
    source.len() as i32
}

#[inline]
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

#[inline]
pub fn count_positives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some(prefix_length(bytes.range(from, length)?, |byte| byte < 0x80) as i32)
}

pub fn has_negatives(_: &Thread, bytes: Bytes, from: usize, length: usize) -> Option<i32> {
    Some((!bytes.range(from, length)?.is_ascii()).into())
}
