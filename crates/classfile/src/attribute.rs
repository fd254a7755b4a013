//! Attribute tables (JVMS 4.7), and the attributes of a class that a VM reads.

use crate::{Access, ConstantPool, Reader, Result};

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: u16,
    pub data: &'a [u8],
}

/// A table of attributes, kept as its bytes, the count included.
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'a> {
    bytes: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

/// An index is zero where the class has no such thing.
#[derive(Clone, Copy, Debug)]
pub struct InnerClass {
    pub inner: u16,
    pub outer: u16,
    pub simple_name: u16,
    pub access: Access,
}

#[derive(Clone, Copy, Debug)]
pub struct EnclosingMethod {
    pub class: u16,
    /// Zero for a class in an initialiser.
    pub name_and_type: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordComponent<'a> {
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

fn read_one<'a>(reader: &mut Reader<'a>) -> Result<Attribute<'a>> {
    let (name, length) = (reader.u16()?, reader.u32()?);
    Ok(Attribute { name, data: reader.bytes(length as usize)? })
}

impl<'a> Attributes<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let start = reader.rest();
        for _ in 0..reader.u16()? {
            read_one(reader)?;
        }
        Ok(Attributes { bytes: &start[..start.len() - reader.rest().len()] })
    }

    /// The inverse of [`Self::bytes`]. No bytes make an empty table.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Attributes { bytes }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    pub fn iter(self) -> impl Iterator<Item = Attribute<'a>> {
        let mut reader = Reader::new(self.bytes);
        let count = reader.u16().unwrap_or(0);
        (0..count).map_while(move |_| read_one(&mut reader).ok())
    }

    pub fn named(self, pool: ConstantPool<'a>, name: &'static str) -> impl Iterator<Item = &'a [u8]> {
        self.iter()
            .filter(move |found| pool.raw_text(found.name).is_ok_and(|own| own == name.as_bytes()))
            .map(|found| found.data)
    }

    pub fn find(self, pool: ConstantPool<'a>, name: &'static str) -> Option<&'a [u8]> {
        self.named(pool, name).next()
    }

    fn decode<T>(
        self,
        pool: ConstantPool<'a>,
        name: &'static str,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.find(pool, name).map(|data| read(&mut Reader::new(data))).transpose()
    }

    /// An attribute that is one pool index: `ConstantValue`, `SourceFile`, `Signature` or `NestHost`.
    pub fn index(self, pool: ConstantPool<'a>, name: &'static str) -> Result<Option<u16>> {
        self.decode(pool, name, Reader::u16)
    }

    /// An attribute that is a list of pool indices: `Exceptions`, `NestMembers` or `PermittedSubclasses`.
    pub fn indices(self, pool: ConstantPool<'a>, name: &'static str) -> Result<Option<Vec<u16>>> {
        self.decode(pool, name, |data| data.list(Reader::u16))
    }

    pub fn bootstrap_methods(self, pool: ConstantPool<'a>) -> Result<Vec<BootstrapMethod>> {
        let method =
            |data: &mut Reader| Ok(BootstrapMethod { handle: data.u16()?, arguments: data.list(Reader::u16)? });
        self.decode(pool, "BootstrapMethods", |data| data.list(method)).map(Option::unwrap_or_default)
    }

    pub fn inner_classes(self, pool: ConstantPool<'a>) -> Result<Vec<InnerClass>> {
        let class = |[inner, outer, simple_name, access]: [u16; 4]| InnerClass {
            inner,
            outer,
            simple_name,
            access: Access::from_bits_retain(access),
        };
        self.decode(pool, "InnerClasses", |data| Ok(data.table()?.map(class).collect())).map(Option::unwrap_or_default)
    }

    pub fn enclosing_method(self, pool: ConstantPool<'a>) -> Result<Option<EnclosingMethod>> {
        self.decode(pool, "EnclosingMethod", |data| {
            Ok(EnclosingMethod { class: data.u16()?, name_and_type: data.u16()? })
        })
    }

    pub fn record_components(self, pool: ConstantPool<'a>) -> Result<Option<Vec<RecordComponent<'a>>>> {
        let component = |data: &mut Reader<'a>| {
            Ok(RecordComponent { name: data.u16()?, descriptor: data.u16()?, attributes: Attributes::read(data)? })
        };
        self.decode(pool, "Record", |data| data.list(component))
    }

    /// The descriptors of the runtime-visible annotations.
    pub fn annotation_types(self, pool: ConstantPool<'a>) -> Result<Vec<&'a str>> {
        let annotation = |data: &mut Reader<'a>| {
            let descriptor = pool.text(data.u16()?)?;
            skip_annotation_elements(data)?;
            Ok(descriptor)
        };
        self.decode(pool, "RuntimeVisibleAnnotations", |data| data.list(annotation)).map(Option::unwrap_or_default)
    }
}

fn skip_annotation_elements(data: &mut Reader) -> Result<()> {
    // For each open annotation or array: how many values are left, and whether they have names.
    let mut open = vec![(data.u16()?, true)];
    while let Some((left, named)) = open.pop() {
        let Some(left) = left.checked_sub(1) else { continue };
        open.push((left, named));
        data.bytes(if named { 2 } else { 0 })?;
        match (data.u8()?, data.u16()?) {
            (b'[', count) => open.push((count, false)),
            (b'@', _) => open.push((data.u16()?, true)),
            (b'e', _) => _ = data.u16()?,
            _ => {}
        }
    }
    Ok(())
}
