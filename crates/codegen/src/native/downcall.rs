//! The stub of a foreign function. The JDK has taken its arguments apart, and says where each part goes.

use classfile::Kind;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{AbiParam, ArgumentPurpose, Function, InstBuilder, MemFlagsData, Type, Value};
use cranelift_codegen::isa::CallConv;

use super::C_INTEGER_REGISTERS;
use super::transition::{self, to_word};
use crate::abi;
use crate::assembler::Assembler;

/// Where a value goes, or comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// The registers for arguments, or for results, counted in the order in which C uses them.
    Integer(usize),
    Float(usize),
    /// A word of the arguments on the stack.
    Stack(usize),
    /// On AArch64, the address for a large result.
    IndirectResult,
    /// On x86-64, how many floating-point registers a call of a variadic function uses.
    FloatCount,
    /// The address of the function.
    Target,
    /// The address to which a result of several registers is copied.
    ReturnBuffer,
    /// The address to which `errno` is copied.
    CapturedState,
}

impl Storage {
    /// How much of a return buffer the register takes.
    pub fn buffered_size(self) -> usize {
        if matches!(self, Storage::Float(_)) { 16 } else { 8 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Downcall {
    /// A reference is an array or null, and makes one address with the offset that follows it.
    pub parameters: Vec<Kind>,
    /// One for each value or address.
    pub arguments: Vec<Storage>,
    pub results: Vec<Storage>,
    /// `None` if there is none, or it goes to the return buffer.
    pub result: Option<Kind>,
    /// The function is short and never calls back, so the thread need not let collections go on.
    pub is_critical: bool,
}

impl Downcall {
    pub(super) fn stub(&self, get_context: usize) -> Function {
        transition::stub(&self.parameters, 0, get_context, |stub| {
            let mut parameters = self.parameters.iter().zip(stub.arguments.clone());
            let mut next = || match parameters.next()? {
                (Kind::Reference, base) => Some(stub.asm.ins().iadd(base, parameters.next()?.1)),
                (_, value) => Some(value),
            };
            let values: Vec<_> = self.arguments.iter().copied().zip(std::iter::from_fn(&mut next)).collect();
            stub.in_frame(0, |stub| match self.is_critical {
                true => {
                    let result = self.call(stub.asm, &values);
                    // A loop that makes a call may count on the callee to poll.
                    stub.poll();
                    result
                }
                false => stub.while_blocked(|asm| self.call(asm, &values)),
            })
        })
    }

    fn call(&self, asm: &mut Assembler, values: &[(Storage, Value)]) -> Option<Value> {
        let find = |wanted| values.iter().find(|(storage, _)| *storage == wanted).map(|&(_, value)| value);
        let count = |of: fn(usize) -> Storage| {
            (0..=u8::MAX.into()).rfind(|&index| find(of(index)).is_some()).map_or(0, |last| last + 1)
        };
        // Cranelift puts an integer on the stack once the registers have run out.
        let on_stack = count(Storage::Stack);
        let integers = if on_stack > 0 { C_INTEGER_REGISTERS } else { count(Storage::Integer) };
        let words = (0..integers).map(Storage::Integer).chain((0..on_stack).map(Storage::Stack)).map(|it| (it, I64));
        let floats = (0..count(Storage::Float)).map(|index| (Storage::Float(index), F64));
        let mut arguments: Vec<Value> = Vec::new();
        for (storage, ty) in words.chain(floats) {
            let value = find(storage).unwrap_or_else(|| asm.int(I64, 0));
            arguments.push(match (asm.type_of(value), storage) {
                (I32, Storage::Integer(_) | Storage::Stack(_)) => asm.ins().sextend(I64, value),
                (own, _) if own.is_float() && ty == F64 => value,
                _ => reinterpret(asm, value, ty),
            });
        }
        let results = self.results.iter().map(|storage| if matches!(storage, Storage::Float(_)) { F64 } else { I64 });
        let mut signature = abi::signature(CallConv::SystemV, arguments.iter().map(|&it| asm.type_of(it)), results);
        if let Some(address) = find(Storage::IndirectResult) {
            signature.params.insert(0, AbiParam::special(I64, ArgumentPurpose::StructReturn));
            arguments.insert(0, address);
        }
        let target = find(Storage::Target).expect("the JDK passes the function's address");
        #[cfg(target_arch = "x86_64")]
        let target = find(Storage::FloatCount).map_or(target, |_| {
            let thread = asm.thread();
            asm.store(target, thread, runtime::Thread::TRANSFER_OFFSET);
            asm.address(call_variadic as *const () as usize)
        });

        let call = asm.call_at(target, signature, &arguments);
        let results = asm.results(call).to_vec();
        if let Some(buffer) = find(Storage::ReturnBuffer) {
            self.results.iter().zip(&results).fold(0, |offset, (storage, &value)| {
                asm.store(value, buffer, offset);
                offset + storage.buffered_size()
            });
        }
        if let Some(address) = find(Storage::CapturedState) {
            let errno = asm.call_rust(os::library::errno as *const () as usize, &[], &[I32]);
            asm.store(errno[0], address, 0);
        }
        // The caller takes a narrower result from the low part of either register.
        self.result.and(results.first().copied())
    }
}

/// The same bits in a whole register of either class.
fn reinterpret(asm: &mut Assembler, value: Value, ty: Type) -> Value {
    let word = to_word(asm, value);
    if ty == F64 { asm.ins().bitcast(F64, MemFlagsData::new(), word) } else { word }
}

/// Jumps to the function in the first word of the thread's transfer buffer. Cranelift cannot pass a value in `al`,
/// where a variadic function expects a bound on its floating-point arguments.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn call_variadic() {
    std::arch::naked_asm!(
        "mov eax, {floats}",
        "jmp qword ptr [r15 + {target}]",
        floats = const super::C_FLOAT_REGISTERS,
        target = const runtime::Thread::TRANSFER_OFFSET,
    )
}
