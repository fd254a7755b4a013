//! Translates the scalar values of a loop into vectors, on demand.
//!
//! A round's worth of one value takes as many vectors as its lanes need. Java computes in `int`s what it keeps in
//! bytes, so each user says how many low bits it wants, and a value is computed in the narrowest lanes that give those
//! bits, or that hold its whole range.

use classfile::BasicType::{self, Byte, Double, Float, Int, Long, Short};
use classfile::BinaryOp;
use rustc_hash::FxHashMap;

use crate::fold::{Emitter, strip_not};
use crate::ir::{Access, Args, Block, Comparison, Function, Op, Origin, Range, Type, VECTOR_BYTES, Value, VectorOp};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::sum::Sum;

const INTEGER_LANES: [BasicType; 4] = [Byte, Short, Int, Long];

pub struct Lanes<'a, 'b> {
    pub focus: &'a mut Focus<'b>,
    /// Where invariant vectors are made.
    pub before: Block,
    body: Block,
    width: u32,
    /// The instruction whose work is being done.
    origin: Origin,
    /// The vector loop's parameter for each of the original's.
    params: FxHashMap<Value, Value>,
    known: FxHashMap<(Value, BasicType), Args>,
}

/// The lanes that hold a stored type.
fn stored_lane(ty: BasicType) -> BasicType {
    match ty {
        BasicType::Boolean => Byte,
        BasicType::Char => Short,
        _ => ty,
    }
}

fn integer_lane(size: u32) -> BasicType {
    INTEGER_LANES[size.ilog2() as usize]
}

pub fn vector(emit: &mut Emitter, op: VectorOp, lane: BasicType, args: &[Value]) -> Value {
    emit.node(Op::Vector(op), Type::Vector(lane), args)
}

impl<'a, 'b> Lanes<'a, 'b> {
    pub fn new(focus: &'a mut Focus<'b>, before: Block, body: Block, width: u32) -> Self {
        let (origin, params, known) = (focus.origin(), FxHashMap::default(), FxHashMap::default());
        Lanes { focus, before, body, width, origin, params, known }
    }

