//! Writes class files: the classes that a VM generates, and those that tests need.

use crate::class::MAGIC;
use crate::pool_writer::{PoolWriter, counted, words};
use crate::{Access, Assembler, Version};

pub struct ClassWriter {
    pub pool: PoolWriter,
    version: Version,
    header: Vec<u8>,
    fields: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
    attributes: Vec<Vec<u8>>,
}

impl ClassWriter {
    pub fn new(version: Version, access: Access, name: &str, superclass: &str, interfaces: &[&str]) -> Self {
        let mut pool = PoolWriter::default();
        let mut header = vec![access.bits(), pool.class(name), pool.class(superclass), interfaces.len() as u16];
        header.extend(interfaces.iter().map(|interface| pool.class(interface)));
        ClassWriter { pool, version, header: words(&header), fields: vec![], methods: vec![], attributes: vec![] }
    }

    fn member(&mut self, access: Access, name: &str, descriptor: &str, attributes: &[Vec<u8>]) -> Vec<u8> {
        [words(&[access.bits(), self.pool.text(name), self.pool.text(descriptor)]), counted(attributes)].concat()
    }

    pub fn field(&mut self, access: Access, name: &str, descriptor: &str) {
        let field = self.member(access, name, descriptor, &[]);
        self.fields.push(field);
    }

    /// Adds a field whose `ConstantValue` is the constant at index `value`.
    pub fn constant_field(&mut self, access: Access, name: &str, descriptor: &str, value: u16) {
        let value = self.pool.attribute("ConstantValue", &value.to_be_bytes());
        let field = self.member(access, name, descriptor, &[value]);
        self.fields.push(field);
    }

    /// Adds an abstract or native method.
    pub fn method_without_code(&mut self, access: Access, name: &str, descriptor: &str) {
        let method = self.member(access, name, descriptor, &[]);
        self.methods.push(method);
    }

    /// Adds a method whose body `write` assembles. It gets no stack maps.
    pub fn method(&mut self, access: Access, name: &str, descriptor: &str, write: impl FnOnce(&mut Assembler)) {
        let mut code = Assembler::new(&mut self.pool, descriptor, access);
        write(&mut code);
        let code = code.finish();
        let code = self.pool.attribute("Code", &code);
        let method = self.member(access, name, descriptor, &[code]);
        self.methods.push(method);
    }

    /// Adds an attribute to the latest method.
    pub fn method_attribute(&mut self, name: &str, data: &[u8]) {
        const COUNT_LOW_BYTE: usize = 7;
        if let Some(method) = self.methods.last_mut() {
            method[COUNT_LOW_BYTE] += 1;
            method.extend(self.pool.attribute(name, data));
        }
    }

    pub fn attribute(&mut self, name: &str, data: &[u8]) {
        self.attributes.push(self.pool.attribute(name, data));
    }

    pub fn finish(self) -> Vec<u8> {
        let start = words(&[self.version.minor, self.version.major, self.pool.slots + 1]);
        let tables = [&self.fields, &self.methods, &self.attributes].map(|table| counted(table)).concat();
        [&MAGIC.to_be_bytes()[..], &start, &self.pool.bytes, &self.header, &tables].concat()
    }
}
