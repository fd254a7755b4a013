//! Undoes the two ways in which `jlink --compress` shrinks a resource: zlib, and strings shared among class files.

use std::io::Read;

use super::{Image, big_endian, word_at};

const MAGIC: u32 = 0xcafe_fafa;
/// The magic number, two sizes of eight bytes, the method's name, its settings, and a flag.
const HEADER_SIZE: usize = 29;
const NAME_OFFSET: usize = 20;

const TEXT: u8 = 1;
/// A text of the constant pool that has moved to the image's strings.
const SHARED_TEXT: u8 = 23;
/// A descriptor without its class names, and then each one's package and simple name, all as shared strings.
const SHARED_DESCRIPTOR: u8 = 25;

/// `None` if the data is damaged. What one method yields may have been compressed by another.
pub(super) fn expand(image: &Image, stored: &[u8]) -> Option<Vec<u8>> {
    let payload = stored.get(HEADER_SIZE..).filter(|_| word_at(stored, 0) == Some(MAGIC))?;
    let mut expanded = Vec::new();
    match image.string(word_at(stored, NAME_OFFSET)? as usize)? {
        b"zip" => _ = flate2::read::ZlibDecoder::new(payload).read_to_end(&mut expanded).ok()?,
        b"compact-cp" => restore_constant_pool(image, payload, &mut expanded)?,
        _ => return None,
    }
    if word_at(&expanded, 0) == Some(MAGIC) { expand(image, &expanded) } else { Some(expanded) }
}

fn restore_constant_pool(image: &Image, mut rest: &[u8], class: &mut Vec<u8>) -> Option<()> {
    class.extend(rest.split_off(..10)?);
    let (count, mut index) = (big_endian(0, &class[8..]), 1);
    while index < count {
        let tag = *rest.split_off_first()?;
        // A long or a double takes two indices.
        index += if matches!(tag, 5 | 6) { 2 } else { 1 };
        let text = match tag {
            SHARED_TEXT => image.string(number(&mut rest)?)?.to_vec(),
            SHARED_DESCRIPTOR => descriptor(image, &mut rest)?,
            _ => {
                class.push(tag);
                class.extend(rest.split_off(..constant_size(tag, rest)?)?);
                continue;
            }
        };
        class.push(TEXT);
        class.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
        class.extend(text);
    }
    class.extend(rest);
    Some(())
}

/// The bytes of an ordinary constant after its tag (JVMS 4.4).
fn constant_size(tag: u8, rest: &[u8]) -> Option<usize> {
    match tag {
        TEXT => Some(2 + big_endian(0, rest.get(..2)?)),
        7 | 8 | 16 | 19 | 20 => Some(2),
        15 => Some(3),
        3 | 4 | 9..=12 | 17 | 18 => Some(4),
        5 | 6 => Some(8),
        _ => None,
    }
}

fn descriptor(image: &Image, rest: &mut &[u8]) -> Option<Vec<u8>> {
    let (outline, length) = (image.string(number(rest)?)?, number(rest)?);
    let (mut names, mut descriptor) = (rest.split_off(..length)?, Vec::new());
    for &letter in outline {
        descriptor.push(letter);
        if letter == b'L' && length > 0 {
            let package = image.string(number(&mut names)?)?;
            descriptor.extend(package);
            descriptor.extend((!package.is_empty()).then_some(b'/'));
            descriptor.extend(image.string(number(&mut names)?)?);
        }
    }
    Some(descriptor)
}

/// Four bytes, unless the top bit is set: then the next two bits count the bytes.
fn number(rest: &mut &[u8]) -> Option<usize> {
    let first = usize::from(*rest.split_off_first()?);
    let (high, length) = if first & 0x80 == 0 { (first, 4) } else { (first & 0x1f, first >> 5 & 3) };
    Some(big_endian(high, rest.split_off(..length.checked_sub(1)?)?))
}
