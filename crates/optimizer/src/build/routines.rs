//! The intrinsics that call a routine of the runtime, and what is done inline around those.

use classfile::{BasicType, BinaryOp};
use regcode::{Intrinsic, MemoryOrder, Touched};

use super::{Builder, Step, finish};
use crate::ir::{Access, Comparison, Location, Memory, Op, Reason, Stamp, Type, Value};
use crate::layout::{LOCK_TAG_BITS, LOCK_WORD_OFFSET};

/// How often a routine that has declined before is taken to do so.
const DECLINE_PROBABILITY: f32 = 0.05;

fn memory(touched: Touched) -> Memory {
    match touched {
        Touched::Nothing => Memory::None,
        Touched::Bytes => Memory::Elements(BasicType::Byte),
        Touched::Chars => Memory::Elements(BasicType::Char),
        Touched::Ints => Memory::Elements(BasicType::Int),
        Touched::Primitives => Memory::Primitives,
        Touched::Any => Memory::Any,
    }
}

impl Builder<'_> {
    /// The elements of an array whose class is known well enough.
    pub(super) fn elements_of(&self, array: Value) -> Option<Memory> {
        let element = self.vm.class(self.graph.object(array).class?).element?;
        Some(Memory::Elements(if element == BasicType::Boolean { BasicType::Byte } else { element }))
    }

    /// Ends the path where the routine has done the work, and goes on where it has declined.
    pub(super) fn routine(&mut self, routine: Intrinsic, args: &[Value]) -> Step {
        let Some([mut reads, mut writes]) = routine.effects().map(|effects| effects.map(memory)) else { return Ok(()) };
        match routine {
            Intrinsic::ArrayCopy => self.copy_elements(args)?,
            Intrinsic::BytesEqual => self.compare_short([args[0], args[1]])?,
            _ => {}
        }
        let mut args = args.to_vec();
        if routine == Intrinsic::ArrayCopy
            && let Some(elements) = self.elements_of(args[0]).or(self.elements_of(args[2]))
        {
            (reads, writes) = (elements, elements);
        }
        // Java 17 leaves it to this method to make the array for the product.
        if routine == Intrinsic::MultiplyToLen && self.graph.is_null(args[4]) {
            let (class, element) = (self.vm.basic_array(BasicType::Int), BasicType::Int);
            let length = self.emit().binary(BinaryOp::Add, args[1], args[3]);
            let length = self.valid_length(length)?;
            args[4] = self.throwing(Op::NewArray { class, element }, Type::Reference, &[length])?;
        }
        let before = (!routine.yields_object() && self.may_assume(Reason::Intrinsic)).then(|| self.checkpoint());
        let ty = if routine.yields_object() { Type::Reference } else { Type::Long };
        let result = self.effect(Op::Leaf { routine, reads, writes }, ty, &args);
        let declined = if ty == Type::Long { self.graph.integer(ty, Intrinsic::DECLINED) } else { args[0] };
        let has_declined = self.emit().compare(Comparison::Equal, result, declined);
        let is_done = self.emit().not(has_declined);
        let declines = self.branch(
            is_done,
            1.0 - if before.is_some() {
                1e-6
            } else if ty == Type::Reference {
                1e-3
            } else {
                DECLINE_PROBABILITY
            },
        );
        let value = match self.result_type() {
            _ if routine.allocates() => Some(self.vouch(result, Stamp::NON_NULL.into())),
            _ if routine == Intrinsic::Superclass => {
                let stamp = Stamp::declared(BasicType::Reference, self.vm.mirror_class(), self.vm);
                Some(self.vouch(result, stamp.into()))
            }
            Type::Long => Some(result),
            Type::Reference => args.iter().copied().rfind(|&arg| self.graph[arg].ty == Type::Reference),
            _ => Some(self.emit().convert(BasicType::Int, result)),
        };
        finish(self.deliver(value))?;
        self.path = declines;
        // Declining has no effect, so the state from before the routine still serves.
        self.path.checkpoint = before;
        if before.is_some() { self.deoptimize(Reason::Intrinsic) } else { Ok(()) }
    }

    pub(super) fn identity_hash(&mut self, routine: Intrinsic, object: Value) -> Step {
        if self.graph.object(object).non_null {
            let mut emit = self.emit();
            let (offset, zero) = (emit.graph.integer(Type::Long, LOCK_WORD_OFFSET), emit.int(0));
            let word = emit.node(
                Op::Load(Access { ty: BasicType::Int, location: Location::Raw, order: MemoryOrder::Plain }),
                Type::Int,
                &[object, offset],
            );
            // Rotated, a word with a tag is above every hash, and one less than none wraps round.
            let (hash, tag) = (
                emit.binary_with(BinaryOp::Ushr, word, LOCK_TAG_BITS),
                emit.binary_with(BinaryOp::Shl, word, 32 - LOCK_TAG_BITS),
            );
            let rotated = emit.binary(BinaryOp::Or, tag, hash);
            let (below, limit) = (
                emit.binary_with(BinaryOp::Sub, rotated, 1),
                emit.binary_with(BinaryOp::Add, zero, (1 << (32 - LOCK_TAG_BITS)) - 1),
            );
            let has_hash = emit.compare(Comparison::Below, below, limit);
            let lacks_hash = self.branch(has_hash, 0.99);
            finish(self.deliver(Some(hash)))?;
            self.path = lacks_hash;
        }
        self.routine(routine, &[object])
    }
}
