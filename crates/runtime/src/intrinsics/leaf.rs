//! The intrinsics that compiled code calls as plain C functions.
//!
//! Each takes the thread and then its arguments, references as addresses. The caller has checked them.

use regcode::Intrinsic;

pub fn address(intrinsic: Intrinsic) -> Option<usize> {
    let function: *const () = match intrinsic {
        Intrinsic::NanoTime => super::nano_time as _,
        _ => return None,
    };
    Some(function as usize)
}
