//! `jdk.internal.reflect`.

mod accessors;
mod caller;
mod constant_pool;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Reflection" => caller::NATIVES,
        "ConstantPool" => constant_pool::NATIVES,
        "NativeMethodAccessorImpl"
        | "NativeConstructorAccessorImpl"
        | "DirectMethodHandleAccessor$NativeAccessor"
        | "DirectConstructorHandleAccessor$NativeAccessor" => accessors::NATIVES,
        _ => &[],
    }
}
