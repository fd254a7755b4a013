//! Field and method descriptors (JVMS 4.3), and the ways of writing a class's name.

use std::fmt;

use bstr::ByteSlice;

use crate::{BasicType, FormatError, Kind, Result};

/// The most dimensions that an array type may have.
pub const MAX_DIMENSIONS: usize = 255;

/// A well-formed field descriptor. It displays in Java's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldType<'a> {
    text: &'a str,
    basic: BasicType,
}

impl<'a> FieldType<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        match Self::split(text) {
            Some((found, "")) => Ok(found),
            _ => Err(FormatError::Descriptor(text.into())),
        }
    }

    #[inline]
    fn split(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let dimensions = bytes.iter().position(|&byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
        let length = match BasicType::from_letter(bytes[dimensions])? {
            BasicType::Reference => bytes.find_byte(b';').filter(|&end| end > dimensions + 1)? + 1,
            _ => dimensions + 1,
        };
        let (text, rest) = text.split_at(length);
        Some((FieldType { text, basic: BasicType::from_letter(bytes[0])? }, rest))
    }

    pub const fn of(basic: BasicType) -> FieldType<'static> {
        FieldType { text: basic.descriptor(), basic }
    }

    pub fn descriptor(self) -> &'a str {
        self.text
    }

    pub fn basic(self) -> BasicType {
        self.basic
    }

    pub fn kind(self) -> Kind {
        self.basic.kind()
    }

    /// The name that a `Class` constant gives this type; primitive types have none.
    pub fn class_name(self) -> Option<&'a str> {
        match self.text.as_bytes()[0] {
            b'L' => Some(&self.text[1..self.text.len() - 1]),
            b'[' => Some(self.text),
            _ => None,
        }
    }

    /// The type of an array's elements.
    pub fn component(self) -> Option<Self> {
        Some(Self::split(self.text.strip_prefix('[')?)?.0)
    }
}

impl fmt::Display for FieldType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.component(), self.class_name()) {
            (Some(component), _) => write!(f, "{component}[]"),
            (None, Some(name)) => f.write_str(&dotted(name)),
            (None, None) => self.basic.fmt(f),
        }
    }
}

/// A well-formed method descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodType<'a> {
    parameters: &'a str,
    /// Slots that the parameters take, without a receiver.
    pub parameter_slots: u16,
    /// `None` for `void`.
    pub result: Option<FieldType<'a>>,
}

impl<'a> MethodType<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        Self::split(text).ok_or_else(|| FormatError::Descriptor(text.into()))
    }

    fn split(text: &'a str) -> Option<Self> {
        let inside = text.strip_prefix('(')?;
        let (mut rest, mut parameter_slots) = (inside, 0);
        while !rest.starts_with(')') {
            let (parameter, after) = FieldType::split(rest)?;
            (rest, parameter_slots) = (after, parameter.kind().slots().checked_add(parameter_slots)?);
        }
        let result = if rest == ")V" { None } else { Some(FieldType::parse(&rest[1..]).ok()?) };
        Some(MethodType { parameters: &inside[..inside.len() - rest.len()], parameter_slots, result })
    }

    pub fn parameters(self) -> impl Iterator<Item = FieldType<'a>> + Clone {
        let mut rest = self.parameters;
        std::iter::from_fn(move || {
            let parameter;
            (parameter, rest) = FieldType::split(rest)?;
            Some(parameter)
        })
    }

    /// The kinds of a call's arguments, the receiver first if there is one.
    pub fn argument_kinds(self, has_receiver: bool) -> impl Iterator<Item = Kind> + Clone {
        has_receiver.then_some(Kind::Reference).into_iter().chain(self.parameters().map(FieldType::kind))
    }

    /// A method of this type in Java's words, such as `int name(long, java.lang.String[])`.
    pub fn declaration(self, name: &str) -> String {
        let parameters: Vec<String> = self.parameters().map(|parameter| parameter.to_string()).collect();
        let result = self.result.map_or("void".into(), |result| result.to_string());
        format!("{result} {name}({})", parameters.join(", "))
    }
}

/// Turns an internal name such as `java/lang/Object` into a binary name.
pub fn dotted(internal_name: &str) -> String {
    internal_name.replace('/', ".")
}

/// The descriptor of the class or array type that a `Class` constant names.
pub fn of_class(internal_name: &str) -> String {
    if internal_name.starts_with('[') { internal_name.into() } else { ["L", internal_name, ";"].concat() }
}

/// The package of a class, in internal form; empty for the unnamed package.
pub fn package_of(internal_name: &str) -> &str {
    &internal_name[..internal_name.as_bytes().rfind_byte(b'/').unwrap_or(0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_type_counts_slots_and_reads_as_java() {
        let method = MethodType::parse("(IJ[[Ljava/lang/String;D)[B").unwrap();
        assert_eq!(method.parameter_slots, 6);
        assert_eq!(method.declaration("f"), "byte[] f(int, long, java.lang.String[][], double)");
        assert_eq!(MethodType::parse("()V").unwrap().result, None);
    }

    #[test]
    fn malformed_descriptors_are_refused() {
        for text in ["", "V", "[", "L;", "Lx", "II", "[V", "é", &format!("{}I", "[".repeat(256))] {
            assert!(FieldType::parse(text).is_err(), "{text}");
        }
        for text in ["", "(", "()", "(V)V", "I", "(I)VV", "(Lx)V"] {
            assert!(MethodType::parse(text).is_err(), "{text}");
        }
    }
}
