//! Names, descriptors and constants, and their entries in the pool.

use classfile::{Access, FieldType, HandleKind, Kind, MethodType, PoolWriter};

use crate::text::integer;
use crate::{Dialect, Result, Statement};

/// No operand, with what the end of a method or class adds, needs more entries than this.
const POOL_MARGIN: u16 = 32;

/// The words of one statement, as a dialect reads them.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub statement: &'a Statement,
    pub dialect: Dialect<'a>,
}

/// Takes the leading words that name flags, and leaves at least `kept`.
pub fn flags<'w>(words: &'w [&'w str], kept: usize) -> (Access, &'w [&'w str]) {
    let flag = |word: &&str| match *word {
        "strictfp" | "fpstrict" => Some(Access::STRICT),
        _ => Access::from_name(&word.to_uppercase()).filter(|_| word.starts_with(char::is_lowercase)),
    };
    let found: Vec<Access> = words[..words.len().saturating_sub(kept)].iter().map_while(flag).collect();
    (found.iter().copied().collect(), &words[found.len()..])
}

impl Words<'_> {
    pub fn is_verbatim(self) -> bool {
        self.dialect == Dialect::Verbatim
    }

    fn check(self, is_right: bool, word: &str, what: &str) -> Result<()> {
        match is_right || self.is_verbatim() {
            true => Ok(()),
            false => Err(self.statement.error(format_args!("`{word}` is not {what}"))),
        }
    }

    /// Fails if the pool may have no room for an operand.
    pub fn make_room(self, pool: &PoolWriter) -> Result<()> {
        let is_long = |word: &String| !word.starts_with('"') && word.len() > usize::from(u16::MAX) / 2;
        match () {
            _ if pool.slots() > u16::MAX - POOL_MARGIN => Err(self.statement.error("the constant pool is full")),
            _ if self.statement.words.iter().any(is_long) => Err(self.statement.error("a word is too long")),
            _ => Ok(()),
        }
    }

    /// A class with slashes or dots, or an array's descriptor.
    pub fn class(self, word: &str) -> Result<String> {
        let name = if self.is_verbatim() { word.into() } else { word.replace('.', "/") };
        let is_right = match name.starts_with('[') {
            true => FieldType::parse(&name).is_ok(),
            false => name.split('/').all(|part| !part.is_empty() && !part.contains([';', '[', '"', '('])),
        };
        self.check(is_right, word, "a class, such as `java/lang/String` or `[I`").map(|()| name)
    }

    pub fn field_descriptor(self, word: &str) -> Result<()> {
        let is_right = FieldType::parse(word).is_ok() && !word.contains('.');
        self.check(is_right, word, "a type's descriptor, such as `I` or `Ljava/lang/String;`")
    }

    pub fn member_name(self, word: &str) -> Result<()> {
        self.check(!word.is_empty() && !word.contains(['.', ';', '[', '/']), word, "a name that a class file allows")
    }

    /// Splits `name(I)V` or `name (I)V`, and returns the words after it too.
    pub fn signature<'w>(self, words: &'w [&'w str], example: &str) -> Result<(&'w str, &'w str, &'w [&'w str])> {
        let (name, descriptor, rest) = match words {
            [both, rest @ ..] if let Some(at) = both.find('(').filter(|_| !self.is_verbatim()) => {
                (&both[..at], &both[at..], rest)
            }
            [name, descriptor, rest @ ..] => (*name, *descriptor, rest),
            _ => return Err(self.statement.usage(example)),
        };
        let is_right = MethodType::parse(descriptor).is_ok() && !descriptor.contains('.');
        self.check(is_right, descriptor, "a method's descriptor, such as `(ILjava/lang/String;)V`")?;
        Ok((name, descriptor, rest))
    }

    fn member(self, word: &str) -> Result<(String, &str)> {
        let missing = || self.statement.error(format_args!("`{word}` needs its class, as in `Main/{word}`"));
        let (class, name) = word.rsplit_once(['/', '.']).ok_or_else(missing)?;
        self.member_name(name)?;
        Ok((self.class(class)?, name))
    }

    pub fn field(self, pool: &mut PoolWriter, word: &str, descriptor: &str) -> Result<u16> {
        self.field_descriptor(descriptor)?;
        self.member(word).map(|(class, name)| pool.field(&class, name, descriptor))
    }

    pub fn method(self, pool: &mut PoolWriter, word: &str, descriptor: &str, in_interface: bool) -> Result<u16> {
        self.member(word).map(|(class, name)| pool.method(&class, name, descriptor, in_interface))
    }

    /// A number, a string, a class, `#index`, or a kind and its parts with `:` between them. A number without a suffix
    /// is of the first of `kinds` that can be written so.
    pub fn constant(self, pool: &mut PoolWriter, word: &str, kinds: &[Kind]) -> Result<u16> {
        self.make_room(pool)?;
        if let Some(quoted) = word.strip_prefix('"') {
            return Ok(pool.string(self.unescape(quoted.strip_suffix('"').unwrap_or(quoted))?));
        }
        let wrong = || self.statement.error(format_args!("`{word}` is not a constant that fits here"));
        Ok(match word.split(':').collect::<Vec<_>>()[..] {
            ["text", text] => pool.text(text),
            ["class", name] => pool.class(&self.class(name)?),
            ["type", descriptor] => pool.method_type(descriptor),
            ["field", name, descriptor] => self.field(pool, name, descriptor)?,
            ["method", name, descriptor] => self.method(pool, name, descriptor, false)?,
            ["handle", kind, name, descriptor] => {
                let kind = HandleKind::from_number(self.statement.number(kind, 1..=9)?).ok_or_else(wrong)?;
                let member = match descriptor.starts_with('(') {
                    true => self.method(pool, name, descriptor, kind == HandleKind::InvokeInterface)?,
                    false => self.field(pool, name, descriptor)?,
                };
                pool.method_handle(kind, member)
            }
            ["dynamic", bootstrap, name, descriptor] => {
                pool.dynamic_constant(self.statement.unsigned(bootstrap)?, name, descriptor)
            }
            _ if let Some(index) = word.strip_prefix('#') => self.statement.unsigned(index)?,
            _ if let Some(index) = number(pool, word, kinds) => index,
            _ if word.starts_with(|first: char| first.is_ascii_digit() || "+-.'".contains(first)) => {
                return Err(wrong());
            }
            _ => pool.class(&self.class(word)?),
        })
    }

    fn unescape(self, text: &str) -> Result<Vec<u16>> {
        let (mut units, mut rest) = (Vec::new(), text);
        while let Some((plain, escape)) = rest.split_once('\\') {
            let octal = escape.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            let digits = |range, radix| u16::from_str_radix(escape.get(range)?, radix).ok();
            let (unit, length) = match escape.chars().next() {
                Some('u') => (digits(1..5, 16), 5),
                Some('0'..='7') => (digits(0..octal, 8), octal),
                letter => {
                    let at = letter.and_then(|letter| "btnfr\"'\\".find(letter));
                    (at.map(|at| b"\x08\t\n\x0c\r\"'\\"[at].into()), 1)
                }
            };
            let wrong = || self.statement.error("the string has an unknown escape; a backslash is written `\\\\`");
            units.extend(plain.encode_utf16().chain([unit.ok_or_else(wrong)?]));
            rest = &escape[length..];
        }
        units.extend(rest.encode_utf16());
        match classfile::text::encode(units.iter().copied()).len() > usize::from(u16::MAX) {
            true => Err(self.statement.error("the string is longer than the 65,535 bytes that a class file allows")),
            false => Ok(units),
        }
    }

    /// Each word is `0x` and any number of bytes, or a constant that stands for its index.
    pub fn bytes(self, pool: &mut PoolWriter, words: &[&str]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for word in words {
            let Some(hex) = word.strip_prefix("0x") else {
                bytes.extend(self.constant(pool, word, ONE_SLOT)?.to_be_bytes());
                continue;
            };
            for at in (0..hex.len()).step_by(2) {
                let byte = hex.get(at..at + 2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
                bytes.push(byte.ok_or_else(|| self.statement.error(format_args!("`{word}` is not whole bytes")))?);
            }
        }
        Ok(bytes)
    }
}

pub const ONE_SLOT: &[Kind] = &[Kind::Int, Kind::Float];
pub const TWO_SLOTS: &[Kind] = &[Kind::Long, Kind::Double];

fn number(pool: &mut PoolWriter, word: &str, kinds: &[Kind]) -> Option<u16> {
    let suffixed = |letter: char| word.strip_suffix([letter, letter.to_ascii_uppercase()]);
    let (digits, kind) = match () {
        _ if integer(word).is_some() => (word, *kinds.first()?),
        _ if let Some(digits) = suffixed('l') => (digits, Kind::Long),
        _ if word.parse::<f64>().is_ok() => (word, *kinds.last()?),
        _ if let Some(digits) = suffixed('f') => (digits, Kind::Float),
        _ => (suffixed('d')?, Kind::Double),
    };
    // As in Java, hexadecimal digits may spell the bits of a negative number.
    let whole = |bits: u32| {
        let limit = 1 << (bits - u32::from(!digits.starts_with("0x")));
        integer(digits).filter(|number| (-limit..limit).contains(number))
    };
    Some(match kind {
        Kind::Int => pool.int(whole(32)? as i32),
        Kind::Long => pool.long(whole(64)? as i64),
        Kind::Float => pool.float(digits.parse().ok()?),
        Kind::Double => pool.double(digits.parse().ok()?),
        Kind::Reference => return None,
    })
}
