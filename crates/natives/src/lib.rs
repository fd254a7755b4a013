//! The native methods of the JDK's class library, one module for each Java package.

mod java_lang;

use runtime::native::Native;

/// The native methods of a JDK class, by its internal name.
pub fn lookup(class: &str) -> &'static [Native] {
    let (package, name) = class.rsplit_once('/').unwrap_or_default();
    match package {
        "java/lang" => java_lang::lookup(name),
        _ => &[],
    }
}
