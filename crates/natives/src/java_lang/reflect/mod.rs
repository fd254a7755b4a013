//! `java.lang.reflect`.

mod array;
pub mod attributes;
pub mod conversion;
pub mod machinery;
pub mod members;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Array" => array::NATIVES,
        "Executable" => members::EXECUTABLE_NATIVES,
        "Field" => members::FIELD_NATIVES,
        _ => &[],
    }
}
