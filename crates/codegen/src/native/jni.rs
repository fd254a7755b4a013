//! The stub of a JNI method.

use classfile::{BasicType, FieldType, Kind};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Function, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use heap::ObjRef;
use runtime::binding::{BindingCell, CFunction};
use runtime::meta::MethodState;
use runtime::{Method, Thread};

use super::transition::{self, Transition, local_offset};
use crate::abi;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JniCall {
    /// The receiver first, if there is one.
    arguments: Vec<Kind>,
    result: Option<BasicType>,
    is_static: bool,
    locks: bool,
}

impl JniCall {
    /// A reference of native code's is the address of the slot that has its bits, with its kind in these low bits.
    pub const TAG_MASK: usize = 3;

    /// A stub that `locks` takes the method's lock if that is quick, and otherwise declines.
    pub fn of(method: Method, locks: bool) -> JniCall {
        let (arguments, result) = (method.argument_kinds().collect(), method.signature().result.map(FieldType::basic));
        JniCall { arguments, result, is_static: method.is_static(), locks }
    }

    pub(super) fn stub(&self, get_context: usize) -> Function {
        let references = self.arguments.iter().filter(|&&kind| kind == Kind::Reference).count();
        // Native code may delete the reference that it is given, so the object to unlock has one of its own.
        let locals = usize::from(self.locks) + usize::from(self.is_static) + references;
        transition::stub(&self.arguments, locals, get_context, |stub| {
            let function = bound_function(stub);
            let address = stub.asm.load(I64, function, CFunction::ADDRESS_OFFSET);
            let mut arguments: Vec<_> = self.arguments.iter().copied().zip(stub.arguments.clone()).collect();
            if self.is_static {
                let root = stub.asm.load_handle(function, CFunction::MIRROR_OFFSET);
                arguments.insert(0, (Kind::Reference, stub.asm.load_reference(root, 0)));
            }
            let mut slots = 0..;
            let lock = self.locks.then(|| {
                let slot = local(stub, slots.next().unwrap_or_default(), arguments[0].1, false);
                let thread = stub.asm.thread();
                let is_locked = stub.asm.call_rust(try_lock as *const () as usize, &[thread, slot], &[I8]);
                stub.asm.leave_unless(is_locked[0], stub.decline);
                slot
            });
            let mut passed = vec![stub.context];
            for (number, (kind, value)) in arguments.into_iter().enumerate() {
                let slot = (kind == Kind::Reference).then(|| slots.next()).flatten();
                passed.push(slot.map_or(value, |slot| local(stub, slot, value, number > 0)));
            }
            stub.in_frame(locals, |stub| {
                let result = self.call(stub, address, &passed);
                if let Some(slot) = lock {
                    let thread = stub.asm.thread();
                    stub.asm.call_rust(unlock as *const () as usize, &[thread, slot], &[]);
                }
                result
            })
        })
    }

    fn call(&self, stub: &mut Transition, address: Value, arguments: &[Value]) -> Option<Value> {
        let ty = self.result.map(|result| match result {
            BasicType::Boolean | BasicType::Byte => I8,
            BasicType::Char | BasicType::Short => I16,
            _ => abi::machine_type(result.kind()),
        });
        let result = stub.while_blocked(|asm| {
            let signature = abi::signature(CallConv::SystemV, arguments.iter().map(|&value| asm.type_of(value)), ty);
            let call = asm.call_at(address, signature, arguments);
            asm.results(call).first().copied()
        })?;
        let asm = &mut *stub.asm;
        Some(match self.result? {
            BasicType::Boolean => {
                let is_true = asm.compare_with(IntCC::NotEqual, result, 0);
                asm.ins().uextend(I32, is_true)
            }
            BasicType::Char => asm.ins().uextend(I32, result),
            BasicType::Byte | BasicType::Short => asm.ins().sextend(I32, result),
            BasicType::Reference => {
                // A function that has thrown may return anything. Its result, and null, are read from a word of zeros.
                let (zeros, exception) =
                    (asm.address(&raw const NULL as usize), asm.load_thread(I32, Thread::EXCEPTION_OFFSET));
                let slot = asm.ins().band_imm_s(result, !Self::TAG_MASK as i64);
                let slot = asm.ins().select(result, slot, zeros);
                let slot = asm.ins().select(exception, zeros, slot);
                asm.load_reference(slot, 0)
            }
            _ => result,
        })
    }
}

static NULL: u32 = 0;

/// The method's [`CFunction`]. It may have been bound to something else since it got this stub.
fn bound_function(stub: &mut Transition) -> Value {
    let binding = stub.asm.load(I64, stub.method, MethodState::BINDING_OFFSET);
    let is_c = stub.asm.ins().band_imm_u(binding, BindingCell::C_TAG as i64);
    stub.asm.leave_unless(is_c, stub.decline);
    stub.asm.ins().iadd_imm_s(binding, -(BindingCell::C_TAG as i64))
}

/// Fills a slot, and returns the local reference.
fn local(stub: &mut Transition, index: usize, object: Value, may_be_null: bool) -> Value {
    let (slot, bits) = (stub.asm.ins().iadd_imm_u(stub.locals, local_offset(index)), stub.asm.compress(object));
    stub.asm.store(bits, slot, 0);
    if may_be_null { stub.asm.ins().select(object, slot, object) } else { slot }
}

extern "C" fn try_lock(thread: &Thread, object: &ObjRef) -> bool {
    thread.try_lock(*object)
}

/// Native code that has given the lock up itself is left with that.
extern "C" fn unlock(thread: &Thread, object: &ObjRef) {
    thread.try_unlock(*object);
}
