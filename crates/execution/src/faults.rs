//! The exceptions that instructions throw, with HotSpot's messages, for both tiers.

use meta::{Class, Throw, exception};

use crate::Env;
use crate::prelude::*;

/// The message is worked out from the stack trace, if anyone asks for it.
pub fn null_pointer() -> Throw {
    exception!(NullPointerException)
}

pub fn division_by_zero() -> Throw {
    exception!(ArithmeticException, "/ by zero")
}

pub fn array_index(index: i32, length: i32) -> Throw {
    exception!(ArrayIndexOutOfBoundsException, "Index {index} out of bounds for length {length}")
}

pub fn negative_array_size(length: i32) -> Throw {
    exception!(NegativeArraySizeException, "{length}")
}

pub fn array_store(value: Class) -> Throw {
    exception!(ArrayStoreException, "{value}")
}

pub fn class_cast(from: Class, to: Class) -> Throw {
    exception!(ClassCastException, "class {from} cannot be cast to class {to} ({})", whereabouts(from, to))
}

pub fn stack_overflow() -> Throw {
    exception!(StackOverflowError)
}

pub fn out_of_memory(what: &str) -> Throw {
    exception!(OutOfMemoryError, "{what}")
}

/// [`out_of_memory`] for the VM's own memory, which options such as `-XX:+ExitOnOutOfMemoryError` are about.
/// The thread must not have stopped any other.
pub fn vm_out_of_memory(env: Option<&mut Env>, what: &str) -> Throw {
    crate::out_of_memory::report_out_of_memory(env, what);
    out_of_memory(what)
}

/// Says which modules and loaders two classes belong to.
pub fn whereabouts(first: Class, second: Class) -> String {
    let (first_home, second_home) = (first.describe_module(), second.describe_module());
    if first_home == second_home {
        format!("{first} and {second} are in {first_home}")
    } else {
        format!("{first} is in {first_home}; {second} is in {second_home}")
    }
}

/// Fails once for each time that the calling thread has touched what a mapped file lacks.
#[inline]
pub fn check_mapped_files() -> meta::Result<()> {
    match os::mapped::take_fault() {
        true => Err(exception!(InternalError, "a fault occurred in an unsafe memory access operation")),
        false => Ok(()),
    }
}
