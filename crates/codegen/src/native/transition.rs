//! How a stub leaves Java for C, and comes back.

use std::mem::offset_of;

use classfile::Kind;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{Block, Function, InstBuilder, MemFlagsData, Value};
use runtime::Thread;
use runtime::threads::{Locals, NEEDS_FENCE, NativeContext, Record};

use super::IS_X86;
use crate::abi::{self, CODE_START, Place, Places};
use crate::assembler::{Assembler, transfer_offset};
use crate::stubs;

const TOP: usize = NativeContext::LOCALS_OFFSET + Locals::TOP_OFFSET;
const FLOOR: usize = NativeContext::LOCALS_OFFSET + Locals::FLOOR_OFFSET;
const END: usize = NativeContext::LOCALS_OFFSET + Locals::END_OFFSET;

/// A stub that is being written.
pub struct Transition<'a, 'f> {
    pub asm: &'a mut Assembler<'f>,
    pub method: Value,
    pub arguments: Vec<Value>,
    pub context: Value,
    /// The first slot for the call's local references.
    pub locals: Value,
    /// Hands the call to the interpreter. Nothing may have been changed on the way there.
    pub decline: Block,
}

/// The stub of a method with these arguments, which makes `locals` local references. `body` returns its result.
/// A thread without a context goes to the code at `get_context` instead.
pub fn stub(
    kinds: &[Kind],
    locals: usize,
    get_context: usize,
    body: impl FnOnce(&mut Transition) -> Option<Value>,
) -> Function {
    let mut places = Places::default();
    let places: Vec<_> = kinds.iter().map(|&kind| (abi::machine_type(kind), places.next(kind))).collect();
    let in_registers = places.iter().filter(|(_, place)| matches!(place, Place::Register(_))).map(|&(ty, _)| ty);
    let signature = abi::java_signature(in_registers, [I64, F64]);
    stubs::build(signature.clone(), |asm, params| {
        let (decline, lacks_context, mut registers) = (asm.cold_block(), asm.cold_block(), params[1..].iter());
        let context = asm.load_thread(I64, Thread::NATIVE_CONTEXT_OFFSET);
        asm.leave_unless(context, lacks_context);
        let (depth, limit) = (asm.ins().get_frame_pointer(I64), asm.load_thread(I64, Thread::STACK_LIMIT_OFFSET));
        let is_too_deep = asm.ins().icmp(IntCC::UnsignedLessThan, depth, limit);
        asm.leave_if(is_too_deep, decline);
        // What was read past the end of a mapped file must not reach native code. The interpreter throws instead.
        let fault_flag = asm.load(I64, context, NativeContext::FAULT_FLAG_OFFSET);
        let has_faulted = asm.load(I8, fault_flag, 0);
        asm.leave_if(has_faulted, decline);
        let first = asm.load(I64, context, TOP);
        if locals > 0 {
            let (top, end) = (asm.ins().iadd_imm_u(first, local_offset(locals)), asm.load(I64, context, END));
            let is_full = asm.ins().icmp(IntCC::UnsignedGreaterThan, top, end);
            asm.leave_if(is_full, decline);
        }
        let argument = |&(ty, place): &(_, Place)| match place {
            Place::Register(_) => *registers.next().expect("the signature has it"),
            Place::Transfer(index) => asm.load_thread(ty, transfer_offset(index)),
        };
        let arguments = places.iter().map(argument).collect();
        let result = body(&mut Transition { asm, method: params[0], arguments, context, locals: first, decline });

        let (status, word) =
            (asm.load_thread(I32, Thread::EXCEPTION_OFFSET), result.map(|result| to_word(asm, result)));
        let word = word.unwrap_or_else(|| asm.int(I64, 0));
        stubs::return_outcome(asm, &[status, word]);

        let signature = asm.import_signature(signature);
        for (block, address) in [(decline, CODE_START), (lacks_context, get_context)] {
            asm.switch_to(block);
            let address = asm.address(address);
            asm.ins().return_call_indirect(signature, address, params);
        }
    })
}

