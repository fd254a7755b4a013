//! The constant pool (JVMS 4.4), as a view of the class file's bytes.

use bstr::ByteSlice;

use crate::{FormatError, Reader, Result, text};

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// Where each constant starts. It holds no pointer, so a VM can keep it wherever it keeps the bytes.
#[derive(Clone, Debug, Default)]
pub struct PoolIndex {
    /// Zero marks an unusable index: the first, and the one after a `long` or `double`.
    pub offsets: Vec<u32>,
    /// The rare texts that are not plain UTF-8, converted: a pool index, a 32-bit length and the bytes of each.
    pub converted: Vec<u8>,
}

impl PoolIndex {
    /// Reads the pool that `reader`, a cursor over `file`, stands at.
    pub(crate) fn read(file: &[u8], reader: &mut Reader) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let mut pool = PoolIndex { offsets: vec![0; count], converted: Vec::new() };
        let mut index = 1;
        while index < count {
            pool.offsets[index] = (file.len() - reader.rest().len()) as u32;
            let size = match reader.u8()? {
                tag::UTF8 => {
                    let length = reader.u16()?;
                    pool.check_text(index as u16, reader.bytes(length.into())?)?;
                    0
                }
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
                tag::METHOD_HANDLE => 3,
                tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
                tag::LONG | tag::DOUBLE => 8,
                other => return Err(FormatError::ConstantTag(other)),
            };
            reader.bytes(size)?;
            index += if size == 8 { 2 } else { 1 };
        }
        if index != count {
            // Either there is not even the unusable first index, or the last constant takes two.
            return mismatch(count as u16, "the end of the pool");
        }
        Ok(pool)
    }

    fn check_text(&mut self, index: u16, bytes: &[u8]) -> Result<()> {
        if bytes.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0)) {
            return Ok(());
        }
        let units = text::decode(bytes).ok_or(FormatError::Utf8(index))?;
        if std::str::from_utf8(bytes).is_err() {
            let converted = String::from_utf16_lossy(&units);
            self.converted.extend(index.to_be_bytes());
            self.converted.extend((converted.len() as u32).to_be_bytes());
            self.converted.extend(converted.as_bytes());
        }
        Ok(())
    }
}

/// One entry, with its references to other entries still as indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    Utf8(&'a [u8]),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class { name: u16 },
    String { text: u16 },
    Field { class: u16, name_and_type: u16 },
    Method { class: u16, name_and_type: u16, in_interface: bool },
    NameAndType { name: u16, descriptor: u16 },
    MethodHandle { kind: HandleKind, member: u16 },
    MethodType { descriptor: u16 },
    Dynamic { bootstrap: u16, name_and_type: u16 },
    InvokeDynamic { bootstrap: u16, name_and_type: u16 },
    Module { name: u16 },
    Package { name: u16 },
}

/// What a method handle does, numbered as in JVMS 5.4.3.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleKind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl HandleKind {
    pub fn from_number(number: u8) -> Option<Self> {
        use HandleKind::*;
        let fields = [GetField, GetStatic, PutField, PutStatic];
        let methods = [InvokeVirtual, InvokeStatic, InvokeSpecial, NewInvokeSpecial, InvokeInterface];
        fields.into_iter().chain(methods).find(|&kind| kind as u8 == number)
    }

    pub fn is_field_access(self) -> bool {
        self as u8 <= Self::PutStatic as u8
    }
}

/// A symbolic reference to a field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    pub class_index: u16,
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub in_interface: bool,
}

/// A dynamically computed constant or call site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

#[derive(Clone, Copy)]
pub struct ConstantPool<'a> {
    file: &'a [u8],
    offsets: &'a [u32],
    converted: &'a [u8],
}

fn mismatch<T>(index: u16, expected: &'static str) -> Result<T> {
    Err(FormatError::PoolIndex { index, expected })
}

impl<'a> ConstantPool<'a> {
    /// Joins a class file with the two parts of its [`PoolIndex`].
    pub fn new(file: &'a [u8], offsets: &'a [u32], converted: &'a [u8]) -> Self {
        ConstantPool { file, offsets, converted }
    }

    /// One more than the last index.
    pub fn count(&self) -> u16 {
        self.offsets.len() as u16
    }

    /// Every usable index with its constant.
    pub fn entries(self) -> impl Iterator<Item = Result<(u16, Constant<'a>)>> {
        let usable = (1..self.count()).filter(move |&index| self.offsets[usize::from(index)] != 0);
        usable.map(move |index| Ok((index, self.get(index)?)))
    }

