//! A small assembly language for class files that javac would never write. `docs/testing.md` describes it.
//!
//! Nothing is checked, so that it can write illegal classes too. A mistake in the text itself panics.

mod code;
mod constants;
mod text;

use classfile::{Access, ClassWriter, Version};

pub use text::{Statement, statements};

const DEFAULT_VERSION: &str = "49";

pub struct Class {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Statements before the first `class` belong to `T`, and instructions before the first `method` to `T.test`.
pub fn assemble(statements: &[Statement]) -> Vec<Class> {
    let mut version = DEFAULT_VERSION;
    let mut classes = Vec::new();
    for part in sections(statements, &["class", "version"]) {
        let part = match &part[0][..] {
            [keyword, number] if keyword == "version" => {
                version = number;
                &part[1..]
            }
            _ => part,
        };
        classes.extend((!part.is_empty()).then(|| class(version, part)));
    }
    classes
}

/// Splits before each statement that starts with one of `keywords`.
pub fn sections<'a>(statements: &'a [Statement], keywords: &[&str]) -> Vec<&'a [Statement]> {
    statements.chunk_by(|_, next| !keywords.contains(&&*next[0])).collect()
}

/// Takes the leading words that name flags.
fn flags(words: &[String]) -> (Access, &[String]) {
    let flag = |word: &String| Access::from_name(&word.to_uppercase());
    let count = words.iter().map_while(flag).count();
    (words.iter().map_while(flag).collect(), &words[count..])
}

fn class(version: &str, statements: &[Statement]) -> Class {
    let implied = ["class", "public", "super", "T"].map(String::from).to_vec();
    let (header, body) =
        if statements[0][0] == "class" { (&statements[0], &statements[1..]) } else { (&implied, statements) };
    let (access, names) = flags(&header[1..]);
    let after = |keyword| names.iter().skip_while(move |word| *word != keyword).skip(1).map(String::as_str);
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let version = Version { major: major.parse().unwrap(), minor: minor.parse().unwrap() };
    let (superclass, interfaces) =
        (after("extends").next().unwrap_or("java/lang/Object"), Vec::from_iter(after("implements")));
    let mut class = ClassWriter::new(version, access, &names[0], superclass, &interfaces);

    let (mut bootstraps, mut patches) = (Vec::new(), Vec::new());
    for part in sections(body, &["method", "constructor", "field", "attribute", "bootstrap", "patch"]) {
        let (words, rest) = (&part[0][1..], &part[1..]);
        match &*part[0][0] {
            "method" => method(&mut class, words, rest),
            "constructor" => class.method(flags(words).0, "<init>", "()V", |code| {
                let body = format!("aload_0, invokespecial {superclass}.<init> ()V, return");
                code::write(code, &text::statements(&body));
            }),
            "field" => match flags(words) {
                (access, [name, descriptor, value]) => {
                    let value = constants::index(&mut class.pool, value);
                    class.constant_field(access, name, descriptor, value);
                }
                (access, words) => class.field(access, &words[0], &words[1]),
            },
            "attribute" => {
                let data = constants::bytes(&mut class.pool, &words[1..]);
                class.attribute(&words[0], &data);
            }
            "bootstrap" => {
                let mut indices: Vec<u16> = words.iter().map(|word| constants::index(&mut class.pool, word)).collect();
                indices.insert(1, words.len() as u16 - 1);
                bootstraps.push(indices);
            }
            "patch" => patches.push([0, 1].map(|side| constants::bytes(&mut class.pool, &words[side..=side]))),
            _ => class.method(Access::PUBLIC | Access::STATIC, "test", "()V", |code| code::write(code, part)),
        }
    }
    if !bootstraps.is_empty() {
        let words = [vec![bootstraps.len() as u16], bootstraps.concat()].concat();
        class.attribute("BootstrapMethods", &Vec::from_iter(words.into_iter().flat_map(u16::to_be_bytes)));
    }
    let mut bytes = class.finish();
    for [old, new] in patches {
        let start = bytes.windows(old.len()).rposition(|found| found == old).expect("the bytes to patch are there");
        bytes.splice(start..start + old.len(), new);
    }
    Class { name: names[0].clone(), bytes }
}

fn method(class: &mut ClassWriter, header: &[String], body: &[Statement]) {
    match flags(header) {
        (access, words) if body.is_empty() => class.method_without_code(access, &words[0], &words[1]),
        (access, words) => class.method(access, &words[0], &words[1], |code| code::write(code, body)),
    }
}
