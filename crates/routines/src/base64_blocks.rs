//! The whole groups of Base64: three bytes for four letters. Padding, lines and mistakes are the JDK's.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::Simd;
use base64::engine::general_purpose::NO_PAD;
use heap::ObjRef;

use super::leaf::Bytes;
use super::wide::prefix_length;
use execution::Thread;

fn engine(is_url: bool) -> &'static Simd {
    static ENGINES: [OnceLock<Simd>; 2] = [const { OnceLock::new() }; 2];
    ENGINES[usize::from(is_url)].get_or_init(|| if is_url { Simd::url_safe(NO_PAD) } else { Simd::standard(NO_PAD) })
}

#[expect(clippy::too_many_arguments)]
pub fn encode(
    _: &Thread,
    _: ObjRef,
    bytes: Bytes,
    from: usize,
    end: usize,
    mut text: Bytes,
    to: usize,
    is_url: bool,
) -> Option<i32> {
    let input = bytes.all().get(from..end).filter(|input| input.len().is_multiple_of(3))?;
    engine(is_url).encode_slice(input, text.range_mut(to, input.len() / 3 * 4, &[bytes.0])?).ok().map(|_| 0)
}

/// Stops before the first group with anything but letters of the alphabet, and returns the number of bytes.
#[expect(clippy::too_many_arguments)]
pub fn decode(
    _: &Thread,
    _: ObjRef,
    text: Bytes,
    from: usize,
    end: usize,
    mut bytes: Bytes,
    to: usize,
    is_url: bool,
) -> Option<i32> {
    let (input, [one, other]) = (text.all().get(from..end)?, if is_url { *b"-_" } else { *b"+/" });
    let is_letter = |it: u8| ((it | 0x20).wrapping_sub(b'a') < 26) | it.is_ascii_digit() | (it == one) | (it == other);
    let groups = prefix_length(input, is_letter) / 4;
    let output = bytes.range_mut(to, groups * 3, &[text.0])?;
    engine(is_url).decode_slice(&input[..groups * 4], output).ok().map(|count| count as i32)
}
