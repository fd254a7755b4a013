//! The VM's record of what it has compiled, as `-XX:+PrintCompilation` and `-XX:+PrintInlining` print it.

use std::fs;

use classfile::ClassFile;
use vm::MethodPattern;

use super::matrix::Case;

/// With these, the record is on standard error, and the call or loop that makes a method hot goes on in its new code.
pub const OPTIONS: [&str; 5] =
    ["-Xbatch", "--no-code-cache", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-XX:+DisplayVMOutputToStderr"];

/// A line such as `<ms> <id> [%] Class::method (<n> bytes) [inlined|refused: ...|deoptimized: ...]`.
pub struct Event<'a> {
    pub line: &'a str,
    pub class: &'a str,
    pub method: &'a str,
    /// The size of the bytecode, which tells overloads apart.
    size: usize,
    /// Empty for a compilation that succeeded.
    pub remark: &'a str,
}

impl Event<'_> {
    /// The line may start with output of the program that had no line break yet.
    pub fn parse(line: &str) -> Option<Event<'_>> {
        let (head, remark) = line.split_once(" bytes)")?;
        let (head, size) = head.rsplit_once(" (")?;
        let (class, method) = head.rsplit(' ').next()?.split_once("::")?;
        Some(Event { line, class, method, size: size.parse().ok()?, remark: remark.trim() })
    }

    fn is_code(&self) -> bool {
        matches!(self.remark, "" | "inlined")
    }
}

/// What the program's `compiled:` directive names and the record lacks.
pub fn missing_subjects(case: &Case, record: &str) -> Vec<String> {
    let compiled: Vec<_> = record.lines().filter_map(Event::parse).filter(Event::is_code).collect();
    let mut missing = Vec::new();
    for subject in &case.program.subjects {
        let (class, method) = subject.split_once("::").unwrap_or((&case.program.main_class, subject));
        let pattern = MethodPattern { class: class.into(), method: method.into(), descriptor: String::new() };
        let events: Vec<_> = compiled.iter().filter(|event| pattern.matches([event.class, event.method, ""])).collect();
        let is_absent = |(name, size): &(String, usize)| {
            pattern.matches([class, name, ""])
                && !events.iter().any(|event| (event.method, event.size) == (name, *size))
        };
        let absent = own_methods(case, class).into_iter().filter(is_absent);
        match events.is_empty() {
            true => missing.push(subject.clone()),
            false => missing.extend(absent.map(|(name, size)| format!("{class}::{name} ({size} bytes)"))),
        }
    }
    missing
}

/// The name and the size of each method with code, if the class is one of the program's.
fn own_methods(case: &Case, class: &str) -> Vec<(String, usize)> {
    let Ok(bytes) = fs::read(case.classes.join(class.replace('.', "/") + ".class")) else { return Vec::new() };
    let class = ClassFile::parse(&bytes).unwrap();
    let methods = class.methods.iter().filter_map(|method| {
        // The attribute starts with the sizes of the stack and the locals, and then that of the code.
        let size = method.attributes.find(class.pool(), "Code")?[4..8].try_into().unwrap();
        Some((class.pool().text(method.name).unwrap().to_owned(), u32::from_be_bytes(size) as usize))
    });
    methods.collect()
}
