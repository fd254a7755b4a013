//! The stubs between Java and C. Each is made when it is first needed.
//!
//! The stub of a native method is its entry, so compiled code calls it as it calls any method. It pushes a record, says
//! that the thread is blocked, calls the C function, and undoes both. What it cannot do it leaves to Rust, which sets
//! things right and enters it again.
//!
//! - `transition`: what all such stubs share.
//! - `jni` and `downcall`: the arguments and results of a JNI method, and of a foreign function.
//! - `arrival`: the other direction, from C into Rust.

mod arrival;
mod downcall;
mod jni;
mod transition;

use std::sync::OnceLock;

pub use arrival::{Arrival, ArrivalHandler};
pub use downcall::{Downcall, Storage};
pub use jni::JniCall;

use crate::support::transitions;
use crate::{Backend, Code, Error, stubs};

/// All that decides the code of a stub, which therefore serves many methods.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NativeCall {
    Jni(JniCall),
    Downcall(Downcall),
}

const IS_X86: bool = cfg!(target_arch = "x86_64");
/// The registers in which C passes arguments.
pub const C_INTEGER_REGISTERS: usize = if IS_X86 { 6 } else { 8 };
pub const C_FLOAT_REGISTERS: usize = 8;

impl Backend {
    /// The entry of a native method whose binding is a [`CFunction`](runtime::binding::CFunction).
    pub fn native_stub(&self, call: &NativeCall) -> Result<Code, Error> {
        static GET_CONTEXT: OnceLock<Code> = OnceLock::new();
        let install = || self.install_stub(stubs::handing_to(transitions::enter_with_context));
        let get_context =
            GET_CONTEXT.get().map_or_else(|| install().map(|code| GET_CONTEXT.get_or_init(|| code)), Ok)?;
        match call {
            NativeCall::Jni(call) => self.install_stub(call.stub(get_context.address)),
            NativeCall::Downcall(call) => self.install_stub(call.stub(get_context.address)),
        }
    }

    /// A C function of any signature, which shows its arguments to `handler`, along with `data`. With
    /// `has_indirect_result`, it takes [`Storage::IndirectResult`] too, and returns nothing.
    pub fn arrival_stub(&self, handler: ArrivalHandler, data: usize, has_indirect_result: bool) -> Result<Code, Error> {
        self.install_stub(arrival::stub(handler, data, has_indirect_result))
    }
}
