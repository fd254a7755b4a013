//! The intrinsics that call a routine of the runtime, and what is done inline around those.

use classfile::{BasicType, BinaryOp};
use regcode::{Intrinsic, MemoryOrder};

use super::{Builder, Step, finish};
use crate::ir::{Access, Claim, Comparison, Location, Memory, Op, Reason, Stamp, Type, Value};
use crate::layout::{LOCK_TAG_BITS, LOCK_WORD_OFFSET};

/// How often a routine that has declined before is taken to do so.
const DECLINE_PROBABILITY: f32 = 0.05;
const MAX_INLINE_COPY: i64 = 12;

/// What a routine reads, and what it writes.
fn effects(routine: Intrinsic) -> Option<(Memory, Memory)> {
    use Intrinsic::*;
    let [bytes, chars, ints] = [BasicType::Byte, BasicType::Char, BasicType::Int].map(Memory::Elements);
    Some(match routine {
        IsInstance | IsAssignableFrom | IsInterface | IsArray | IsPrimitive => (Memory::None, Memory::None),
        ObjectHashCode | IdentityHashCode | Mismatch | HashElements => (Memory::Any, Memory::None),
        BytesEqual | Latin1Hash | Latin1Compare | Latin1IndexOfChar | Latin1IndexOf => (bytes, Memory::None),
        CountPositives | HasNegatives | Crc32c => (bytes, Memory::None),
        InflateToChars => (bytes, chars),
        InflateToBytes => (bytes, bytes),
        CompressChars | EncodeAscii => (chars, bytes),
        MultiplyToLen | SquareToLen | MulAdd | MontgomeryMultiply | MontgomerySquare => (ints, ints),
        ShiftWordsLeft | ShiftWordsRight => (ints, ints),
        Sha1Block | Sha256Block | Md5Block => (Memory::Any, ints),
        ArrayCopy | NanoTime | Customize | Sha512Block | SortInts | SortLongs | SortFloats | SortDoubles => {
            (Memory::Any, Memory::Any)
        }
        _ => return None,
    })
}

impl Builder<'_> {
    /// The elements of an array whose class is known well enough.
    pub(super) fn elements_of(&self, array: Value) -> Option<Memory> {
        let element = self.vm.class(self.graph.object(array).class?).element?;
        Some(Memory::Elements(if element == BasicType::Boolean { BasicType::Byte } else { element }))
    }

    /// Ends the path where the routine has done the work, and goes on where it has declined.
    pub(super) fn routine(&mut self, routine: Intrinsic, args: &[Value]) -> Step {
        let Some((mut reads, mut writes)) = effects(routine) else { return Ok(()) };
        if routine == Intrinsic::ArrayCopy {
            self.copy_few(args)?;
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
        let before = (routine != Intrinsic::NanoTime && self.may_assume(Reason::Intrinsic)).then(|| self.checkpoint());
        let result = self.effect(Op::Leaf { routine, reads, writes }, Type::Long, &args);
        if routine == Intrinsic::NanoTime {
            return self.deliver(Some(result));
        }
        let declined = self.graph.integer(Type::Long, Intrinsic::DECLINED);
        let has_declined = self.emit().compare(Comparison::Equal, result, declined);
        let is_done = self.emit().not(has_declined);
        let declines = self.branch(is_done, 1.0 - if before.is_some() { 1e-6 } else { DECLINE_PROBABILITY });
        let value = match self.result_type() {
            Type::Reference => args.iter().copied().rfind(|&arg| self.graph[arg].ty == Type::Reference),
            _ => Some(self.emit().convert(BasicType::Int, result)),
        };
        finish(self.deliver(value))?;
        self.path = declines;
        // Declining has no effect, so the state from before the routine still serves.
        self.path.checkpoint = before;
        if before.is_some() { self.deoptimize(Reason::Intrinsic) } else { Ok(()) }
    }

    /// Ends the path with loads and stores if it copies a short, constant number of primitives, as the text of a
    /// concatenation or an `append` mostly is.
    fn copy_few(&mut self, args: &[Value]) -> Step {
        let &[source, from, destination, to, count] = args else { return Ok(()) };
        let count = self.graph.as_integer(count).filter(|count| (0..=MAX_INLINE_COPY).contains(count));
        let (Some(count), Some(Memory::Elements(ty))) = (count, self.elements_of(source)) else { return Ok(()) };
        let is_alike = self.graph.object(source).class == self.graph.object(destination).class;
        if ty == BasicType::Reference || !is_alike || !self.may_assume(Reason::Intrinsic) {
            return Ok(());
        }
        let (source, destination) = (self.guard_range(source, from, count)?, self.guard_range(destination, to, count)?);
        // The two ranges may overlap, so all loads come first.
        let (access, mut emit) = (Access::plain(ty, Location::Element), self.emit());
        let checked = emit.node(Op::Anchor, Type::Void, &[]);
        let load = |step: i64| {
            let index = emit.binary_with(BinaryOp::Add, from, step);
            emit.simpler(Op::Load(access), ty.into(), &[source, index]).unwrap_or_else(|| {
                let index = emit.refine_by(index, Claim::InBounds.into(), checked);
                emit.node(Op::Load(access), ty.into(), &[source, index])
            })
        };
        for (step, value) in (0..).zip((0..count).map(load).collect::<Vec<_>>()) {
            let index = self.emit().binary_with(BinaryOp::Add, to, step);
            self.store(access, &[destination, index, value]);
        }
        self.deliver(None)
    }

    /// Guards that `count` elements exist, and returns their array.
    fn guard_range(&mut self, array: Value, first: Value, count: i64) -> Step<Value> {
        let is_null = self.emit().is_null(array);
        let is_there = self.emit().not(is_null);
        let array = self.guard(is_there, Reason::Intrinsic, Some((array, Stamp::NON_NULL.into())))?.unwrap_or(array);
        let length = self.emit().fold(Op::ArrayLength, Type::Int, &[array]);
        if count == 0 {
            let is_past = self.emit().compare(Comparison::Below, length, first);
            let is_within = self.emit().not(is_past);
            return self.guard(is_within, Reason::Intrinsic, None).map(|_| array);
        }
        for step in [0, count - 1] {
            let index = self.emit().binary_with(BinaryOp::Add, first, step);
            let is_within = self.emit().compare(Comparison::Below, index, length);
            self.guard(is_within, Reason::Intrinsic, None)?;
        }
        Ok(array)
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
