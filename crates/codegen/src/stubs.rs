//! The few pieces of code that all compiled methods share.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{Block, Function, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::FuncId;
use heap::Mutator;
use runtime::Thread;
use runtime::threads::Monitor;
use runtime::threads::locks::{INFLATED, TAG_BITS, TAG_MASK};

use crate::abi::{self, FLOAT_REGISTERS, INTEGER_REGISTERS, Registers};
use crate::assembler::{Assembler, transfer_offset};
use crate::support::{self, deoptimize, transitions};

/// Those that compiled code calls directly. The number of each is its entry.
#[derive(Clone, Copy)]
pub struct Stubs {
    pub service: FuncId,
    pub remember: FuncId,
    pub enter_monitor: FuncId,
    pub exit_monitor: FuncId,
    pub deoptimize: FuncId,
}

fn register_types() -> impl Iterator<Item = Type> {
    [I64; INTEGER_REGISTERS].into_iter().chain([F64; FLOAT_REGISTERS])
}

/// A call that changes no register, so that a rare one costs the code around it nothing.
pub fn preserving(params: &[Type]) -> Signature {
    abi::signature(CallConv::PreserveAll, params.iter().copied(), [])
}

pub fn build(signature: Signature, body: impl FnOnce(&mut Assembler, &[Value])) -> Function {
    let (mut function, mut context) = (Function::new(), FunctionBuilderContext::new());
    function.signature = signature;
    let (mut asm, params) = Assembler::start(&mut function, &mut context);
    body(&mut asm, &params);
    asm.finish();
    function
}

/// Returns a [`transitions::Outcome`] as a method of any result type would.
pub fn return_outcome(asm: &mut Assembler, outcome: &[Value]) {
    let as_float = asm.ins().bitcast(F64, MemFlagsData::new(), outcome[1]);
    asm.ins().return_(&[outcome[0], outcome[1], as_float]);
}

/// The code of every method that has none: hands the call to the interpreter.
pub fn adapter() -> Function {
    handing_to(transitions::interpret)
}

/// Code for any method, which hands its call to Rust.
pub fn handing_to(handler: transitions::Handler) -> Function {
    build(abi::java_signature(register_types(), [I64, F64]), |asm, params| {
        let registers = asm.stack_space(size_of::<Registers>());
        params[1..].iter().enumerate().for_each(|(index, &param)| asm.store(param, registers, index * 8));
        let (thread, frame) = (asm.thread(), asm.ins().get_frame_pointer(I64));
        let outcome = asm.call_rust(handler as usize, &[thread, frame, params[0], registers], &[I32, I64]);
        return_outcome(asm, &outcome);
    })
}

/// A [`transitions::Enter`]: from Rust into compiled code.
pub fn enter() -> Function {
    build(abi::signature(CallConv::SystemV, [I64; 4], [I32]), |asm, params| {
        let &[thread, code, method, registers] = params else { unreachable!("the signature has four parameters") };
        let saved = asm.thread();
        asm.ins().set_pinned_reg(thread);
        let loaded = register_types().enumerate().map(|(index, ty)| asm.load(ty, registers, index * 8));
        let args: Vec<Value> = [method].into_iter().chain(loaded).collect();
        let call = asm.call_at(code, abi::java_signature(register_types(), [I64, F64]), &args);
        let results = asm.results(call).to_vec();
        asm.store(results[1], registers, 0);
        asm.store(results[2], registers, INTEGER_REGISTERS * 8);
        asm.ins().set_pinned_reg(saved);
        asm.ins().return_(&results[..1]);
    })
}

/// Performs the [`Service`](support::Service) that the thread's `request` names.
pub fn service() -> Function {
    build(preserving(&[]), |asm, _| {
        let (thread, frame) = (asm.thread(), asm.ins().get_frame_pointer(I64));
        asm.call_rust(support::serve as *const () as usize, &[thread, frame], &[]);
        asm.ins().return_(&[]);
    })
}

/// The slow half of the write barrier, for the slot at an address. It has few registers to preserve, as it leaves a
/// full batch to `flush`.
pub fn remember(flush: FuncId) -> Function {
    build(preserving(&[I64]), |asm, params| {
        let [slots, counter] =
            [Mutator::PENDING_OFFSET, Mutator::PENDING_COUNT_OFFSET].map(|offset| Thread::MUTATOR_OFFSET + offset);
        let (full, thread) = (asm.cold_block(), asm.thread());
        let count = asm.load(I64, thread, counter);
        let is_last = asm.compare_with(IntCC::Equal, count, Mutator::BATCH as i64 - 1);
        asm.leave_if(is_last, full);
        let offset = asm.ins().ishl_imm_u(count, 3);
        let (place, next) = (asm.ins().iadd(thread, offset), asm.ins().iadd_imm_u(count, 1));
        asm.store(params[0], place, slots);
        asm.store(next, thread, counter);
        asm.ins().return_(&[]);
        asm.switch_to(full);
        let flush = asm.import(flush, preserving(&[I64]));
        asm.ins().call(flush, params);
        asm.ins().return_(&[]);
    })
}

