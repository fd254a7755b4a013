//! The notation for constants and for raw bytes.

use classfile::{HandleKind, PoolWriter};

/// `7`, `7L`, `7f`, `7d`, `"text"`, `#index`, or a kind and its parts with `:` between them.
pub fn index(pool: &mut PoolWriter, word: &str) -> u16 {
    match word.split(':').collect::<Vec<_>>()[..] {
        ["text", text] => pool.text(text),
        ["class", name] => pool.class(name),
        ["type", descriptor] => pool.method_type(descriptor),
        ["field", name, descriptor] => field(pool, name, descriptor),
        ["method", name, descriptor] => method(pool, name, descriptor, false),
        ["handle", kind, name, descriptor] => {
            let kind = HandleKind::from_number(kind.parse().unwrap()).unwrap();
            let member = match descriptor.starts_with('(') {
                true => method(pool, name, descriptor, kind == HandleKind::InvokeInterface),
                false => field(pool, name, descriptor),
            };
            pool.method_handle(kind, member)
        }
        ["dynamic", bootstrap, name, descriptor] => pool.dynamic_constant(bootstrap.parse().unwrap(), name, descriptor),
        _ if word.starts_with('#') => word[1..].parse().unwrap(),
        _ if word.starts_with('"') => pool.string(word.trim_matches('"').encode_utf16()),
        _ => match word.split_at(word.len() - 1) {
            (number, "L") => pool.long(number.parse().unwrap()),
            (number, "f") => pool.float(number.parse().unwrap()),
            (number, "d") => pool.double(number.parse().unwrap()),
            _ => pool.int(word.parse().unwrap_or_else(|_| panic!("`{word}` is not a constant"))),
        },
    }
}

pub fn field(pool: &mut PoolWriter, name: &str, descriptor: &str) -> u16 {
    let (class, name) = name.split_once('.').unwrap();
    pool.field(class, name, descriptor)
}

pub fn method(pool: &mut PoolWriter, name: &str, descriptor: &str, in_interface: bool) -> u16 {
    let (class, name) = name.split_once('.').unwrap();
    pool.method(class, name, descriptor, in_interface)
}

/// Each word is `0x` and any number of bytes, or a constant that stands for its index.
pub fn bytes(pool: &mut PoolWriter, words: &[String]) -> Vec<u8> {
    let of_word = |word: &String| match word.strip_prefix("0x") {
        Some(hex) => (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect(),
        None => index(pool, word).to_be_bytes().to_vec(),
    };
    words.iter().flat_map(of_word).collect()
}
