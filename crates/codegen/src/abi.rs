//! The calling convention of compiled methods.
//!
//! The pinned register holds the thread. The first argument is the `Method`. The first five integers and references
//! and the first eight floating-point numbers follow in registers, and the rest lie in order in the thread's transfer
//! buffer. Nothing is on the stack, so one stub that takes every register can stand in for any signature.
//!
//! A method returns a status, which is not zero if it has thrown the thread's pending exception, and then its result.
//! Compiled code holds a reference as a full address, in registers and in its frame.

use classfile::Kind;
use cranelift_codegen::ir::{AbiParam, Signature, Type, types};
use cranelift_codegen::isa::CallConv;
use heap::layout::REFERENCE_SHIFT;
use runtime::Slot;

const _: () = {
    use optimizer::layout::{ALWAYS_YOUNG_BYTES, ARRAY_ELEMENTS_OFFSET, LOCK_TAG_BITS, LOCK_WORD_OFFSET, WORD_BYTES};
    assert!(ARRAY_ELEMENTS_OFFSET as usize == heap::layout::ARRAY_ELEMENTS_OFFSET);
    assert!(optimizer::layout::ARRAY_LENGTH_OFFSET as usize == heap::layout::ARRAY_LENGTH_OFFSET);
    assert!(WORD_BYTES as usize == heap::layout::OBJECT_ALIGNMENT);
    assert!(LOCK_WORD_OFFSET as usize == heap::layout::LOCK_WORD_OFFSET);
    assert!(LOCK_TAG_BITS as u32 == runtime::threads::locks::TAG_BITS);
    assert!(ALWAYS_YOUNG_BYTES as usize + heap::layout::ARRAY_ELEMENTS_OFFSET <= heap::layout::YOUNG_OBJECT_LIMIT);
};

/// Where all code lies. A method's entry is an offset from here, and the adapter into the interpreter is at zero.
pub const CODE_START: usize = 0x6000_0000;
/// A direct call reaches this far on every target.
pub const CODE_SIZE: usize = 128 << 20;

pub(crate) const INTEGER_REGISTERS: usize = 5;
pub(crate) const FLOAT_REGISTERS: usize = 8;

/// The argument registers, as a stub saves or loads them: the integer ones, then the floating-point ones.
pub(crate) type Registers = [u64; INTEGER_REGISTERS + FLOAT_REGISTERS];

#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// An index into [`Registers`].
    Register(usize),
    /// An index into the transfer buffer.
    Transfer(usize),
}

/// Gives each argument its place, in order.
#[derive(Default)]
pub(crate) struct Places {
    integers: usize,
    floats: usize,
    others: usize,
}

impl Places {
    #[inline]
    pub fn next(&mut self, kind: Kind) -> Place {
        let take = |count: &mut usize| std::mem::replace(count, *count + 1);
        match kind.is_floating() {
            false if self.integers < INTEGER_REGISTERS => Place::Register(take(&mut self.integers)),
            true if self.floats < FLOAT_REGISTERS => Place::Register(INTEGER_REGISTERS + take(&mut self.floats)),
            _ => Place::Transfer(take(&mut self.others)),
        }
    }
}

pub(crate) fn machine_type(kind: Kind) -> Type {
    match kind {
        Kind::Int => types::I32,
        Kind::Long | Kind::Reference => types::I64,
        Kind::Float => types::F32,
        Kind::Double => types::F64,
    }
}

pub(crate) fn signature(
    call_conv: CallConv,
    params: impl IntoIterator<Item = Type>,
    returns: impl IntoIterator<Item = Type>,
) -> Signature {
    let (params, returns) =
        (params.into_iter().map(AbiParam::new).collect(), returns.into_iter().map(AbiParam::new).collect());
    Signature { params, returns, call_conv }
}

/// `registers` are the types of the arguments that go in registers.
pub(crate) fn java_signature(
    registers: impl IntoIterator<Item = Type>,
    results: impl IntoIterator<Item = Type>,
) -> Signature {
    signature(CallConv::Tail, [types::I64].into_iter().chain(registers), [types::I32].into_iter().chain(results))
}

/// A value as compiled code holds it.
#[inline]
pub(crate) fn to_word(kind: Kind, slot: Slot) -> u64 {
    if kind == Kind::Reference { u64::from(slot.0 as u32) << REFERENCE_SHIFT } else { slot.0 }
}

#[inline]
pub(crate) fn to_slot(kind: Kind, word: u64) -> Slot {
    Slot(if kind == Kind::Reference { word >> REFERENCE_SHIFT } else { word })
}
