//! The stub through which C calls a function whose signature is known only at run time.
//!
//! On both targets a variadic function gets its arguments as any other does, so this serves for those too.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{AbiParam, ArgumentPurpose, Function, InstBuilder};
use cranelift_codegen::isa::CallConv;

use super::{C_FLOAT_REGISTERS, C_INTEGER_REGISTERS, IS_X86};
use crate::{abi, stubs};

const INTEGER_RESULTS: usize = 2;
const FLOAT_RESULTS: usize = if IS_X86 { 2 } else { 4 };

/// The arguments of a call from C. What the handler leaves in the first registers of each class is its result.
#[repr(C)]
pub struct Arrival {
    pub integers: [u64; C_INTEGER_REGISTERS],
    pub floats: [u64; C_FLOAT_REGISTERS],
    /// Zero unless the stub takes one.
    pub indirect_result: u64,
    pub stack: *const u64,
}

pub type ArrivalHandler = unsafe extern "C" fn(data: usize, arrival: &mut Arrival);

pub(super) fn stub(handler: ArrivalHandler, data: usize, has_indirect_result: bool) -> Function {
    let registers = |integers: usize, floats: usize| {
        let integers = (0..integers).map(|index| (I64, offset_of!(Arrival, integers) + index * 8));
        integers.chain((0..floats).map(|index| (F64, offset_of!(Arrival, floats) + index * 8)))
    };
    let arguments = registers(C_INTEGER_REGISTERS, C_FLOAT_REGISTERS);
    let results = if has_indirect_result { registers(0, 0) } else { registers(INTEGER_RESULTS, FLOAT_RESULTS) };
    let mut signature =
        abi::signature(CallConv::SystemV, arguments.clone().map(|it| it.0), results.clone().map(|it| it.0));
    signature.params.extend(has_indirect_result.then(|| AbiParam::special(I64, ArgumentPurpose::StructReturn)));
    stubs::build(signature, |asm, params| {
        let (arrival, mut params) = (asm.stack_space(size_of::<Arrival>()), params.iter().copied());
        arguments.zip(&mut params).for_each(|((_, offset), param)| asm.store(param, arrival, offset));
        let indirect_result = params.next().unwrap_or_else(|| asm.int(I64, 0));
        asm.store(indirect_result, arrival, offset_of!(Arrival, indirect_result));
        // They follow the caller's frame pointer and the return address.
        let frame = asm.ins().get_frame_pointer(I64);
        let (stack, data) = (asm.ins().iadd_imm_u(frame, 16), asm.address(data));
        asm.store(stack, arrival, offset_of!(Arrival, stack));
        asm.call_rust(handler as usize, &[data, arrival], &[]);
        let results: Vec<_> = results.map(|(ty, offset)| asm.load(ty, arrival, offset)).collect();
        asm.ins().return_(&results);
    })
}
