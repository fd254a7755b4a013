//! Text that may not be UTF-8: arguments, and files saved by other systems' editors.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

/// A file that starts with a byte order mark, as UTF-8 without the mark. Any other file is returned as it is.
pub fn without_byte_order_mark(file: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(file) {
        Some((encoding, _)) => Cow::Owned(encoding.decode(file).0.into_owned().into_bytes()),
        None => Cow::Borrowed(file),
    }
}

pub fn strip_prefix<'a>(text: &'a OsStr, prefix: &str) -> Option<&'a OsStr> {
    text.as_bytes().strip_prefix(prefix.as_bytes()).map(OsStr::from_bytes)
}

pub fn split_once(text: &OsStr, separator: u8) -> Option<(&OsStr, &OsStr)> {
    let bytes = text.as_bytes();
    let at = bytes.iter().position(|&byte| byte == separator)?;
    Some((OsStr::from_bytes(&bytes[..at]), OsStr::from_bytes(&bytes[at + 1..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_files_become_utf8_and_others_stay() {
        for file in [&b"\xEF\xBB\xBFa\xC3\xA9"[..], b"\xFF\xFEa\0\xE9\0", b"\xFE\xFF\0a\0\xE9"] {
            assert_eq!(without_byte_order_mark(file), "aé".as_bytes());
        }
        assert_eq!(without_byte_order_mark(b"a\xE9"), &b"a\xE9"[..]);
    }
}
