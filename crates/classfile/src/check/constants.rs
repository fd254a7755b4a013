//! The constant pool (JVMS 4.4): each entry refers to entries of the right kinds, with legal names in them.

use super::Checker;
use crate::pool::tag;
use crate::{Constant, HandleKind, Result, text};

impl Checker<'_> {
    /// Returns how many bootstrap methods the constants need.
    pub(super) fn check_constants(&self) -> Result<usize> {
        let mut bootstraps = 0;
        for entry in self.pool.entries() {
            let (index, constant) = entry?;
            self.check_constant(index, constant)?;
            if let Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } = constant {
                bootstraps = bootstraps.max(usize::from(bootstrap) + 1);
            }
        }
        Ok(bootstraps)
    }

    fn check_constant(&self, index: u16, constant: Constant) -> Result<()> {
        let pool = self.pool;
        let needs = |release, tag: u8| {
            let problem = format_args!("Class file version does not support constant tag {tag}");
            self.require(self.is_at_least(release), problem)
        };
        match constant {
            Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => Ok(()),
            Constant::Utf8(bytes) => {
                // Before Java 1.4 a character could have a longer encoding than it needs.
                let is_shortest = || text::decode(bytes).is_some_and(|units| text::encode(units) == bytes);
                let is_legal = bytes.is_ascii() || !self.is_at_least(4) || is_shortest();
                self.require(is_legal, "Illegal UTF8 string in constant pool")
            }
            Constant::Class { name } => self.check_class_name(pool.text(name)?),
            Constant::String { text } => pool.raw_text(text).map(drop),
            Constant::NameAndType { name, descriptor } => match (pool.text(name)?, pool.text(descriptor)?) {
                (name, descriptor) if descriptor.starts_with('(') => self.check_method(name, descriptor).map(drop),
                (name, descriptor) => self.check_field(name, descriptor).map(drop),
            },
            Constant::Field { class, name_and_type } => {
                self.check_class_index(class).and_then(|()| self.check_use(name_and_type, false)).map(drop)
            }
            Constant::Method { class, name_and_type, in_interface } => {
                self.check_class_index(class)?;
                let is_callable = self.check_use(name_and_type, true)? != b"<clinit>" || in_interface;
                self.require(is_callable, format_args!("Bad method name at constant pool index {name_and_type}"))
            }
            Constant::MethodHandle { kind, member } => needs(7, 15).and_then(|()| self.check_handle(kind, member)),
            Constant::MethodType { descriptor } => {
                needs(7, 16).and_then(|()| self.check_method_type("", pool.text(descriptor)?)).map(drop)
            }
            Constant::Dynamic { name_and_type, .. } => {
                needs(11, 17).and_then(|()| self.check_use(name_and_type, false)).map(drop)
            }
            Constant::InvokeDynamic { name_and_type, .. } => {
                needs(7, 18).and_then(|()| self.check_use(name_and_type, true)).map(drop)
            }
            Constant::Module { .. } | Constant::Package { .. } => {
                Err(self.in_file(format_args!("Constant {index} belongs in a module descriptor, not")))
            }
        }
    }

    pub(super) fn check_class_index(&self, index: u16) -> Result<()> {
        let is_class = self.pool.tag(index) == Some(tag::CLASS);
        self.require(is_class, format_args!("Invalid constant pool index {index}"))
    }

    /// Checks that a name and type is that of a method or of a field, and returns the name.
    fn check_use(&self, index: u16, is_method: bool) -> Result<&[u8]> {
        let Some((tag::NAME_AND_TYPE, name, descriptor)) = self.pool.references(index) else {
            return Err(self.in_file(format_args!("Invalid constant pool index {index}")));
        };
        if self.pool.raw_text(descriptor)?.starts_with(b"(") != is_method {
            // The check that does not suit the descriptor words the error.
            let (name, descriptor) = self.pool.name_and_type(index)?;
            match is_method {
                true => self.check_method(name, descriptor).map(drop)?,
                false => self.check_field(name, descriptor).map(drop)?,
            }
        }
        self.pool.raw_text(name)
    }

    fn check_handle(&self, kind: HandleKind, index: u16) -> Result<()> {
        if kind.is_field_access() {
            return self.pool.field(index).map(drop);
        }
        let method = self.pool.method(index)?;
        let suits = match kind {
            HandleKind::InvokeInterface => method.in_interface,
            HandleKind::InvokeStatic | HandleKind::InvokeSpecial => !method.in_interface || self.is_at_least(8),
            _ => !method.in_interface,
        };
        self.require(suits, format_args!("Invalid constant pool index {index} for the kind of a method handle"))?;
        let is_named_right = (method.name == "<init>") == (kind == HandleKind::NewInvokeSpecial);
        self.require(is_named_right, format_args!("Bad method name at constant pool index {index}"))
    }
}
