//! Machine code for [kernels](optimizer::ir::kernel) in AVX2 and AVX-512, which Cranelift cannot make.
//!
//! A kernel becomes a leaf function that follows its method's own code. Its one argument is the address of some words
//! in the method's frame, which hold its parameters before the call and its results after it.
//!
//! - `select`: from steps to instructions on any number of registers, which `machine` describes.
//! - `registers`: gives each a real register or a place on the stack.
//! - `peephole`: small improvements before and after that.
//! - `encode`: from those to bytes, by `iced-x86`.

mod encode;
mod machine;
mod peephole;
mod registers;
mod select;
#[cfg(test)]
mod tests;

use cranelift_codegen::ir::{ExternalName, Function, UserExternalName};
use cranelift_module::{ModuleReloc, ModuleRelocTarget};
use optimizer::ir::kernel::{Kernel, KernelId};

use crate::Error;
pub use encode::Routine;

/// Cranelift's names for functions are 0 and for data 1.
const NAMESPACE: u32 = 2;
/// A cache line, and the widest constant.
const ALIGNMENT: usize = 64;

pub type Kernels = cranelift_entity::PrimaryMap<KernelId, Kernel>;

pub fn compile(kernel: &Kernel) -> Result<Routine, Error> {
    let mut program = select::select(kernel)?;
    registers::coalesce(&mut program);
    peephole::fold_loads(&mut program);
    let assignment = registers::allocate(&mut program, kernel.unit);
    peephole::shorten_jumps(&mut program);
    encode::encode(&program, &assignment, kernel.unit)
}

/// What a call of the kernel names, until [`link`] has placed it.
pub fn name(function: &mut Function, kernel: KernelId) -> ExternalName {
    ExternalName::user(function.declare_imported_user_function(UserExternalName::new(NAMESPACE, kernel.as_u32())))
}

/// The kernel that a name from [`name`] stands for.
pub fn named(namespace: u32, index: u32) -> Option<KernelId> {
    (namespace == NAMESPACE).then(|| KernelId::from_u32(index))
}

/// Appends the kernels that the code calls, and completes those calls. Returns the alignment that they need.
pub fn link(kernels: &Kernels, code: &mut Vec<u8>, relocations: &mut Vec<ModuleReloc>) -> Result<u64, Error> {
    let mut alignment = 1;
    let callee = |call: &ModuleReloc| match call.name {
        ModuleRelocTarget::User { namespace, index } => named(namespace, index),
        _ => None,
    };
    for call in relocations.extract_if(.., |call| callee(call).is_some()) {
        let routine = compile(&kernels[callee(&call).expect("it has been chosen for that")])?;
        alignment = ALIGNMENT as u64;
        code.resize(code.len().next_multiple_of(ALIGNMENT), 0);
        let distance = (code.len() + routine.entry) as i64 + call.addend - i64::from(call.offset);
        code[call.offset as usize..][..4].copy_from_slice(&(distance as i32).to_le_bytes());
        code.extend(routine.bytes);
    }
    Ok(alignment)
}