    #[inline]
    pub fn get(&self, index: u16) -> Result<Constant<'a>> {
        let mut entry = Reader::new(self.entry(index));
        Ok(match entry.u8().or_else(|_| mismatch(index, "a constant"))? {
            tag::UTF8 => Constant::Utf8(entry.u16().and_then(|length| entry.bytes(length.into()))?),
            tag::INTEGER => Constant::Integer(entry.u32()? as i32),
            tag::FLOAT => Constant::Float(f32::from_bits(entry.u32()?)),
            tag::LONG => Constant::Long(entry.u64()? as i64),
            tag::DOUBLE => Constant::Double(f64::from_bits(entry.u64()?)),
            tag::CLASS => Constant::Class { name: entry.u16()? },
            tag::STRING => Constant::String { text: entry.u16()? },
            tag::FIELD => Constant::Field { class: entry.u16()?, name_and_type: entry.u16()? },
            tag @ (tag::METHOD | tag::INTERFACE_METHOD) => Constant::Method {
                class: entry.u16()?,
                name_and_type: entry.u16()?,
                in_interface: tag == tag::INTERFACE_METHOD,
            },
            tag::NAME_AND_TYPE => Constant::NameAndType { name: entry.u16()?, descriptor: entry.u16()? },
            tag::METHOD_HANDLE => {
                let number = entry.u8()?;
                let kind = HandleKind::from_number(number).ok_or(FormatError::HandleKind(number))?;
                Constant::MethodHandle { kind, member: entry.u16()? }
            }
            tag::METHOD_TYPE => Constant::MethodType { descriptor: entry.u16()? },
            tag::DYNAMIC => Constant::Dynamic { bootstrap: entry.u16()?, name_and_type: entry.u16()? },
            tag::INVOKE_DYNAMIC => Constant::InvokeDynamic { bootstrap: entry.u16()?, name_and_type: entry.u16()? },
            tag::MODULE => Constant::Module { name: entry.u16()? },
            tag::PACKAGE => Constant::Package { name: entry.u16()? },
            other => return Err(FormatError::ConstantTag(other)),
        })
    }

    /// The byte that says of which kind a constant is; `None` for an unusable index.
    pub fn tag(&self, index: u16) -> Option<u8> {
        self.entry(index).first().copied()
    }

    /// The file from a constant's tag on, or nothing for an unusable index.
    #[inline]
    fn entry(&self, index: u16) -> &'a [u8] {
        match self.offsets.get(usize::from(index)) {
            Some(&offset @ 1..) => &self.file[offset as usize..],
            _ => &[],
        }
    }

    /// A constant's tag, and the two indices that may follow it. The common look-ups need no more of [`Self::get`].
    #[inline]
    pub(crate) fn references(&self, index: u16) -> Option<(u8, u16, u16)> {
        let &[tag, a, b, c, d] = self.entry(index).first_chunk()?;
        Some((tag, u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])))
    }

    /// A text in modified UTF-8.
    #[inline]
    pub fn raw_text(&self, index: u16) -> Result<&'a [u8]> {
        match self.entry(index) {
            &[tag::UTF8, high, low, ref rest @ ..] => Ok(&rest[..u16::from_be_bytes([high, low]).into()]),
            _ => mismatch(index, "a name"),
        }
    }

    /// A name or a descriptor. Lone surrogates are replaced; string constants go through [`Self::utf16`].
    #[inline]
    pub fn text(&self, index: u16) -> Result<&'a str> {
        self.raw_text(index)?.to_str().or_else(|_| self.converted_text(index))
    }

    #[cold]
    fn converted_text(&self, index: u16) -> Result<&'a str> {
        let mut texts = Reader::new(self.converted);
        loop {
            let (found, length) = (texts.u16()?, texts.u32()?);
            let bytes = texts.bytes(length as usize)?;
            if found == index {
                return std::str::from_utf8(bytes).map_err(|_| FormatError::Utf8(index));
            }
        }
    }

    pub fn utf16(&self, index: u16) -> Result<Vec<u16>> {
        text::decode(self.raw_text(index)?).ok_or(FormatError::Utf8(index))
    }

    pub fn class_name(&self, index: u16) -> Result<&'a str> {
        match self.references(index) {
            Some((tag::CLASS, name, _)) => self.text(name),
            _ => mismatch(index, "a class"),
        }
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&'a str, &'a str)> {
        match self.references(index) {
            Some((tag::NAME_AND_TYPE, name, descriptor)) => Ok((self.text(name)?, self.text(descriptor)?)),
            _ => mismatch(index, "a name and type"),
        }
    }

    pub fn field(&self, index: u16) -> Result<MemberRef<'a>> {
        match self.references(index) {
            Some((tag::FIELD, class, name_and_type)) => self.member(class, name_and_type, false),
            _ => mismatch(index, "a field"),
        }
    }

    pub fn method(&self, index: u16) -> Result<MemberRef<'a>> {
        match self.references(index) {
            Some((tag @ (tag::METHOD | tag::INTERFACE_METHOD), class, name_and_type)) => {
                self.member(class, name_and_type, tag == tag::INTERFACE_METHOD)
            }
            _ => mismatch(index, "a method"),
        }
    }

    fn member(&self, class_index: u16, name_and_type: u16, in_interface: bool) -> Result<MemberRef<'a>> {
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef { class_index, class: self.class_name(class_index)?, name, descriptor, in_interface })
    }

    pub fn dynamic_constant(&self, index: u16) -> Result<DynamicRef<'a>> {
        match self.get(index) {
            Ok(Constant::Dynamic { bootstrap, name_and_type }) => self.dynamic(bootstrap, name_and_type),
            _ => mismatch(index, "a dynamic constant"),
        }
    }

    pub fn call_site(&self, index: u16) -> Result<DynamicRef<'a>> {
        match self.get(index) {
            Ok(Constant::InvokeDynamic { bootstrap, name_and_type }) => self.dynamic(bootstrap, name_and_type),
            _ => mismatch(index, "a call site"),
        }
    }

    fn dynamic(&self, bootstrap: u16, name_and_type: u16) -> Result<DynamicRef<'a>> {
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(DynamicRef { bootstrap, name, descriptor })
    }
}
