//! Copies and comparisons of a few elements, for which calling a routine would cost more than the work.

use classfile::{BasicType, BinaryOp};

use super::{Builder, Step};
use crate::ir::{Access, Claim, Comparison, Location, Memory, Op, Reason, Stamp, Type, Value};
use crate::layout::{ARRAY_ELEMENTS_OFFSET, WORD_BYTES};

const MAX_INLINE_COPY: i64 = 12;

impl Builder<'_> {
    /// Ends the path where the destination is sure to take the elements of the source.
    pub(super) fn copy_elements(&mut self, args: &[Value]) -> Step {
        let &[source, from, destination, to, count] = args else { return Ok(()) };
        let Some(Memory::Elements(ty)) = self.elements_of(source) else { return Ok(()) };
        if ty == BasicType::Reference {
            return self.copy_references([source, from, destination, to, count]);
        }
        let is_alike = self.graph.object(source).class == self.graph.object(destination).class;
        if !is_alike || !self.may_assume(Reason::Intrinsic) {
            return Ok(());
        }
        if let Some(count @ 0..=MAX_INLINE_COPY) = self.graph.as_integer(count) {
            return self.copy_few(ty, [source, from, destination, to], count);
        }
        if self.is_rare() {
            return Ok(());
        }
        let (source, destination) = (self.guard_non_null(source)?, self.guard_non_null(destination)?);
        self.move_elements(ty, [source, from, destination, to, count])
    }

    fn copy_references(&mut self, [source, from, destination, to, count]: [Value; 5]) -> Step {
        if !self.is_hot() || !self.settings.thorough || !self.may_assume(Reason::Intrinsic) {
            return Ok(());
        }
        let (source, destination) = (self.guard_non_null(source)?, self.guard_non_null(destination)?);
        let copy = |builder: &mut Self, destination| {
            builder.move_elements(BasicType::Reference, [source, from, destination, to, count])
        };
        let takes_all = self.graph.object(destination).exact_class() == Some(self.vm.basic_array(BasicType::Reference));
        if takes_all || self.graph.base(source) == self.graph.base(destination) {
            return copy(self, if takes_all { destination } else { source });
        }
        let is_alike = self.emit().condition(Op::SameClass, &[source, destination]);
        self.when(is_alike, 0.75, |builder| {
            // Only this branch shows that it is an array.
            let destination = builder.as_cast(destination);
            copy(builder, destination)
        })
    }

    fn move_elements(&mut self, ty: BasicType, [source, from, destination, to, count]: [Value; 5]) -> Step {
        // An end is negative if it overflows. If it does not, neither does the room after it.
        let (mut emit, mut signs) = (self.emit(), Vec::from([count]));
        for (array, first) in [(source, from), (destination, to)] {
            let length = emit.fold(Op::ArrayLength, Type::Int, &[array]);
            let end = emit.binary(BinaryOp::Add, first, count);
            signs.extend([first, end, emit.binary(BinaryOp::Sub, length, end)]);
        }
        signs.retain(|&value| emit.graph.range(value).min < 0);
        let zero = emit.int(0);
        let signs = signs.into_iter().fold(zero, |all, value| emit.binary(BinaryOp::Or, value, all));
        let is_outside = emit.compare(Comparison::Less, signs, zero);
        let is_within = emit.not(is_outside);
        self.guard(is_within, Reason::Intrinsic, None)?;
        self.effect(Op::Move(ty), Type::Void, &[source, from, destination, to, count]);
        self.deliver(None)
    }

    /// Ends the path with a load and a store for each element, which other passes can see through.
    fn copy_few(&mut self, ty: BasicType, [source, from, destination, to]: [Value; 4], count: i64) -> Step {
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
        let array = self.guard_non_null(array)?;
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

    /// Ends the path if two byte arrays differ in length or are short. An array is padded to whole words with zeros,
    /// so its first and last word then decide.
    pub(super) fn compare_short(&mut self, arrays: [Value; 2]) -> Step {
        if self.is_rare() || !self.may_assume(Reason::Intrinsic) {
            return Ok(());
        }
        let arrays = [self.guard_non_null(arrays[0])?, self.guard_non_null(arrays[1])?];
        let mut lengths = arrays.map(|array| self.emit().fold(Op::ArrayLength, Type::Int, &[array]));
        let is_as_long = self.emit().compare(Comparison::Equal, lengths[0], lengths[1]);
        let differs = self.emit().not(is_as_long);
        self.when(differs, 0.4, |builder| {
            let no = builder.emit().int(0);
            builder.deliver(Some(no))
        })?;
        // A literal's length is a constant.
        lengths.sort_by_key(|&length| self.graph.as_integer(length).is_none());
        let mut emit = self.emit();
        let (last, limit) = (emit.binary_with(BinaryOp::Sub, lengths[0], 1), emit.int(2 * WORD_BYTES as i32));
        let is_short = emit.compare(Comparison::Below, last, limit);
        self.when(is_short, 0.9, |builder| {
            let mut emit = builder.emit();
            let (zero, last_word) =
                (emit.graph.integer(Type::Long, 0), emit.binary_with(BinaryOp::And, last, WORD_BYTES));
            let mut offsets = vec![zero, emit.convert(BasicType::Long, last_word)];
            offsets.dedup();
            let difference = offsets.into_iter().fold(zero, |so_far, offset| {
                let offset = emit.binary_with(BinaryOp::Add, offset, ARRAY_ELEMENTS_OFFSET);
                let load = Op::Load(Access::plain(BasicType::Long, Location::Buffer));
                let [left, right] = arrays.map(|array| emit.node(load, Type::Long, &[array, offset]));
                let bits = emit.binary(BinaryOp::Xor, left, right);
                emit.binary(BinaryOp::Or, so_far, bits)
            });
            let is_equal = emit.compare(Comparison::Equal, difference, zero);
            let result = emit.to_boolean(is_equal);
            builder.deliver(Some(result))
        })
    }

    fn guard_non_null(&mut self, array: Value) -> Step<Value> {
        let is_null = self.emit().is_null(array);
        let is_there = self.emit().not(is_null);
        Ok(self.guard(is_there, Reason::Intrinsic, Some((array, Stamp::NON_NULL.into())))?.unwrap_or(array))
    }
}