pub fn remember_and_flush() -> Function {
    build(preserving(&[I64]), |asm, params| {
        let thread = asm.thread();
        let mutator = asm.ins().iadd_imm_u(thread, Thread::MUTATOR_OFFSET as i64);
        asm.call_rust(heap::remember as *const () as usize, &[mutator, params[0]], &[]);
        asm.ins().return_(&[]);
    })
}

/// Takes the address of a lock word. If that names a monitor, counts the thread's further entries by `reenter`, which may decline, or
/// else tries `change`, which yields zero for success. Leaves zero in the transfer buffer if the job is done.
fn on_monitor(
    reenter: impl FnOnce(&mut Assembler, Value, Block) -> Value,
    change: impl FnOnce(&mut Assembler, Value, Value) -> Value,
) -> Function {
    build(preserving(&[I64]), |asm, params| {
        let (other, done) = (asm.block(), asm.block());
        let (thread, word) = (asm.thread(), asm.ins().atomic_load(I32, MemFlagsData::trusted(), params[0]));
        let tag = asm.ins().band_imm_u(word, i64::from(TAG_MASK));
        let is_thin = asm.ins().bxor_imm_u(tag, i64::from(INFLATED));
        asm.store(is_thin, thread, transfer_offset(0));
        asm.leave_if(is_thin, done);
        let number = asm.ins().ushr_imm_u(word, i64::from(TAG_BITS));
        let (number, table) = (asm.ins().uextend(I64, number), asm.address(Monitor::table()));
        let offset = asm.ins().ishl_imm_u(number, i64::from(size_of::<Monitor>().ilog2()));
        let monitor = asm.ins().iadd(table, offset);
        let (token, state) =
            (asm.load_thread(I32, Thread::LOCK_TOKEN_OFFSET), asm.load(I32, monitor, Monitor::STATE_OFFSET));
        let owner = asm.ins().band_imm_u(state, i64::from(!Monitor::HAS_SLEEPERS));
        let is_own = asm.ins().icmp(IntCC::Equal, owner, token);
        asm.leave_unless(is_own, other);
        let reentries = asm.load(I32, monitor, Monitor::REENTRIES_OFFSET);
        let (reentries, success) = (reenter(asm, reentries, other), asm.int(I32, 0));
        asm.store(reentries, monitor, Monitor::REENTRIES_OFFSET);
        asm.store(success, thread, transfer_offset(0));
        asm.jump(done, &[]);
        asm.switch_to(other);
        let failure = change(asm, monitor, token);
        asm.store(failure, thread, transfer_offset(0));
        asm.jump(done, &[]);
        asm.switch_to(done);
        asm.ins().return_(&[]);
    })
}

fn exchange_state(asm: &mut Assembler, monitor: Value, expected: Value, new: Value) -> Value {
    let state = asm.ins().iadd_imm_u(monitor, Monitor::STATE_OFFSET as i64);
    let found = asm.ins().atomic_cas(MemFlagsData::trusted(), state, expected, new);
    asm.ins().bxor(found, expected)
}

/// Enters a monitor that is free, or the thread's own.
pub fn enter_monitor() -> Function {
    on_monitor(
        |asm, reentries, _| asm.ins().iadd_imm_u(reentries, 1),
        |asm, monitor, token| {
            let (free, used) = (asm.int(I32, 0), asm.int(I8, 1));
            asm.store(used, monitor, Monitor::USED_OFFSET);
            exchange_state(asm, monitor, free, token)
        },
    )
}

/// Leaves the thread's own monitor, unless a sleeper must be woken.
pub fn exit_monitor() -> Function {
    on_monitor(
        |asm, reentries, last| {
            asm.leave_unless(reentries, last);
            asm.ins().iadd_imm_s(reentries, -1)
        },
        |asm, monitor, token| {
            let free = asm.int(I32, 0);
            exchange_state(asm, monitor, token, free)
        },
    )
}

/// A method that gives up ends with a tail call of this, so its frame is gone while the interpreter finishes it.
pub fn deoptimize() -> Function {
    build(abi::signature(CallConv::Tail, [], [I32, I64, F64]), |asm, _| {
        let (thread, frame) = (asm.thread(), asm.ins().get_frame_pointer(I64));
        let outcome = asm.call_rust(deoptimize::run as *const () as usize, &[thread, frame], &[I32, I64]);
        return_outcome(asm, &outcome);
    })
}
