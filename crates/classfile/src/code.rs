//! The `Code` attribute (JVMS 4.7.3) and its debugging tables.

use crate::{Attributes, Bytecode, ConstantPool, FormatError, Reader, Result};

#[derive(Clone, Debug)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: &'a [u8],
    pub handlers: Vec<ExceptionHandler>,
    pub attributes: Attributes<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExceptionHandler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    /// Zero catches everything.
    pub catch_type: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    pub start: u16,
    pub length: u16,
    pub name: u16,
    pub descriptor: u16,
    pub slot: u16,
}

impl<'a> Code<'a> {
    /// The code among a method's attributes, if it has any.
    pub fn of(method: Attributes<'a>, pool: ConstantPool<'a>) -> Result<Option<Self>> {
        method.find(pool, "Code").map(Code::parse).transpose()
    }

    pub fn parse(data: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(data);
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        if !(1..=u32::from(u16::MAX)).contains(&length) {
            return Err(FormatError::CodeLength(length));
        }
        let bytes = reader.bytes(length as usize)?;
        let handler = |[start, end, target, catch_type]: [u16; 4]| ExceptionHandler { start, end, target, catch_type };
        let handlers = reader.table()?.map(handler).collect();
        Ok(Code { max_stack, max_locals, bytes, handlers, attributes: Attributes::read(&mut reader)? })
    }

    /// Each instruction with its offset. The first error is the last item.
    pub fn instructions(&self) -> impl Iterator<Item = Result<(u32, Bytecode<'a>)>> + use<'a> {
        let (bytes, mut next) = (self.bytes, 0);
        std::iter::from_fn(move || {
            let offset = next;
            (offset < bytes.len() as u32).then(|| {
                next = u32::MAX;
                let (instruction, end) = Bytecode::decode(bytes, offset)?;
                next = end;
                Ok((offset, instruction))
            })
        })
    }

    fn rows<const N: usize>(
        &self,
        pool: ConstantPool<'a>,
        name: &'static str,
    ) -> impl Iterator<Item = [u16; N]> + use<'a, N> {
        self.attributes.named(pool, name).filter_map(|data| Reader::new(data).table().ok()).flatten()
    }

    /// Pairs of a starting offset and a line number, in no particular order.
    pub fn line_numbers(&self, pool: ConstantPool<'a>) -> impl Iterator<Item = (u16, u16)> + use<'a> {
        self.rows(pool, "LineNumberTable").map(|[start, line]| (start, line))
    }

    pub fn line_at(&self, pool: ConstantPool<'a>, offset: u16) -> Option<u16> {
        let exact = self.line_numbers(pool).find(|&(start, _)| start == offset);
        let before = || self.line_numbers(pool).filter(|&(start, _)| start < offset).max_by_key(|&(start, _)| start);
        exact.or_else(before).map(|(_, line)| line)
    }

    pub fn local_variables(&self, pool: ConstantPool<'a>) -> impl Iterator<Item = LocalVariable> + use<'a> {
        let rows = self.rows(pool, "LocalVariableTable");
        rows.map(|[start, length, name, descriptor, slot]| LocalVariable { start, length, name, descriptor, slot })
    }
}
