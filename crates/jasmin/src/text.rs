//! Splits text into statements, and reads their words.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Error, Result};

/// A directive or a mnemonic with its operands, or a label with its colon. A string keeps its quotes and escapes.
#[derive(Clone, Debug)]
pub struct Statement {
    pub line: usize,
    pub words: Vec<String>,
}

pub fn statements(text: &str) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    for (text, line) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let mut words = words(text).ok_or(Error { line, message: "the string has no closing quote".into() })?;
        // `name:`, `name :` and `name:iadd` all start with a label.
        while let Some(first) = words.first().filter(|first| !first.starts_with(['.', '"'])) {
            if let Some((label, rest)) = first.split_once(':') {
                statements.push(Statement { line, words: vec![format!("{label}:")] });
                let rest = (!rest.is_empty()).then(|| rest.to_owned());
                words.splice(..1, rest);
            } else if words.get(1).is_some_and(|second| second.starts_with(':')) {
                let second = words.remove(1);
                words[0] += &second;
            } else {
                break;
            }
        }
        statements.extend((!words.is_empty()).then_some(Statement { line, words }));
    }
    Ok(statements)
}

/// A `;` starts a comment only where a word could start, as descriptors have it too.
fn words(mut line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    loop {
        line = line.trim_start();
        let length = match line.chars().next() {
            None | Some(';') => return Some(words),
            Some('"') => {
                let mut is_escaped = false;
                let closes = |letter| {
                    let closes = letter == '"' && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    closes
                };
                line[1..].find(closes)? + 2
            }
            Some(_) => line.find(char::is_whitespace).unwrap_or(line.len()),
        };
        words.push(line[..length].to_owned());
        line = &line[length..];
    }
}

/// Decimal, or hexadecimal after `0x`.
pub(crate) fn integer(word: &str) -> Option<i128> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word.strip_prefix('+').unwrap_or(word)), |rest| (-1, rest));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    u64::from_str_radix(digits, radix).ok().map(|size| sign * i128::from(size))
}

impl Statement {
    pub(crate) fn keyword(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub(crate) fn operands(&self) -> Vec<&str> {
        self.words.iter().skip(1).map(String::as_str).collect()
    }

    pub(crate) fn label(&self) -> Option<&str> {
        self.keyword().strip_suffix(':')
    }

    pub(crate) fn ends(&self, what: &str) -> bool {
        self.keyword() == ".end" && self.operands() == [what]
    }

    pub(crate) fn error(&self, message: impl Display) -> Error {
        Error { line: self.line, message: message.to_string() }
    }

    /// For operands that do not have the form of the example's.
    pub(crate) fn usage(&self, example: &str) -> Error {
        let keyword = self.keyword();
        match example {
            "" => self.error(format_args!("`{keyword}` takes no operands")),
            _ => self.error(format_args!("`{keyword}` is written like `{keyword} {example}`")),
        }
    }

    pub(crate) fn exactly<const N: usize>(&self, example: &str) -> Result<[&str; N]> {
        self.operands().try_into().map_err(|_| self.usage(example))
    }

    pub(crate) fn number<T: TryFrom<i128> + Display + PartialOrd>(
        &self,
        word: &str,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let number = integer(word).and_then(|number| T::try_from(number).ok()).filter(|number| range.contains(number));
        let (least, most) = (range.start(), range.end());
        number.ok_or_else(|| self.error(format_args!("expected a whole number from {least} to {most}, not `{word}`")))
    }

    pub(crate) fn unsigned(&self, word: &str) -> Result<u16> {
        self.number(word, 0..=u16::MAX)
    }
}
