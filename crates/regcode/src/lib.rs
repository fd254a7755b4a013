//! The register form: bytecode with the operand stack removed.
//!
//! Local slot `n` is register `n`, and the stack entry at depth `d` is register `stack_base + d`. Loads and
//! constants fold into the instruction that consumes them, a store folds into the instruction that produces its
//! value, and a comparison fuses with its branch. The interpreter runs this form and the JIT builds its graph from
//! it, so a [`Position`] in a [`Body`] and a [`Reg`] mean the same to both.
//!
//! The register form of a method is safe to run only if its class has passed [`verify`].
#![forbid(unsafe_code)]

mod arithmetic;
mod body;
mod display;
mod error;
mod instr;
mod intrinsic;
mod kinds;
mod liveness;
mod outline;
mod subroutines;
mod translate;
pub mod verify;

pub use arithmetic::Number;
pub use body::{Body, Handler, SwitchTable};
pub use error::TranslateError;
pub use instr::{Element, Immediate, Instr, Operand, Position, Reg};
pub use intrinsic::{Intrinsic, LEAST_STATIC_OFFSET, MemoryOrder, Touched};
pub use kinds::SlotKinds;
pub use liveness::{Liveness, RegSet};
pub use translate::{Folding, Source, Translated, translate, translate_and_account};
