//! `java.lang`.

mod child_process;
pub mod class;
pub mod class_loader;
pub mod invoke;
mod module;
mod nesting;
mod null_pointer;
mod object;
mod process;
pub mod reference;
pub mod reflect;
pub mod security;
pub mod serialization;
pub mod stack_trace;
mod stack_walker;
mod strict_math;
mod string;
pub mod system;
pub mod thread;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Class" => class::NATIVES,
        "ClassLoader" => class_loader::NATIVES,
        "Module" => module::NATIVES,
        "NullPointerException" => stack_trace::NULL_POINTER_NATIVES,
        "Object" => object::NATIVES,
        "ProcessEnvironment" | "ProcessHandleImpl" | "ProcessHandleImpl$Info" => process::NATIVES,
        "ProcessImpl" => child_process::NATIVES,
        "Runtime" => system::RUNTIME_NATIVES,
        "SecurityManager" => security::NATIVES,
        "Shutdown" => system::SHUTDOWN_NATIVES,
        "StackFrameInfo" | "StackStreamFactory" | "StackStreamFactory$AbstractStackWalker" => stack_walker::NATIVES,
        "StackTraceElement" => stack_trace::ELEMENT_NATIVES,
        "StrictMath" => strict_math::NATIVES,
        "String" | "StringUTF16" => string::NATIVES,
        "System" => system::SYSTEM_NATIVES,
        "Thread" | "VirtualThread" => thread::NATIVES,
        "Throwable" => stack_trace::THROWABLE_NATIVES,
        _ => &[],
    }
}
