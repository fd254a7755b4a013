//! Names (JVMS 4.2) and descriptors (4.3).

use super::{Checker, broken};
use crate::{FieldType, FormatError, MethodType, Result};

/// Whether `name` is one or, with `slashes`, several unqualified names with `/` between them.
fn is_unqualified(name: &str, slashes: bool) -> bool {
    let bytes @ [first, ..] = name.as_bytes() else { return false };
    // With no early exit, these loops run in vector registers.
    let is_reserved = |byte| matches!(byte, b'.' | b';' | b'[') | (byte == b'/') & !slashes;
    let has_reserved = bytes.iter().fold(false, |found, &byte| found | is_reserved(byte));
    let has_empty_part =
        bytes.iter().zip(&bytes[1..]).fold(false, |found, pair| found | (*pair.0 == b'/') & (*pair.1 == b'/'));
    !has_reserved && !has_empty_part && *first != b'/' && !name.ends_with('/')
}

/// Before Java 5 a name had to be a Java identifier. Characters outside ASCII get the benefit of the doubt.
fn is_identifier(name: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'/' | 0x80..);
    name.bytes().all(is_part) && !name.starts_with(|first: char| first.is_ascii_digit())
}

impl Checker<'_> {
    fn is_name(&self, name: &str, slashes: bool) -> bool {
        is_unqualified(name, slashes) && (self.is_at_least(5) || is_identifier(name))
    }

    fn names_legal_class(&self, ty: FieldType) -> bool {
        let element = ty.descriptor().trim_start_matches('[');
        element.strip_prefix('L').is_none_or(|name| self.is_name(&name[..name.len() - 1], true))
    }

    fn illegal_name(&self, what: &str, name: &str) -> FormatError {
        broken(format_args!("Illegal {what} name \"{name}\" in class {}", self.class))
    }

    fn illegal_signature(&self, what: &str, name: &str, descriptor: &str) -> FormatError {
        broken(format_args!("{what} \"{name}\" in class {} has illegal signature \"{descriptor}\"", self.class))
    }

    pub(super) fn check_class_name(&self, name: &str) -> Result<()> {
        let is_legal = match name.starts_with('[') {
            true => FieldType::parse(name).is_ok_and(|ty| self.names_legal_class(ty)),
            false => self.is_name(name, true),
        };
        self.require(is_legal, format_args!("Illegal class name \"{name}\""))
    }

    pub(super) fn check_field_name(&self, name: &str) -> Result<()> {
        if self.is_name(name, false) { Ok(()) } else { Err(self.illegal_name("field", name)) }
    }

    pub(super) fn check_field<'t>(&self, name: &str, descriptor: &'t str) -> Result<FieldType<'t>> {
        self.check_field_name(name)?;
        let ty = FieldType::parse(descriptor).ok().filter(|&ty| self.names_legal_class(ty));
        ty.ok_or_else(|| self.illegal_signature("Field", name, descriptor))
    }

    pub(super) fn check_method<'t>(&self, name: &str, descriptor: &'t str) -> Result<MethodType<'t>> {
        let is_plain = || self.is_name(name, false) && !name.bytes().any(|byte| matches!(byte, b'<' | b'>'));
        if !matches!(name, "<init>" | "<clinit>") && !is_plain() {
            return Err(self.illegal_name("method", name));
        }
        self.check_method_type(name, descriptor)
    }

    pub(super) fn check_method_type<'t>(&self, name: &str, descriptor: &'t str) -> Result<MethodType<'t>> {
        let is_legal = |ty: &MethodType| {
            let suits_name = match name {
                "<clinit>" if self.is_at_least(7) => descriptor == "()V",
                "<init>" | "<clinit>" => ty.result.is_none(),
                _ => true,
            };
            suits_name && ty.parameters().chain(ty.result).all(|ty| self.names_legal_class(ty))
        };
        let ty = MethodType::parse(descriptor).ok().filter(is_legal);
        ty.ok_or_else(|| self.illegal_signature("Method", name, descriptor))
    }
}
