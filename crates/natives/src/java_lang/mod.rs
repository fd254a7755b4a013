//! `java.lang`.

mod object;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Object" => object::NATIVES,
        _ => &[],
    }
}
