//! Assembles class files from text in Jasmin's syntax, which `docs/jasmin.md` describes.
//!
//! [`statements`] splits the text into words, and [`assemble`] writes the classes. Whether the code makes sense is the
//! verifier's question, not the assembler's.
#![forbid(unsafe_code)]

mod class;
mod code;
mod constants;
mod instructions;
mod stack_maps;
mod text;

pub use text::{Statement, statements};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Error {
    pub line: usize,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect<'a> {
    /// What people write. Names and descriptors are checked, and what Jasmin implies is added. A class without `.line`
    /// gets the lines of this file.
    Jasmin { file_name: &'a str },
    /// Writes exactly what it is told, so that tests can make illegal classes.
    Verbatim,
}

pub struct Class {
    /// With slashes.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Of its `.class`.
    pub line: usize,
    /// For each method, pairs of an offset and the line that it came from, in ascending order.
    origins: Vec<Vec<(usize, usize)>>,
}

impl Class {
    /// The line of the instruction at an offset in the method of that index.
    pub fn line_of(&self, method: usize, offset: usize) -> usize {
        let origin = self.origins.get(method).and_then(|origins| origins.iter().rfind(|origin| origin.0 <= offset));
        origin.map_or(self.line, |origin| origin.1)
    }
}

/// Each `.class` or `.interface` starts a class, together with the `.source` and `.bytecode` right before it.
pub fn assemble(statements: &[Statement], dialect: Dialect) -> Result<Vec<Class>> {
    let (mut classes, mut rest) = (Vec::<Class>::new(), statements);
    while !rest.is_empty() {
        let mut headers = (0..rest.len()).filter(|&at| class::is_header(&rest[at]));
        let is_preamble = |statement: &Statement| matches!(statement.keyword(), ".source" | ".bytecode");
        let start_of = |next: usize| rest[..next].iter().rposition(|before| !is_preamble(before)).map(|last| last + 1);
        let (own, others) = rest.split_at(headers.nth(1).and_then(start_of).unwrap_or(rest.len()));
        let class = class::assemble(own, dialect)?;
        if classes.iter().any(|other| other.name == class.name) {
            return Err(Error { line: class.line, message: format!("the class {} is defined twice", class.name) });
        }
        classes.push(class);
        rest = others;
    }
    Ok(classes)
}
