//! The only method of a class that is written in assembly.

use classfile::{ClassFile, Code, MethodType};
use stacklift_regcode::verify::{self, Unloaded};
use stacklift_regcode::{Body, Folding, Source, TranslateError, translate};

use crate::assembly;

pub struct Method(Vec<u8>);

impl Method {
    pub fn assemble(text: &str) -> Method {
        let assembly::Class { name, bytes, .. } = assembly::assemble(&assembly::statements(text)).remove(0);
        assert_eq!(name, "T");
        Method(bytes)
    }

    pub fn file(&self) -> ClassFile<'_> {
        ClassFile::parse(&self.0).unwrap()
    }

    pub fn verify(&self) -> Result<(), verify::Error> {
        verify::verify(&self.file(), "T", &mut Unloaded)
    }

    pub fn translate(&self, folding: Folding) -> Result<Body, TranslateError> {
        let file = self.file();
        let (pool, method) = (file.pool(), file.methods[0]);
        let descriptor = MethodType::parse(pool.text(method.descriptor).unwrap()).unwrap();
        translate(
            &Source { pool, this_class: file.this_class, access: method.access, descriptor, code: code(&file) },
            folding,
        )
    }
}

pub fn code<'a>(file: &'a ClassFile) -> Code<'a> {
    Code::of(file.methods[0].attributes, file.pool()).unwrap().unwrap()
}
