//! The VM's side of `java.lang.foreign.Linker`.
//!
//! The JDK knows the C calling convention. It takes structs apart, and hands the VM calls whose arguments and results
//! are single words, each with the register or stack slot that it belongs in.

mod downcalls;
mod storage;
mod upcalls;

use runtime::native::Native;
use runtime::{Env, natives};

pub static NATIVES: &[Native] = natives![
    "isSupported0" => |_: &mut Env| Ok(true),
    "makeDowncallStub" => downcalls::make,
    // Each serves all functions of its signature, for good.
    "freeDowncallStub0" => |_: &mut Env| Ok(true),
    "makeUpcallStub" => upcalls::make,
    "freeUpcallStub0" => upcalls::free,
];
