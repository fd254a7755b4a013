//! Where a loop's loads and stores go, from one iteration to the next.

use classfile::BasicType;

use super::Body;
use super::carried::Carried;
use crate::ir::{Block, Location, Memory, Op, Type, Value};
use crate::layout::{ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::sum::Sum;
use crate::passes::loops::vectorize::obstacle::{Obstacle, Outcome};

/// Up to this many elements apart, whole vectors are moved and shuffled.
const MAX_STRIDE: i64 = 4;
/// How far to look for a condition that an access relies on.
const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Uniform,
    /// So many elements on in each iteration, or back.
    Stride(i64),
    /// At a [cursor](Carried::Cursor), in the iterations that move it.
    Packed,
    Scattered,
}

/// The address is `holder + start + index × scale`.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub node: Value,
    pub block: Block,
    pub ty: BasicType,
    pub memory: Memory,
    pub holder: Value,
    pub index: Option<Value>,
    pub scale: i64,
    pub start: i64,
    pub pattern: Pattern,
    pub is_store: bool,
    pub is_raw: bool,
    /// The address is known before the loop, for every iteration.
    pub is_early: bool,
    /// Iterations that do not run its block must not go there.
    pub needs_mask: bool,
}

/// Accesses that are made together: one, or several fields of interleaved records.
pub struct Record {
    /// Each with its distance from the first, in elements.
    pub fields: Vec<(Place, i64)>,
}

impl Body {
    fn is_cursor_of(&self, focus: &Focus, index: Value, block: Block) -> bool {
        self.carried.iter().any(|(param, kind)| match kind {
            Carried::Cursor(moves) => *param == index && *moves == self.flow.conditions(focus, block, None),
            _ => false,
        })
    }
}

impl Place {
    pub fn of(focus: &Focus, body: &Body, node: Value) -> Outcome<Place> {
        let (graph, data) = (&*focus.graph, &focus.graph[node]);
        let (ty, memory, start, scale) = match data.op {
            Op::Load(access) | Op::Store { access, .. } => {
                let (start, scale) = match access.location {
                    Location::Field { offset, .. } => (offset.into(), 0),
                    Location::Element | Location::CharOfBytes => (ARRAY_ELEMENTS_OFFSET, access.ty.size().into()),
                    Location::Buffer => (0, 1),
                    Location::Static { .. } | Location::Raw => return Err(Obstacle::Dependence),
                };
                (access.ty, access.memory(), start, scale)
            }
            _ => (BasicType::Int, Memory::None, ARRAY_LENGTH_OFFSET, 0),
        };
        let (holder, index) = (graph.base(data.args[0]), (scale > 0).then(|| graph.base(data.args[1])));
        let (block, is_store) = (data.block.expect("it is in the loop"), matches!(data.op, Op::Store { .. }));
        let (size, is_raw) = (i64::from(ty.size()), memory == Memory::Primitives);
        let pattern = match index.map_or(Some(0), |index| body.lines.get(focus, index).map(|line| line.step * scale)) {
            Some(0) => Pattern::Uniform,
            Some(bytes) if bytes % size == 0 && bytes.abs() <= MAX_STRIDE * size => Pattern::Stride(bytes / size),
            _ if is_store && index.is_some_and(|index| body.is_cursor_of(focus, index, block)) => Pattern::Packed,
            _ => Pattern::Scattered,
        };
        let is_early = [holder].into_iter().chain(index).all(|part| body.lines.is_early(focus, part));
        let needs_mask = !body.flow.is_unconditional(focus, node, MAX_DEPTH);
        match pattern {
            _ if !body.lines.is_uniform(focus, holder) => Err(Obstacle::References),
            _ if ty == BasicType::Reference && (is_store || pattern != Pattern::Uniform) => Err(Obstacle::References),
            Pattern::Uniform if is_store => Err(Obstacle::Dependence),
            // Only the inner loop's last iteration would make it.
            _ if is_store && body.flow.is_inner(block) && !body.flow.always_runs(block) => {
                Err(Obstacle::UnevenInnerLoop)
            }
            Pattern::Uniform if needs_mask => Err(Obstacle::GuardedLoad),
            Pattern::Packed if !body.lines.is_early(focus, holder) => Err(Obstacle::References),
            _ if is_store && pattern != Pattern::Packed && (pattern == Pattern::Scattered || !is_early) => {
                Err(Obstacle::ScatteredStore)
            }
            Pattern::Scattered if is_raw => Err(Obstacle::Operation),
            // Its first lane, which may be left out, could lie on the other side of an overflow.
            Pattern::Stride(..0) if needs_mask && !is_early => Err(Obstacle::GuardedLoad),
            _ => Ok(Place {
                node,
                block,
                ty,
                memory,
                holder,
                index,
                scale,
                start,
                pattern,
                is_store,
                is_raw,
                is_early,
                needs_mask,
            }),
        }
    }

    /// Of one that is packed.
    pub fn cursor(&self) -> Value {
        self.index.expect("the cursor is its index")
    }

    pub fn size(&self) -> i64 {
        self.ty.size().into()
    }

    /// In bytes, unless it is scattered.
    pub fn step(&self) -> i64 {
        if let Pattern::Stride(elements) = self.pattern { elements * self.size() } else { 0 }
    }

    /// How many bytes it would lie beyond another if they had one holder, where that is a small constant.
    pub fn distance_from(&self, focus: &Focus, other: &Place) -> Option<i64> {
        let (own, others) = self.index.zip(other.index).filter(|_| self.scale == other.scale)?;
        let ty = Some(focus.graph[own].ty).filter(|&ty| ty == focus.graph[others].ty)?;
        let difference = (offset_sum(focus, own) - offset_sum(focus, others)).wrapped(ty).as_constant()?;
        (difference.unsigned_abs() < 1 << 24).then(|| difference * self.scale + self.start - other.start)
    }
}

/// Looks into an `int` within a `long` offset, where that cannot overflow.
fn offset_sum(focus: &Focus, offset: Value) -> Sum {
    let sum = Sum::wrapping(focus.graph, offset);
    if focus.graph[offset].ty != Type::Long {
        return sum;
    }
    let terms = sum.terms.iter().map(|&(term, factor)| Sum::exact(focus.graph, term) * factor);
    terms.fold(Sum::constant(sum.constant), |total, term| total + term)
}

impl Record {
    pub fn of(place: Place) -> Record {
        Record { fields: vec![(place, 0)] }
    }

    pub fn lead(&self) -> &Place {
        &self.fields[0].0
    }

    /// Takes in the fields of another, if all are different ones of the same records.
    pub fn absorb(&mut self, focus: &Focus, other: &Record) -> Option<()> {
        let (lead, new) = (*self.lead(), other.lead());
        let Pattern::Stride(stride) = lead.pattern else { return None };
        let is_alike = (lead.holder, lead.ty, lead.pattern, lead.block) == (new.holder, new.ty, new.pattern, new.block);
        let bytes = new.distance_from(focus, &lead).filter(|bytes| is_alike && bytes % lead.size() == 0)?;
        let added: Vec<_> = other.fields.iter().map(|&(place, at)| (place, at + bytes / lead.size())).collect();
        let fits = |a: i64, b: i64| (1..stride.abs()).contains(&(a - b).abs());
        let all_fit = self.fields.iter().all(|own| added.iter().all(|new| fits(own.1, new.1)));
        all_fit.then(|| self.fields.extend(added))
    }
}
