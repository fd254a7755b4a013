//! A terse language for class files that javac would never write. `docs/testing.md` describes it.
//!
//! It is shorthand for Jasmin's, which the product's assembler then writes verbatim. A mistake in the text panics.

mod text;

pub use jasmin::Class;
pub use text::{Statement, statements};

const DEFAULT_VERSION: &str = "49";
const DEFAULT_SLOTS: u16 = 16;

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

fn class(version: &str, statements: &[Statement]) -> Class {
    let implied = ["class", "public", "super", "T"].map(String::from).to_vec();
    let (header, body) =
        if statements[0][0] == "class" { (&statements[0], &statements[1..]) } else { (&implied, statements) };
    let after = |keyword| header.iter().skip_while(move |word| *word != keyword).skip(1).map(String::as_str);
    let own = header.split(|word| word == "extends" || word == "implements").next().unwrap().join(" ");
    let superclass = after("extends").next().unwrap_or("java/lang/Object");
    let mut lines = vec![format!(".bytecode {version}\n.{own}\n.super {superclass}")];
    lines.extend(after("implements").map(|name| format!(".implements {name}")));

    let mut patches = Vec::new();
    for part in sections(body, &["method", "constructor", "field", "attribute", "bootstrap", "patch"]) {
        let words = part[0][1..].join(" ");
        match (&*part[0][0], &part[0][1..]) {
            ("method", _) => lines.push(method(&words, &part[1..])),
            ("constructor", _) => {
                let body = text::statements(&format!("aload_0, invokespecial {superclass}.<init> ()V, return"));
                lines.push(method(&format!("{words} <init> ()V"), &body));
            }
            ("field", [declared @ .., value])
                if !value.starts_with(|first: char| first.is_uppercase() || first == '[') =>
            {
                lines.push(format!(".field {} = {value}", declared.join(" ")));
            }
            ("field" | "bootstrap", _) => lines.push(format!(".{} {words}", part[0][0])),
            ("attribute", _) => lines.push(format!(".class-attribute {words}")),
            ("patch", [old, new]) => patches.push([old, new].map(|hex| bytes(hex))),
            _ => lines.push(method("public static test ()V", part)),
        }
    }
    let text = lines.join("\n");
    let assembled = jasmin::statements(&text).and_then(|all| jasmin::assemble(&all, jasmin::Dialect::Verbatim));
    let mut class = assembled.unwrap_or_else(|error| panic!("{error}, in:\n{text}")).remove(0);
    for [old, new] in patches {
        let start = class.bytes.windows(old.len()).rposition(|found| found == old).expect("the bytes are there");
        class.bytes.splice(start..start + old.len(), new);
    }
    class
}

fn bytes(hex: &str) -> Vec<u8> {
    (2..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

fn method(header: &str, body: &[Statement]) -> String {
    let limits = (!body.is_empty()).then(|| format!(".limit stack {DEFAULT_SLOTS}\n.limit locals {DEFAULT_SLOTS}"));
    let lines: Vec<String> = limits.into_iter().chain(body.iter().map(in_jasmin)).collect();
    format!(".method {header}\n{}\n.end method", lines.join("\n"))
}

fn in_jasmin(statement: &Statement) -> String {
    match Vec::from_iter(statement.iter().map(String::as_str))[..] {
        [part @ ("stack" | "locals"), slots] => format!(".limit {part} {slots}"),
        ["print", letter] => {
            let kind = classfile::Kind::ALL["ilfda".find(letter).unwrap()];
            format!("invokestatic Cases.print ({})V", kind.basic().descriptor())
        }
        ["catch", start, end, target, ref class @ ..] => {
            format!(".catch {} from {start} to {end} using {target}", class.first().unwrap_or(&"all"))
        }
        ["frame", ref words @ ..] => {
            let parts = ["locals", "stack"].into_iter().zip(words.split(|&word| word == "/"));
            let lines = parts.flat_map(|(part, types)| types.iter().map(move |ty| format!("{part} {}\n", type_of(ty))));
            format!(".stack\n{}.end stack", String::from_iter(lines))
        }
        ["bytes", ref data @ ..] => format!(".bytes {}", data.join(" ")),
        ["table", ref data @ ..] => format!(".code-attribute {}", data.join(" ")),
        ["tableswitch", default, ref cases @ ..] => format!("tableswitch 0\n{}\ndefault: {default}", cases.join("\n")),
        ["lookupswitch", default, ref cases @ ..] => {
            let cases = String::from_iter(cases.chunks(2).map(|case| case.join(": ") + "\n"));
            format!("lookupswitch\n{cases}default: {default}")
        }
        _ => statement.join(" "),
    }
}

fn type_of(word: &str) -> String {
    match word {
        "top" => "Top".into(),
        "I" => "Integer".into(),
        "F" => "Float".into(),
        "D" => "Double".into(),
        "J" => "Long".into(),
        "null" => "Null".into(),
        "this" => "UninitializedThis".into(),
        _ => word.strip_prefix("new:").map_or(format!("Object {word}"), |label| format!("Uninitialized {label}")),
    }
}