    /// Credits the nodes that `make` emits to the instruction that a scalar node came from.
    pub fn in_place_of<T>(&mut self, scalar: Value, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.origin, self.focus.graph[scalar].origin);
        let made = make(self);
        self.origin = outer;
        made
    }

    fn emit_in(&mut self, block: Block) -> Emitter<'_> {
        Emitter { origin: self.origin, ..self.focus.emit_in(block) }
    }

    pub fn add_param(&mut self, original: Value, first: Value) {
        let (ty, origin) = (self.focus.graph[first].ty, self.focus.origin());
        self.params.insert(original, self.focus.graph.add_param(self.body, ty, Default::default(), origin));
    }

    /// How many vectors a value takes. Zero if it would not fill one.
    pub fn parts(&self, lane: BasicType) -> usize {
        (self.width * lane.size() / VECTOR_BYTES) as usize
    }

    pub fn param(&self, original: Value) -> Value {
        self.params[&original]
    }

    /// A sum as it is in the round's first iteration.
    pub fn scalar(&mut self, sum: &Sum, ty: Type) -> Value {
        let sum = sum.substituted(self.focus.graph, |term| self.params.get(&term).copied());
        sum.emit(&mut self.emit_in(self.body), ty)
    }

    pub fn emit(&mut self, op: VectorOp, lane: BasicType, args: &[Value]) -> Value {
        vector(&mut self.emit_in(self.body), op, lane, args)
    }

    /// Whether a round takes clearly fewer instructions than its iterations did.
    pub fn is_cheaper(&self) -> bool {
        let graph = &*self.focus.graph;
        let cost = |node: &Value| match graph[*node].op {
            Op::Refine | Op::Anchor => 0,
            Op::Vector(VectorOp::Narrow | VectorOp::Blend) => 2,
            Op::Vector(VectorOp::Binary(BinaryOp::Mul)) if graph[*node].ty == Type::Vector(Long) => 4,
            _ => 1,
        };
        let [round, iteration] =
            [self.body, self.focus.header].map(|block| graph[block].nodes.iter().map(cost).sum::<u32>());
        round * 10 <= iteration * self.width * 9
    }

    /// Emits a load or a store for the whole round.
    pub fn access(&mut self, node: Value, access: Access, array: Value, index: &Sum) -> Option<()> {
        let (op, lane) = (self.focus.graph[node].op, stored_lane(access.ty));
        let stored = match self.focus.graph[node].args.get(2) {
            Some(&value) => Some(self.of(value, lane)?),
            None => None,
        };
        let start = self.scalar(index, Type::Int);
        let (width, mut emit) = (self.width, self.emit_in(self.body));
        let parts = (0..width).step_by((VECTOR_BYTES / lane.size()) as usize).enumerate().map(|(part, offset)| {
            let index = emit.binary_with(BinaryOp::Add, start, offset.into());
            match &stored {
                Some(stored) => emit.node(op, Type::Void, &[array, index, stored[part]]),
                None => emit.node(op, Type::Vector(lane), &[array, index]),
            }
        });
        let parts = parts.collect();
        self.known.insert((node, lane), parts);
        Some(())
    }

    /// The value in each iteration of the round; of an integer, the low bits that a lane holds.
    pub fn of(&mut self, value: Value, lane: BasicType) -> Option<Args> {
        let value = self.focus.graph.base(value);
        if let Some(known) = self.known.get(&(value, lane)) {
            return Some(known.clone());
        }
        let count = Some(self.parts(lane)).filter(|&count| count > 0)?;
        let parts = match self.snug_lane(&[value], true) {
            _ if self.focus.is_invariant(value) => Args::from_elem(self.splat(value, lane), count),
            Some((snug, is_signed)) if snug.size() < lane.size() => {
                let narrow = self.of(value, snug)?;
                self.resize(narrow, snug, lane, is_signed)
            }
            _ if 8 * lane.size() > self.focus.graph[value].ty.bits() => return None,
            _ if self.focus.graph[value].op == Op::Param => self.counts(value, lane)?,
            _ => self.in_place_of(value, |lanes| lanes.compute(value, lane))?,
        };
        self.known.insert((value, lane), parts.clone());
        Some(parts)
    }

    pub fn splat(&mut self, value: Value, lane: BasicType) -> Value {
        let mut emit = self.emit_in(self.before);
        let scalar = if emit.graph[value].ty.is_integer() { emit.convert(lane.kind().basic(), value) } else { value };
        vector(&mut emit, VectorOp::Splat, lane, &[scalar])
    }

    /// The narrowest lanes that hold all these integers, and whether they do so as signed numbers.
    fn snug_lane(&self, values: &[Value], may_be_unsigned: bool) -> Option<(BasicType, bool)> {
        let graph = &*self.focus.graph;
        let ranges =
            values.iter().filter(|&&value| graph[value].ty.is_integer()).map(|&value| graph.range(graph.base(value)));
        let range = ranges.reduce(Range::union)?;
        INTEGER_LANES.into_iter().filter(|lane| self.parts(*lane) > 0).find_map(|lane| {
            let is_signed = range.is_within(Range::of(lane));
            let is_unsigned = may_be_unsigned && range.min >= 0 && range.max >> 1 <= Range::of(lane).max;
            (is_signed || is_unsigned).then_some((lane, is_signed))
        })
    }

    fn resize(&mut self, mut parts: Args, mut from: BasicType, to: BasicType, is_signed: bool) -> Args {
        while from.size() < to.size() {
            from = integer_lane(from.size() * 2);
            parts = self.widen(&parts, from, is_signed);
        }
        while from.size() > to.size() {
            from = integer_lane(from.size() / 2);
            parts = self.narrow(&parts, from);
        }
        parts
    }

    fn widen(&mut self, parts: &[Value], lane: BasicType, is_signed: bool) -> Args {
        let halves = parts.iter().flat_map(|&part| [(part, false), (part, true)]);
        halves.map(|(part, is_high)| self.emit(VectorOp::Widen { is_high, is_signed }, lane, &[part])).collect()
    }

    fn narrow(&mut self, parts: &[Value], lane: BasicType) -> Args {
        parts.chunks(2).map(|pair| self.emit(VectorOp::Narrow, lane, pair)).collect()
    }

    /// Applies an operation to operands in `inner` lanes, and cuts the result down to `lane`.
    fn apply(&mut self, op: VectorOp, operands: &[Value], inner: BasicType, lane: BasicType) -> Option<Args> {
        let operands = operands.iter().map(|&operand| self.of(operand, inner)).collect::<Option<Vec<Args>>>()?;
        let result = if matches!(op, VectorOp::Compare(_)) { integer_lane(inner.size()) } else { inner };
        let parts = (0..operands[0].len())
            .map(|part| self.emit(op, result, &operands.iter().map(|operand| operand[part]).collect::<Args>()))
            .collect();
        Some(self.resize(parts, inner, lane, true))
    }

    fn compute(&mut self, value: Value, lane: BasicType) -> Option<Args> {
        use BinaryOp::*;
        let (op, args) = (self.focus.graph[value].op, self.focus.graph[value].args.clone());
        let is_floating = matches!(lane, Float | Double);
        let at_least = |other: BasicType| if other.size() > lane.size() { other } else { lane };
        match op {
            Op::Load(access) if stored_lane(access.ty) != lane => {
                let loaded = self.of(value, stored_lane(access.ty))?;
                Some(self.resize(loaded, stored_lane(access.ty), lane, true))
            }
            Op::Binary(op @ (Add | Sub | And | Or | Xor)) => self.apply(VectorOp::Binary(op), &args, lane, lane),
            Op::Binary(Mul) => self.apply(VectorOp::Binary(Mul), &args, at_least(Short), lane),
            Op::Binary(Div) if is_floating => self.apply(VectorOp::Binary(Div), &args, lane, lane),
            Op::Binary(op @ (Shl | Shr | Ushr)) => self.shift(op, value, lane),
            Op::Function(function @ Function::Negate) => self.apply(VectorOp::Function(function), &args, lane, lane),
            Op::Function(function @ (Function::Abs | Function::Min | Function::Max | Function::Sqrt)) => {
                let inner =
                    self.snug_lane(&[&args[..], &[value]].concat(), false).map_or(lane, |snug| at_least(snug.0));
                self.apply(VectorOp::Function(function), &args, inner, lane)
            }
            Op::Function(Function::ZeroExtend) if lane != Long => self.of(args[0], lane),
            Op::Convert(to) => self.convert(args[0], to, lane),
            Op::Select => {
                let (yes, no) = (self.of(args[1], lane)?, self.of(args[2], lane)?);
                (0..yes.len()).map(|part| self.blend(args[0], part, lane, [yes[part], no[part]])).collect()
            }
            _ => None,
        }
    }

    /// A parameter that steps.
    fn counts(&mut self, param: Value, lane: BasicType) -> Option<Args> {
        let step = self.focus.step_of(param)?.as_constant()?;
        let step = self.focus.graph.integer(lane.into(), step);
        let (first, per_vector) = (self.param(param), VECTOR_BYTES / lane.size());
        let first = self.emit_in(self.body).convert(lane.kind().basic(), first);
        let first = self.emit(VectorOp::Splat, lane, &[first]);
        let parts = (0..self.width).step_by(per_vector as usize).map(|start| {
            let offsets = vector(&mut self.emit_in(self.before), VectorOp::Multiples(start as u8), lane, &[step]);
            self.emit(VectorOp::Binary(BinaryOp::Add), lane, &[first, offsets])
        });
        Some(parts.collect())
    }

    fn shift(&mut self, op: BinaryOp, value: Value, lane: BasicType) -> Option<Args> {
        let node = &self.focus.graph[value];
        let (&[operand, count], own) = (&node.args[..], node.ty.kind()?.basic()) else { return None };
        let (snug, is_signed) = self.snug_lane(&[operand], true).filter(|_| self.focus.is_invariant(count))?;
        let is_positive = self.focus.graph.range(self.focus.graph.base(operand)).min >= 0;
        let (narrow, narrow_op) = match op {
            BinaryOp::Shl => (lane, op),
            _ if is_positive => (snug, BinaryOp::Ushr),
            BinaryOp::Shr if is_signed => (snug, op),
            _ => (own, op),
        };
        let narrow = [narrow, lane, Short].into_iter().max_by_key(|lane| lane.size())?;
        let fits =
            self.focus.graph.as_integer(count).is_some_and(|count| (0..8 * narrow.size() as i64).contains(&count));
        let (inner, op) = if fits { (narrow, narrow_op) } else { (own, op) };
        let operands = self.of(operand, inner)?;
        let parts = operands.into_iter().map(|part| self.emit(VectorOp::Binary(op), inner, &[part, count])).collect();
        Some(self.resize(parts, inner, lane, true))
    }

    fn convert(&mut self, operand: Value, to: BasicType, lane: BasicType) -> Option<Args> {
        match (self.focus.graph[operand].ty.kind()?.basic(), to) {
            (_, BasicType::Boolean) => None,
            (from @ (Int | Float), Double) => self.of(operand, from).map(|parts| self.widen(&parts, Double, true)),
            (Double, Float) => {
                self.of(operand, Double).filter(|_| self.width >= 4).map(|parts| self.narrow(&parts, Float))
            }
            (from @ Int, Float) | (from @ Float, Int) => {
                let parts = self.of(operand, from)?.into_iter().map(|part| self.emit(VectorOp::Convert, to, &[part]));
                let parts = parts.collect();
                Some(self.resize(parts, to, lane, true))
            }
            (Float | Double, _) | (_, Float | Double) => None,
            _ => self.of(operand, lane).filter(|_| lane.size() <= to.size()),
        }
    }

    /// One vector of a choice by a condition.
    pub fn blend(&mut self, condition: Value, part: usize, lane: BasicType, [yes, no]: [Value; 2]) -> Option<Value> {
        let (condition, is_same) = strip_not(self.focus.graph, condition);
        let (key, mut sides) = ((condition, integer_lane(lane.size())), [yes, no]);
        if !self.known.contains_key(&key) {
            let mask = self.mask(condition, key.1)?;
            self.known.insert(key, mask);
        }
        if !is_same {
            sides.reverse();
        }
        Some(self.emit(VectorOp::Blend, lane, &[self.known[&key][part], sides[0], sides[1]]))
    }

    /// All ones in the lanes where the condition holds.
    fn mask(&mut self, condition: Value, lane: BasicType) -> Option<Args> {
        if self.focus.is_invariant(condition) {
            let mut emit = self.emit_in(self.before);
            let (ones, zeros) = (emit.int(-1), emit.int(0));
            let bits = emit.select(condition, ones, zeros);
            return self.of(bits, lane);
        }
        let node = self.focus.graph[condition].clone();
        let Op::Compare(comparison @ (Comparison::Equal | Comparison::Less | Comparison::LessOrEqual)) = node.op else {
            return None;
        };
        let own = self.focus.graph[node.args[0]].ty.kind()?.basic();
        let inner = self.snug_lane(&node.args, comparison == Comparison::Equal).map_or(own, |snug| snug.0);
        self.apply(
            VectorOp::Compare(comparison),
            &node.args,
            Some(inner).filter(|&inner| inner != BasicType::Reference)?,
            lane,
        )
    }
}
