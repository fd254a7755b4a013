//! The native methods of the JDK's class library, one module for each Java package.

mod java_lang;

use runtime::native::Native;

/// The native methods of a JDK class, by its internal name.
pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "java/lang/Object" => java_lang::object::NATIVES,
        _ => &[],
    }
}
