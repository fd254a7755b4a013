//! Loads whose index may be anything. A small table is kept in registers, and other elements are gathered.

use classfile::BasicType::{self, Int};
use classfile::BinaryOp;

use super::Writer;
use super::values::{integer_lane, stored_lane, wider};
use crate::ir::kernel::{Address, Operation, Relation, Shape, Var, VectorUnit};
use crate::ir::{Function, Memory};
use crate::layout::ARRAY_LENGTH_OFFSET;
use crate::passes::loops::vectorize::analysis::places::Place;

/// As many as a byte can number.
const MAX_ENTRIES: i64 = 256;

impl Writer<'_, '_> {
    pub(super) fn look_up(&mut self, place: &Place, mask: Option<Var>) {
        let vector = self.in_registers(place).unwrap_or_else(|| self.gather(place, mask));
        self.round.sources.insert(place.node, vector);
    }

    /// It is read before the kernel's loops only if the array is known not to be null there.
    pub(super) fn length_of(&mut self, place: &Place) -> Var {
        let at = Address { base: self.word(place.holder), index: None, scale: 1, offset: ARRAY_LENGTH_OFFSET as i32 };
        match self.focus.is_invariant(self.focus.graph[place.node].args[0]) {
            true => self.out.compute(Shape::Word, Operation::LoadWord(Int, at), &[]),
            false => self.out.fresh(Shape::Word, Operation::LoadWord(Int, at), &[]),
        }
    }

    fn in_registers(&mut self, place: &Place) -> Option<Var> {
        let (graph, unit, lane) = (&*self.focus.graph, self.out.kernel.unit, stored_lane(place.ty));
        let [array, index] = self.focus.element_of(place.node)?;
        let range = graph.range(index).intersection(graph.range(graph.base(index)))?;
        let (per_register, most) = (unit.bytes() / lane.size(), if unit == VectorUnit::Avx512 { 16 } else { 4 });
        let registers = (range.max.clamp(0, MAX_ENTRIES) as u32 + 1).div_ceil(per_register).next_power_of_two();
        let is_small = range.max < MAX_ENTRIES && registers <= most;
        if !(is_small && unit.masks_memory(lane) && self.focus.is_invariant(array))
            || place.memory != Memory::Elements(place.ty)
            || self.out.lanes > per_register
        {
            return None;
        }
        let numbers = integer_lane(lane.size());
        let indexes = self.vector(index, wider(numbers, self.narrowest_lane()));
        let indexes = self.resize(indexes, numbers, true);

        // The work is done in whole registers, however few lanes a round has.
        let lanes = std::mem::replace(&mut self.out.lanes, per_register);
        let indexes = self.reshape(indexes, numbers);
        let parts: Vec<Var> = (0..registers).map(|part| self.part_of_table(place, part * per_register)).collect();
        let found = self.pick(&parts, indexes);
        self.out.lanes = lanes;
        Some(self.reshape(found, lane))
    }

    fn reshape(&mut self, vector: Var, lane: BasicType) -> Var {
        let (shape, operation) = (self.out.vector_of(lane), Operation::Function(Function::Reinterpret));
        if self.out.shape(vector) == shape { vector } else { self.out.compute(shape, operation, &[vector.into()]) }
    }

    fn part_of_table(&mut self, place: &Place, start: u32) -> Var {
        let (length, lane, lanes) = (self.length_of(place), stored_lane(place.ty), self.out.lanes.into());
        let left = self.out.binary_with(BinaryOp::Add, length, -i64::from(start));
        let [none, all] = [0, lanes].map(|count| self.out.constant(Shape::Word, |_| count));
        let left = self.out.apply(Operation::Function(Function::Max), &[left, none]);
        let count = self.out.apply(Operation::Function(Function::Min), &[left, all]);
        let mask = self.out.compute(self.plain_mask(), Operation::FirstLanes, &[count.into()]);
        let offset = (place.start + i64::from(start) * place.size()) as i32;
        let at = Address { base: self.word(place.holder), index: None, scale: 1, offset };
        self.out.compute(self.out.vector_of(lane), Operation::Load(at), &[mask.into()])
    }

    /// The low bits of an index pick a lane, and each higher bit chooses between two halves of the parts.
    fn pick(&mut self, parts: &[Var], indexes: Var) -> Var {
        match *parts {
            [only] => self.out.apply(Operation::Permute, &[only, indexes]),
            [low, high] if self.out.kernel.unit == VectorUnit::Avx512 => {
                self.out.apply(Operation::Permute, &[low, indexes, high])
            }
            _ => {
                let (low, high) = parts.split_at(parts.len() / 2);
                let bit = self.out.binary_with(BinaryOp::And, indexes, low.len() as i64 * i64::from(self.out.lanes));
                let zeros = self.out.constant_like(bit, 0);
                let is_low = self.compare(Relation::Equal, bit, zeros);
                let (low, high) = (self.pick(low, indexes), self.pick(high, indexes));
                self.blend(Some(is_low), low, high)
            }
        }
    }

    /// A small element is read as the top of an `int`, whose other bytes are earlier elements or the array's header.
    fn gather(&mut self, place: &Place, mask: Option<Var>) -> Var {
        let lane = wider(stored_lane(place.ty), Int);
        let spare = i64::from(lane.size()) - place.size();
        let (base, index) = (self.word(place.holder), place.index.map(|index| self.vector(index, Int)));
        let mask = mask.unwrap_or_else(|| self.constant_mask(lane, |_| true));
        let address = Address { base, index, scale: place.scale as u8, offset: (place.start - spare) as i32 };
        let mask = self.fit(mask, lane);
        let gathered = self.out.fresh(self.out.vector_of(lane), Operation::Gather(address), &[mask.into()]);
        let shift = if place.ty == BasicType::Char { BinaryOp::Ushr } else { BinaryOp::Shr };
        self.out.binary_with(shift, gathered, 8 * spare)
    }
}
