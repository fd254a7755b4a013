//! The words of a command line, with each `@file` replaced by the words in that file.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::{fs, mem};

use crate::error::{Error, FileContext};
use crate::text;

pub struct Words {
    /// What is left of the last argument file. These words are not expanded again.
    from_file: VecDeque<OsString>,
    typed: VecDeque<OsString>,
    expands_files: bool,
}

impl Words {
    pub fn new(typed: impl IntoIterator<Item = OsString>) -> Words {
        Words { from_file: VecDeque::new(), typed: typed.into_iter().collect(), expands_files: true }
    }

    /// Splits an environment variable at white space outside quotes.
    pub fn of_variable(variable: &str, value: &OsStr) -> Result<Words, Error> {
        let mut splitter = Splitter::default();
        value.as_bytes().iter().for_each(|&byte| splitter.feed(byte));
        match splitter.quote {
            Some(_) => Err(Error::Usage(format!("{variable} has a quote that is never closed: {}", value.display()))),
            None => Ok(Words::new(splitter.finish())),
        }
    }

    pub fn next(&mut self) -> Result<Option<OsString>, Error> {
        while self.from_file.is_empty() {
            let Some(word) = self.typed.pop_front() else { break };
            match text::strip_prefix(&word, "@").filter(|name| self.expands_files && !name.is_empty()) {
                Some(escaped) if escaped.as_bytes().starts_with(b"@") => return Ok(Some(escaped.to_owned())),
                Some(file) => {
                    let contents = fs::read(file).trying_to("read the argument file", Path::new(file))?;
                    self.from_file = split_argument_file(&text::without_byte_order_mark(&contents)).into();
                }
                None if word == "--disable-@files" => self.expands_files = false,
                None => return Ok(Some(word)),
            }
        }
        Ok(self.from_file.pop_front())
    }

    /// The remaining words as they are: in a program's arguments, `@` means nothing.
    pub fn into_rest(self) -> Vec<OsString> {
        self.from_file.into_iter().chain(self.typed).collect()
    }
}

/// Follows `java`: `#` starts a comment, a line's end closes a quote, and only inside quotes is `\` an escape.
fn split_argument_file(mut rest: &[u8]) -> Vec<OsString> {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let mut splitter = Splitter::default();
    while let Some(&byte) = rest.split_off_first() {
        match (byte, splitter.quote) {
            _ if is_line_end(&byte) => splitter.end_word(),
            (b'#', None) => {
                splitter.word = None;
                rest = &rest[rest.iter().position(is_line_end).unwrap_or(rest.len())..];
            }
            (b'\\', Some(_)) => match rest.split_off_first() {
                Some(b'\n' | b'\r') | None => rest = rest.trim_ascii_start(),
                Some(b'n') => splitter.push(b'\n'),
                Some(b'r') => splitter.push(b'\r'),
                Some(b't') => splitter.push(b'\t'),
                Some(b'f') => splitter.push(b'\x0C'),
                Some(&other) => splitter.push(other),
            },
            _ => splitter.feed(byte),
        }
    }
    splitter.finish()
}

/// Splits bytes into words at white space. Either kind of quote may cover any part of a word.
#[derive(Default)]
struct Splitter {
    words: Vec<OsString>,
    word: Option<Vec<u8>>,
    quote: Option<u8>,
}

impl Splitter {
    fn feed(&mut self, byte: u8) {
        match self.quote {
            Some(quote) if byte == quote => self.quote = None,
            None if byte.is_ascii_whitespace() => self.end_word(),
            None if matches!(byte, b'"' | b'\'') => {
                self.word.get_or_insert_default();
                self.quote = Some(byte);
            }
            _ => self.push(byte),
        }
    }

    fn push(&mut self, byte: u8) {
        self.word.get_or_insert_default().push(byte);
    }

    fn end_word(&mut self) {
        self.words.extend(mem::take(&mut self.word).map(OsString::from_vec));
        self.quote = None;
    }

    fn finish(mut self) -> Vec<OsString> {
        self.end_word();
        self.words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn argument_files_have_quotes_comments_and_escapes() {
        let file = b"# note\r\n-cp \"my lib\"/a 'it\"s'\t\"\" # more\r\nC:\\dir \"a\\tb\\\\\" \"one\\\r\n   two\" \"open\nlast";
        let words = ["-cp", "my lib/a", "it\"s", "", "C:\\dir", "a\tb\\", "onetwo", "open", "last"];
        assert_eq!(split_argument_file(file), words);
    }

    #[test]
    fn variables_have_quotes_only() {
        let words = |value: &str| Words::of_variable("V", value.as_ref()).map(Words::into_rest);
        assert_eq!(words(" -Da='x y' -Db=#\\ ").unwrap(), ["-Da=x y", "-Db=#\\"]);
        assert!(words("-Da='x").is_err());
    }
}
