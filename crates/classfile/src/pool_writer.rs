//! Writes a constant pool.

use rustc_hash::FxHashMap;

use crate::pool::tag;
use crate::{HandleKind, text};

/// A constant pool under construction. Adding a constant twice gives the same index.
#[derive(Default)]
pub struct PoolWriter {
    pub(crate) bytes: Vec<u8>,
    pub(crate) slots: u16,
    indices: FxHashMap<Vec<u8>, u16>,
}

impl PoolWriter {
    fn add(&mut self, tag: u8, parts: &[&[u8]]) -> u16 {
        let entry = [&[tag], &parts.concat()[..]].concat();
        *self.indices.entry(entry).or_insert_with_key(|entry| {
            let index = self.slots + 1;
            self.slots += if matches!(tag, tag::LONG | tag::DOUBLE) { 2 } else { 1 };
            self.bytes.extend(entry);
            index
        })
    }

    /// How many indices are in use.
    pub fn slots(&self) -> u16 {
        self.slots
    }

    fn pair(&mut self, tag: u8, first: u16, second: u16) -> u16 {
        self.add(tag, &[&first.to_be_bytes(), &second.to_be_bytes()])
    }

    fn utf16(&mut self, units: impl IntoIterator<Item = u16>) -> u16 {
        let bytes = text::encode(units);
        self.add(tag::UTF8, &[&(bytes.len() as u16).to_be_bytes(), &bytes])
    }

    pub fn text(&mut self, text: &str) -> u16 {
        self.utf16(text.encode_utf16())
    }

    pub fn string(&mut self, units: impl IntoIterator<Item = u16>) -> u16 {
        let text = self.utf16(units);
        self.add(tag::STRING, &[&text.to_be_bytes()])
    }

    pub fn int(&mut self, value: i32) -> u16 {
        self.add(tag::INTEGER, &[&value.to_be_bytes()])
    }

    pub fn long(&mut self, value: i64) -> u16 {
        self.add(tag::LONG, &[&value.to_be_bytes()])
    }

    pub fn float(&mut self, value: f32) -> u16 {
        self.add(tag::FLOAT, &[&value.to_be_bytes()])
    }

    pub fn double(&mut self, value: f64) -> u16 {
        self.add(tag::DOUBLE, &[&value.to_be_bytes()])
    }

    pub fn method_type(&mut self, descriptor: &str) -> u16 {
        let descriptor = self.text(descriptor);
        self.add(tag::METHOD_TYPE, &[&descriptor.to_be_bytes()])
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(tag::CLASS, &[&name.to_be_bytes()])
    }

    fn name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let (name, descriptor) = (self.text(name), self.text(descriptor));
        self.pair(tag::NAME_AND_TYPE, name, descriptor)
    }

    fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let (class, name_and_type) = (self.class(class), self.name_and_type(name, descriptor));
        self.pair(tag, class, name_and_type)
    }

    pub fn field(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        self.member(tag::FIELD, class, name, descriptor)
    }

    pub fn method(&mut self, class: &str, name: &str, descriptor: &str, in_interface: bool) -> u16 {
        self.member(if in_interface { tag::INTERFACE_METHOD } else { tag::METHOD }, class, name, descriptor)
    }

    pub fn method_handle(&mut self, kind: HandleKind, member: u16) -> u16 {
        self.add(tag::METHOD_HANDLE, &[&[kind as u8], &member.to_be_bytes()])
    }

    pub fn dynamic_constant(&mut self, bootstrap: u16, name: &str, descriptor: &str) -> u16 {
        let name_and_type = self.name_and_type(name, descriptor);
        self.pair(tag::DYNAMIC, bootstrap, name_and_type)
    }

    pub fn call_site(&mut self, bootstrap: u16, name: &str, descriptor: &str) -> u16 {
        let name_and_type = self.name_and_type(name, descriptor);
        self.pair(tag::INVOKE_DYNAMIC, bootstrap, name_and_type)
    }

    pub(crate) fn attribute(&mut self, name: &str, data: &[u8]) -> Vec<u8> {
        [&self.text(name).to_be_bytes()[..], &(data.len() as u32).to_be_bytes(), data].concat()
    }
}

/// A 16-bit count followed by the items.
pub(crate) fn counted(items: &[Vec<u8>]) -> Vec<u8> {
    [&(items.len() as u16).to_be_bytes()[..], &items.concat()].concat()
}

pub(crate) fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}
