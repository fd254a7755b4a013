//! Reads the values that options take. An error says what was expected.

use std::ffi::{OsStr, OsString};
use std::str::FromStr;

use vm::{Agent, Assertions, Entry, Verify};

use crate::text;

const MIN_STACK_SIZE: usize = 136 << 10;
const MAX_STACK_SIZE: usize = 1 << 30;

pub fn utf8(value: &OsStr) -> Result<&str, String> {
    value.to_str().ok_or_else(|| "the value is not UTF-8".into())
}

pub fn number<N: FromStr>(value: &OsStr) -> Result<N, String> {
    utf8(value)?.parse().map_err(|_| "expected a whole number that is not negative".into())
}

/// A number of bytes, decimal or `0x` hexadecimal, with an optional `k`, `m`, `g` or `t`.
pub fn size(value: &OsStr) -> Result<usize, String> {
    let value = utf8(value)?.to_ascii_lowercase();
    let scaled = [('k', 10), ('m', 20), ('g', 30), ('t', 40)]
        .into_iter()
        .find_map(|(suffix, shift)| Some((value.strip_suffix(suffix)?, shift)));
    let (digits, shift) = scaled.unwrap_or((&value, 0));
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    let count = usize::from_str_radix(digits, radix).ok();
    count
        .and_then(|count| count.checked_mul(1 << shift))
        .ok_or_else(|| "expected a size such as 512k, 256m or 2g".into())
}

pub fn percentage(value: &OsStr) -> Result<f64, String> {
    let percentage = utf8(value)?.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage));
    percentage.ok_or_else(|| "expected a number from 0 to 100".into())
}

/// As a percentage: 4 is a quarter.
pub fn fraction(value: &OsStr) -> Result<f64, String> {
    let parts = unless_zero(number(value)?).ok_or("expected a whole number above 0")?;
    Ok(100.0 / parts as f64)
}

/// After switching the verifier on or off for the program's classes.
pub fn verify_remote(before: Verify, is_on: bool) -> Verify {
    match (before, is_on) {
        (Verify::None, true) => Verify::Remote,
        (Verify::Remote, false) => Verify::None,
        _ => before,
    }
}

/// After switching it on or off for the JDK's.
pub fn verify_local(before: Verify, is_on: bool) -> Verify {
    match (before, is_on) {
        (_, true) => Verify::All,
        (Verify::All, false) => Verify::Remote,
        _ => before,
    }
}

pub fn heap_size(bytes: usize) -> Result<usize, String> {
    if bytes < vm::MIN_HEAP_SIZE {
        return Err(format!("the heap needs at least {}m", vm::MIN_HEAP_SIZE >> 20));
    }
    Ok(bytes)
}

pub fn stack_size(bytes: usize) -> Result<Option<usize>, String> {
    match bytes {
        0 | MIN_STACK_SIZE..=MAX_STACK_SIZE => Ok(unless_zero(bytes)),
        _ => Err(format!("a stack takes from {}k to {}g", MIN_STACK_SIZE >> 10, MAX_STACK_SIZE >> 30)),
    }
}

/// HotSpot takes zero to mean its default.
pub fn unless_zero(value: usize) -> Option<usize> {
    (value != 0).then_some(value)
}

pub fn choice<T: Copy, const N: usize>(value: &OsStr, choices: [(&str, T); N]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| value == *name).map(|&(_, meaning)| meaning);
    chosen.ok_or_else(|| format!("expected one of {}", choices.map(|(name, _)| name).join(", ")))
}

pub fn one_of<'a, const N: usize>(value: &'a OsStr, names: [&str; N]) -> Result<&'a OsStr, String> {
    choice(value, names.map(|name| (name, value)))
}

/// `name=value`, or a bare name for the empty value.
pub fn property(definition: &OsStr) -> Result<(OsString, OsString), String> {
    match text::split_once(definition, b'=').unwrap_or((definition, OsStr::new(""))) {
        (name, _) if name.is_empty() => Err("expected -D<name>=<value>, with no space after -D".into()),
        (name, value) => Ok((name.to_owned(), value.to_owned())),
    }
}

pub fn agent(value: &OsStr) -> Agent {
    let (jar, options) = text::split_once(value, b'=').map_or((value, None), |(jar, options)| (jar, Some(options)));
    Agent { jar: jar.into(), options: options.map(OsStr::to_owned) }
}

pub fn switch_assertions(assertions: &mut Assertions, scope: &str, enabled: bool) {
    let scope = scope.replace('/', ".");
    match scope.strip_suffix("...") {
        Some(package) => assertions.packages.push((package.to_owned(), enabled)),
        None if scope.is_empty() => assertions.user_default = enabled,
        None => assertions.classes.push((scope, enabled)),
    }
}

pub fn module_entry(name: &str) -> Entry {
    match name.split_once('/') {
        Some((module, class)) => Entry::Module { module: module.to_owned(), class: Some(class.to_owned()) },
        None => Entry::Module { module: name.to_owned(), class: None },
    }
}
