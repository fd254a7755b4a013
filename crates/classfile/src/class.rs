//! The outline of a class file (JVMS 4.1).

use crate::{Access, Attributes, ConstantPool, FormatError, PoolIndex, Reader, Result};

pub const MAGIC: u32 = 0xcafe_babe;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    /// The version that a release of Java writes, such as 61.0 for Java 17.
    pub const fn of_java(release: u16) -> Self {
        Version { major: release + 44, minor: 0 }
    }
}

/// A field or a method.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub access: Access,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    pub bytes: &'a [u8],
    pub version: Version,
    pub index: PoolIndex,
    /// The offset of the first byte after the constant pool.
    pub pool_end: usize,
    pub access: Access,
    pub this_class: u16,
    /// Zero for `java.lang.Object`.
    pub super_class: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let magic = reader.u32()?;
        if magic != MAGIC {
            return Err(FormatError::Magic(magic));
        }
        let class = ClassFile {
            bytes,
            version: Version { minor: reader.u16()?, major: reader.u16()? },
            index: PoolIndex::read(bytes, &mut reader)?,
            pool_end: bytes.len() - reader.rest().len(),
            access: Access::from_bits_retain(reader.u16()?),
            this_class: reader.u16()?,
            super_class: reader.u16()?,
            interfaces: reader.list(Reader::u16)?,
            fields: reader.list(read_member)?,
            methods: reader.list(read_member)?,
            attributes: Attributes::read(&mut reader)?,
        };
        if reader.rest().is_empty() { Ok(class) } else { Err(FormatError::TrailingBytes) }
    }

    pub fn pool(&self) -> ConstantPool<'_> {
        ConstantPool::new(self.bytes, &self.index.offsets, &self.index.converted)
    }

    /// The name in internal form, such as `java/lang/Object`.
    pub fn name(&self) -> Result<&str> {
        self.pool().class_name(self.this_class)
    }
}

fn read_member<'a>(reader: &mut Reader<'a>) -> Result<Member<'a>> {
    Ok(Member {
        access: Access::from_bits_retain(reader.u16()?),
        name: reader.u16()?,
        descriptor: reader.u16()?,
        attributes: Attributes::read(reader)?,
    })
}
