//! A round's loads and stores.
//!
//! The elements of a stream lie in a few *chunks* of consecutive ones, which start at the lowest and end at the
//! highest. Shuffles turn chunks into lanes in the order of the iterations, and back. A stream that goes up by one
//! needs none.

use classfile::BasicType;
use classfile::BinaryOp;

use super::values::{integer_lane, stored_lane, wider};
use super::{Input, Writer};
use crate::ir::kernel::{Address, Operand, Operation, Relation, Shape, Step, Var};
use crate::passes::loops::vectorize::analysis::places::{Pattern, Place, Record};
use crate::passes::loops::vectorize::obstacle::Obstacle;

struct Chunk {
    /// In elements from the first iteration's first field.
    start: i64,
    /// For each element, the number of the field and the lane that it belongs to.
    owners: Vec<Option<(usize, u32)>>,
}

fn chunks(record: &Record, stride: i64, lanes: u32) -> Vec<Chunk> {
    let fields = record.fields.iter().enumerate();
    let elements: Vec<(i64, (usize, u32))> = fields
        .flat_map(|(number, field)| (0..lanes).map(move |lane| (field.1 + stride * i64::from(lane), (number, lane))))
        .collect();
    let places = || elements.iter().map(|element| element.0);
    let (lowest, highest, size) = (places().min().unwrap_or(0), places().max().unwrap_or(0), i64::from(lanes));
    let owner = |place| elements.iter().find(|element| element.0 == place).map(|element| element.1);
    let starts = (lowest..=highest).step_by(lanes as usize).map(|start| start.min(highest + 1 - size));
    starts.map(|start| Chunk { start, owners: (start..start + size).map(owner).collect() }).collect()
}

impl Writer<'_, '_> {
    /// An input, and how many bytes beyond it the first iteration goes. Neighbours share one.
    pub(super) fn base_of(&mut self, place: &Place) -> (Var, i64) {
        let nearby = self.inputs.iter().find_map(|input| match input {
            Input::Address(other) if other.holder == place.holder => {
                Some((*other, place.distance_from(self.focus, other)?))
            }
            _ => None,
        });
        let (base, offset) = nearby.unwrap_or((*place, 0));
        (self.input(Input::Address(base)), offset)
    }

    /// So many elements beyond where the round's first iteration goes.
    fn address(&mut self, place: &Place, elements: i64) -> Address {
        let (bytes, step) = (elements * place.size(), place.step());
        if !place.is_early {
            let (base, index) = (self.word(place.holder), place.index.map(|index| self.word(index)));
            return Address { base, index, scale: place.scale.max(1) as u8, offset: (place.start + bytes) as i32 };
        }
        let (base, offset) = self.base_of(place);
        let scale = if matches!(step, 2 | 4 | 8) { step } else { 1 };
        let index = (step != 0).then(|| self.out.binary_with(BinaryOp::Mul, self.position, step / scale));
        Address { base, index, scale: scale as u8, offset: (offset + bytes + self.round.offset * step) as i32 }
    }

    pub(super) fn load(&mut self, record: &Record) {
        let (lead, lane) = (record.lead(), stored_lane(record.lead().ty));
        let needs_mask = record.fields.iter().any(|field| field.0.needs_mask);
        let mask = if needs_mask { self.runs(lead.block) } else { self.round.active };
        let stride = match lead.pattern {
            Pattern::Uniform => return self.load_once(lead),
            Pattern::Scattered | Pattern::Packed => return self.look_up(lead, mask),
            Pattern::Stride(stride) => stride,
        };
        let chunks = chunks(record, stride, self.out.lanes);
        let load = |chunk: &Chunk| {
            let mask: Vec<Operand> = mask.map(|mask| self.spread(mask, chunk, lane).into()).into_iter().collect();
            let address = self.address(lead, chunk.start);
            self.out.fresh(self.out.vector_of(lane), Operation::Load(address), &mask)
        };
        let loaded: Vec<Var> = chunks.iter().map(load).collect();
        for (number, (field, _)) in record.fields.iter().enumerate() {
            let find = |lane| {
                let within = |chunk: &Chunk| chunk.owners.iter().position(|&owner| owner == Some((number, lane)));
                chunks.iter().enumerate().find_map(|(at, chunk)| Some((at, within(chunk)? as u32)))
            };
            let picks: Vec<(usize, u32)> = (0..self.out.lanes).filter_map(find).collect();
            let vector = self.out.assemble(&loaded, &picks);
            self.round.sources.insert(field.node, vector);
        }
    }

