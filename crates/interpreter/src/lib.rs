//! Runs the register form, and counts and profiles it for the compiler.
//!
//! A method is translated at its first call, and each instruction [encoded](encode) as one [`op::Op`]. Every
//! [operation](operation) has a handler that does its common case and jumps to the next handler ([`fast`]); common
//! sequences share one ([`fusion`]). Anything
//! that may collect, block or throw returns to the [`driver`], which finishes that one instruction ([`slow`]) and
//! starts the handlers again. Calls between interpreted methods use no native stack.

mod cells;
mod driver;
mod encode;
mod fast;
mod fusion;
mod link;
mod op;
mod operation;
mod profile;
mod slow;
pub mod trace;
mod translation;
mod unwind;

pub use cells::PROFILED_CLASSES;
pub use link::prepare;
pub use profile::{BranchCounts, Profile, TypeCounts};

use regcode::Reg;
use runtime::tiers::ResumedFrame;
use runtime::{Env, Method, Result, Slot};
use translation::Translation;

/// What one instruction of the register form takes in memory.
pub const INSTRUCTION_BYTES: usize = size_of::<op::Op>();

/// Translates a method ahead of its first call, and links nothing.
pub fn translate(method: Method) -> Result<()> {
    Translation::of(method).map(drop)
}

/// The bytecode offset of the instruction at an address. `None` if that is none of the method's.
pub fn offset_of(method: Method, instruction: u32) -> Option<u16> {
    let translation = Translation::existing(method)?;
    let distance = instruction.checked_sub(translation.ops.address())? as usize;
    (distance < translation.ops.len() * INSTRUCTION_BYTES).then(|| translation.offset_at(instruction))
}

pub struct Interpreter;

impl runtime::tiers::Interpreter for Interpreter {
    unsafe fn call(&self, env: &mut Env, method: Method, arguments: *mut Slot) -> Result<Slot> {
        // SAFETY: the caller's promise.
        unsafe { driver::call(env, method, arguments) }
    }

    unsafe fn resume(&self, env: &mut Env, frames: &[ResumedFrame], throwing: bool) -> Result<Slot> {
        // SAFETY: the caller's promise.
        unsafe { driver::resume(env, frames, throwing) }
    }

    fn offset_at(&self, method: Method, instruction: u32) -> u16 {
        Translation::of_running(method).offset_at(instruction)
    }

    fn references_at(&self, method: Method, instruction: u32) -> &'static [Reg] {
        translation::references_at(method, instruction)
    }

    fn forget_dead(&self) {
        cells::TypeCell::forget_dead();
    }
}