pub fn local_offset(index: usize) -> i64 {
    (index * size_of::<u32>()) as i64
}

/// The bits of a value, in the low part of a word.
pub fn to_word(asm: &mut Assembler, mut value: Value) -> Value {
    if let ty @ (F32 | F64) = asm.type_of(value) {
        value = asm.ins().bitcast(ty.as_int(), MemFlagsData::new(), value);
    }
    if asm.type_of(value) == I64 { value } else { asm.ins().uextend(I64, value) }
}

impl Transition<'_, '_> {
    /// Runs `body` with a record for the method, and a frame of local references whose first are already filled in.
    pub fn in_frame<T>(&mut self, locals: usize, body: impl FnOnce(&mut Self) -> T) -> T {
        let asm = &mut *self.asm;
        let (thread, outer) = (asm.thread(), asm.load_thread(I64, Thread::TOP_RECORD_OFFSET));
        let record = asm.ins().iadd_imm_s(outer, -(size_of::<Record>() as i64));
        let (method, marker) = (asm.ins().ireduce(I32, self.method), asm.int(I32, Record::COMPILED.into()));
        let frame = asm.ins().get_frame_pointer(I64);
        asm.store(method, record, offset_of!(Record, method));
        asm.store(marker, record, offset_of!(Record, instruction));
        asm.store(frame, record, offset_of!(Record, base));
        asm.store(record, thread, Thread::TOP_RECORD_OFFSET);
        let outer_floor = asm.load(I64, self.context, FLOOR);
        asm.store(self.locals, self.context, FLOOR);
        if locals > 0 {
            let top = asm.ins().iadd_imm_u(self.locals, local_offset(locals));
            asm.store(top, self.context, TOP);
        }

        let result = body(self);

        let (thread, asm) = (self.asm.thread(), &mut *self.asm);
        asm.store(self.locals, self.context, TOP);
        asm.store(outer_floor, self.context, FLOOR);
        asm.store(outer, thread, Thread::TOP_RECORD_OFFSET);
        result
    }

    /// Runs `call` while the thread is blocked. This is `Thread::block` and `Thread::leave_native_code`.
    pub fn while_blocked<T>(&mut self, call: impl FnOnce(&mut Assembler) -> T) -> T {
        let (asm, flags) = (&mut *self.asm, MemFlagsData::trusted());
        let (thread, zero, one) = (asm.thread(), asm.int(I8, 0), asm.int(I8, 1));
        asm.store(zero, thread, Thread::ROOTS_AGE_OFFSET);
        let blocked = field(asm, Thread::BLOCKED_OFFSET);
        match IS_X86 {
            true => asm.store(one, blocked, 0),
            false => _ = asm.ins().atomic_store(flags, one, blocked),
        }

        let result = call(asm);

        let (thread, zero) = (asm.thread(), asm.int(I8, 0));
        asm.store(zero, thread, Thread::BLOCKED_OFFSET);
        self.poll();
        result
    }

    /// Stops if another thread has asked for that.
    pub fn poll(&mut self) {
        let asm = &mut *self.asm;
        let (stop, done, poll) = (asm.cold_block(), asm.block(), field(asm, Thread::POLL_OFFSET));
        let flags = [asm.address(NEEDS_FENCE.as_ptr() as usize), poll];
        let [needs_fence, poll] = flags.map(|flag| asm.ins().atomic_load(I32, MemFlagsData::trusted(), flag));
        let either = asm.ins().bor(needs_fence, poll);
        asm.branch(either, stop, done);
        asm.switch_to(stop);
        let thread = asm.thread();
        asm.call_rust(Thread::return_to_poll as *const () as usize, &[thread], &[]);
        asm.jump(done, &[]);
        asm.switch_to(done);
    }
}

/// The address of a field of the thread.
fn field(asm: &mut Assembler, offset: usize) -> Value {
    let thread = asm.thread();
    asm.ins().iadd_imm_u(thread, offset as i64)
}