    fn load_once(&mut self, place: &Place) {
        let address = self.address(place, 0);
        if matches!(place.ty, BasicType::Float | BasicType::Double) {
            let vector = self.out.fresh(self.out.vector_of(place.ty), Operation::LoadSplat(address), &[]);
            self.round.sources.insert(place.node, vector);
        } else {
            let word = self.out.fresh(Shape::Word, Operation::LoadWord(place.ty, address), &[]);
            self.round.words.insert(place.node, word);
        }
    }

    pub(super) fn store(&mut self, record: &Record) {
        let (lead, lane, graph) = (record.lead(), stored_lane(record.lead().ty), &*self.focus.graph);
        let stored = |(field, _): &(Place, i64)| {
            let mut value = graph.base(graph[field.node].args[2]);
            if graph[value].op == crate::ir::Op::Convert(field.ty) && field.size() < 4 {
                value = graph[value].args[0];
            }
            let vector = self.vector(value, wider(lane, self.narrowest_lane()));
            self.resize(vector, lane, true)
        };
        let values: Vec<Var> = record.fields.iter().map(stored).collect();
        let runs = self.runs(lead.block);
        if lead.pattern == Pattern::Packed {
            return self.pack(lead, values[0], runs);
        }
        for chunk in chunks(record, lead.step() / lead.size(), self.out.lanes) {
            let picks: Vec<(usize, u32)> = chunk.owners.iter().map(|owner| owner.unwrap_or((0, 0))).collect();
            let mask = match runs {
                Some(runs) => Some(self.spread(runs, &chunk, lane)),
                None if chunk.owners.contains(&None) => {
                    let owned = self.constant_mask(lane, |at| chunk.owners[at].is_some());
                    Some(self.for_memory(owned, lane))
                }
                None => None,
            };
            let (value, to) = (self.out.assemble(&values, &picks), self.address(lead, chunk.start));
            self.out.push(Step::Store { to, value, mask });
        }
    }

    fn pack(&mut self, place: &Place, values: Var, runs: Option<Var>) {
        let (count, lane) = (self.count_among_active(runs), self.out.lane_of(values));
        let value = runs.map_or(values, |runs| self.out.apply(Operation::Compress, &[values, runs]));
        let first_lanes = self.out.compute(self.plain_mask(), Operation::FirstLanes, &[count.into()]);
        let (base, index) = (self.word(place.holder), Some(self.cursor(place.cursor())));
        let to = Address { base, index, scale: place.scale as u8, offset: place.start as i32 };
        let mask = Some(self.for_memory(first_lanes, lane));
        self.out.push(Step::Store { to, value, mask });
    }

    /// The elements of a chunk that belong to the lanes of a mask.
    fn spread(&mut self, mask: Var, chunk: &Chunk, lane: BasicType) -> Var {
        let picks: Vec<(usize, u32)> = chunk.owners.iter().map(|owner| owner.map_or((1, 0), |it| (0, it.1))).collect();
        if picks.iter().copied().eq((0..self.out.lanes).map(|lane| (0, lane))) {
            return self.for_memory(mask, lane);
        }
        let shape = self.out.vector_of(integer_lane(lane.size()));
        let [ones, zeros] = [-1, 0].map(|bits| self.out.constant(shape, |_| bits));
        let flags = self.blend(Some(mask), ones, zeros);
        let flags = self.out.assemble(&[flags, zeros], &picks);
        let mask = self.compare(Relation::Less, flags, zeros);
        self.for_memory(mask, lane)
    }

    fn for_memory(&mut self, mask: Var, lane: BasicType) -> Var {
        match self.out.kernel.unit.masks_memory(lane) {
            true => self.fit(mask, lane),
            false => self.out.fail(Obstacle::Masks, self.out.shape(mask)),
        }
    }
}
